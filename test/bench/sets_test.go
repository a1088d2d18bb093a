//go:build live && linux

package bench

import (
	"fmt"
	"os"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// BenchmarkAlikeElements measures the plugin's own CPU for sets whose elements are hard to pair (grow-1 and grow-2).
func BenchmarkAlikeElements(b *testing.B) {
	const (
		creating = "Create 1,000 or 10,000 that differ only in an optional and computed value, each with an unknown"
		diffing  = "Check + Diff of 1,000 or 10,000 that differ only in a nested list, all new"
	)
	t, r, ctx := newTable(b, small, large), newRig(b, "echo", must(os.Executable()), nil), b.Context()
	byPort := func(i int) prop.Map { return prop.Map{"port": float64(i)} }
	byNote := func(edit string) func(int) prop.Map {
		return func(i int) prop.Map {
			return prop.Map{"port": 80.0, "steps": []any{prop.Map{"note": fmt.Sprint(edit, i)}}}
		}
	}
	for range min(*rounds, 3) {
		for i, n := range []int{1000, 10_000} {
			p, config := r.configured(trestle, nil)
			t.time(creating, t.columns[i], p.cpuFor(func() { p.create(ctx, firewall(n, byPort)) }))
			state := p.create(ctx, firewall(n, byNote("before")))
			p.close()

			p, _ = r.configured(trestle, config)
			t.time(diffing, t.columns[i], p.cpuFor(func() { must(p.plan(ctx, state, firewall(n, byNote("after")))) }))
			p.close()
		}
	}
}

func firewall(n int, rule func(i int) prop.Map) enginetest.Resource {
	rules := make([]any, n)
	for i := range rules {
		rules[i] = rule(i)
	}
	return enginetest.Resource{Type: "echo:index/firewall:Firewall", Name: "it", Inputs: prop.Map{"rules": rules}}
}
