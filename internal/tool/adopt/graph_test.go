package adopt

import (
	"slices"
	"strings"
	"testing"
)

// graph reads "block:dependency,dependency" words, and takes the instances in.
func graph(words string) *Adoption {
	var instances []*instance
	for word := range strings.FieldsSeq(words) {
		block, dependencies, _ := strings.Cut(word, ":")
		instances = append(instances, &instance{block: block, dependsOn: strings.Split(dependencies, ",")})
	}
	a := &Adoption{byBlock: map[string][]*resource{}, outputs: map[string][]output{}}
	for i, in := range inOrder(instances) {
		r := &resource{instance: in, position: i}
		r.dependsOn = a.explicitDependencies(r)
		a.resources, a.byBlock[in.block] = append(a.resources, r), append(a.byBlock[in.block], r)
	}
	return a
}

func TestDependencies(t *testing.T) {
	for words, want := range map[string]string{
		"c:a,b b:a a":      "a: b:a c:b",
		"b:a,data a a":     "a: a: b:a,a",
		"a:b b:a c:a,b":    "b: a:b c:a",
		"a:a d:a,b,c b c ": "a: b: c: d:a,b,c",
	} {
		var got []string
		for _, r := range graph(words).resources {
			var blocks []string
			for _, other := range r.dependsOn {
				blocks = append(blocks, other.block)
			}
			got = append(got, r.block+":"+strings.Join(blocks, ","))
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %v, want %s", words, got, want)
		}
	}
}

func TestOrigin(t *testing.T) {
	a := graph("bucket policy:bucket twin stranger user:bucket,policy,twin")
	for text, blocks := range map[string][]string{
		"passed on": {"bucket", "policy"},
		"ambiguous": {"bucket", "twin"},
		"by chance": {"stranger"},
	} {
		for _, block := range blocks {
			a.outputs[text] = append(a.outputs[text], output{resource: a.byBlock[block][0]})
		}
	}
	for text, want := range map[string]bool{"passed on": true, "ambiguous": false, "by chance": false} {
		from, found := a.origin(a.byBlock["user"][0].instance, text)
		if found != want || found && from.block != "bucket" {
			t.Errorf("%s: found is %v, want %v and the bucket", text, found, want)
		}
	}
}
