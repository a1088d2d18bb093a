package host

import (
	"context"
	"sync"
)

// Stop ends the provider's work, and keeps new work from starting.
func (h *Host) Stop(ctx context.Context) {
	// Opening holds h.mu, so it has to end before the source can be looked at.
	h.opening.interrupt()
	if src := h.opened(); src != nil {
		src.Core.Stop(ctx)
	}
}

// Resume undoes Stop, for a plugin that was started by hand and serves another run.
func (h *Host) Resume() {
	h.opening.reset()
	if src := h.opened(); src != nil {
		src.Core.Resume()
	}
}

// interrupter cancels one piece of work, whether that has begun or begins later.
type interrupter struct {
	mu          sync.Mutex
	interrupted bool
	cancel      context.CancelFunc // of the work that began last
}

// begin returns the context in which to do the work.
func (i *interrupter) begin(ctx context.Context) (context.Context, context.CancelFunc) {
	i.mu.Lock()
	defer i.mu.Unlock()
	ctx, i.cancel = context.WithCancel(ctx)
	if i.interrupted {
		i.cancel()
	}
	return ctx, i.cancel
}

func (i *interrupter) interrupt() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.interrupted = true
	if i.cancel != nil {
		i.cancel()
	}
}

func (i *interrupter) reset() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.interrupted = false
}
