// Package upstream is the connection to one Terraform provider, on protocol 5 or 6,
// and that provider's schema, which is cached and decoded one member at a time.
package upstream

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc"

	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// Conn is a running provider.
type Conn struct {
	GRPC     grpc.ClientConnInterface
	Protocol int // 5 or 6
	Close    func()
	// Kill, if set, ends the provider's process at once, without asking it. Close must still follow.
	Kill func()
	// Crash, if set, tells how the provider's process ended. It returns nil if the process still runs.
	Crash func() error
}

// Dialer starts a provider. It gives up when ctx ends; a provider that has started outlives ctx.
type Dialer func(ctx context.Context) (*Conn, error)

// Provider is a provider that starts on its first call.
type Provider struct {
	dial    Dialer
	calls   atomic.Int64 // that wait for the provider's answer
	schemas catalog

	dialing sync.Mutex // lets one call start the provider while the others wait

	mu      sync.Mutex
	conn    *Conn
	dialErr error
	// untilStop ends with Stop. It bounds the two waits that the protocol's own request
	// to stop cannot cut short: for the provider to start, and for its schema.
	untilStop context.Context
	interrupt context.CancelFunc
}

var (
	errClosed      = errors.New("the provider has been shut down")
	errInterrupted = errors.New("the run was cancelled while the provider was starting")
)

// Open reads a provider's schema, from the cache if that has it. A nil cache keeps nothing.
func Open(ctx context.Context, dial Dialer, cache *Cache) (*Provider, error) {
	p := &Provider{dial: dial}
	p.Resume()
	p.schemas.cache = cache
	if p.schemas.load() {
		return p, nil
	}
	endTurn := cache.takeTurn(ctx)
	defer endTurn()
	if p.schemas.load() { // Another process has just fetched it.
		return p, nil
	}
	err := p.fetchSchemas(ctx)
	if err == nil {
		return p, nil
	}
	// The provider has made nothing yet. If it hangs, asking it to exit would keep the user waiting.
	if conn, _ := p.connection(); conn != nil && conn.Kill != nil {
		conn.Kill()
	}
	p.Close()
	return nil, err
}

// interruptible returns a context that ends with ctx or with Stop, whichever comes first.
func (p *Provider) interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	p.mu.Lock()
	defer p.mu.Unlock()
	bounded, cancel := context.WithCancel(p.untilStop)
	unlink := context.AfterFunc(ctx, cancel)
	return bounded, func() {
		unlink()
		cancel()
	}
}

// connect returns the connection, and starts the provider if this is the first call.
func (p *Provider) connect(ctx context.Context) (*Conn, error) {
	p.dialing.Lock()
	defer p.dialing.Unlock()
	if conn, err := p.connection(); conn != nil || err != nil {
		return conn, err
	}
	bounded, cancel := p.interruptible(ctx)
	defer cancel()
	if ctx.Err() != nil || bounded.Err() != nil {
		return nil, errInterrupted
	}
	conn, err := p.dial(bounded)
	if err != nil && bounded.Err() != nil {
		return nil, errInterrupted // The provider is not at fault, so a later run may try again.
	}
	p.setConnection(conn, err)
	return conn, err
}

func (p *Provider) connection() (*Conn, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.conn, p.dialErr
}

func (p *Provider) setConnection(conn *Conn, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.conn, p.dialErr = conn, err
}

// Stop asks the provider to end its running calls early. They still answer.
// A provider that is starting is ended instead, and none starts until Resume.
func (p *Provider) Stop(ctx context.Context) error {
	p.abortStart()
	conn, _ := p.connection()
	if conn == nil || p.calls.Load() == 0 {
		return nil // Core does not ask an idle provider to stop either.
	}
	return p.Call(ctx, "StopProvider", &wire.Empty{}, &wire.Empty{})
}

func (p *Provider) abortStart() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.interrupt()
}

// Resume lets the provider start again after Stop.
func (p *Provider) Resume() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.untilStop == nil || p.untilStop.Err() != nil {
		p.untilStop, p.interrupt = context.WithCancel(context.Background())
	}
}

// Close ends the provider.
func (p *Provider) Close() {
	p.abortStart()
	p.dialing.Lock()
	conn, _ := p.connection()
	p.setConnection(nil, errClosed)
	p.dialing.Unlock()
	if conn != nil {
		conn.Close()
	}
	p.schemas.close()
}
