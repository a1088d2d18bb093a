package cases

import (
	"context"
	"regexp"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

// await fails the test, from any goroutine, if what must happen does not.
func await[T any](t *testing.T, event <-chan T, what string) {
	t.Helper()
	select {
	case <-event:
	case <-time.After(time.Minute):
		t.Errorf("gave up waiting for %s", what)
	}
}

// createUntilStopped has creates block until the stop call has come, and then return k2 with an error.
func createUntilStopped(t *testing.T, provider *script.Provider) (started <-chan bool) {
	begun, stopped := make(chan bool, 1), make(chan bool, 8)
	provider.On(script.Create, func(c script.Call, r *script.Reply) {
		provider.On(script.Stop, func(script.Call, *script.Reply) { stopped <- true })
		begun <- true
		await(t, stopped, "the stop call")
		await(t, c.Stopped, "the create to be told")
		r.State["id"], r.Error = "k2", "interrupted"
	})
	return begun
}

func TestRun(t *testing.T) {
	t.Parallel()

	scenario(t, "run-1", func(t *testing.T) {
		w := newWorld(t, box(nil))
		started := createUntilStopped(t, w.provider)
		ctx, pressCtrlC := context.WithCancel(t.Context())
		w.ctx = ctx
		go func() {
			defer pressCtrlC()
			await(t, started, "the create")
		}()
		failed(t, errOf(w.tryUp(obj{})), "interrupted")
		equal(t, w.State.ID, "k2")
	})

	scenario(t, "run-2", func(t *testing.T) {
		w := childWorld(t)
		env, killPlugin := hangingCreate(t)
		for name, value := range env {
			w.env = append(w.env, name+"="+value)
		}
		result := make(chan error)
		go func() { result <- errOf(w.tryUp(obj{})) }()
		killPlugin()
		failed(t, <-result)
	})

	scenario(t, "run-3", func(t *testing.T) {
		scenario(t, "SDKv2", sdkTimeouts)
		scenario(t, "strict provider", strictTimeouts)
	})

	scenario(t, "run-4", func(t *testing.T) {
		w := childWorld(t)
		inputs := obj{"rules": list{obj{"port": 80}, obj{"port": 81}}}
		w.up(enginetest.Create, inputs)
		lacks(t, w.messages()+w.output.Stderr, debugLine)
		contains(t, w.warnings(), "this port is unusual", "rules[1].port")

		w.env = []string{"TF_LOG=DEBUG"}
		w.clean(inputs)
		contains(t, w.shown(pulumirpc.LogSeverity_DEBUG)+w.output.Stderr, debugLine)

		w.env = []string{faultVariable + "=panic:update"}
		err := errOf(w.tryUp(obj{}))
		failed(t, err)
		contains(t, err.Error()+w.messages(), "panic: the box fell over", "cases.explode", "child_test.go")
	})
}

func sdkTimeouts(t *testing.T) {
	seen := make(chan time.Duration, 1)
	resource := sdkResource(map[string]*schema.Schema{"slow": {Type: schema.TypeBool, Optional: true}, "note": {Type: schema.TypeString, Optional: true}})
	hour := time.Hour
	resource.Timeouts = &schema.ResourceTimeout{Create: &hour, Read: &hour, Update: &hour, Delete: &hour}
	step := func(kind string) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
		return func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			seen <- d.Timeout(kind)
			d.SetId("k1")
			if kind == schema.TimeoutCreate && d.Get("slow").(bool) {
				await(t, ctx.Done(), "the timeout")
			}
			return diag.FromErr(ctx.Err())
		}
	}
	resource.CreateContext, resource.UpdateContext, resource.DeleteContext = step(schema.TimeoutCreate), step(schema.TimeoutUpdate), step(schema.TimeoutDelete)
	w := sdkWorld(t, resource)

	w.goal.Timeouts.Create = 2 * time.Second
	failed(t, errOf(w.tryUp(obj{"slow": true})), "deadline exceeded")
	equal(t, <-seen, 2*time.Second)
	equal(t, w.State.ID, "k1")

	w.another(boxToken)
	w.up(enginetest.Create, obj{})
	equal(t, <-seen, time.Hour)
	inputs := obj{"note": "n", "timeouts": obj{"update": "7m"}}
	w.up(enginetest.Update, inputs)
	equal(t, <-seen, 7*time.Minute)
	equal(t, w.outputs()["timeouts"], inputs["timeouts"])
	w.clean(inputs)

	w.goal.Timeouts = enginetest.Timeouts{Update: 8 * time.Minute, Delete: 9 * time.Minute}
	w.up(enginetest.Update, obj{"note": "m"})
	equal(t, <-seen, 8*time.Minute)
	w.clean(obj{"note": "m"})
	w.destroy()
	equal(t, <-seen, 9*time.Minute)
}

