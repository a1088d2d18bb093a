package enginetest_test

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

const boxType = "demo:index/box:Box"

var plain enginetest.Options

func newStack() (*enginetest.Stack, *script.Provider) {
	provider := &script.Provider{Resources: map[string]script.Resource{"demo_box": {Block: script.Block{
		"id": script.String.Computed(), "zone": script.String.ForceNew(), "note": script.String,
	}}}}
	bridged := trestle.Provider{
		Mapping:  []byte("name: demo"),
		Upstream: []trestle.Upstream{trestle.Protocol6(provider.Server)},
	}
	return &enginetest.Stack{Plugin: enginetest.Compiled("demo", bridged)}, provider
}

// pair declares the box "outer", and the box "inner" whose zone is the id of the first.
func pair(outer enginetest.Resource) enginetest.Program {
	outer.Type, outer.Name = boxType, "outer"
	return func(c *enginetest.Context) error {
		made, err := c.Register(outer)
		if err != nil {
			return err
		}
		var zone any = made.ID
		if made.ID == "" {
			zone = prop.Unknown{}
		}
		_, err = c.Register(enginetest.Resource{
			Type: boxType, Name: "inner", Inputs: prop.Map{"zone": zone},
			PropertyDependencies: map[string][]string{"zone": {made.URN}},
		})
		return err
	}
}

func inZone(zone string) enginetest.Resource {
	return enginetest.Resource{Inputs: prop.Map{"zone": zone}}
}

