package cases

import (
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

func TestUpgrade(t *testing.T) {
	t.Parallel()

	scenario(t, "upgrade-1", func(t *testing.T) {
		w := newWorld(t, box(block{"port": str, "old_tag": str}))
		w.up(enginetest.Create, obj{"port": "80", "oldTag": "x"})
		w.clean(obj{"port": "80", "oldTag": "x"})
		w.never(script.Upgrade) // This release has written the state.
		w.use(w.provider, "1.0.1")
		w.clean(obj{"port": "80", "oldTag": "x"})
		equal(t, w.last(script.Upgrade).Version, 0)

		w.use(boxAtVersion(1, block{"port": num, "tags": script.ListOf(str)}), "2.0.0")
		w.provider.On(script.Upgrade, func(c script.Call, r *script.Reply) {
			if c.Version == 0 {
				*r = script.Reply{State: obj{"id": "k1", "port": 80, "tags": list{fromJSON(t, c.Stored)["old_tag"]}}}
			}
		})
		upgradedAsWritten := func() {
			t.Helper()
			call := w.all(script.Upgrade)[0]
			equal(t, call.Version, 0)
			equal(t, fromJSON(t, call.Stored), obj{"id": "k1", "port": "80", "old_tag": "x"})
		}
		inputs := obj{"port": 80, "tags": list{"x"}}
		w.up(enginetest.Same, inputs)
		upgradedAsWritten()
		old := w.State

		w.refresh(enginetest.Same)
		upgradedAsWritten()
		equal(t, w.outputs(), inputs)
		w.clean(inputs)
		w.use(w.provider, "2.0.1")
		w.clean(inputs)
		equal(t, w.last(script.Upgrade).Version, 1)

		w.State = old
		equal(t, w.up(enginetest.Update, with(inputs, obj{"port": 81})).Changes, paths{"port": "UPDATE"})
		upgradedAsWritten()
		equal(t, w.last(script.Update).Prior, with(inputs, obj{"id": "k1"}))
	})

	scenario(t, "upgrade-2", func(t *testing.T) {
		disk, item := script.InList.Block(block{"size": num}), obj{"size": 1}
		fields, inputs := []script.Field{disk.Max(1), disk}, []obj{{"disk": item}, {"disks": list{item}}}
		for from, to := range []int{1, 0} {
			w := newWorld(t, box(block{"disk": fields[from]}))
			w.up(enginetest.Create, inputs[from])
			w.use(box(block{"disk": fields[to]}), "2.0.0")
			w.clean(inputs[to])
			equal(t, w.last(script.Plan).Prior, obj{"id": "k1", "disk": list{item}})
			w.refresh(enginetest.Same)
			equal(t, w.outputs(), inputs[to])
			w.clean(inputs[to])
		}
	})

	scenario(t, "upgrade-3", func(t *testing.T) {
		w := newWorld(t, boxAtVersion(2, nil))
		w.up(enginetest.Create, obj{})
		created := w.State
		w.use(boxAtVersion(1, nil), "0.9.0")
		for _, command := range w.everyCommand(obj{}) {
			failed(t, command(), "newer")
			w.never(script.Upgrade, script.Read, script.Plan, script.Delete)
			equal(t, w.State, created)
		}
	})

	scenario(t, "upgrade-4", func(t *testing.T) {
		crate := script.Resource{Version: 1, Block: withID(block{"volume": num})}
		w := newWorld(t, &script.Provider{Moves: true, Resources: map[string]script.Resource{
			"demo_box": {Version: 3, Block: withID(block{"size": num})}, "demo_crate": crate, "demo_tin": crate,
		}})
		w.provider.On(script.Create, keepPrivate("lease=7"))
		w.provider.On(script.Move, func(c script.Call, r *script.Reply) {
			if c.Type == "demo_crate" {
				*r = script.Reply{State: obj{"id": "k1", "volume": fromJSON(t, c.Stored)["size"]}, Private: "moved"}
			}
		})
		w.up(enginetest.Create, obj{"size": 4})
		created, inputs := w.State, obj{"volume": 4}

		w.goal.Type = "demo:index/crate:Crate"
		ok(t, errOf(w.tryUp(inputs)))
		w.applied()
		move := w.last(script.Move)
		equal(t, list{move.From, move.Version, fromJSON(t, move.Stored), move.Private}, list{"demo_box", int64(3), obj{"id": "k1", "size": 4}, "lease=7"})
		equal(t, w.State.ID, "k1")
		equal(t, w.outputs(), inputs) // Or the program would read the old type's outputs.
		w.clean(inputs)
		w.destroy()
		deleted := w.last(script.Delete)
		equal(t, list{deleted.Type, deleted.Prior, deleted.Private}, list{"demo_crate", obj{"id": "k1", "volume": 4}, "moved"})

		w.State, w.goal.Type = created, "demo:index/tin:Tin"
		failed(t, errOf(w.tryUp(inputs)), "Unable to Move")
		w.applied()
		equal(t, w.State, created)

		w.use(&script.Provider{Resources: w.provider.Resources}, "1.0.0")
		failed(t, errOf(w.tryUp(inputs)), "move")
		w.never(script.Move, script.Create, script.Update, script.Delete)
	})

	scenario(t, "upgrade-5", func(t *testing.T) {
		w := newWorld(t, box(block{"note": str, "size": num, "unset": str, "serial": num.Computed(), "labels": script.MapOf(str), "body": script.Dynamic}))
		w.provider.On(script.Create, set(obj{"serial": tooBig}))
		w.up(enginetest.Create, obj{"note": "a", "size": 1, "labels": obj{"a": "1"}, "body": list{"x"}})
		edits := obj{"note": "edited", "unset": "now set", "serial": 5, "labels": obj{"a": "1", "b": "2"}}
		w.State.Outputs = with(with(w.State.Outputs, edits), obj{"body": "text"})
		delete(w.State.Outputs, "size")
		ok(t, errOf(w.tryRefresh()))
		equal(t, w.last(script.Read).Prior, with(edits, obj{"id": "k1", "body": script.Typed{Type: `"string"`, Value: "text"}}))
	})

	scenario(t, "an upgrader's diagnostics are shown", func(t *testing.T) {
		w := newWorld(t, box(nil))
		w.up(enginetest.Create, obj{})
		created := w.State
		w.use(boxAtVersion(1, nil), "2.0.0")
		w.provider.On(script.Upgrade, refuse("cannot parse the old name"))
		for _, command := range w.everyCommand(obj{}) {
			failed(t, command(), "cannot parse the old name")
			equal(t, w.State, created)
		}
		w.provider.On(script.Upgrade, gone)
		for _, command := range w.everyCommand(obj{}) {
			failed(t, command())
			equal(t, w.State, created)
		}
		w.provider.On(script.Upgrade, func(_ script.Call, r *script.Reply) { r.Warning = "the old name was dropped" })
		w.clean(obj{})
		contains(t, w.warnings(), "the old name was dropped")
	})

	scenario(t, "another version's state is read before a change is reported", func(t *testing.T) {
		w := newWorld(t, box(nil))
		w.up(enginetest.Create, obj{})
		w.use(box(block{"region": str.Default("north").ForceNew()}), "2.0.0")
		w.provider.On(script.Read, set(obj{"region": "north"}))
		w.up(enginetest.Same, obj{})
		w.applied()
	})

	scenario(t, "an attribute that the schema has lost is dropped", func(t *testing.T) {
		w := newWorld(t, box(block{"note": str, "legacy": str.Computed(), "rule": script.InList.Block(block{"port": num, "uid": str.Computed()})}))
		inputs := obj{"note": "n", "rules": ports(1)}
		w.up(enginetest.Create, inputs)
		w.use(box(block{"note": str, "rule": script.InList.Block(block{"port": num})}), "2.0.0")
		w.clean(inputs)
	})
}

// everyCommand returns an up, a refresh and a destroy.
func (w *world) everyCommand(inputs obj) []func() error {
	return []func() error{
		func() error { return errOf(w.tryUp(inputs)) },
		func() error { return errOf(w.tryRefresh()) },
		w.tryDestroy,
	}
}
