package adopt

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/server"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// resource is an instance on its way into the stack and the program.
type resource struct {
	*instance
	server.Adopted
	member           *mapping.Member
	provider         *provider
	name, identifier string
	position         int

	references []*resource // those whose outputs the program passes it
	dependsOn  []*resource // the others that it must wait for
}

// inOrder puts each instance after those that it depends on. Refactoring can leave cycles in a state, and they are cut.
func inOrder(instances []*instance) (ordered []*instance) {
	waiting := map[string][]*instance{}
	for _, in := range instances {
		waiting[in.block] = append(waiting[in.block], in)
	}
	var visit func(block string)
	visit = func(block string) {
		members := waiting[block]
		delete(waiting, block)
		for _, in := range members {
			for _, dependency := range in.dependsOn {
				visit(dependency)
			}
		}
		ordered = append(ordered, members...)
	}
	for _, in := range instances {
		visit(in.block)
	}
	return ordered
}

var identifierWord = regexp.MustCompile(`[A-Za-z0-9]+`)

// identifier returns a new name for a variable of the program.
func (a *Adoption) identifier(words ...string) string {
	name := mapping.Camel(strings.Join(identifierWord.FindAllString(strings.Join(words, " "), -1), "_"))
	name = mapping.Unused(strings.ToLower(name[:1])+name[1:], func(name string) bool { return a.taken[strings.ToLower(name)] })
	a.taken[strings.ToLower(name)] = true
	return name
}

// output is a value that a resource offers to those that depend on it.
type output struct {
	*resource
	property string
	secret   bool
}

// minReference is the length below which two values are equal by chance.
const minReference = 6

// offer notes the outputs that the provider made up for a resource. A plain word, such as a status, could come from anywhere.
func (a *Adoption) offer(r *resource) {
	note := func(property string, v any) {
		if text := prop.As[string](v); len(text) >= minReference && strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsLetter(c) }) {
			a.outputs[text] = append(a.outputs[text], output{r, property, prop.HasSecret(v)})
		}
	}
	given := map[string]bool{} // An output that only repeats an input, such as the region, was not made up.
	for _, f := range r.member.Object.Fields {
		if f.IsInput() && f.Attr.Name != "id" {
			given[prop.As[string](r.Outputs[f.Name])] = true
		}
	}
	for _, f := range r.member.Object.Fields {
		if f.IsInput() || f.IsID || given[prop.As[string](r.Outputs[f.Name])] {
			continue
		}
		if note(f.Name, r.Outputs[f.Name]); f.Secret {
			a.madeSecrets[r.block] = append(a.madeSecrets[r.block], r.Outputs[f.Name])
		}
	}
	// Where the id repeats another output, that one says better what is meant.
	if same := a.outputs[r.ID]; r.ID != convert.MissingID && (len(same) == 0 || same[len(same)-1].resource != r) {
		note("id", r.ID)
	}
}

// origin returns the output that a value of in came from, if only one of its dependencies' can be meant.
func (a *Adoption) origin(in *instance, text string) (output, bool) {
	offers := slices.DeleteFunc(slices.Clone(a.outputs[text]), func(o output) bool { return !slices.Contains(in.dependsOn, o.block) })
	blocks := map[string]bool{}
	for _, o := range offers {
		blocks[o.block] = true
	}
	offers = slices.DeleteFunc(offers, func(o output) bool { // It only passes the value on.
		return slices.ContainsFunc(o.instance.dependsOn, func(block string) bool { return blocks[block] })
	})
	if len(offers) != 1 {
		return output{}, false
	}
	return offers[0], true
}

// refers reports whether a value of in is, or holds, an output of another resource.
func (a *Adoption) refers(in *instance, v tf.Value) bool {
	for node := range prop.Nodes(v) {
		if _, found := a.origin(in, prop.As[string](node)); found {
			return true
		}
	}
	return false
}

// explicitDependencies returns what r must be told to wait for: a state lists the indirect dependencies too.
func (a *Adoption) explicitDependencies(r *resource) (explicit []*resource) {
	needed := map[string]bool{}
	for _, block := range r.instance.dependsOn {
		needed[block] = block != r.block
	}
	for _, other := range r.references {
		needed[other.block] = false
	}
	for block := range maps.Clone(needed) {
		for _, other := range a.byBlock[block] {
			for _, implied := range other.instance.dependsOn {
				// In a cycle, only the earlier is implied by the later.
				if before := a.byBlock[implied]; len(before) > 0 && before[0].position < other.position && implied != block {
					needed[implied] = false
				}
			}
		}
	}
	for _, block := range slices.Sorted(maps.Keys(needed)) {
		if needed[block] {
			explicit = append(explicit, a.byBlock[block]...)
		}
	}
	return explicit
}
