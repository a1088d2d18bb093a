//go:build live && linux

package bench

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/trestle-dev/trestle/test/stack"
)

// BenchmarkAdopt runs `trestle adopt`, once, on a small and a large state with their .tf files.
func BenchmarkAdopt(b *testing.B) {
	t := newTable(b, small, large)
	for i, resources := range []int{100, 2000} {
		s := stack.New(b, stack.Trestle)
		home := filepath.Dir(s.Dir)
		mirrorIn(b, home)
		s.Setenv("PATH", stack.Tool(b, "bin")+":/usr/bin:/bin")
		config, state := pets(resources)
		s.Write("../terraform/main.tf", config)
		s.Write("../terraform/terraform.tfstate", state)
		s.Write("../terraform/.terraform.lock.hcl",
			fmt.Sprintf("provider %q { version = %q }\n", randomAddress, providerVersion(b, "random")))

		cmd := exec.Command(stack.Binary(b, "trestle"), "adopt", "--yes", "../terraform/terraform.tfstate")
		var output strings.Builder
		cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.Dir, s.Env(), &output, &output
		var own time.Duration
		took := timed(func() {
			check(cmd.Start())
			own = process(cmd.Process.Pid).cpuAtExit()
		})
		if err := cmd.Wait(); err != nil {
			b.Fatalf("trestle adopt: %v\n%s", err, &output)
		}
		if adopted := len(s.State()); adopted < resources {
			b.Fatalf("the stack has %d resources of %d\n%s", adopted, resources, &output)
		}
		t.time("`trestle adopt`, 100 or 2,000 resources", t.columns[i], took)
		t.time("Its own CPU, without Pulumi's and the plugin's", t.columns[i], own)
	}
}

const randomAddress = "registry.opentofu.org/hashicorp/random"

// pets returns a configuration, and the state that applying it would give, which OpenTofu would take far longer over.
// The resources form a tree, in which each refers to its parent.
func pets(n int) (config, state string) {
	type object = map[string]any
	var blocks strings.Builder
	var resources []object
	id := func(i int) string { return fmt.Sprintf("pet%d-calm-heron", i) }
	for i := range n {
		name := fmt.Sprint("pet", i)
		attributes := object{"id": id(i), "prefix": name, "length": 2, "separator": "-", "keepers": nil}
		instance := object{"schema_version": 0, "attributes": attributes}
		fmt.Fprintf(&blocks, "resource \"random_pet\" %[1]q {\n  prefix = %[1]q\n", name)
		if parent := i / 10; i > 0 {
			fmt.Fprintf(&blocks, "  keepers = { parent = \"child of ${random_pet.pet%d.id}\" }\n", parent)
			attributes["keepers"] = object{"parent": "child of " + id(parent)}
			instance["dependencies"] = []string{fmt.Sprint("random_pet.pet", parent)}
		}
		blocks.WriteString("}\n")
		resources = append(resources, object{
			"mode": "managed", "type": "random_pet", "name": name,
			"provider": fmt.Sprintf("provider[%q]", randomAddress), "instances": []object{instance},
		})
	}
	file := object{"version": 4, "serial": 1, "lineage": "bench", "resources": resources}
	return blocks.String(), string(must(json.Marshal(file)))
}
