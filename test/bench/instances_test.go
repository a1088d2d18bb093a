//go:build live && linux

package bench

import (
	"maps"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/test/stack"
)

var regions = []string{
	"us-east-1", "us-east-2", "us-west-1", "us-west-2", "eu-west-1", "eu-west-2", "eu-west-3", "eu-central-1",
}

const (
	firstUpCPU    = "First `up`, 8 AWS provider instances, empty cache: CPU"
	previewCPU    = "No-change preview with those 8: CPU"
	previewMemory = "The same: memory (PSS)"
)

// An instance is a provider instance for one region, with what a stack stores of it and of its one resource.
type instance struct {
	rig    rig
	config prop.Map
	state  enginetest.State
}

// BenchmarkInstances measures, once, all the processes of a stack with a provider instance for each of eight regions.
func BenchmarkInstances(b *testing.B) {
	t := newTable(b, incumbent, trestle, floor)
	base := realRig(b, "aws", stack.StartMoto(b).URL)
	instances := make([]instance, len(regions))
	for i, region := range regions {
		instances[i].rig = *base
		instances[i].rig.config = maps.Clone(base.config)
		instances[i].rig.config["region"] = region
	}
	goal := firstResources["aws"]

	// run starts all the plugins at once, and measures them when each has taken its step.
	run := func(contender string, step func(*instance, plugin)) (all processes, end func()) {
		running := make([]plugin, len(instances))
		var pending sync.WaitGroup
		for i := range instances {
			pending.Go(func() {
				in := &instances[i]
				running[i], in.config = in.rig.configured(contender, in.config)
				step(in, running[i])
			})
		}
		pending.Wait()
		for _, p := range running {
			all = append(all, p.tree()...)
		}
		return all, func() {
			for _, p := range running {
				p.close()
			}
		}
	}
	for _, contender := range contenders {
		base.emptyCache()
		for i := range instances {
			instances[i].config = nil
		}
		all, end := run(contender, func(in *instance, p plugin) { in.state = p.create(b.Context(), goal) })
		t.time(firstUpCPU, contender, all.cpu())
		end()

		all, end = run(contender, func(in *instance, p plugin) { must(p.plan(b.Context(), in.state, goal)) })
		t.time(previewCPU, contender, all.cpu())
		t.size(previewMemory, contender, all.pss())
		end()
	}
	base.emptyCache()
	instancesFloor(b, t, instances, goal)
}

// instancesFloor has the providers alone do the same work, one after another.
func instancesFloor(b *testing.B, t *table, instances []instance, goal enginetest.Resource) {
	ctx, self := b.Context(), process(os.Getpid())
	objects := make([]lifecycle.Instance, len(instances))
	for _, isFirstUp := range []bool{true, false} {
		others := self.tree()
		var providers []bare
		for i, in := range instances {
			f := in.rig.bare()
			providers = append(providers, f)
			f.configure(in.rig.config, isFirstUp)
			m, config := f.resource(goal)
			check(m.Validate(ctx, config))
			plan := must(m.Plan(ctx, objects[i], config, nil))
			if isFirstUp {
				objects[i] = must(m.Apply(ctx, plan, 0))
			}
		}
		all := slices.DeleteFunc(self.tree(), func(p process) bool { return slices.Contains(others, p) })
		if isFirstUp {
			t.time(firstUpCPU, floor, all.cpu())
		} else {
			t.time(previewCPU, floor, all.cpu())
			t.size(previewMemory, floor, all.pss())
		}
		for _, f := range providers {
			f.Close()
		}
	}
}