func wantSteps(t *testing.T, result enginetest.Result, want ...string) {
	t.Helper()
	if result.Err != nil {
		t.Fatal(result.Err)
	}
	var got []string
	for _, step := range result.Steps {
		if !step.IsProvider() {
			got = append(got, string(step.Op)+" "+step.Name)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestLifeOfAStack(t *testing.T) {
	stack, _ := newStack()
	ctx := t.Context()
	wantSteps(t, stack.Preview(ctx, pair(inZone("a")), plain), "create outer", "create inner")
	wantSteps(t, stack.Up(ctx, pair(inZone("a")), plain), "create outer", "create inner")
	wantSteps(t, stack.Refresh(ctx, enginetest.Options{Parallel: 1}), "same outer", "same inner")

	moved := inZone("b")
	moved.DeleteBeforeReplace = new(true)
	result := stack.Up(ctx, pair(moved), plain)
	wantSteps(t, result, "delete-replaced inner", "delete-replaced outer",
		"replace outer", "create-replacement outer", "replace inner", "create-replacement inner")
	for _, step := range result.Steps {
		if step.Op == enginetest.Replace && step.Name == "outer" && step.Changes["zone"] != "UPDATE_REPLACE" {
			t.Errorf("the changes are %v", step.Changes)
		}
	}

	wantSteps(t, stack.Destroy(ctx, plain), "delete inner", "delete outer")
	wantSteps(t, stack.Import(ctx, plain, enginetest.Existing{Type: boxType, Name: "found", ID: "k9"}), "import found")
	states, err := stack.Resources()
	if err != nil || len(states) != 2 || states[1].ID != "k9" {
		t.Errorf("the checkpoint holds %v, %v", states, err)
	}
}

func TestSecretsAreEncrypted(t *testing.T) {
	stack, _ := newStack()
	outer := enginetest.Resource{Inputs: prop.Map{"note": prop.Secret{Value: "hunter2"}}}
	wantSteps(t, stack.Up(t.Context(), pair(outer), plain), "create outer", "create inner")
	shown, err := stack.ShowSecrets()
	if err != nil || !bytes.Contains(shown, []byte("hunter2")) || bytes.Contains(stack.Checkpoint, []byte("hunter2")) {
		t.Errorf("%v\nstored: %s\nshown: %s", err, stack.Checkpoint, shown)
	}
}

func TestSavedPlanBinds(t *testing.T) {
	stack, _ := newStack()
	planned := enginetest.Options{Plan: stack.Preview(t.Context(), pair(inZone("a")), enginetest.Options{SavePlan: true}).Plan}
	err := stack.Up(t.Context(), pair(inZone("b")), planned).Err
	if err == nil || !strings.Contains(err.Error(), "violates plan") {
		t.Errorf("another program than the plan's gave %v", err)
	}
	stack.Checkpoint = nil
	wantSteps(t, stack.Up(t.Context(), pair(inZone("a")), planned), "create outer", "create inner")
}

func TestErrorHookRetries(t *testing.T) {
	stack, provider := newStack()
	wantSteps(t, stack.Up(t.Context(), pair(inZone("a")), plain), "create outer", "create inner")
	provider.On(script.Update, func(_ script.Call, r *script.Reply) { r.Error = "half done" })
	outer := enginetest.Resource{Inputs: prop.Map{"zone": "a", "note": "n"}}
	outer.OnError = func(operation string, _ []string) bool {
		provider.On(script.Update, nil)
		return operation == "update"
	}
	wantSteps(t, stack.Up(t.Context(), pair(outer), plain), "update outer", "same inner")
}

func TestContinueOnError(t *testing.T) {
	stack, provider := newStack()
	provider.On(script.Create, func(c script.Call, r *script.Reply) {
		if c.Config["zone"] == "full" {
			r.State, r.Error = nil, "out of boxes"
		}
	})
	result := stack.Up(t.Context(), func(c *enginetest.Context) error {
		_, err := c.Register(enginetest.Resource{Type: boxType, Name: "first", Inputs: prop.Map{"zone": "full"}})
		if !errors.Is(err, enginetest.ErrFailed) {
			t.Errorf("the failed resource gave %v", err)
		}
		_, err = c.Register(enginetest.Resource{Type: boxType, Name: "second"})
		return err
	}, enginetest.Options{ContinueOnError: true})
	if result.Err == nil || !strings.Contains(result.Err.Error(), "out of boxes") {
		t.Errorf("the run gave %v", result.Err)
	}
	if last := result.Steps[len(result.Steps)-1]; last.Name != "second" || !last.Done {
		t.Errorf("the steps are %v", result.Steps)
	}
}

func TestCtrlCKeepsWhatWasMade(t *testing.T) {
	stack, provider := newStack()
	ctx, ctrlC := context.WithCancel(t.Context())
	defer ctrlC()
	provider.On(script.Create, func(c script.Call, r *script.Reply) {
		ctrlC()
		<-c.Stopped
		r.Error = "interrupted"
	})
	result := stack.Up(ctx, pair(inZone("a")), plain)
	states, err := stack.Resources()
	if result.Err == nil || err != nil || len(states) != 2 || states[1].ID != "k1" {
		t.Errorf("the run gave %v, and the checkpoint holds %v, %v", result.Err, states, err)
	}
}

func TestRunsLeaveNoGoroutines(t *testing.T) {
	const rounds = 20
	before := runtime.NumGoroutine()
	for range rounds {
		stack, provider := newStack()
		stack.Preview(t.Context(), pair(inZone("a")), plain)
		stack.Up(t.Context(), pair(inZone("a")), plain)
		stack.Refresh(t.Context(), plain)
		stack.Import(t.Context(), plain, enginetest.Existing{Type: boxType, Name: "found", ID: "k9"})
		provider.On(script.Create, func(_ script.Call, r *script.Reply) { r.Error = "half done" })
		stack.Up(t.Context(), pair(inZone("b")), plain)
		stack.Up(t.Context(), pair(enginetest.Resource{Inputs: prop.Map{"absent": true}}), plain)
		stack.Destroy(t.Context(), plain)
	}
	deadline := time.Now().Add(10 * time.Second)
	for runtime.NumGoroutine() >= before+rounds {
		if time.Now().After(deadline) {
			stacks := make([]byte, 1<<20)
			t.Fatalf("goroutines are left:\n%s", stacks[:runtime.Stack(stacks, true)])
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func BenchmarkUp(b *testing.B) {
	stack, _ := newStack()
	for b.Loop() {
		if err := stack.Up(b.Context(), pair(inZone("a")), plain).Err; err != nil {
			b.Fatal(err)
		}
	}
}
