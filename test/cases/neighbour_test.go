package cases

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

// parentAndChild is a program whose second resource has the first one's id as its link.
func parentAndChild(parentInputs obj) enginetest.Program {
	return func(c *enginetest.Context) error {
		parent, err := c.Register(enginetest.Resource{Type: boxToken, Name: "parent", Inputs: parentInputs})
		if err != nil {
			return err
		}
		return errOf(c.Register(enginetest.Resource{
			Type: boxToken, Name: "child", Inputs: obj{"slot": "child", "link": parent.ID},
			DependsOn: []string{parent.URN}, PropertyDependencies: map[string][]string{"link": {parent.URN}},
		}))
	}
}

// TestNeighbours has the cases in which a step of one resource bears on another.
func TestNeighbours(t *testing.T) {
	t.Parallel()
	var plain enginetest.Options

	scenario(t, "a link that a delete-first has cut is made again", func(t *testing.T) {
		api := newShelf("slot")
		w := newWorld(t, api.serve(box(block{"slot": str.Required(), "mode": str.ForceNew(), "link": str})))
		w.provider.On(script.Delete, func(script.Call, *script.Reply) {
			api.remove("parent")
			api.put("child", obj{"id": "child", "slot": "child"})
		})
		stack := &enginetest.Stack{Plugin: w.plugin()}
		for _, mode := range []string{"a", "b"} {
			ok(t, stack.Up(t.Context(), parentAndChild(obj{"slot": "parent", "mode": mode}), plain).Err)
			equal(t, api.at("child")["link"], "parent")
		}
	})

	scenario(t, "an id that an update has changed is not passed on", func(t *testing.T) {
		api := newShelf("slot")
		w := newWorld(t, api.serve(box(block{"slot": str.Required(), "link": str})))
		w.provider.Legacy = true
		stack := &enginetest.Stack{Plugin: w.plugin()}
		ok(t, stack.Up(t.Context(), parentAndChild(obj{"slot": "bob"}), plain).Err)
		renamed := parentAndChild(obj{"slot": "robert"})
		failed(t, stack.Up(t.Context(), renamed, plain).Err, "link", "run `pulumi up` again")
		ok(t, stack.Up(t.Context(), renamed, plain).Err)
		equal(t, api.at("child")["link"], "robert")
	})

	scenario(t, "a delete repairs what another one, still under way, has removed", func(t *testing.T) {
		api := newShelf("slot")
		w := newWorld(t, api.serve(box(block{"slot": str.Required().ForceNew()})))
		w.provider.On(script.Create, func(_ script.Call, r *script.Reply) {
			// The id is a hash, so nothing but its predecessor shows that a new object will get the same one.
			r.State["id"] = fmt.Sprintf("%x", sha256.Sum256([]byte(api.place(r.State))))
			api.put(api.place(r.State), maps.Clone(r.State))
		})
		removed := make(chan struct{})
		w.provider.On(script.Delete, func(c script.Call, _ *script.Reply) {
			api.remove(api.place(c.Prior))
			if api.place(c.Prior) != "fixed" {
				<-removed
				return
			}
			close(removed)
			for limit := time.Now().Add(5 * time.Second); api.at("fixed") == nil && time.Now().Before(limit); {
				time.Sleep(time.Millisecond)
			}
		})
		stack := &enginetest.Stack{Plugin: w.plugin()}
		for _, day := range []string{"monday", "tuesday"} {
			ok(t, stack.Up(t.Context(), func(c *enginetest.Context) error {
				kept := enginetest.Resource{Type: boxToken, Name: "kept", Inputs: obj{"slot": "fixed"}}
				kept.ReplacementTrigger = day
				moved := enginetest.Resource{Type: boxToken, Name: "moved", Inputs: obj{"slot": day}}
				return errors.Join(errOf(c.Register(kept)), errOf(c.Register(moved)))
			}, plain).Err)
			equal(t, api.at("fixed")["slot"], "fixed")
		}
	})

	named := func(name string) enginetest.Program {
		return func(c *enginetest.Context) error {
			return errOf(c.Register(enginetest.Resource{Type: boxToken, Name: name, Inputs: vlan("a", name)}))
		}
	}

	scenario(t, "a resource that is renamed without an alias keeps its object", func(t *testing.T) {
		api := newShelf("vlan")
		stack := &enginetest.Stack{Plugin: newWorld(t, vlanProvider(api)).plugin()}
		for _, name := range []string{"first", "second"} {
			ok(t, stack.Up(t.Context(), named(name), plain).Err)
			equal(t, api.at("42")["note"], any(name))
		}
	})

	scenario(t, "such a rename does not lose an object with an assigned id in silence", func(t *testing.T) {
		api := newShelf("vlan")
		api.withSerial = true
		w := newWorld(t, vlanProvider(api))
		w.provider.On(script.Read, func(_ script.Call, r *script.Reply) {
			if api.at("42") == nil {
				r.State = nil
			}
		})
		stack := &enginetest.Stack{Plugin: w.plugin()}
		ok(t, stack.Up(t.Context(), named("first"), plain).Err)
		failed(t, stack.Up(t.Context(), named("second"), plain).Err, "is gone", "pulumi up --refresh")
		ok(t, stack.Up(t.Context(), named("second"), enginetest.Options{Refresh: true}).Err)
		equal(t, api.at("42")["note"], "second")
	})

	// crowd has an object for each of many vlans. The one at vlan 42 has the name given, and the others never change.
	crowd := func(name string, others int) enginetest.Program {
		return func(c *enginetest.Context) error {
			for i := range others {
				other := enginetest.Resource{Type: boxToken, Name: fmt.Sprint("other", i), Inputs: obj{"vlan": 100 + i}}
				if _, err := c.Register(other); err != nil {
					return err
				}
			}
			return named(name)(c)
		}
	}

	scenario(t, "nor among many new objects, of which few are read", func(t *testing.T) {
		const others = 40
		api := newShelf("vlan")
		api.withSerial = true
		w := newWorld(t, vlanProvider(api))
		w.provider.On(script.Read, func(c script.Call, r *script.Reply) {
			if api.at(api.place(c.Prior)) == nil {
				r.State = nil
			}
		})
		stack := &enginetest.Stack{Plugin: w.plugin()}
		ok(t, stack.Up(t.Context(), crowd("first", 0), plain).Err)
		w.provider.Calls()
		failed(t, stack.Up(t.Context(), crowd("second", others), plain).Err, "is gone", "pulumi up --refresh")
		if reads := len(callsOf(w.provider.Calls(), script.Read)); reads > others/4 {
			t.Errorf("one delete took %d reads", reads)
		}
		failed(t, stack.Up(t.Context(), crowd("second", others), plain).Err, "gone already", "pulumi up --refresh")
		ok(t, stack.Up(t.Context(), crowd("second", others), enginetest.Options{Refresh: true}).Err)
		equal(t, api.at("42")["note"], "second")
	})

	scenario(t, "each of many objects that one delete has harmed is repaired", func(t *testing.T) {
		const many = 40
		api := newShelf("slot")
		w := newWorld(t, api.serve(box(block{"slot": str.Required(), "group": str})))
		w.provider.On(script.Delete, func(script.Call, *script.Reply) {
			for i := range many {
				api.remove(fmt.Sprint("new", i))
			}
		})
		group := func(prefix string, size int) enginetest.Program {
			return func(c *enginetest.Context) error {
				for i := range size {
					name := fmt.Sprint(prefix, i)
					member := enginetest.Resource{Type: boxToken, Name: name, Inputs: obj{"slot": name, "group": "g"}}
					if _, err := c.Register(member); err != nil {
						return err
					}
				}
				return nil
			}
		}
		stack := &enginetest.Stack{Plugin: w.plugin()}
		ok(t, stack.Up(t.Context(), group("old", 1), plain).Err)
		ok(t, stack.Up(t.Context(), group("new", many), plain).Err)
		for i := range many {
			equal(t, api.at(fmt.Sprint("new", i))["group"], "g")
		}
	})

	scenario(t, "an object is deleted though another server has one that reads the same", func(t *testing.T) {
		provider := box(block{"slot": str.Required()})
		provider.Config = block{"host": str}
		provider.On(script.Create, set(obj{"id": "app"}))
		w := newWorld(t, provider)
		stack := &enginetest.Stack{Plugin: w.plugin()}
		program := func(withObject ...bool) enginetest.Program {
			return func(c *enginetest.Context) error {
				for i, host := range []string{"north", "south"} {
					server, err := c.Provider(host, obj{"host": secret(host)})
					if err == nil && withObject[i] {
						role := enginetest.Resource{Type: boxToken, Name: host, Inputs: obj{"slot": "app"}}
						role.Provider = server.Reference()
						_, err = c.Register(role)
					}
					if err != nil {
						return err
					}
				}
				return nil
			}
		}
		ok(t, stack.Up(t.Context(), program(true, true), plain).Err)
		ok(t, stack.Up(t.Context(), program(true, false), plain).Err)
		equal(t, len(callsOf(provider.Calls(), script.Delete)), 1)
	})
}
