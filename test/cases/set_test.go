package cases

import (
	"fmt"
	"slices"
	"testing"

	"github.com/trestle-dev/trestle/internal/engine"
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
func (w *world) drawn(step engine.Step, inputs obj) (olds, news list) {
	for path, change := range step.Diff.GetDetailedDiff() {
		item, old := parsePath(w.t, path)[:2].String(), w.state.Outputs
		if change.GetInputDiff() {
			old = w.state.Inputs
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
		w := newWorld(t, box(block{"tags": script.SetOf(str)})).hold()
		tags := func(items ...any) obj { return obj{"tags": items} }
		w.up(engine.Create, tags("c", "a", "b"))
		w.clean(tags("b", "c", "a"))
		w.clean(tags("c", "a", "b", "a"))
		equal(t, w.last(script.Validate).Config, tags("a", "b", "c"))
		w.provider.On(script.Read, reverseOnRead("tags"))
		w.refresh(engine.Same)
		w.clean(tags("c", "a", "b"))
		equal(t, w.preview(engine.Update, tags("d", "c", "a", "b")).Changes(), paths{"tags[0]": "ADD"})
	})

	scenario(t, "set-2", func(t *testing.T) {
		w := newWorld(t, box(block{"rules": script.InSet.Block(block{
			"key": str.Required(), "uid": str.Computed(), "matches": script.InSet.Block(block{"values": script.SetOf(str)}),
		})})).hold()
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
		olds, news := w.drawn(w.preview(engine.Update, inputs), inputs)
		equal(t, len(news) > 0, true)
		for _, rule := range slices.Concat(olds, news) {
			equal(t, at(t, rule, "key"), "r3")
		}
	})

	scenario(t, "set-3", func(t *testing.T) {
		w := newWorld(t, box(block{"note": str, "sources": script.InSet.Block(block{"key": str, "host": str, "file": str})}))
		byHost, byFile := obj{"key": "p", "host": "h"}, obj{"key": "q", "file": "f"}
		inputs := obj{"sources": list{byHost, byFile}}
		w.up(engine.Create, inputs)
		for _, order := range []list{{byHost, byFile}, {byFile, byHost}} {
			w.provider.On(script.Read, set(obj{"sources": order}))
			w.refresh(engine.Same)
			equal(t, w.inputs(), inputs)
		}
		equal(t, w.up(engine.Update, with(inputs, obj{"note": "n"})).Changes(), paths{"note": "ADD"})
		equal(t, w.last(script.Update).Config, obj{"note": "n", "sources": list{byFile, byHost}})
	})

	scenario(t, "set-4", func(t *testing.T) {
		w := newWorld(t, box(block{"rule": script.InSet.Block(block{"port": num})})).hold()
		w.up(engine.Create, obj{"rules": ports(80, 443)})
		inputs := obj{"rules": ports(22, 80, 443)}
		equal(t, w.up(engine.Update, inputs).Changes(), paths{"rules[0]": "ADD"})

		w.provider.On(script.Read, set(obj{"rule": ports(22, 3389, 80, 443)}))
		w.refresh(engine.Update)
		olds, news := w.drawn(w.preview(engine.Update, inputs), inputs)
		equal(t, []list{olds, news}, []list{ports(3389), nil})
	})

	scenario(t, "an unchanged set keeps its stored order", func(t *testing.T) {
		w := newWorld(t, box(block{"note": str, "tags": script.SetOf(str)})).hold()
		inputs, stored := obj{"tags": list{"a", "b", "c"}}, list{"c", "a", "b"}
		w.up(engine.Create, inputs)
		w.state.Outputs["tags"] = stored
		w.refresh(engine.Same)
		w.up(engine.Update, with(inputs, obj{"note": "n"}))
		equal(t, w.outputs()["tags"], any(stored))
	})
}
