package sim

import (
	"cmp"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/trestle-dev/trestle/test/script"
)

const injectedError = "the cloud had a bad moment"

var errConnectionBroke = status.Error(codes.Unavailable, "the connection broke")

// stopPatience is how long an interrupted call waits to be stopped, before it goes on as if it had been.
const stopPatience = 2 * time.Second

// faults are those of one preview or update.
type faults struct {
	// ctrlC interrupts the engine.
	ctrlC func()

	mu      sync.Mutex
	waiting []Fault
	struck  []Fault
}

// strike returns how far a call may get. If the user presses Ctrl-C during the call, it first waits to be stopped.
func (f *faults) strike(call script.Call, reply script.Reply, stopped <-chan struct{}) Effect {
	label := cmp.Or(text(call.Config, "label"), text(call.Prior, "label"), text(reply.State, "label"))
	fault, found := f.take(string(call.Op), label)
	if !found {
		return finished
	}
	if fault.CtrlC {
		f.ctrlC()
		select {
		case <-stopped:
		case <-call.Stopped:
		case <-time.After(stopPatience):
		}
	}
	return fault.Effect
}

// take counts a call against the faults that wait for it, and returns the one whose turn it is.
func (f *faults) take(call, label string) (due Fault, found bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var later []Fault
	for _, fault := range f.waiting {
		matches := fault.Call == call && (fault.Label == "" || fault.Label == label)
		switch {
		case !matches || found:
			later = append(later, fault)
		case fault.Skip > 0:
			fault.Skip--
			later = append(later, fault)
		default:
			due, found = fault, true
			f.struck = append(f.struck, fault)
		}
	}
	f.waiting = later
	return due, found
}

func (f *faults) thatStruck() []Fault {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.struck
}
