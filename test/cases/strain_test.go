package cases

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/trestle-dev/trestle/internal/enginetest"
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
	w := newWorld(t, provider)
	s, options := enginetest.Stack{Plugin: w.plugin()}, enginetest.Options{Parallel: width}
	password := func(i, size int) string { return fmt.Sprint(planted, i, size) }
	declare := func(c *enginetest.Context, i, size int) error {
		name := types[i%len(types)]
		_, err := c.Register(enginetest.Resource{
			Type: "demo:index/" + strings.ToLower(name) + ":" + name,
			Name: fmt.Sprint(i),
			Inputs: obj{
				"size": size, "password": password(i, size), "passWo": password(i, size), "rules": ports(i, 100+size),
			},
		})
		if err != nil {
			return err
		}
		result, err := c.Invoke("demo:index/getBox:getBox", obj{"size": i}, "")
		equal(t, result["size"], any(i))
		return err
	}
	succeeds := func(run enginetest.Result) {
		t.Helper()
		w.record(run.Output)
		ok(t, run.Err)
	}

	for size := range 2 {
		program := func(c *enginetest.Context) error {
			var group errgroup.Group
			for i := range width {
				group.Go(func() error { return declare(c, i, size) })
			}
			return group.Wait()
		}
		succeeds(s.Preview(t.Context(), program, options))
		succeeds(s.Up(t.Context(), program, options))
	}
	succeeds(s.Refresh(t.Context(), options))

	states, err := s.Resources()
	ok(t, err)
	ids := map[string]bool{}
	for _, state := range slices.DeleteFunc(states, enginetest.State.IsProvider) {
		i, err := strconv.Atoi(state.Name)
		ok(t, err)
		equal(t, state.Outputs["password"], any(secret(password(i, 1))))
		ids[state.ID] = true
	}
	equal(t, len(ids), width)
	succeeds(s.Destroy(t.Context(), options))
}

func TestLimits(t *testing.T) {
	t.Parallel()
	w := newWorld(t, box(block{"note": str, "body": script.Dynamic, "tags": script.SetOf(str), "size": num}))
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
			w.up(enginetest.Create, inputs)
			equal(t, prop.Equal(w.outputs(), inputs), true)
		}
		step := w.preview(enginetest.Update, obj{"tags": append(reversed(tags), "new")})
		equal(t, step.Changes, paths{"tags[5000]": "ADD"})
	})

	w.each("past them", func(t *testing.T) {
		w.another(boxToken)
		failed(t, errOf(w.tryUp(obj{"body": nested(1000)})), "nested more than")
		refusedInCheck(t, errOf(w.tryUp(obj{"size": "1e999999999"})), "size")
		w.never(script.Validate)

		w.up(enginetest.Create, obj{})
		w.State.Outputs = with(w.State.Outputs, obj{"body": nested(1000)})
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
