// Package upstream is the connection to one Terraform provider, on protocol 5 or 6,
// and that provider's schema, which is cached and decoded one member at a time.
package upstream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// Conn is a running provider.
type Conn struct {
	GRPC     grpc.ClientConnInterface
	Protocol int // 5 or 6
	Close    func()
	// Crash, if set, is asked after a call breaks off. It returns nil if the provider lives.
	Crash func() error
}

// Dialer starts a provider.
type Dialer func() (*Conn, error)

// Provider is a provider that starts on its first call.
type Provider struct {
	dial Dialer

	mu      sync.Mutex
	conn    *Conn
	dialErr error

	schemas catalog
}

// Open reads a provider's schema, from the cache if that has it. A nil cache keeps nothing.
func Open(ctx context.Context, dial Dialer, cache *Cache) (*Provider, error) {
	p := &Provider{dial: dial}
	p.schemas.cache = cache
	if !p.schemas.load() {
		if err := p.fetchSchemas(ctx); err != nil {
			p.Close()
			return nil, err
		}
	}
	return p, nil
}

var errClosed = errors.New("the provider has been shut down")

func (p *Provider) connect() (*Conn, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.conn == nil && p.dialErr == nil {
		p.conn, p.dialErr = p.dial()
	}
	return p.conn, p.dialErr
}

// Stop asks the provider, if it runs, to end its calls early. They still answer.
func (p *Provider) Stop(ctx context.Context) error {
	p.mu.Lock()
	running := p.conn != nil
	p.mu.Unlock()
	if !running {
		return nil
	}
	return p.Call(ctx, "StopProvider", &wire.Empty{}, &wire.Empty{})
}

// Close ends the provider.
func (p *Provider) Close() {
	p.mu.Lock()
	conn := p.conn
	p.conn, p.dialErr = nil, errClosed
	p.mu.Unlock()
	if conn != nil {
		conn.Close()
	}
	p.schemas.close()
}

// protocol5 holds the methods that protocol 5 names differently.
var protocol5 = map[string]string{
	"GetProviderSchema":          "GetSchema",
	"ValidateProviderConfig":     "PrepareProviderConfig",
	"ConfigureProvider":          "Configure",
	"ValidateResourceConfig":     "ValidateResourceTypeConfig",
	"ValidateDataResourceConfig": "ValidateDataSourceConfig",
	"StopProvider":               "Stop",
}

func (c *Conn) path(method string) string {
	if old, renamed := protocol5[method]; renamed && c.Protocol == 5 {
		method = old
	}
	return "/tfplugin" + strconv.Itoa(c.Protocol) + ".Provider/" + method
}

// Call makes one call, named as in protocol 6. An error means that no answer came.
func (p *Provider) Call(ctx context.Context, method string, request, reply proto.Message) error {
	conn, err := p.connect()
	if err != nil {
		return err
	}
	return conn.explain(method, conn.GRPC.Invoke(ctx, conn.path(method), request, reply))
}

// Stream makes a call that answers with events. It reads each into event and then
// calls more, until they end or more returns false.
func (p *Provider) Stream(ctx context.Context, method string, request, event proto.Message, more func() bool) error {
	conn, err := p.connect()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := conn.GRPC.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, conn.path(method))
	if err == nil {
		err = errors.Join(stream.SendMsg(request), stream.CloseSend())
	}
	for err == nil {
		if err = stream.RecvMsg(event); errors.Is(err, io.EOF) || err == nil && !more() {
			return nil
		}
	}
	return conn.explain(method, err)
}

// explain drops the gRPC status of err, which the engine would take for the plugin's own.
func (c *Conn) explain(method string, err error) error {
	if err == nil {
		return nil
	}
	s := status.Convert(err)
	if c.Crash != nil && s.Code() == codes.Unavailable {
		if crash := c.Crash(); crash != nil {
			return fmt.Errorf("the provider crashed or was killed during %s: %w", method, crash)
		}
	}
	return callError{method, s.Code(), s.Message()}
}

type callError struct {
	method  string
	code    codes.Code
	message string
}

func (e callError) Error() string {
	return fmt.Sprintf("the provider failed in %s (%s): %s", e.method, e.code, e.message)
}
