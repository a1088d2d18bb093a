//go:build live && linux

package bench

import (
	"os"
	"path/filepath"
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

// BenchmarkStart times a plugin from exec to its first previewed resource.
func BenchmarkStart(b *testing.B) {
	t := newTable(b, incumbent, trestle, floor)
	for _, name := range []string{"aws", "google", "random"} {
		r, goal := realRig(b, name, nowhere), firstResources[name]
		stored := map[string]prop.Map{}
		for _, contender := range contenders {
			var p plugin
			p, stored[contender] = r.configured(contender, nil)
			p.close()
		}
		r.bare().Close() // Its cache entry is another than the plugin's if this process has other variables set.
		race := func(work string, stored map[string]prop.Map) {
			for range *rounds {
				for _, contender := range contenders {
					var p plugin
					t.time(work, contender, timed(func() {
						p, _ = r.configured(contender, stored[contender])
						p.previewCreate(b.Context(), goal)
					}))
					t.size("Plugin's peak memory: "+name, contender, p.peakMemory())
					p.close()
				}
				var f bare
				t.time(work, floor, timed(func() {
					f = r.bare()
					f.configure(r.config, stored == nil)
					m, config := f.resource(goal)
					check(m.Validate(b.Context(), config))
					must(m.Plan(b.Context(), lifecycle.Instance{}, config, nil))
				}))
				f.Close()
			}
		}
		if race("Exec to first preview: "+name, stored); name == "aws" {
			race("The same with new config: aws", nil)
		}
	}
	for _, contender := range contenders {
		t.size("Plugin binary", contender, must(os.Stat(plugins[contender].Binary(b))).Size())
	}
}

// BenchmarkSchema times a plugin from exec to the whole package schema, with nothing cached.
func BenchmarkSchema(b *testing.B) {
	t := newTable(b, incumbent, trestle, floor)
	for _, name := range []string{"aws", "google", "azurerm", "kubernetes"} {
		r, work := realRig(b, name, nowhere), "Whole schema, empty cache: "+name
		emptyCache := func() { check(os.RemoveAll(filepath.Join(r.home, "trestle"))) }
		for range min(*rounds, 3) {
			for _, contender := range contenders {
				var p plugin
				var schema string
				emptyCache()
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
			emptyCache()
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
