package sharing

import (
	"testing"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

type holder struct {
	resourceType string
	inputs       prop.Map
}

func (h *holder) Items() []Item { return ItemsOf(h.resourceType, tiedFields, h.inputs) }

func membership(role any, roles ...any) *holder {
	return &holder{"link", prop.Map{"role": role, "roles": roles}}
}

func TestHolders(t *testing.T) {
	dropped := Without(membership("web", "a", "b").Items(), membership("web", "a").Items())
	for name, c := range map[string]struct {
		holder *holder
		want   bool
	}{
		"the same item of the same parent": {membership("web", "b", "c"), true},
		"as secrets":                       {membership(prop.MakeSecret("web"), prop.MakeSecret("b")), true},
		"an item that was kept":            {membership("web", "a"), false},
		"another parent":                   {membership("api", "b"), false},
		"no parent":                        {membership(nil, "b"), false},
		"another type":                     {&holder{"other", membership("web", "b").inputs}, false},
		"another list":                     {&holder{"link", prop.Map{"role": "web", "inline": []any{"b"}}}, false},
	} {
		var addedFirst, droppedFirst Holders[*holder]
		addedFirst.Add(c.holder)
		droppedFirst.Drop(dropped)
		isFound, isTold := len(addedFirst.Drop(dropped)[c.holder]) == 1, len(droppedFirst.Add(c.holder)) == 1
		if isFound != c.want || isTold != c.want {
			t.Errorf("%s: found by a later drop %t, told of an earlier one %t", name, isFound, isTold)
		}
	}
}

func TestAnItemThatManyHoldIsNotShared(t *testing.T) {
	for count, want := range map[int]int{maxReads: maxReads, maxReads + 1: 0} {
		var x Holders[*holder]
		for range count {
			x.Add(membership("web", "SELECT"))
		}
		if got := len(x.Drop(membership("web", "SELECT").Items())); got != want {
			t.Errorf("%d of %d holders are to be read, want %d", got, count, want)
		}
	}
}

func TestLostProperty(t *testing.T) {
	items := membership("web", "b").Items()
	for name, c := range map[string]struct {
		found prop.Map
		want  string
	}{
		"the item is there":       {prop.Map{"roles": []any{"b"}, "note": "drifted"}, ""},
		"in a secret list":        {prop.Map{"roles": prop.MakeSecret([]any{"b"})}, ""},
		"only others are":         {prop.Map{"roles": []any{"a"}}, "roles"},
		"it is in another list":   {prop.Map{"inline": []any{"b"}}, "roles"},
		"the whole object's gone": {nil, "roles"},
	} {
		if got := LostProperty(items, c.found); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
