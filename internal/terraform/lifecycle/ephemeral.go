package lifecycle

import (
	"context"
	"slices"
	"time"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// minRenewal keeps a provider that always asks for renewal at once from being called without pause.
const minRenewal = 50 * time.Millisecond

// lease is an open ephemeral resource.
type lease struct {
	release chan struct{}
	closed  chan struct{}
}

// Open opens an ephemeral resource, and renews it until CloseEphemerals. What goes wrong
// after it has returned is reported as a warning.
func (c *Client) Open(ctx context.Context, config tf.Value) (tf.Value, error) {
	ctx = context.WithoutCancel(ctx)
	var reply wire.OpenReply
	if err := c.call(ctx, "OpenEphemeralResource", c.configRequest(config), &reply); err != nil {
		return nil, err
	}
	l := &lease{release: make(chan struct{}), closed: make(chan struct{})}
	go c.hold(ctx, l, reply.GetPrivate(), reply.GetRenewAt())
	c.core.mu.Lock()
	c.core.leases = append(c.core.leases, l)
	c.core.mu.Unlock()
	return c.result(reply.GetResult())
}

func (c *Client) hold(ctx context.Context, l *lease, private []byte, renewAt *wire.Instant) {
	defer close(l.closed)
	call := func(method string, reply diagnosed) bool {
		err := c.call(ctx, method, &wire.LeaseRequest{Type: c.Name, Private: private}, reply)
		if err != nil && c.Warn != nil {
			c.Warn(Diagnostic{Text: method + " failed for " + c.Name + ": " + err.Error()})
		}
		return err == nil
	}
	for {
		var due <-chan time.Time
		if renewAt != nil {
			due = time.After(max(minRenewal, time.Until(time.Unix(renewAt.GetSeconds(), int64(renewAt.GetNanos())))))
		}
		select {
		case <-l.release:
			call("CloseEphemeralResource", &wire.DiagnosticsReply{})
			return
		case <-due:
			var reply wire.RenewReply
			if renewAt = nil; call("RenewEphemeralResource", &reply) {
				private, renewAt = reply.GetPrivate(), reply.GetRenewAt()
			}
		}
	}
}

// CloseEphemerals closes the open ephemeral resources, the newest first, as it may rest on an older one.
func (c *Core) CloseEphemerals() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, l := range slices.Backward(c.leases) {
		close(l.release)
		<-l.closed
	}
	c.leases = nil
}
