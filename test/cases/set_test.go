package cases

import (
	"fmt"
	"slices"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

func reversed(items list) list {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

func reverseOnRead(name string) script.Hook {
	return func(_ script.Call, r *script.Reply) { r.State[name] = reversed(r.State[name].(list)) }
}

// drawn returns the items of a top-level collection that the engine would draw for a diff: it takes what is removed
// from the old state, what is added from the new inputs, and what is changed from both.
func (w *world) drawn(step enginetest.Outcome, inputs obj) (olds, news list) {
	for path, change := range step.Diff.GetDetailedDiff() {
		item, old := parsePath(w.t, path)[:2].String(), w.State.Outputs
		if change.GetInputDiff() {
			old = w.State.Inputs
		}
		if path != item || change.GetKind().String() != "ADD" {
			olds = append(olds, at(w.t, old, item))
		}
		if path != item || change.GetKind().String() != "DELETE" {
			news = append(news, at(w.t, inputs, item))
		}
	}
	return olds, news
}

func TestSet(t *testing.T) {
	t.Parallel()

	scenario(t, "set-1", func(t *testing.T) {
		w := newWorld(t, box(block{"tags": script.SetOf(str)}))
		tags := func(items ...any) obj { return obj{"tags": items} }
		w.up(enginetest.Create, tags("c", "a", "b"))
		w.clean(tags("b", "c", "a"))
		w.clean(tags("c", "a", "b", "a"))
		equal(t, w.last(script.Validate).Config, tags("a", "b", "c"))
		w.provider.On(script.Read, reverseOnRead("tags"))
		w.refresh(enginetest.Same)
		w.clean(tags("c", "a", "b"))
		equal(t, w.preview(enginetest.Update, tags("d", "c", "a", "b")).Changes, paths{"tags[0]": "ADD"})
	})

	scenario(t, "set-2", func(t *testing.T) {
		w := newWorld(t, box(block{"rules": script.InSet.Block(block{
			"key": str.Required(), "uid": str.Computed(), "matches": script.InSet.Block(block{"values": script.SetOf(str)}),
		})}))
		var remote, program list
		for i := range 5 {
			key := fmt.Sprint("r", i)
			remote = append(remote, obj{"key": key, "uid": "u" + key, "matches": list{obj{"values": list{"a", "b"}}, obj{"values": list{"c", key}}}})
			program = append(program, obj{"key": key, "matches": list{obj{"values": list{key, "c"}}, obj{"values": list{"b", "a"}}}})
		}
		w.provider.On(script.Read, set(obj{"rules": remote}))
		ok(t, w.tryImport("k1"))
		inputs := obj{"rules": reversed(program)}
		w.clean(inputs)

		at(t, inputs, "rules[1].matches[1].values").(list)[0] = "edited"
		olds, news := w.drawn(w.preview(enginetest.Update, inputs), inputs)
		equal(t, len(news) > 0, true)
		for _, rule := range slices.Concat(olds, news) {
			equal(t, at(t, rule, "key"), "r3")
		}
	})

	scenario(t, "set-3", func(t *testing.T) {
		w := newWorld(t, box(block{"note": str, "sources": script.InSet.Block(block{"key": str, "host": str, "file": str})}))
		byHost, byFile := obj{"key": "p", "host": "h"}, obj{"key": "q", "file": "f"}
		inputs := obj{"sources": list{byHost, byFile}}
		w.up(enginetest.Create, inputs)
		for _, order := range []list{{byHost, byFile}, {byFile, byHost}} {
			w.provider.On(script.Read, set(obj{"sources": order}))
			w.refresh(enginetest.Same)
			equal(t, w.inputs(), inputs)
		}
		equal(t, w.up(enginetest.Update, with(inputs, obj{"note": "n"})).Changes, paths{"note": "ADD"})
		equal(t, w.last(script.Update).Config, obj{"note": "n", "sources": list{byFile, byHost}})
	})

	scenario(t, "set-4", func(t *testing.T) {
		w := newWorld(t, box(block{"rule": script.InSet.Block(block{"port": num})}))
		w.up(enginetest.Create, obj{"rules": ports(80, 443)})
		inputs := obj{"rules": ports(22, 80, 443)}
		equal(t, w.up(enginetest.Update, inputs).Changes, paths{"rules[0]": "ADD"})

		w.provider.On(script.Read, set(obj{"rule": ports(22, 3389, 80, 443)}))
		w.refresh(enginetest.Update)
		olds, news := w.drawn(w.preview(enginetest.Update, inputs), inputs)
		equal(t, []list{olds, news}, []list{ports(3389), nil})
	})

	scenario(t, "an unchanged set keeps its stored order", func(t *testing.T) {
		w := newWorld(t, box(block{"note": str, "tags": script.SetOf(str)}))
		inputs, stored := obj{"tags": list{"a", "b", "c"}}, list{"c", "a", "b"}
		w.up(enginetest.Create, inputs)
		w.State.Outputs["tags"] = stored
		w.refresh(enginetest.Same)
		w.up(enginetest.Update, with(inputs, obj{"note": "n"}))
		equal(t, w.outputs()["tags"], any(stored))
	})
}
