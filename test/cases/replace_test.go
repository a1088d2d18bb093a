package cases

import (
	"slices"
	"sync"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

// uniqueBox is a provider whose backend refuses two objects with the same key.
func uniqueBox(key string) *script.Provider {
	var taken sync.Map
	provider := box(block{key: str.Required(), "zone": str.ForceNew()})
	provider.On(script.Create, func(c script.Call, r *script.Reply) {
		if _, duplicate := taken.LoadOrStore(c.Config[key], true); duplicate {
			r.State, r.Error = nil, "already exists"
		}
	})
	provider.On(script.Delete, func(c script.Call, _ *script.Reply) { taken.Delete(c.Prior[key]) })
	return provider
}

func TestReplace(t *testing.T) {
	t.Parallel()

	scenario(t, "replace-1", func(t *testing.T) {
		for _, key := range []string{"name", "label"} {
			w := newWorld(t, uniqueBox(key))
			w.up(enginetest.Create, obj{key: "alpha", "zone": "a"})
			if key != "name" { // Nothing tells that a label is a key, until a create collides.
				failed(t, errOf(w.tryUp(obj{key: "alpha", "zone": "b"})), "already exists", "deleteBeforeReplace")
				w.applied(script.Create)
				w.goal.DeleteBeforeReplace = new(true)
			}
			w.up(enginetest.Replace, obj{key: "alpha", "zone": "b"})
			w.applied(script.Delete, script.Create)

			w.goal.DeleteBeforeReplace = nil
			w.up(enginetest.Replace, obj{key: "beta", "zone": "c"})
			w.applied(script.Create, script.Delete)

			w.goal.DeleteBeforeReplace = new(false)
			failed(t, errOf(w.tryUp(obj{key: "beta", "zone": "d"})), "already exists")
			w.applied(script.Create)
		}

		w := newWorld(t, uniqueBox("name"))
		w.up(enginetest.Create, obj{"zone": "a"})
		first := w.outputs()["name"]
		w.up(enginetest.Replace, obj{"zone": "b"})
		w.applied(script.Create, script.Delete)
		equal(t, w.last(script.Delete).Prior["name"], first)

		w.goal.DeleteBeforeReplace = new(true)
		w.up(enginetest.Replace, obj{"zone": "c"})
		w.applied(script.Delete, script.Create)
	})

	scenario(t, "a fixed name inside a block is a key if the id holds it", func(t *testing.T) {
		w := newWorld(t, box(block{"metadata": script.InList.Block(block{"name": str}).Max(1), "zone": str.ForceNew()}))
		w.provider.On(script.Create, set(obj{"id": "default/alpha"}))
		w.up(enginetest.Create, obj{"metadata": obj{"name": "alpha"}, "zone": "a"})
		w.up(enginetest.Replace, obj{"metadata": obj{"name": "alpha"}, "zone": "b"})
		w.applied(script.Delete, script.Create)
		for _, zone := range []string{"c", "d"} {
			w.up(enginetest.Replace, obj{"metadata": obj{"name": "beta"}, "zone": zone})
			w.applied(script.Create, script.Delete)
		}
	})

	scenario(t, "replace-2", func(t *testing.T) {
		w := newWorld(t, box(block{"note": str, "region": str.Computed()}))
		w.provider.On(script.Plan, func(_ script.Call, r *script.Reply) { r.Replace = []script.Path{{"region"}} })
		w.up(enginetest.Create, obj{"note": "a"})
		w.clean(obj{"note": "a"})
		equal(t, w.up(enginetest.Update, obj{"note": "b"}).Changes, paths{"note": "UPDATE"})
		w.applied(script.Update)
	})

	scenario(t, "replace-3", func(t *testing.T) {
		w := newWorld(t, box(block{"note": str, "serial": str.Computed(), "url": str.Computed()}))
		inputs := obj{"note": "a"}
		w.up(enginetest.Create, inputs)
		w.provider.On(script.Plan, func(_ script.Call, r *script.Reply) {
			r.State["serial"], r.Replace = script.Unknown{}, []script.Path{{"serial"}}
		})

		step := w.preview(enginetest.Replace, inputs)
		equal(t, step.Changes, paths{"serial": "UPDATE_REPLACE"})
		equal(t, w.last(script.Plan).Prior, nil)
		equal(t, step.State.ID, "")
		equal(t, visible(step.State.Outputs), obj{"note": "a", "serial": prop.Unknown{}, "url": prop.Unknown{}})
		equal(t, slices.Contains(step.Diff.GetStables(), "url"), false)

		w.up(enginetest.Replace, inputs)
		equal(t, w.last(script.Create).Prior, nil)
		equal(t, w.outputs(), obj{"note": "a", "serial": "serial-2", "url": "url-2"})
	})
}
