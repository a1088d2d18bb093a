package cases

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

// retryOnce is an error hook that mends the provider, and has the step tried one more time.
func retryOnce(mend func()) enginetest.ErrorHook {
	return func(_ string, errors []string) bool {
		mend()
		return len(errors) == 1
	}
}

func TestLostObjects(t *testing.T) {
	t.Parallel()

	for _, megabytes := range []int{7, 20} {
		scenario(t, fmt.Sprintf("lost-1 with %d MB", megabytes), func(t *testing.T) {
			w := newWorld(t, box(block{"body": str}))
			var together sync.WaitGroup
			together.Add(4)
			w.provider.On(script.Create, func(c script.Call, r *script.Reply) {
				together.Done()
				together.Wait()
				if body := c.Config["body"].(string); body != "" {
					r.Error = "cannot index " + body
				}
			})
			stack := &enginetest.Stack{Plugin: w.plugin()}
			result := stack.Up(t.Context(), func(c *enginetest.Context) error {
				errs := make([]error, 4)
				var registering sync.WaitGroup
				for i, body := range []string{strings.Repeat("x", megabytes<<20), "", "", ""} {
					resource := enginetest.Resource{Type: boxToken, Name: fmt.Sprint("box", i), Inputs: obj{"body": body}}
					registering.Go(func() { errs[i] = errOf(c.Register(resource)) })
				}
				registering.Wait()
				return errors.Join(errs...)
			}, enginetest.Options{})
			failed(t, result.Err, "cannot index")
			w.provider.Calls()
			ok(t, stack.Destroy(t.Context(), enginetest.Options{}).Err)
			equal(t, len(callsOf(w.provider.Calls(), script.Delete)), 4)
		})
	}

	scenario(t, "lost-2 an object with an assigned id stays recorded", func(t *testing.T) {
		w := newWorld(t, box(block{"size": num}))
		w.provider.On(script.Create, halfCreate)
		w.goal.OnError = retryOnce(func() { w.provider.On(script.Create, nil) })
		failed(t, errOf(w.tryUp(obj{"size": 3})), "run `pulumi up` again")
		equal(t, w.State.ID, "k1")
		w.up(enginetest.Replace, obj{"size": 3})
		equal(t, w.last(script.Delete).Prior["id"], "k1")
	})

	scenario(t, "lost-2 an object whose id is its key is made again", func(t *testing.T) {
		api := newShelf("vlan")
		w := newWorld(t, vlanProvider(api))
		w.provider.On(script.Create, func(_ script.Call, r *script.Reply) { r.State["id"], r.Error = "42", "timed out" })
		w.goal.OnError = retryOnce(func() { api.serve(w.provider) })
		w.up(enginetest.Create, vlan("a", "n"))
		w.applied(script.Create, script.Delete, script.Create)
		equal(t, api.at("42")["note"], "n")
		w.clean(vlan("a", "n"))
	})

	scenario(t, "a retry does not hide that the first attempt may have left an object", func(t *testing.T) {
		w := newWorld(t, box(nil))
		w.provider.On(script.Create, func(_ script.Call, r *script.Reply) { r.Fail = status.Error(codes.Internal, "no reply") })
		w.goal.OnError = retryOnce(func() { w.provider.On(script.Create, nil) })
		w.up(enginetest.Create, obj{})
		contains(t, w.warnings(), "may exist")
	})

	scenario(t, "lost-5", func(t *testing.T) {
		vault := box(nil)
		vault.Ephemerals = map[string]block{"demo_lease": {"token": str.Computed()}}
		w := newWorld(t, vault)
		ctx, pressCtrlC := context.WithCancel(t.Context())
		defer pressCtrlC()
		// Each plugin process is told to stop. The create ends only once the idle one has been, too.
		stops := make(chan bool, 100)
		vault.On(script.Stop, func(script.Call, *script.Reply) { stops <- true })
		vault.On(script.Create, func(script.Call, *script.Reply) {
			pressCtrlC()
			for range 4 {
				await(t, stops, "the stop calls")
			}
			equal(t, opsOf(vault.Calls(), script.Open, script.Close), []script.Op{script.Open})
		})
		stack := &enginetest.Stack{Plugin: w.plugin()}
		stack.Up(ctx, func(c *enginetest.Context) error {
			idle, err := c.Provider("idle", nil)
			if err != nil {
				return err
			}
			if _, err := c.Invoke("demo:index/openLease:openLease", obj{}, idle.Reference()); err != nil {
				return err
			}
			return errOf(c.Register(enginetest.Resource{Type: boxToken, Name: "main"}))
		}, enginetest.Options{})
		equal(t, opsOf(vault.Calls(), script.Open, script.Close), []script.Op{script.Close})
	})
}
