//go:build live && linux

package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/stack"
)

// The columns of a table that has two sizes of each job.
const (
	small = "Small"
	large = "Large"
)

// BenchmarkSafety measures the plugin's own CPU in the work that keeps a stack safe, at a size and at ten times that.
func BenchmarkSafety(b *testing.B) {
	t := newTable(b, small, large)
	aws := realRig(b, "aws", stack.StartMoto(b).URL)
	random, cloudinit := realRig(b, "random", ""), realRig(b, "cloudinit", "")
	for _, c := range []struct {
		work    string
		rig     *rig
		small   int
		measure func(r *rig, n int) time.Duration
	}{
		{"Preview 20 or 200 replacements that a preset orders", aws, 20, previewByPreset},
		{"Replace and verify 30 or 300 resources of one type", random, 30, replaceAll},
		{"Trace 50 or 500 secrets into one output", cloudinit, 50, traceIntoOne},
		{"Create 30 or 300 resources, each with a secret and a warning", cloudinit, 30, traceIntoEach},
	} {
		for range min(*rounds, 3) {
			t.time(c.work, small, c.measure(c.rig, c.small))
			t.time(c.work, large, c.measure(c.rig, 10*c.small))
		}
	}
}

// previewByPreset previews new descriptions for security groups. Each keeps its name, so it must be deleted first.
func previewByPreset(r *rig, n int) time.Duration {
	ctx := r.b.Context()
	p, _ := r.configured(trestle, nil)
	defer p.close()
	goal := enginetest.Resource{Type: "aws:index/securityGroup:SecurityGroup", Name: "it"}
	goal.Inputs = prop.Map{"name": fmt.Sprint("group", p.process), "description": "before"}
	state := p.create(ctx, goal)
	goal.Inputs["description"] = "after"
	return p.cpuFor(func() {
		for i := range n {
			goal.Name = fmt.Sprint("it", i)
			state.Name = goal.Name
			inputs := must(p.checkInputs(ctx, state, goal))
			if !must(p.diff(ctx, state, inputs)).GetDeleteBeforeReplace() {
				r.b.Fatal("the security group would not be deleted first")
			}
		}
	})
}

// replaceAll makes all the new objects and then deletes the old ones, as the engine does.
func replaceAll(r *rig, n int) time.Duration {
	ctx := r.b.Context()
	pet := func(i int, generation string) enginetest.Resource {
		name := fmt.Sprint("pet", i)
		inputs := prop.Map{"prefix": name, "keepers": prop.Map{"generation": generation}}
		return enginetest.Resource{Type: "random:index/pet:Pet", Name: name, Inputs: inputs}
	}
	p, config := r.configured(trestle, nil)
	states := make([]enginetest.State, n)
	for i := range states {
		states[i] = p.create(ctx, pet(i, "before"))
	}
	p.close()

	p, _ = r.configured(trestle, config)
	defer p.close()
	return p.cpuFor(func() {
		for i, state := range states {
			must(p.plan(ctx, state, pet(i, "after")))
			p.create(ctx, pet(i, "after"))
		}
		for _, state := range states {
			p.delete(ctx, state)
		}
	})
}

func traceIntoOne(r *rig, n int) time.Duration  { return traceSecrets(r, 1, n) }
func traceIntoEach(r *rig, n int) time.Duration { return traceSecrets(r, n, 1) }

// traceSecrets creates resources whose provider copies each secret input into an output that it does not call sensitive.
// The provider warns that the type is deprecated, so each resource also has a message to redact.
func traceSecrets(r *rig, resources, secretsInEach int) time.Duration {
	p, _ := r.configured(trestle, nil)
	defer p.close()
	return p.cpuFor(func() {
		for i := range resources {
			parts := make([]any, secretsInEach)
			for j := range parts {
				parts[j] = prop.Map{"content": prop.MakeSecret(fmt.Sprintf("password-%d-%d-of-the-database", i, j))}
			}
			state := p.create(r.b.Context(), enginetest.Resource{
				Type: "cloudinit:index/config:Config", Name: fmt.Sprint("it", i),
				Inputs: prop.Map{"gzip": false, "base64Encode": false, "parts": parts},
			})
			if !prop.HasSecret(state.Outputs["rendered"]) {
				r.b.Fatal("the output that holds the secrets is not secret")
			}
		}
	})
}
