package cases

import (
	"errors"
	"fmt"
	"maps"
	"sync"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

// handover is a stack in which one resource leaves the slot "a", deleting first, while another one takes that slot.
// A list of resources that are named by their index does that when it loses an item.
type handover struct {
	*world
	api   *shelf
	stack *enginetest.Stack
}

func newHandover(t *testing.T) handover {
	api := newShelf("slot")
	w := newWorld(t, api.serve(box(block{"slot": str.Required().ForceNew()})))
	h := handover{world: w, api: api, stack: &enginetest.Stack{Plugin: w.plugin()}}
	ok(t, h.stack.Up(t.Context(), func(c *enginetest.Context) error { return leave(c, "a") }, enginetest.Options{}).Err)
	return h
}

func leave(c *enginetest.Context, slot string) error {
	leaver := enginetest.Resource{Type: boxToken, Name: "leaver", Inputs: obj{"slot": slot}}
	leaver.DeleteBeforeReplace = new(true)
	return errOf(c.Register(leaver))
}

func take(c *enginetest.Context) error {
	return errOf(c.Register(enginetest.Resource{Type: boxToken, Name: "taker", Inputs: obj{"slot": "a"}}))
}

// run registers the taker once deleting is closed. It closes taken or left when that resource is done.
func (h handover) run(t *testing.T, deleting, taken, left chan struct{}) error {
	return h.stack.Up(t.Context(), func(c *enginetest.Context) error {
		var leaveErr error
		go func() {
			leaveErr = leave(c, "b")
			close(left)
		}()
		<-deleting
		takeErr := take(c)
		close(taken)
		<-left
		return errors.Join(leaveErr, takeErr)
	}, enginetest.Options{}).Err
}

// runWithSlowCreate has the taker's create write its object before the delete removes it, and answer after that.
func (h handover) runWithSlowCreate(t *testing.T, takersID func() string) error {
	deleting, written := make(chan struct{}), make(chan struct{})
	taken, left := make(chan struct{}), make(chan struct{})
	noteWritten := sync.OnceFunc(func() { close(written) })
	noteDeleting := sync.OnceFunc(func() { close(deleting) })
	h.provider.On(script.Delete, func(script.Call, *script.Reply) {
		noteDeleting()
		<-written
		h.api.remove("a")
	})
	h.provider.On(script.Create, func(_ script.Call, r *script.Reply) {
		if r.State["slot"] != "a" {
			r.State["id"] = r.State["slot"]
			return
		}
		r.State["id"] = takersID()
		h.api.put("a", maps.Clone(r.State))
		noteWritten()
		<-left
	})
	return h.run(t, deleting, taken, left)
}

// TestOverlaps has the deletes that run at the same time as the create of an object that they harm.
func TestOverlaps(t *testing.T) {
	t.Parallel()

	scenario(t, "a create begins and ends during the delete", func(t *testing.T) {
		h := newHandover(t)
		deleting, taken, left := make(chan struct{}), make(chan struct{}), make(chan struct{})
		h.provider.On(script.Delete, func(script.Call, *script.Reply) {
			close(deleting)
			<-taken
			h.api.remove("a")
		})
		ok(t, h.run(t, deleting, taken, left))
		equal(t, h.api.at("a")["slot"], "a")
	})

	scenario(t, "a create ends after the delete", func(t *testing.T) {
		h := newHandover(t)
		ok(t, h.runWithSlowCreate(t, func() string { return "a" }))
		equal(t, h.api.at("a")["slot"], "a")
	})

	scenario(t, "it fails if its object cannot be restored, and the next run makes that", func(t *testing.T) {
		h := newHandover(t)
		made := 0
		serial := func() string {
			made++
			return fmt.Sprint("serial", made)
		}
		failed(t, h.runWithSlowCreate(t, serial), "is gone")
		both := func(c *enginetest.Context) error { return errors.Join(leave(c, "b"), take(c)) }
		ok(t, h.stack.Up(t.Context(), both, enginetest.Options{}).Err)
		equal(t, h.api.at("a")["slot"], "a")
	})

	scenario(t, "an object that is made just after the other is gone is left alone", func(t *testing.T) {
		h := newHandover(t)
		deleting, taken, left := make(chan struct{}), make(chan struct{}), make(chan struct{})
		h.provider.On(script.Delete, func(script.Call, *script.Reply) {
			h.api.remove("a")
			close(deleting)
			<-taken
		})
		h.provider.Calls()
		ok(t, h.run(t, deleting, taken, left))
		equal(t, len(callsOf(h.provider.Calls(), script.Create)), 2)
	})
}
