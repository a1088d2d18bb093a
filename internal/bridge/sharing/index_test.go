package sharing

import (
	"fmt"
	"slices"
	"testing"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// fields returns an object with an optional field for each name.
func fields(names ...string) *mapping.Object {
	o := &mapping.Object{}
	for _, name := range names {
		attr := &tf.Attr{Name: name, Type: tf.String, Optional: true}
		o.Fields = append(o.Fields, &mapping.Field{Name: name, Attr: attr, Rule: &mapping.FieldRule{}})
	}
	return o
}

var attachmentFields = fields("group", "policy", "note", "spec")

type attachment struct {
	urn     string
	outputs prop.Map
}

func (a *attachment) Traits() Traits { return TraitsOf(attachmentFields, a.outputs) }

const shared Key = "shared"

func put(x *Index[*attachment], urn string, outputs prop.Map) {
	x.Put(urn, &attachment{urn, outputs}, shared)
}

func atRisk(x *Index[*attachment], deleted prop.Map) (urns []string, isComplete bool) {
	deletion := Deletion{Keys: []Key{shared, "other"}, Traits: TraitsOf(attachmentFields, deleted)}
	objects, isComplete := x.Sharing(deletion, nil)
	for _, object := range objects {
		urns = append(urns, object.urn)
	}
	return urns, isComplete
}

func TestAFewObjectsAreAllAtRisk(t *testing.T) {
	var x Index[*attachment]
	for _, urn := range []string{"a", "b", "c", "a"} {
		put(&x, urn, prop.Map{"group": urn})
	}
	x.Remove("b")
	if got, _ := atRisk(&x, prop.Map{"group": "a"}); !slices.Equal(got, []string{"a", "c"}) {
		t.Errorf("got %v", got)
	}
}

func TestOfManyObjectsTheClosestAreAtRisk(t *testing.T) {
	grid := func() *Index[*attachment] {
		x := new(Index[*attachment])
		for i := range 900 {
			group, policy := fmt.Sprint("g", i/30), fmt.Sprint("p", i%30)
			put(x, group+policy, prop.Map{"group": group, "policy": policy, "note": "new"})
		}
		return x
	}
	named := func(name string) prop.Map {
		return prop.Map{"metadata": []any{prop.Map{"name": name, "rev": name + "1"}}}
	}
	for name, c := range map[string]struct {
		more    map[string]prop.Map
		removed string
		deleted prop.Map
		want    []string
	}{
		"one agrees on both":  {deleted: prop.Map{"group": "g7", "policy": "p9", "note": "old"}, want: []string{"g7p9"}},
		"a secret agrees too": {deleted: prop.Map{"group": prop.MakeSecret("g7"), "policy": "p9"}, want: []string{"g7p9"}},
		"without it, one for each setting": {
			removed: "g7p9", deleted: prop.Map{"group": "g7", "policy": "p9"}, want: []string{"g0p9", "g7p0"},
		},
		"its object has changed since": {
			more:    map[string]prop.Map{"g7p9": {"group": "x", "policy": "y", "note": "new"}},
			deleted: prop.Map{"group": "g7", "policy": "p9"}, want: []string{"g0p9", "g7p0"},
		},
		"none agrees, and the API may hold only one": {deleted: prop.Map{"group": "x"}, want: []string{"g0p0"}},
		"both leave a setting out": {
			more:    map[string]prop.Map{"bare": {"group": "g7", "policy": ""}},
			deleted: prop.Map{"group": "g7", "note": "old"}, want: []string{"bare"},
		},
		"a name inside a block": {
			more:    map[string]prop.Map{"db": {"spec": named("db")}, "web": {"spec": named("web")}},
			deleted: prop.Map{"spec": prop.Map{"metadata": []any{prop.Map{"name": "web"}}}}, want: []string{"web"},
		},
		"one item of a list": {
			more:    map[string]prop.Map{"b": {"spec": []any{"b"}}, "ac": {"spec": []any{"a", "c", "c"}}},
			deleted: prop.Map{"spec": []any{"c", "d"}}, want: []string{"ac"},
		},
		"a set in another order": {
			more:    map[string]prop.Map{"ab": {"spec": []any{"a", "b"}}, "ac": {"spec": []any{"a", "c"}}},
			deleted: prop.Map{"spec": []any{"c", "a"}}, want: []string{"ac"},
		},
	} {
		x := grid()
		atRisk(x, nil) // What follows must be seen though the crowd has been built.
		for urn, outputs := range c.more {
			put(x, urn, outputs)
		}
		x.Remove(c.removed)
		if got, isComplete := atRisk(x, c.deleted); !slices.Equal(got, c.want) || !isComplete {
			t.Errorf("%s: got %v, complete %t", name, got, isComplete)
		}
	}
}

func TestTooManyWaysToAgreeAreReported(t *testing.T) {
	var x Index[*attachment]
	all := prop.Map{}
	for i := range maxReads + 1 {
		key := fmt.Sprint(i)
		all[key] = true
		put(&x, key, prop.Map{"spec": prop.Map{key: true}})
	}
	if got, isComplete := atRisk(&x, prop.Map{"spec": all}); len(got) != maxReads || isComplete {
		t.Errorf("got %v, complete %t", got, isComplete)
	}
}

func TestHarmToManyTakesFewSearches(t *testing.T) {
	const many = 1000
	var x Index[*attachment]
	for i := range 2 * many {
		put(&x, fmt.Sprint(i), prop.Map{"group": fmt.Sprint("g", i%2), "policy": fmt.Sprint("p", i)})
	}
	deletion := Deletion{Keys: []Key{shared}, Traits: TraitsOf(attachmentFields, prop.Map{"group": "g1"})}
	harmed := map[*attachment]bool{}
	searches := 0
	for before := -1; before < len(harmed); searches++ {
		before = len(harmed)
		objects, _ := x.Sharing(deletion, harmed)
		for _, object := range objects {
			if object.outputs["group"] == "g1" {
				harmed[object] = true
			}
		}
	}
	if len(harmed) != many || searches > 12 {
		t.Errorf("found %d in %d searches", len(harmed), searches)
	}
}

// A search that went through every object of the same group would take many minutes here.
func TestEachOfManyReplacementsFindsItsSuccessor(t *testing.T) {
	const many = 50_000
	outputs := func(i int, note string) prop.Map {
		return prop.Map{"group": fmt.Sprint("g", i%2), "policy": fmt.Sprint("p", i), "note": note}
	}
	var x Index[*attachment]
	for i := range many {
		put(&x, fmt.Sprint(i), outputs(i, "new"))
	}
	for i := range many {
		if got, _ := atRisk(&x, outputs(i, "old")); !slices.Equal(got, []string{fmt.Sprint(i)}) {
			t.Fatalf("%d: got %v", i, got)
		}
	}
}

func TestSince(t *testing.T) {
	var x Index[*attachment]
	mark := 0
	for _, step := range []struct{ added, want int }{{2, 2}, {0, 2}, {100, 100}, {0, 0}, {3, 3}} {
		for i := range step.added {
			put(&x, fmt.Sprint(mark+i), nil)
		}
		var objects []*attachment
		objects, mark = x.Since(shared, mark)
		if len(objects) != step.want {
			t.Errorf("after %d more: got %d, want %d", step.added, len(objects), step.want)
		}
	}
}
