package cases

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

// packing is a stack whose provider has two ways to put an item in a box: the box's own list, or a crate of one item.
type packing struct {
	*world
	stack *enginetest.Stack

	mu    sync.Mutex
	items map[string]bool // in the box
}

func newPacking(t *testing.T, items script.Field) *packing {
	provider := box(block{"slot": str.Required().ForceNew(), "items": items})
	provider.Resources["demo_crate"] = box(block{"box": str.Required(), "item": str.Required()}).Resources["demo_box"]
	p := &packing{world: newWorld(t, provider), items: map[string]bool{}}
	p.provider.Legacy = true
	p.stack = &enginetest.Stack{Plugin: p.plugin()}

	put := func(c script.Call, r *script.Reply) {
		if c.Type == "demo_crate" {
			r.State["id"] = "crate-" + r.State["item"].(string)
			p.set(r.State["item"], true)
			return
		}
		r.State["id"] = r.State["slot"]
		listed, _ := r.State["items"].([]any)
		for _, item := range listed {
			p.set(item, true)
		}
	}
	provider.On(script.Create, put)
	provider.On(script.Update, put)
	provider.On(script.Delete, func(c script.Call, _ *script.Reply) { p.set(c.Prior["item"], false) })
	provider.On(script.Read, func(c script.Call, r *script.Reply) {
		if c.Type == "demo_box" {
			r.State["items"] = p.contents()
		} else if !slices.Contains(p.contents(), c.Prior["item"]) {
			r.State = nil
		}
	})
	return p
}

func (p *packing) set(item any, isInBox bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if name, _ := item.(string); isInBox {
		p.items[name] = true
	} else {
		delete(p.items, name)
	}
}

func (p *packing) contents() (items []any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, item := range slices.Sorted(maps.Keys(p.items)) {
		items = append(items, item)
	}
	return items
}

// up deploys a box with these inputs, and a crate for each item.
func (p *packing) up(t *testing.T, boxInputs obj, crated ...string) error {
	return p.stack.Up(t.Context(), func(c *enginetest.Context) error {
		err := errOf(c.Register(enginetest.Resource{Type: boxToken, Name: "box", Inputs: boxInputs}))
		for _, item := range crated {
			crate := enginetest.Resource{Type: crateToken, Name: item, Inputs: obj{"box": "toys", "item": item}}
			err = errors.Join(err, errOf(c.Register(crate)))
		}
		return err
	}, enginetest.Options{}).Err
}

// TestRelatives has the deletes that may harm an object of another type with another id.
func TestRelatives(t *testing.T) {
	t.Parallel()
	items := script.ListOf(str)
	empty, withBall := obj{"slot": "toys"}, obj{"slot": "toys", "items": []any{"ball"}}

	scenario(t, "a setting that takes over from a resource outlives its delete", func(t *testing.T) {
		p := newPacking(t, items)
		ok(t, p.up(t, empty, "ball"))
		ok(t, p.up(t, withBall))
		equal(t, p.contents(), []any{"ball"})
	})

	scenario(t, "also if it has taken over in an earlier run", func(t *testing.T) {
		p := newPacking(t, items)
		ok(t, p.up(t, withBall, "ball"))
		ok(t, p.up(t, withBall))
		equal(t, p.contents(), []any{"ball"})
	})

	scenario(t, "a parent is not replaced to repair it, and each run fails", func(t *testing.T) {
		p := newPacking(t, items.ForceNew())
		ok(t, p.up(t, withBall, "ball"))
		p.provider.Calls()
		for range 2 {
			failed(t, p.up(t, withBall), "`pulumi up --refresh`")
		}
		equal(t, len(callsOf(p.provider.Calls(), script.Delete)), 1)
	})

	scenario(t, "a parent that has nothing else in common is not read", func(t *testing.T) {
		p := newPacking(t, items)
		ok(t, p.up(t, empty, "ball"))
		p.provider.Calls()
		ok(t, p.up(t, empty))
		equal(t, len(callsOf(p.provider.Calls(), script.Read)), 0)
	})

	scenario(t, "an object at the same path is made again, though a read still finds it", func(t *testing.T) {
		provider := box(block{"path": str.Required(), "status": script.MapOf(str).Computed()})
		provider.Resources["demo_crate"] = provider.Resources["demo_box"]
		w := newWorld(t, provider)
		status := obj{}
		provider.On(script.Create, func(_ script.Call, r *script.Reply) {
			status = obj{"deleted": "no"}
			r.State["id"], r.State["status"] = r.State["path"], status
		})
		provider.On(script.Delete, func(script.Call, *script.Reply) { status = obj{"deleted": "yes"} })
		provider.On(script.Read, func(_ script.Call, r *script.Reply) { r.State["status"] = status })
		stack := &enginetest.Stack{Plugin: w.plugin()}
		for _, secret := range []enginetest.Resource{
			{Type: boxToken, Name: "old", Inputs: obj{"path": "kv/db"}},
			{Type: crateToken, Name: "new", Inputs: obj{"path": "kv/data/db"}},
		} {
			program := func(c *enginetest.Context) error { return errOf(c.Register(secret)) }
			ok(t, stack.Up(t.Context(), program, enginetest.Options{}).Err)
			equal(t, status["deleted"], "no")
		}
	})
}
