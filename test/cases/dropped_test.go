package cases

import (
	"maps"
	"slices"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

// pool is a stack whose resources each add some items to one list for each slot, and see only their own items in it.
type pool struct {
	*world
	stack *enginetest.Stack
	items map[[2]any]bool // by slot and item
	// isRefusing makes an update fail if it would add an item.
	isRefusing bool
}

// share is one resource of a pool.
type share struct {
	name, slot string
	items      []any
}

func toys(name string, items ...any) share { return share{name, "toys", items} }

func itemsOf(state obj) []any {
	items, _ := state["items"].([]any)
	return items
}

func newPool(t *testing.T) *pool {
	provider := box(block{"slot": str.Required().ForceNew(), "items": script.ListOf(str)})
	p := &pool{world: newWorld(t, provider), items: map[[2]any]bool{}}
	p.provider.Legacy = true
	p.stack = &enginetest.Stack{Plugin: p.plugin()}

	write := func(c script.Call, r *script.Reply) {
		slot, before, after := r.State["slot"], itemsOf(c.Prior), itemsOf(r.State)
		if p.isRefusing && len(after) > len(before) {
			r.Error = "the list is locked"
			return
		}
		for _, item := range slices.Concat(before, after) {
			if isWanted := slices.Contains(after, item); isWanted != slices.Contains(before, item) {
				p.items[[2]any{slot, item}] = isWanted
			}
		}
	}
	provider.On(script.Create, write)
	provider.On(script.Update, write)
	provider.On(script.Read, func(c script.Call, r *script.Reply) {
		isGone := func(item any) bool { return !p.items[[2]any{c.Prior["slot"], item}] }
		r.State = maps.Clone(r.State)
		r.State["items"] = slices.DeleteFunc(slices.Clone(itemsOf(c.Prior)), isGone)
	})
	return p
}

// up deploys the shares one after the other.
func (p *pool) up(t *testing.T, shares ...share) error {
	return p.stack.Up(t.Context(), func(c *enginetest.Context) error {
		for _, s := range shares {
			resource := enginetest.Resource{Type: boxToken, Name: s.name, Inputs: obj{"slot": s.slot, "items": s.items}}
			if err := errOf(c.Register(resource)); err != nil {
				return err
			}
		}
		return nil
	}, enginetest.Options{}).Err
}

func (p *pool) hasBall() bool { return p.items[[2]any{"toys", "ball"}] }

// TestDroppedItems has the updates that take an item out of a list to which another resource adds it.
func TestDroppedItems(t *testing.T) {
	t.Parallel()
	giver, emptied := toys("giver", "kite", "ball"), toys("giver", "kite")
	taker := toys("taker", "doll", "ball")

	for name, c := range map[string]struct{ before, after []share }{
		"a new resource has taken it":      {[]share{giver}, []share{taker, emptied}},
		"an update has taken it":           {[]share{toys("taker", "doll"), giver}, []share{taker, emptied}},
		"an earlier resource has it too":   {[]share{taker, giver}, []share{taker, emptied}},
		"a later resource has it too":      {[]share{giver, taker}, []share{emptied, taker}},
		"a later one has it, and changes":  {[]share{giver, toys("taker", "ball")}, []share{emptied, taker}},
		"a later resource is given it now": {[]share{giver}, []share{emptied, taker}},
	} {
		scenario(t, "the item stays if "+name, func(t *testing.T) {
			p := newPool(t)
			ok(t, p.up(t, c.before...))
			ok(t, p.up(t, c.after...))
			equal(t, p.hasBall(), true)
		})
	}

	scenario(t, "each run fails until the item is back", func(t *testing.T) {
		p := newPool(t)
		ok(t, p.up(t, taker, giver))
		p.isRefusing = true
		for range 2 {
			failed(t, p.up(t, taker, emptied), "lost an item of items")
		}
		p.isRefusing = false
		ok(t, p.up(t, taker, emptied))
		equal(t, p.hasBall(), true)
	})

	scenario(t, "resources with other items or another parent are not read", func(t *testing.T) {
		p := newPool(t)
		others := []share{toys("dolls", "doll"), {"elsewhere", "games", []any{"ball"}}}
		ok(t, p.up(t, append(others, giver)...))
		p.provider.Calls()
		ok(t, p.up(t, append(others, emptied)...))
		equal(t, len(callsOf(p.provider.Calls(), script.Read)), 0)
		equal(t, p.hasBall(), false)
	})
}
