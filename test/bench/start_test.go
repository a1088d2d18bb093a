//go:build live && linux

package bench

import (
	"os"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/test/stack"
)

const nowhere = "http://127.0.0.1:9"

var firstResources = map[string]enginetest.Resource{
	"aws":    {Type: "aws:index/vpc:Vpc", Name: "first", Inputs: prop.Map{"cidrBlock": "10.0.0.0/16"}},
	"google": {Type: "google:index/storageBucket:StorageBucket", Name: "first", Inputs: prop.Map{"name": "first", "location": "EU"}},
	"random": {Type: "random:index/password:Password", Name: "first", Inputs: prop.Map{"length": 16.0}},
}

// A start is one way for a run to begin.
type start struct {
	work                string
	isCold, isNewConfig bool
}

// BenchmarkStart times a plugin from exec to its first previewed resource.
func BenchmarkStart(b *testing.B) {
	t := newTable(b, incumbent, trestle, floor)
	for _, name := range []string{"aws", "google", "random"} {
		b.Run(name, func(b *testing.B) {
			r := realRig(b, name, nowhere)
			starts := []start{{work: "Exec to first preview: " + name}}
			if name == "aws" {
				r.installInMirror()
				starts = append(starts,
					start{work: "The same with an empty cache: aws", isCold: true},
					start{work: "The same with new config: aws", isNewConfig: true})
			}
			stored := map[string]prop.Map{}
			for _, contender := range contenders {
				var p plugin
				p, stored[contender] = r.configured(contender, nil)
				p.close()
			}
			for _, s := range starts {
				s.race(t, r, stored)
			}
		})
	}
	for _, contender := range contenders {
		t.size("Plugin binary", contender, must(os.Stat(plugins[contender].Binary(b))).Size())
	}
}

func (s start) race(t *table, r *rig, stored map[string]prop.Map) {
	ctx, goal := r.b.Context(), firstResources[r.name]
	if s.isNewConfig {
		stored = nil
	}
	// The floor's entry in the cache is another than the plugin's if this process has other variables set.
	r.bare().Close()
	r.start(trestle).close()
	turn := func(column string, work func()) {
		if s.isCold {
			r.emptyCache()
		}
		t.time(s.work, column, timed(work))
	}
	for range *rounds {
		for _, contender := range contenders {
			var p plugin
			turn(contender, func() {
				p, _ = r.configured(contender, stored[contender])
				p.previewCreate(ctx, goal)
			})
			if !s.isCold && !s.isNewConfig {
				t.size("Plugin's peak memory: "+r.name, contender, p.peakMemory())
				t.size("Memory with the provider (PSS): "+r.name, contender, p.tree().pss())
			}
			p.close()
		}
		var f bare
		turn(floor, func() {
			f = r.bare()
			f.configure(r.config, s.isNewConfig)
			m, config := f.resource(goal)
			check(m.Validate(ctx, config))
			must(m.Plan(ctx, lifecycle.Instance{}, config, nil))
		})
		f.Close()
	}
}

// BenchmarkSchema times a plugin from exec to the whole package schema, with nothing cached.
func BenchmarkSchema(b *testing.B) {
	t := newTable(b, incumbent, trestle, floor)
	for _, name := range []string{"aws", "google", "azurerm", "kubernetes"} {
		r, work := realRig(b, name, nowhere), "Whole schema, empty cache: "+name
		for round := range min(*rounds, 3) {
			for _, contender := range contenders {
				if contender == incumbent && name == "aws" && round > 0 {
					continue // A turn takes over half a minute.
				}
				var p plugin
				var schema string
				r.emptyCache()
				t.time(work, contender, timed(func() {
					p = r.start(contender)
					schema = must(p.Schema(b.Context()))
				}))
				if name == "aws" {
					t.size("Its peak memory: aws", contender, p.peakMemory())
					t.size("Its size: aws", contender, int64(len(schema)))
				}
				p.close()
			}
			var f bare
			r.emptyCache()
			t.time(work, floor, timed(func() { f = r.bare() }))
			f.Close()
		}
	}
}

// BenchmarkLinkedStart times the demo's muxed provider from exec to its first preview: as a binary, and linked in.
func BenchmarkLinkedStart(b *testing.B) {
	const work, linked = "Exec to first preview: the demo's provider", "Linked in"
	t := newTable(b, incumbent, trestle, linked)
	r := newRig(b, "notes", stack.Build(b, "examples/demo/terraform-provider-notes"), prop.Map{"folder": b.TempDir()})
	compiled := stack.Build(b, "examples/demo/pulumi-resource-notes")
	for range *rounds {
		for _, contender := range t.columns {
			var p plugin
			t.time(work, contender, timed(func() {
				if contender == linked {
					p = r.exec(compiled, nil)
					p.configure(b.Context(), r.name, nil, r.config)
				} else {
					p, _ = r.configured(contender, nil)
				}
				p.previewCreate(b.Context(), enginetest.Resource{Type: "notes:index/note:Note", Name: "first", Inputs: prop.Map{"text": "Hello"}})
			}))
			p.close()
		}
	}
}
