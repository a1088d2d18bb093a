package upstream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

// protocol5 holds the methods that protocol 5 names differently.
var protocol5 = map[string]string{
	"GetProviderSchema":          "GetSchema",
	"ValidateProviderConfig":     "PrepareProviderConfig",
	"ConfigureProvider":          "Configure",
	"ValidateResourceConfig":     "ValidateResourceTypeConfig",
	"ValidateDataResourceConfig": "ValidateDataSourceConfig",
	"StopProvider":               "Stop",
}

// path returns gRPC's full name for a method, such as /tfplugin6.Provider/ReadResource.
func (c *Conn) path(method string) string {
	if old, renamed := protocol5[method]; renamed && c.Protocol == 5 {
		method = old
	}
	return "/tfplugin" + strconv.Itoa(c.Protocol) + ".Provider/" + method
}

// Call makes one call, named as in protocol 6. An error means that no answer came.
func (p *Provider) Call(ctx context.Context, method string, request, reply proto.Message) error {
	conn, err := p.connect(ctx)
	if err != nil {
		return err
	}
	p.calls.Add(1)
	defer p.calls.Add(-1)
	err = conn.GRPC.Invoke(ctx, conn.path(method), request, reply)
	return conn.explain(method, err)
}

// Stream makes a call that answers with events. It reads each into event and then
// calls more, until they end or more returns false.
func (p *Provider) Stream(ctx context.Context, method string, request, event proto.Message, more func() bool) error {
	conn, err := p.connect(ctx)
	if err != nil {
		return err
	}
	p.calls.Add(1)
	defer p.calls.Add(-1)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	stream, err := conn.GRPC.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, conn.path(method))
	if err != nil {
		return conn.explain(method, err)
	}
	if err := errors.Join(stream.SendMsg(request), stream.CloseSend()); err != nil {
		return conn.explain(method, err)
	}
	for {
		err := stream.RecvMsg(event)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return conn.explain(method, err)
		}
		if !more() {
			return nil
		}
	}
}

// explain words a failed call for the user. It drops the gRPC status, because the
// engine would take a status such as Unavailable to be about the plugin itself.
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

// callError is a call that failed in gRPC, while the provider still runs.
type callError struct {
	method  string
	code    codes.Code
	message string
}

func (e callError) Error() string {
	return fmt.Sprintf("the provider failed in %s (%s): %s", e.method, e.code, e.message)
}
