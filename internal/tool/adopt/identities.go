package adopt

import (
	"maps"
	"slices"
	"strings"

	ahocorasick "github.com/petar-dambovaliev/aho-corasick"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/configuration"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// identities holds the values by which a text can name a resource. Where the .tf files do not tell what an input
// refers to, such a value is the only sign of a reference.
type identities struct {
	// assigned holds what providers have made up, such as ids, ARNs and passwords. Nobody would type those.
	assigned map[string][]output
	// named holds the resources whose id is a name that their configuration gave. Another resource may have the
	// same name by choice, as a function and its role often do, so these never become references.
	named map[string][]*resource

	// The automaton finds the patterns inside a longer text. It is built when it is first needed.
	patterns  []string
	automaton *ahocorasick.AhoCorasick
}

// maxOwners bounds the resources that are looked at for one value. A value that more of them have identifies none,
// and looking at each would take quadratic time.
const maxOwners = 64

// output is a top-level output of a resource.
type output struct {
	*resource
	property string
	secret   bool
}

func newIdentities() identities {
	return identities{assigned: map[string][]output{}, named: map[string][]*resource{}}
}

func (ids *identities) add(r *resource) {
	inputs := map[string]bool{}
	for _, f := range r.member.Object.Fields {
		if f.IsInput() && f.Attr.Name != "id" {
			inputs[prop.As[string](r.Outputs[f.Name])] = true
		}
	}
	for _, f := range r.member.Object.Fields {
		// An output that only repeats an input, such as the region, was not made up.
		if v := r.Outputs[f.Name]; !f.IsInput() && !f.IsID && !inputs[prop.As[string](v)] {
			ids.record(prop.As[string](v), output{r, f.Name, prop.HasSecret(v)})
		}
	}
	switch {
	case r.ID == convert.MissingID:
	case !inputs[r.ID]:
		ids.record(r.ID, output{r, "id", false})
	case r.ID != "" && len(ids.named[r.ID]) < maxOwners:
		ids.named[r.ID] = append(ids.named[r.ID], r)
	}
}

func (ids *identities) record(text string, from output) {
	const minSecret, maxPattern = 8, 512
	if !configuration.IsDistinctive(text) && (!from.secret || len(text) < minSecret) {
		return
	}
	ids.assigned[text] = append(ids.assigned[text], from)
	// An ownerId such as 123456789012 is in every ARN of the account, and says nothing about this resource.
	isNumber := strings.Trim(text, "0123456789") == ""
	identifies := from.property == "id" || from.property == "arn" || strings.Contains(text, from.ID) ||
		!isNumber && (strings.HasSuffix(from.property, "Id") || strings.HasSuffix(from.property, "Arn"))
	if (identifies || from.secret) && len(text) <= maxPattern {
		ids.patterns = append(ids.patterns, text)
		ids.automaton = nil
	}
}

// piece is a part of a text. It is either an assigned value, or what lies between two.
type piece struct {
	text       string
	isAssigned bool
}

// split cuts a text around the assigned values in it. A value counts only as a whole word: "vpc-1" is not in "vpc-12".
func (ids *identities) split(text string) (pieces []piece) {
	if ids.automaton == nil && len(ids.patterns) > 0 {
		ids.patterns = slices.Compact(slices.Sorted(slices.Values(ids.patterns)))
		builder := ahocorasick.NewAhoCorasickBuilder(ahocorasick.Opts{MatchKind: ahocorasick.LeftMostLongestMatch})
		ids.automaton = new(builder.Build(ids.patterns))
	}
	if len(ids.assigned[text]) > 0 || len(ids.patterns) == 0 {
		return []piece{{text, len(ids.assigned[text]) > 0}}
	}
	isInWord := func(i int) bool { return i >= 0 && i < len(text) && hasWord(text[i:i+1]) }
	end := 0
	for _, match := range ids.automaton.FindAll(text) {
		if match.Start() < end || isInWord(match.Start()-1) || isInWord(match.End()) {
			continue
		}
		pieces = append(pieces, piece{text: text[end:match.Start()]}, piece{text[match.Start():match.End()], true})
		end = match.End()
	}
	pieces = append(pieces, piece{text: text[end:]})
	return slices.DeleteFunc(pieces, func(p piece) bool { return p.text == "" })
}

// origin returns the output that a value of r came from, if only one of its dependencies can be the source.
// The input is the name of the property that holds the value.
func (ids *identities) origin(r *resource, text, input string) (output, bool) {
	if len(ids.assigned[text]) > maxOwners {
		return output{}, false
	}
	candidates := slices.DeleteFunc(slices.Clone(ids.assigned[text]), func(o output) bool {
		return o.block == r.block || !slices.Contains(r.instance.dependsOn, o.block)
	})
	blocks := map[string]bool{}
	for _, o := range candidates {
		blocks[o.block] = true
	}
	// A candidate that depends on another only passes the value on, as a bucket's policy has the bucket's id.
	candidates = slices.DeleteFunc(candidates, func(o output) bool {
		return slices.ContainsFunc(o.instance.dependsOn, func(block string) bool { return blocks[block] })
	})
	if len(candidates) == 0 || candidates[0].resource != candidates[len(candidates)-1].resource {
		return output{}, false
	}
	// One resource may have the value twice, as a VPC has in defaultRouteTableId and mainRouteTableId.
	// The id comes last, since a reference to arn tells the reader more.
	sameName := slices.IndexFunc(candidates, func(o output) bool { return o.property == input })
	return candidates[max(sameName, 0)], true
}

// holdsReference reports whether a value of r is, or has as an element, an output of another resource.
func (ids *identities) holdsReference(r *resource, v tf.Value) bool {
	partRefers := func(part tf.Value) bool { return ids.holdsReference(r, part) }
	switch v := v.(type) {
	case string:
		_, found := ids.origin(r, v, "")
		return found
	case tf.List:
		return slices.ContainsFunc(v, partRefers)
	case tf.Object:
		return slices.ContainsFunc(slices.Collect(maps.Values(v)), partRefers)
	}
	return false
}

// heldIn returns an assigned value that a fixed text holds, if it holds any. The text is in r, which may be nil.
func (ids *identities) heldIn(text string, r *resource) (output, bool) {
	for _, p := range ids.split(text) {
		owners := ids.assigned[p.text]
		_, isPattern := slices.BinarySearch(ids.patterns, p.text)
		// An input that is the resource's own id, or its own secret, is where the provider got that from.
		if p.isAssigned && (isPattern || owners[0].secret) && (owners[0].resource != r || p.text != text) {
			return owners[0], true
		}
	}
	return output{}, false
}

// isAnothersName reports whether a fixed text is the name that is another resource's id, and may well mean that one.
func (ids *identities) isAnothersName(text string, at location) bool {
	r := at.resource
	isOwnID := r != nil && r.ID == text
	// Objects that belong together often have one name, and have it in a tag too.
	isOwnName := isOwnID || len(at.path) > 0 && isName(at.path[len(at.path)-1])
	return slices.ContainsFunc(ids.named[text], func(other *resource) bool {
		isDependency := r != nil && slices.Contains(r.instance.dependsOn, other.block)
		if isDependency && (!isOwnID || r.inFiles == nil) { // A bucket's policy has the bucket's id as its own.
			return true
		}
		return other != r && !isOwnName && configuration.IsDistinctive(text)
	})
}

func isName(step any) bool { return step == "name" || step == "Name" }

// hasWord reports whether a text has a letter or a digit.
func hasWord(text string) bool { return wordPattern.MatchString(strings.ReplaceAll(text, "_", "")) }
