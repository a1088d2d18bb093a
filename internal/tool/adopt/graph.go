package adopt

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// resource is an instance on its way into the stack and the program.
type resource struct {
	*instance
	bridge.Adopted
	member           *mapping.Member
	provider         *provider
	name, identifier string
	position         int // in Adoption.resources

	references []*resource // those whose outputs the program passes it
	dependsOn  []*resource // the others that it must wait for
}

// inOrder puts each instance after those that it depends on. A refactored configuration can leave a cycle in the state.
// The dependency that would close the cycle is ignored.
func inOrder(instances []*instance) (ordered []*instance) {
	waiting := map[string][]*instance{}
	for _, in := range instances {
		waiting[in.block] = append(waiting[in.block], in)
	}
	var visit func(block string)
	visit = func(block string) {
		ofBlock := waiting[block]
		delete(waiting, block)
		for _, in := range ofBlock {
			for _, dependency := range in.dependsOn {
				visit(dependency)
			}
		}
		ordered = append(ordered, ofBlock...)
	}
	for _, in := range instances {
		visit(in.block)
	}
	return ordered
}

// output is a resource's output that the inputs of other resources may refer to.
type output struct {
	*resource
	property string
	secret   bool
}

// isDistinctive reports whether an input that has this value is likely to have got it from an output that has it too.
// "vpc-0a1b2c" is distinctive. A short value such as "80", or a plain word such as "available", may be there by chance.
func isDistinctive(text string) bool {
	const minLength = 6
	return len(text) >= minLength && strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsLetter(c) })
}

// recordOutputs records the values that the provider computed for a resource, such as its id and its ARN.
// A state holds no expressions, so equal values are the only sign that one resource refers to another.
func (a *Adoption) recordOutputs(r *resource) {
	record := func(property string, v any) {
		if text := prop.As[string](v); isDistinctive(text) {
			a.outputs[text] = append(a.outputs[text], output{r, property, prop.HasSecret(v)})
		}
	}
	inputs := map[string]bool{}
	for _, f := range r.member.Object.Fields {
		if f.IsInput() && f.Attr.Name != "id" {
			inputs[prop.As[string](r.Outputs[f.Name])] = true
		}
	}
	for _, f := range r.member.Object.Fields {
		v := r.Outputs[f.Name]
		// An output that only repeats an input, such as the region, was not computed.
		if f.IsInput() || f.IsID || inputs[prop.As[string](v)] {
			continue
		}
		record(f.Name, v)
		if f.Secret {
			a.madeSecrets[r.block] = append(a.madeSecrets[r.block], v)
		}
	}
	// If the id is also the ARN, a reference to arn tells the reader more than one to id.
	same := a.outputs[r.ID]
	repeatsOutput := len(same) > 0 && same[len(same)-1].resource == r
	if r.ID != convert.MissingID && !repeatsOutput {
		record("id", r.ID)
	}
}

// origin returns the output that a value of in came from, if exactly one of its dependencies can be the source.
func (a *Adoption) origin(in *instance, text string) (output, bool) {
	candidates := slices.DeleteFunc(slices.Clone(a.outputs[text]), func(o output) bool {
		return !slices.Contains(in.dependsOn, o.block)
	})
	blocks := map[string]bool{}
	for _, o := range candidates {
		blocks[o.block] = true
	}
	// A candidate that depends on another only passes the value on, as a bucket's policy has the bucket's id.
	candidates = slices.DeleteFunc(candidates, func(o output) bool {
		return slices.ContainsFunc(o.instance.dependsOn, func(block string) bool { return blocks[block] })
	})
	if len(candidates) != 1 {
		return output{}, false
	}
	return candidates[0], true
}

// refers reports whether a value of in is, or holds, an output of another resource.
func (a *Adoption) refers(in *instance, v tf.Value) bool {
	partRefers := func(part tf.Value) bool { return a.refers(in, part) }
	switch v := v.(type) {
	case string:
		_, found := a.origin(in, v)
		return found
	case tf.List:
		return slices.ContainsFunc(v, partRefers)
	case tf.Object:
		return slices.ContainsFunc(slices.Collect(maps.Values(v)), partRefers)
	}
	return false
}

// explicitDependencies returns the resources for r's dependsOn option. It leaves out those that r refers to, and those
// that r waits for anyway: if c depends on b and b on a, the state lists both for c, and b is enough.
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
				// Two blocks in a cycle would each rule the other out, so only a later block rules out an earlier.
				earlier := a.byBlock[implied]
				if implied != block && len(earlier) > 0 && earlier[0].position < other.position {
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
