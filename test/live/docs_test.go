//go:build live

package live

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/test/stack"
)

func TestOpenStackDocs(t *testing.T) {
	t.Parallel()
	p := newSDKProject(t)
	text := p.trestle("schema", stack.Tool(t, "openstack/terraform-provider-openstack"), "--docs", stack.Tool(t, "openstack/docs"))
	spec := parseSchema(t, []byte(text))
	bind(t, spec)

	var resources, inputs []string
	for _, r := range spec.Resources {
		prose, _, _ := strings.Cut(r.Description, "{{% examples")
		resources = append(resources, prose)
		for _, input := range r.InputProperties {
			inputs = append(inputs, input.Description)
		}
	}
	for what, descriptions := range map[string][]string{"resources": resources, "inputs": inputs} {
		all := len(descriptions)
		if described := len(slices.DeleteFunc(descriptions, func(s string) bool { return s == "" })); all < 100 || described*10 < all*9 {
			t.Errorf("%d of %d %s are described, want 90%%", described, all, what)
		}
	}
	pool := spec.Resources["openstack:index/lbPoolV2:LbPoolV2"]
	wantText(t, "the pool", pool.Description, "Manages a V2 pool", "$ pulumi import openstack:index/lbPoolV2:LbPoolV2 example 60ad9ee4")
	wantText(t, "an input", pool.InputProperties["crlContainerRef"].Description, "`tlsEnabled`")
	wantText(t, "a nested input", spec.Types["openstack:index/LbPoolV2Persistence:LbPoolV2Persistence"].Properties["type"].Description,
		"The type of persistence mode.")

	// Every example must compile against the SDKs.
	examples := examplesOf(spec)
	if n := len(examples["go"]); n < 170 || len(examples["typescript"]) != n || len(examples["python"]) != n {
		t.Fatalf("want 170 examples or more, in each language; got %d in Go", n)
	}
	for i := range examples["go"] {
		name := fmt.Sprint("examples/example", i)
		p.Write(name+".ts", examples["typescript"][i])
		p.Write(name+".py", examples["python"][i])
		p.Write(name+".go", edited(t, examples["go"][i], "package main", "package examples", "func main()", "func _()"))
	}
	p.Write("schema.json", text)
	p.trestle("sdk", "schema.json")
	p.tsc("examples")
	p.byteCompile("examples", "sdk/python")
	p.goBuild("example.com/project", "./examples")
}

func examplesOf(spec *schema.PackageSpec) map[string][]string {
	var text string
	for _, token := range slices.Sorted(maps.Keys(spec.Resources)) {
		text += spec.Resources[token].Description
	}
	for _, token := range slices.Sorted(maps.Keys(spec.Functions)) {
		text += spec.Functions[token].Description
	}
	examples := map[string][]string{}
	for _, fence := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(text, -1) {
		examples[fence[1]] = append(examples[fence[1]], fence[2])
	}
	return examples
}

func TestPluginAddsDocs(t *testing.T) {
	t.Parallel()
	p := newSDKProject(t)
	const provider, pet = "./providers/terraform-provider-random", "random:index/pet:Pet"

	// A copy of the plugin has no trestle beside it.
	plugin, err := os.ReadFile(stack.Trestle.Binary(t))
	noError(t, err)
	alone := filepath.Join(t.TempDir(), "pulumi-resource-trestle")
	noError(t, os.WriteFile(alone, plugin, 0o700))
	name, release := stack.Trestle.Source()
	p.Install(name, release, alone)
	p.Setenv("PATH", filepath.Dir(stack.Tool(t, "bin/pulumi")))
	output, _ := p.TryAdd(provider, "--docs", "docs")
	wantText(t, "the error", output, "adding docs takes the trestle command")

	noError(t, os.Symlink(stack.Binary(t, "trestle"), filepath.Join(filepath.Dir(alone), "trestle")))
	for _, flag := range []string{"--docs=docs", "--upstreamRepoPath=."} {
		spec := parseSchema(t, getSchema(p.Stack, stack.Trestle, provider, flag))
		wantText(t, "the description under "+flag, spec.Resources[pet].Description, "$ pulumi import "+pet)
	}
	output, _ = p.TryAdd(provider, "--fullDocs")
	wantText(t, "the error", output, "only a provider from a public registry has a known source release")

	output, err = p.TryAdd("./trestle.yaml")
	noError(t, err)
	wantText(t, "the report", output, "described 2 of 2 resources")

	// A deployment needs neither the docs nor the command.
	noError(t, os.RemoveAll(filepath.Join(p.Dir, "docs")))
	noError(t, os.Remove(filepath.Join(filepath.Dir(alone), "trestle")))
	p.Program(`resources: {pet: {type: "chance:Pet"}}`)
	p.Up().Want(each("create", "pet"))
}
