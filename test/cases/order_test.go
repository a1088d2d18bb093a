package cases

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

// vlanWorld has one object, at vlan 42, on an API whose create overwrites.
func vlanWorld(t *testing.T, withSerial bool) (*world, *shelf) {
	api := newShelf("vlan")
	api.withSerial = withSerial
	w := newWorld(t, vlanProvider(api))
	w.up(enginetest.Create, vlan("a", "n"))
	return w, api
}

func vlanProvider(api *shelf) *script.Provider {
	return api.serve(box(block{"vlan": num.Required().ForceNew(), "mode": str.ForceNew(), "note": str}))
}

func vlan(mode, note string) obj { return obj{"vlan": 42, "mode": mode, "note": note} }

// useMapping shapes the provider by these rules for demo_box.
func (w *world) useMapping(rules string) {
	w.t.Helper()
	file := filepath.Join(w.t.TempDir(), "trestle.yaml")
	text := "upstream: {source: " + script.Source + ", version: 1.0.0}\nresources: {demo_box: " + rules + "}\n"
	ok(w.t, os.WriteFile(file, []byte(text), 0o600))
	w.args = []string{file}
}

func TestOrder(t *testing.T) {
	t.Parallel()

	scenario(t, "order-4 the id is an unchanged number", func(t *testing.T) {
		w, api := vlanWorld(t, false)
		w.preview(enginetest.Replace, vlan("b", "n"))
		contains(t, w.messages(), "deleted before the new one is created", "its id is made of inputs that stay the same")
		w.up(enginetest.Replace, vlan("b", "n"))
		w.applied(script.Delete, script.Create)
		equal(t, api.at("42")["mode"], "b")
	})

	scenario(t, "order-4 the id is an unchanged input beside a generated name", func(t *testing.T) {
		api := newShelf("bucket")
		w := newWorld(t, api.serve(box(block{"bucket": str.Required(), "name": str.Required(), "mode": str.ForceNew()})))
		w.up(enginetest.Create, obj{"bucket": "logs", "mode": "a"})
		w.up(enginetest.Replace, obj{"bucket": "logs", "mode": "b"})
		w.applied(script.Delete, script.Create)
		equal(t, api.at("logs")["mode"], "b")
	})

	scenario(t, "order-5 replaceOnChanges", func(t *testing.T) {
		w, api := vlanWorld(t, false)
		w.goal.ReplaceOnChanges = []string{"note"}
		w.up(enginetest.Replace, vlan("a", "m"))
		w.applied(script.Delete, script.Create)
		equal(t, api.at("42")["note"], "m")
	})

	for how, ask := range map[string]func(*world){
		"--replace": (*world).forceReplacement,
		"replacementTrigger": func(w *world) {
			w.goal.ReplacementTrigger = 1
			w.up(enginetest.Same, vlan("a", "n"))
			w.goal.ReplacementTrigger = 2
		},
		"deleteBeforeReplace false": func(w *world) {
			w.goal.ReplaceOnChanges, w.goal.DeleteBeforeReplace = []string{"note"}, new(false)
		},
	} {
		scenario(t, "order-5 the object is made again after "+how, func(t *testing.T) {
			w, api := vlanWorld(t, false)
			ask(w)
			w.up(enginetest.Replace, vlan("a", "m"))
			w.applied(script.Create, script.Delete, script.Create)
			equal(t, api.at("42")["note"], "m")
			contains(t, w.warnings(), "applied again", "deleteBeforeReplace")
			w.Options.Replace = nil
			w.clean(vlan("a", "m"))
		})

		scenario(t, "order-5 an object with an assigned id is spared after "+how, func(t *testing.T) {
			w, api := vlanWorld(t, true)
			ask(w)
			w.up(enginetest.Replace, vlan("a", "m"))
			w.applied(script.Create)
			equal(t, list{api.at("42")["id"], api.at("42")["note"]}, list{w.State.ID, "m"})
		})
	}

	scenario(t, "a delete that resets the new object is followed by an update", func(t *testing.T) {
		w, api := vlanWorld(t, false)
		w.provider.On(script.Delete, func(script.Call, *script.Reply) { api.put("42", obj{"id": "42", "vlan": 42, "mode": "a"}) })
		w.forceReplacement()
		w.up(enginetest.Replace, vlan("a", "m"))
		w.applied(script.Create, script.Delete, script.Update)
		equal(t, api.at("42")["note"], "m")
	})

	scenario(t, "a delete that an earlier run left behind spares the object", func(t *testing.T) {
		w, api := vlanWorld(t, false)
		w.provider.On(script.Delete, refuse("busy"))
		w.forceReplacement()
		failed(t, errOf(w.tryUp(vlan("a", "m"))), "busy")
		api.serve(w.provider)
		w.Options.Replace = nil
		ok(t, errOf(w.tryUp(vlan("a", "m"))))
		w.applied()
		equal(t, api.at("42")["note"], "m")
	})

	scenario(t, "an object whose read cannot see the delete is made again", func(t *testing.T) {
		w, api := vlanWorld(t, false)
		w.provider.On(script.Read, nil)
		w.forceReplacement()
		w.up(enginetest.Replace, vlan("a", "m"))
		w.applied(script.Create, script.Delete, script.Create)
		equal(t, api.at("42")["note"], "m")
	})

	scenario(t, "an object that lives in its state alone is not, though all have one id", func(t *testing.T) {
		w := newWorld(t, box(block{"length": num.ForceNew(), "result": str.Computed()}))
		w.provider.On(script.Create, set(obj{"id": "none"}))
		w.up(enginetest.Create, obj{"length": 8})
		w.up(enginetest.Replace, obj{"length": 9})
		w.applied(script.Create, script.Delete)
	})

	scenario(t, "nor does it fail a run if its id was the same by chance", func(t *testing.T) {
		w := newWorld(t, box(block{"min": num, "keeper": str.ForceNew()}))
		ids := []string{"1", "1", "2"}
		w.provider.On(script.Create, func(_ script.Call, r *script.Reply) { r.State["id"], ids = ids[0], ids[1:] })
		w.goal.DeleteBeforeReplace = new(false)
		w.up(enginetest.Create, obj{"min": 1, "keeper": "a"})
		w.up(enginetest.Replace, obj{"min": 1, "keeper": "b"})
		equal(t, list{w.State.ID, w.warnings()}, list{"1", ""})
	})

	scenario(t, "the old release's process deletes, and the new one's verifies", func(t *testing.T) {
		api := newShelf("vlan")
		w := newWorld(t, vlanProvider(api))
		stack := &enginetest.Stack{Plugin: w.plugin()}
		program := func(trigger int) enginetest.Program {
			return func(c *enginetest.Context) error {
				return errOf(c.Register(enginetest.Resource{Type: boxToken, Name: "main", Inputs: vlan("a", "n"), ReplacementTrigger: trigger}))
			}
		}
		ok(t, stack.Up(t.Context(), program(1), enginetest.Options{}).Err)
		w.args = []string{script.Source, "2.0.0"}
		stack.Plugin = w.plugin()
		w.provider.Calls()
		result := stack.Up(t.Context(), program(2), enginetest.Options{})
		ok(t, result.Err)
		calls := w.provider.Calls()
		equal(t, len(callsOf(calls, script.Configure)), 2)
		equal(t, opsOf(calls, script.Create, script.Delete), []script.Op{script.Create, script.Delete, script.Create})
		equal(t, api.at("42")["note"], "n")
	})

	scenario(t, "a dependent that holds an outdated output fails the run, and a refresh mends it", func(t *testing.T) {
		api := newShelf("slot")
		w := newWorld(t, api.serve(box(block{"slot": str.Required().ForceNew(), "uid": str.Computed(), "peer": str})))
		stack := &enginetest.Stack{Plugin: w.plugin()}
		program := func(c *enginetest.Context) error {
			first, err := c.Register(enginetest.Resource{Type: boxToken, Name: "first", Inputs: obj{"slot": "one"}})
			if err != nil {
				return err
			}
			inputs := obj{"slot": "two", "peer": first.Outputs["uid"]}
			return errOf(c.Register(enginetest.Resource{Type: boxToken, Name: "second", Inputs: inputs, DependsOn: []string{first.URN}}))
		}
		ok(t, stack.Up(t.Context(), program, enginetest.Options{}).Err)
		replace := enginetest.Options{Replace: []string{enginetest.URN(boxToken, "first")}}
		failed(t, stack.Up(t.Context(), program, replace).Err, "another uid", "pulumi up --refresh")
		failed(t, stack.Up(t.Context(), program, enginetest.Options{}).Err, "another uid")
		ok(t, stack.Up(t.Context(), program, enginetest.Options{Refresh: true}).Err)
		equal(t, api.at("two")["peer"], api.at("one")["uid"])
	})

	for how, ask := range map[string]func(*world){
		"a mapping's forceNew": func(w *world) { w.useMapping("{fields: {note: {forceNew: true}}}") },
		"replaceOnChanges":     func(w *world) { w.goal.ReplaceOnChanges = []string{"note"} },
	} {
		scenario(t, "order-7 nothing is deleted when the new object cannot be planned, under "+how, func(t *testing.T) {
			w, api := vlanWorld(t, false)
			ask(w)
			w.provider.On(script.Plan, func(c script.Call, r *script.Reply) {
				if c.Prior == nil {
					r.Error = "no more of these"
				}
			})
			failed(t, errOf(w.tryUp(vlan("a", "m"))), "no more of these")
			w.applied()
			equal(t, api.at("42")["note"], "n")
		})
	}

	scenario(t, "order-8", func(t *testing.T) {
		w := newWorld(t, box(block{"tier": str.OrComputed(), "note": str, "ports": script.InMap.Attribute(block{"port": num})}))
		w.useMapping("{fields: {tier: {forceNew: true}, ports.port: {forceNew: true}}}")
		w.provider.On(script.Plan, func(c script.Call, r *script.Reply) {
			if c.Config["tier"] == nil && c.Prior["note"] != c.Config["note"] {
				r.State["tier"] = script.Unknown{}
			}
		})
		inputs := func(note string, a, b int) obj {
			return obj{"note": note, "ports": obj{"a": obj{"port": a}, "b": obj{"port": b}}}
		}
		w.up(enginetest.Create, inputs("n", 1, 2))
		w.up(enginetest.Update, inputs("m", 1, 2))
		w.up(enginetest.Replace, inputs("m", 2, 1))
	})
}