func strictTimeouts(t *testing.T) {
	w := newWorld(t, box(block{"note": str, "timeouts": script.Single.Block(block{"create": str, "read": str, "update": str, "delete": str})}))
	w.up(enginetest.Create, obj{})
	equal(t, w.last(script.Create).Config, obj{})
	for _, call := range w.calls {
		equal(t, call.HasDeadline, false)
	}

	w.another(boxToken)
	w.goal.Timeouts.Create = 2 * time.Second
	w.up(enginetest.Create, obj{})
	equal(t, w.last(script.Create).Config, obj{"timeouts": obj{"create": "2s"}})
	w.clean(obj{})
	w.refresh(enginetest.Same)
	equal(t, w.inputs(), obj{})

	inputs := obj{"note": "n", "timeouts": obj{"update": "7m"}}
	w.up(enginetest.Update, inputs)
	equal(t, w.last(script.Update).Config, inputs)
	equal(t, w.outputs(), inputs)
	w.clean(inputs)

	w.another(boxToken)
	inputs = obj{"timeouts": obj{"create": "5m"}}
	w.up(enginetest.Create, inputs)
	equal(t, w.last(script.Create).Config, inputs)
	equal(t, w.outputs(), inputs)
	w.clean(inputs)

	// The provider reads its limits for a read and a delete from the state that it is given.
	w.State.Timeouts = enginetest.Timeouts{Read: 3 * time.Second, Delete: 4 * time.Second}
	w.refresh(enginetest.Same)
	equal(t, w.last(script.Read).Prior["timeouts"], any(obj{"create": "5m", "read": "3s"}))
	w.clean(inputs)
	w.destroy()
	equal(t, w.last(script.Delete).Prior["timeouts"], any(obj{"create": "5m", "delete": "4s"}))
}

func TestKilledProvider(t *testing.T) {
	t.Parallel()
	first := childWorld(t)
	first.up(enginetest.Create, obj{"size": 1})
	up := func(w *world) error { return errOf(w.tryUp(obj{"size": 2})) }

	for _, command := range []struct {
		name  string
		state enginetest.State
		run   func(*world) error
		steps []script.Op
	}{
		{"create", enginetest.State{}, up, []script.Op{script.ValidateProvider, script.Configure, script.Validate, script.Plan, script.Create}},
		{"update", first.State, up, []script.Op{script.Validate, script.Upgrade, script.Plan, script.Update}},
		{"delete", first.State, (*world).tryDestroy, []script.Op{script.Configure, script.Upgrade, script.PlanDestroy, script.Delete}},
		{"refresh", first.State, func(w *world) error { return errOf(w.tryRefresh()) }, []script.Op{script.Upgrade, script.Read}},
	} {
		for _, step := range command.steps {
			scenario(t, command.name+"/"+string(step), func(t *testing.T) {
				w := emptyWorld(t)
				w.Single, w.args, w.added = first.Single, first.args, first.args
				w.env, w.State = []string{faultVariable + "=kill:" + string(step)}, command.state
				err := command.run(w)
				failed(t, err, "provider")
				if !regexp.MustCompile("exited|crashed|killed").MatchString(err.Error()) {
					t.Errorf("the error does not say that the provider died: %v", err)
				}
				w.keeps(step, command.state)
			})
		}
	}
}
