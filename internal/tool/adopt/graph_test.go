package adopt

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/terraform/statefile"
)

// linked reads "block:dependency,dependency" words, and returns the resources with their explicit dependencies.
// A block may have a module before a slash: module.a[0]/module.a.block.
func linked(words string) []*resource {
	var resources []*resource
	for word := range strings.FieldsSeq(words) {
		address, dependencies, _ := strings.Cut(word, ":")
		r := &resource{instance: &instance{block: address, dependsOn: strings.Split(dependencies, ",")}}
		if module, name, isInModule := strings.Cut(address, "/"); isInModule {
			r.module, r.block = module, statefile.WithoutKeys(module)+"."+name
		}
		r.address = address
		resources = append(resources, r)
	}
	g := newGraph()
	resources = inOrder(resources)
	for i, r := range resources {
		r.position = i
		g.add(r)
	}
	for _, r := range resources {
		r.dependsOn = g.explicitDependencies(r, func(*resource) bool { return false })
	}
	return resources
}

func TestDependencies(t *testing.T) {
	for words, want := range map[string]string{
		"c:a,b b:a a":      "a: b:a c:b",
		"b:a,data a a":     "a: a: b:a,a",
		"a:b b:a c:a,b":    "b: a:b c:a",
		"a:a d:a,b,c b c ": "a: b: c: d:a,b,c",
		"module.m[0]/a module.m[1]/a module.m[1]/b:module.m.a c:module.m.a": "module.m[0]/a: module.m[1]/a: " +
			"module.m[1]/b:module.m[1]/a c:module.m[0]/a,module.m[1]/a",
	} {
		var got []string
		for _, r := range linked(words) {
			var addresses []string
			for _, other := range r.dependsOn {
				addresses = append(addresses, other.address)
			}
			got = append(got, r.address+":"+strings.Join(addresses, ","))
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %v, want %s", words, got, want)
		}
	}
}

func TestGrow5TwoCountedBlocks(t *testing.T) {
	const n = 300
	resources := linked(strings.Repeat("a ", n) + strings.Repeat("b:a ", n))
	total := 0
	for _, r := range resources[n:] {
		total += len(r.dependsOn)
		if waitsFor := len(r.dependsOn) + len(r.dependsOn[0].dependsOn); waitsFor < n {
			t.Fatalf("an instance waits for only %d of %d", waitsFor, n)
		}
	}
	if total > 2*n {
		t.Errorf("%d instances have %d dependencies", 2*n, total)
	}
}

func TestOrigin(t *testing.T) {
	byBlock := map[string]*resource{}
	for _, r := range linked("bucket policy:bucket twin stranger user:bucket,policy,twin") {
		byBlock[r.block] = r
	}
	for outputs, want := range map[string]string{
		"bucket.id policy.id":                "bucket.id",
		"bucket.id twin.id":                  "",
		"stranger.id":                        "",
		"bucket.mainTable bucket.givenTable": "bucket.givenTable",
	} {
		ids := newIdentities()
		for word := range strings.FieldsSeq(outputs) {
			block, property, _ := strings.Cut(word, ".")
			ids.assigned["text"] = append(ids.assigned["text"], output{resource: byBlock[block], property: property})
		}
		got := ""
		if from, found := ids.origin(byBlock["user"], "text", "givenTable"); found {
			got = fmt.Sprint(from.block, ".", from.property)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", outputs, got, want)
		}
	}
}
