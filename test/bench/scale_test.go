//go:build live && linux

package bench

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

func thing(inputs prop.Map) enginetest.Resource {
	return enginetest.Resource{Type: "echo:index/thing:Thing", Name: "it", Inputs: inputs}
}

func ruleSet(n int, edit string) prop.Map {
	rules := make([]any, n)
	for i := range rules {
		rules[i] = prop.Map{"host": fmt.Sprint("host", i), "port": float64(i)}
	}
	rules[n/2] = prop.Map{"host": edit, "port": float64(n / 2)}
	return prop.Map{"rules": rules}
}

func labelMap(n int, edit string) prop.Map {
	labels := prop.Map{"edited": edit}
	for i := range n {
		labels[fmt.Sprint("key", i)] = "value"
	}
	return prop.Map{"labels": labels}
}

func longText(n int, edit string) prop.Map { return prop.Map{"text": strings.Repeat("x", n) + edit} }

// deepTree has ten leaves at each level.
func deepTree(n int, edit string) prop.Map {
	tree := any(edit)
	for range n {
		level := labelMap(9, "")["labels"].(prop.Map)
		level["inner"], tree = tree, level
	}
	return prop.Map{"tree": tree}
}

// BenchmarkLargeSet times one edit in a set of 10,000 objects.
func BenchmarkLargeSet(b *testing.B) {
	const work, patience = "Check + Diff: one edit in a set of 10,000 objects", 30 * time.Second
	t, r := newTable(b, incumbent, trestle), newRig(b, "echo", must(os.Executable()), nil)
	for _, contender := range contenders {
		p, _ := r.configured(contender, nil)
		before := ruleSet(10_000, "before")
		state := enginetest.State{Type: thing(nil).Type, Name: "it", ID: "it", Inputs: before, Outputs: before}
		for range *rounds {
			ctx, cancel := context.WithTimeout(b.Context(), patience)
			var err error
			took := timed(func() { _, err = p.plan(ctx, state, thing(ruleSet(10_000, "after"))) })
			cancel()
			if t.time(work, contender, took); status.Code(err) == codes.DeadlineExceeded {
				t.row(work, "").atLeast[contender] = true
				break
			}
			check(err)
		}
		p.close()
	}
}

// BenchmarkGrowth measures Trestle's own cost for a create and an edit at three sizes.
func BenchmarkGrowth(b *testing.B) {
	sizes := []string{"1x", "10x", "100x"}
	t, r := newTable(b, sizes...), newRig(b, "echo", must(os.Executable()), nil)
	for _, c := range []struct {
		work   string
		usual  int
		inputs func(n int, edit string) prop.Map // nil for that many small resources
	}{
		{"20 resources", 20, nil},
		{"a set of 200 objects", 200, ruleSet},
		{"a map of 1,000 keys", 1000, labelMap},
		{"a string of 100 kB", 100_000, longText},
		{"nesting 1 deep", 1, deepTree},
	} {
		for range min(*rounds, 3) {
			for i, n := range []int{c.usual, 10 * c.usual, 100 * c.usual} {
				resources, inputs := 1, c.inputs
				if inputs == nil {
					resources, inputs, n = n, labelMap, 3
				}
				p, _ := r.configured(trestle, nil)
				before := p.cpu()
				for j := range resources {
					original, edited := thing(inputs(n, "before")), thing(inputs(n, "after"))
					original.Name = fmt.Sprint("it", j)
					edited.Name = original.Name
					p.update(b.Context(), p.create(b.Context(), original), edited)
				}
				t.time("Own CPU, from "+c.work, sizes[i], p.cpu()-before)
				t.size("Peak memory, from "+c.work, sizes[i], p.peakMemory())
				p.close()
			}
		}
	}
}

// BenchmarkLongString measures the plugin's memory for a resource that holds 20 MB of text.
func BenchmarkLongString(b *testing.B) {
	const size = 20_000_000
	t, r := newTable(b, incumbent, trestle), newRig(b, "echo", must(os.Executable()), nil)
	for range min(*rounds, 3) {
		for _, contender := range contenders {
			p, _ := r.configured(contender, nil)
			state := p.create(b.Context(), thing(longText(size, "before")))
			t.size("Plugin's peak memory: create with a string of 20 MB", contender, p.peakMemory())
			p.update(b.Context(), state, thing(longText(size, "after")))
			t.size("The same after an update", contender, p.peakMemory())
			p.close()

			p, _ = r.configured(contender, nil)
			p.create(b.Context(), thing(prop.Map{"text": prop.MakeSecret(longText(size, "before")["text"])}))
			t.size("Plugin's peak memory: create with a secret of 20 MB", contender, p.peakMemory())
			p.close()
		}
	}
}
