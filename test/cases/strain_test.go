package cases

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/trestle-dev/trestle/internal/engine"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

// `make test-race` runs this against a plugin that is built with the race detector.
func TestManyInFlight(t *testing.T) {
	t.Parallel()
	const width = 64
	fields := block{
		"name": str.Required(), "size": num, "serial": num.Computed(), "password": str.Sensitive(), "pass_wo": str.WriteOnly(),
		"rule": script.InSet.Block(block{"port": num, "uid": str.Computed()}),
	}
	provider := &script.Provider{Resources: map[string]script.Resource{}, DataSources: map[string]block{"demo_box": {"size": num}}}
	types := []string{"Box", "Crate", "Tin", "Jar"}
	for _, name := range types {
		provider.Resources["demo_"+strings.ToLower(name)] = script.Resource{Block: withID(fields)}
	}
	// No call of these kinds returns until every resource has made it.
	for _, op := range []script.Op{script.Create, script.Update, script.Read, script.Delete} {
		var arrived atomic.Int32
		all := make(chan bool)
		provider.On(op, func(c script.Call, r *script.Reply) {
			if arrived.Add(1) == width {
				close(all)
			}
			await(t, all, "all to "+string(op))
			if r.Warning = "busy"; c.Config != nil && c.Config["pass_wo"] != c.Config["password"] {
				r.Error = "got another resource's write-only value"
			}
		})
	}
	plugin, ctx := newWorld(t, provider).hold().held, t.Context()

	var group errgroup.Group
	var ids sync.Map
	for i := range width {
		group.Go(func() error {
			var state engine.State
			name := types[i%len(types)]
			goal := engine.Goal{Type: "demo:index/" + strings.ToLower(name) + ":" + name, Name: fmt.Sprint("r", i)}
			for size := range 2 {
				password := fmt.Sprint(planted, i, size)
				goal.Inputs = obj{"size": size, "password": password, "passWo": password, "rules": ports(i, 100+size)}
				if _, err := plugin.Preview(ctx, state, goal); err != nil {
					return err
				}
				if _, err := plugin.Up(ctx, &state, goal); err != nil {
					return err
				}
			}
			if _, err := plugin.Refresh(ctx, &state); err != nil {
				return err
			}
			result, err := plugin.Invoke(ctx, "demo:index/getBox:getBox", obj{"size": i})
			if err != nil {
				return err
			}
			_, duplicate := ids.LoadOrStore(state.ID, true)
			equal(t, list{duplicate, result["size"], state.Outputs["password"]}, list{false, i, secret(goal.Inputs["password"])})
			return plugin.Delete(ctx, &state)
		})
	}
	ok(t, group.Wait())
}

func TestLimits(t *testing.T) {
	t.Parallel()
	w := newWorld(t, box(block{"note": str, "body": script.Dynamic, "tags": script.SetOf(str), "size": num})).hold()
	nested := func(depth int) (body any) {
		body = "x"
		for range depth {
			body = obj{"a": body}
		}
		return body
	}

	w.each("within them", func(t *testing.T) {
		tags := make(list, 5000)
		for i := range tags {
			tags[i] = fmt.Sprintf("t%04d", i)
		}
		// Past gRPC's usual limit of 4 MiB.
		for _, inputs := range []obj{{"body": nested(50)}, {"note": strings.Repeat("x", 5<<20)}, {"tags": tags}} {
			w.another(boxToken)
			w.up(engine.Create, inputs)
			equal(t, prop.Equal(w.outputs(), inputs), true)
		}
		step := w.preview(engine.Update, obj{"tags": append(reversed(tags), "new")})
		equal(t, step.Changes(), paths{"tags[5000]": "ADD"})
	})

	w.each("past them", func(t *testing.T) {
		w.another(boxToken)
		failed(t, errOf(w.tryUp(obj{"body": nested(1000)})), "nested more than")
		refusedInCheck(t, errOf(w.tryUp(obj{"size": "1e999999999"})), "size")
		w.never(script.Validate)

		w.up(engine.Create, obj{})
		w.state.Outputs = with(w.state.Outputs, obj{"body": nested(1000)})
		failed(t, errOf(w.tryRefresh()), "nested more than")
	})

	// Whatever the depth, a create must be refused before it starts or be recorded after it ends.
	w.each("at them", func(t *testing.T) {
		for _, depth := range []int{prop.MaxDepth / 2, prop.MaxDepth - 3, prop.MaxDepth - 1} {
			w.another(boxToken)
			inputs := obj{"body": nested(depth)}
			if _, err := w.tryUp(inputs); err != nil {
				failed(t, err, "nested more than")
				w.applied()
			} else {
				w.clean(inputs)
			}
		}
	})
}
