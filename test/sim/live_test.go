//go:build live

package sim

import (
	"maps"
	"slices"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

// The simulation can fail: generated histories find the worst faults of the plugin's first release.
func TestGeneratedHistoriesCatchTheReleasedPlugin(t *testing.T) {
	const mostHistories = 1000
	released := stack.Tool(t, "bin/released/pulumi-resource-trestle")
	sameID := func(v Violation) bool { return v.Type == "vlan" || v.Type == "policy" }
	uncaught := map[string]func(History, Violation) bool{
		"order-4": func(_ History, v Violation) bool { return v.Kind == ReplacementDeleted && sameID(v) },
		"order-5": func(_ History, v Violation) bool { return v.Kind == RequestedReplacementDeleted && sameID(v) },
		"leak-3":  func(_ History, v Violation) bool { return v.Kind == secretLeaked },
		"stale-1": func(h History, v Violation) bool { return v.Kind == FailedUpdateForgotten && h.SDKv2 },
	}
	for seed := uint64(0); len(uncaught) > 0; seed++ {
		if seed == mostHistories {
			t.Fatalf("%d histories did not catch %v", seed, slices.Sorted(maps.Keys(uncaught)))
		}
		h := Generate(seed)
		violation := play(t, released, h).Violation
		for fault, isFault := range uncaught {
			if violation != nil && isFault(h, *violation) {
				t.Logf("seed %d catches %s: %s", seed, fault, violation)
				delete(uncaught, fault)
			}
		}
	}
}
