package lifecycle

import (
	"context"
	"errors"
	"sync"
	"time"
)

// ErrStopped is returned by an apply, a delete or an action that was not started because of Stop.
var ErrStopped = errors.New("the run was cancelled before this step began; nothing was changed")

// The pause between two requests to stop starts at the first value and doubles up to the second.
const (
	firstStopPause   = 100 * time.Millisecond
	longestStopPause = 2 * time.Second
)

// Stop asks the provider to end its calls early. They still answer, so what they made is recorded.
// From now on no apply, delete or action starts.
func (c *Core) Stop(ctx context.Context) {
	c.writes.forbid()
	_ = c.Upstream.Stop(ctx) // A provider that cannot be reached fails its calls by itself.
	go c.repeatStop(context.WithoutCancel(ctx))
}

// repeatStop asks again for as long as a write is running. A provider stops only the calls that it
// has begun, and an apply that was sent just before Stop may reach it just after.
func (c *Core) repeatStop(ctx context.Context) {
	for pause := firstStopPause; ; pause = min(2*pause, longestStopPause) {
		time.Sleep(pause)
		if !c.writes.needStopping() {
			return
		}
		_ = c.Upstream.Stop(ctx)
	}
}

// Resume undoes Stop. A plugin that runs under a debugger serves one run after another,
// and the engine cancels it at the end of each.
func (c *Core) Resume() {
	c.Upstream.Resume()
	c.writes.allow()
}

// writeGate counts the running calls that change infrastructure, and can refuse new ones.
type writeGate struct {
	mu        sync.Mutex
	forbidden bool
	running   int
}

// enter admits one write, which must call leave when it ends.
func (g *writeGate) enter() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.forbidden {
		return ErrStopped
	}
	g.running++
	return nil
}

func (g *writeGate) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.running--
}

func (g *writeGate) forbid() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.forbidden = true
}

func (g *writeGate) allow() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.forbidden = false
}

func (g *writeGate) isForbidden() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.forbidden
}

func (g *writeGate) needStopping() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.forbidden && g.running > 0
}
