package cases

import (
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

func halfCreate(_ script.Call, r *script.Reply) {
	r.State["size"], r.Private, r.Error = nil, "lease=7", "out of space"
}

func TestLoss(t *testing.T) {
	t.Parallel()

	scenario(t, "loss-1", func(t *testing.T) {
		w := newWorld(t, box(block{"size": num}))
		inputs := obj{"size": 3}
		w.provider.On(script.Create, halfCreate)
		failed(t, errOf(w.tryUp(inputs)), "out of space")
		equal(t, w.State.ID, "k1")
		equal(t, w.outputs(), obj{})

		// A refresh clears the engine's own note of the failure, so the taint must not depend on that.
		ok(t, errOf(w.tryRefresh()))
		equal(t, w.last(script.Read).Private, "lease=7")

		w.provider.On(script.Create, nil)
		w.up(enginetest.Replace, inputs)
		w.never(script.Update)
		equal(t, w.last(script.Delete).Prior, obj{"id": "k1"})
		equal(t, w.State.ID, "k2")
		w.clean(inputs)

		w.another(boxToken)
		w.provider.On(script.Create, refuse("no quota"))
		failed(t, errOf(w.tryUp(inputs)), "no quota")
		equal(t, w.State, enginetest.State{})
	})

	scenario(t, "loss-2", func(t *testing.T) {
		w := newWorld(t, box(block{"a": num, "b": num}))
		w.up(enginetest.Create, obj{"a": 1, "b": 1})
		before, next := w.State, obj{"a": 2, "b": 2}

		w.provider.On(script.Update, refuse("locked"))
		failed(t, errOf(w.tryUp(next)), "locked")
		w.keeps(script.Update, before)

		w.provider.On(script.Update, func(_ script.Call, r *script.Reply) { r.State["b"], r.Error = 1, "b is stuck" })
		failed(t, errOf(w.tryUp(next)), "b is stuck")
		equal(t, w.outputs(), obj{"a": 2, "b": 1})

		w.provider.On(script.Update, nil)
		equal(t, w.up(enginetest.Update, next).Changes, paths{"b": "UPDATE"})
		equal(t, w.last(script.Update).Prior, obj{"id": "k1", "a": 2, "b": 1})
		w.applied(script.Update)
	})

	scenario(t, "loss-3", func(t *testing.T) {
		w := newWorld(t, box(block{"size": num, "body": script.Dynamic})) // With a dynamic type, each load is an upgrade.
		w.up(enginetest.Create, obj{"size": 1})
		created := w.State
		eachCode := func(op script.Op, state enginetest.State, command func() error) {
			for _, code := range []codes.Code{codes.Internal, codes.Unknown, codes.ResourceExhausted, codes.DeadlineExceeded, codes.NotFound} {
				w.provider.On(op, func(_ script.Call, r *script.Reply) { r.Fail = status.Error(code, "the line went dead") })
				w.State = state
				failed(t, command(), "the line went dead")
				w.keeps(op, state)
			}
			w.provider.On(op, nil)
		}
		up := func() error { return errOf(w.tryUp(obj{"size": 2})) }
		eachCode(script.Configure, created, up)
		eachCode(script.Create, enginetest.State{}, up)
		eachCode(script.Upgrade, created, up)
		eachCode(script.Plan, created, up)
		eachCode(script.Update, created, up)
		eachCode(script.Delete, created, w.tryDestroy)
		eachCode(script.Read, created, func() error { return errOf(w.tryRefresh()) })

		w.provider.On(script.Read, refuse("forbidden"))
		failed(t, errOf(w.tryRefresh()), "forbidden")
		equal(t, w.State, created)
		w.provider.On(script.Read, gone)
		w.refresh(enginetest.Delete)
	})

	scenario(t, "loss-4", func(t *testing.T) {
		w := newWorld(t, box(block{"title": str}))
		w.provider.On(script.Create, keepPrivate("lease=7"))
		w.up(enginetest.Create, obj{"title": "t"})
		created, upgraded := w.State, obj{"id": "k1", "heading": "t"}
		release := func(plansDestroy bool) {
			next := boxAtVersion(1, block{"heading": str})
			next.PlansDestroy = plansDestroy
			next.On(script.Upgrade, func(c script.Call, r *script.Reply) {
				*r = script.Reply{State: obj{"id": "k1", "heading": fromJSON(t, c.Stored)["title"]}}
			})
			w.use(next, "2.0.0")
			w.State = created
		}

		release(true)
		w.provider.On(script.PlanDestroy, refuse("deletion protection"))
		failed(t, w.tryDestroy(), "deletion protection")
		w.applied()

		w.provider.On(script.PlanDestroy, func(c script.Call, r *script.Reply) { r.Private = c.Private + ",planned" })
		w.destroy()
		w.inOrder(script.Upgrade, script.PlanDestroy, script.Delete)
		equal(t, w.last(script.Delete).Prior, upgraded)
		equal(t, w.last(script.Delete).Private, "lease=7,planned")

		release(false)
		w.destroy()
		w.never(script.PlanDestroy)
		equal(t, w.last(script.Delete).Prior, upgraded)
		equal(t, w.last(script.Delete).Private, "lease=7")
	})

	// The scripted provider decodes every field unchecked, so one that is absent would crash it.
	scenario(t, "loss-5", func(t *testing.T) {
		w := emptyWorld(t)
		w.provider = box(block{"size": num})
		w.provider.PlansDestroy = true
		w.attach(script.Attach5(t, w.provider.Server5()), "1.0.0")
		w.up(enginetest.Create, obj{"size": 1})
		w.destroy()
		call := w.last(script.Delete)
		equal(t, []obj{call.Config, call.Planned, call.Prior}, []obj{nil, nil, {"id": "k1", "size": 1}})
	})

	scenario(t, "loss-6", func(t *testing.T) {
		inputs := obj{"tier": "a"}
		create := func(legacy bool, returned obj) (*world, error) {
			provider := box(block{"tier": str, "url": str.Computed()})
			provider.Legacy = legacy
			provider.On(script.Create, set(returned))
			w := newWorld(t, provider)
			return w, errOf(w.tryUp(inputs))
		}
		tainted := func(w *world, outputs obj) {
			equal(t, w.State.ID, "k1")
			equal(t, w.outputs(), outputs)
			w.preview(enginetest.Replace, inputs)
		}

		w, err := create(false, obj{"tier": "b"})
		failed(t, err, "tier")
		tainted(w, obj{"tier": "b", "url": "url-1"})

		w, err = create(true, obj{"tier": "b"})
		ok(t, err)
		equal(t, w.outputs(), obj{"tier": "b", "url": "url-1"})

		for _, legacy := range []bool{false, true} {
			w, err = create(legacy, obj{"url": script.Unknown{}})
			failed(t, err, "url")
			tainted(w, obj{"tier": "a"})
		}
	})

	scenario(t, "loss-7", func(t *testing.T) {
		w := newWorld(t, box(block{"name": str.Required(), "zone": str.ForceNew()}))
		w.up(enginetest.Create, obj{"name": "alpha", "zone": "a"})
		moved := obj{"name": "alpha", "zone": "b"}
		w.provider.On(script.Create, refuse("zone is full"))
		failed(t, errOf(w.tryUp(moved)), "zone is full")
		w.applied(script.Delete, script.Create)

		w.provider.On(script.Create, nil)
		w.up(enginetest.Replace, moved)
		w.applied(script.Create)
		w.clean(moved)
	})

	scenario(t, "a failed delete keeps the resource", func(t *testing.T) {
		w := newWorld(t, box(nil))
		w.up(enginetest.Create, obj{})
		created := w.State
		w.provider.On(script.Delete, refuse("still in use"))
		failed(t, w.tryDestroy(), "still in use")
		w.provider.On(script.Delete, func(c script.Call, r *script.Reply) { r.State = c.Prior })
		failed(t, w.tryDestroy())
		equal(t, w.State, created)
	})

	scenario(t, "an apply that returns nothing is an error", func(t *testing.T) {
		w := newWorld(t, box(block{"size": num}))
		w.provider.On(script.Create, gone)
		failed(t, errOf(w.tryUp(obj{})))
		w.provider.On(script.Create, nil)
		w.up(enginetest.Create, obj{})
		created := w.State
		w.provider.On(script.Update, gone)
		failed(t, errOf(w.tryUp(obj{"size": 1})))
		w.keeps(script.Update, created)
	})

	scenario(t, "a create that fails before it has an id is still recorded", func(t *testing.T) {
		w := newWorld(t, box(block{"size": num}))
		w.provider.On(script.Create, func(_ script.Call, r *script.Reply) { r.State["id"], r.Error = nil, "timed out" })
		failed(t, errOf(w.tryUp(obj{"size": 1})), "timed out")
		w.destroy()
		equal(t, w.last(script.Delete).Prior, obj{"size": 1})
	})
}
