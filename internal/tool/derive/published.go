package derive

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/pulumi/schemafile"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// upstreamName names a member of the Terraform provider.
type upstreamName struct {
	class upstream.Class
	name  string
}

// publishedMember is a resource or a function of the published package.
type publishedMember struct {
	// upstreamName is the member that it was matched with. Until then, only the class is set.
	upstreamName
	object
	token, deprecation    string
	aliases, legacyTokens []string
	secondShape           string // its key in the mapping, if another member has the same resource in other shapes
}

func (m *publishedMember) key() string { return cmp.Or(m.secondShape, m.name) }

// publishedMembers lists the deprecated members last. If two tokens turn out to be one member upstream, the first
// becomes its token and the other a legacy token.
func publishedMembers(p *schema.PackageSpec) []*publishedMember {
	var all []*publishedMember
	for token, r := range p.Resources {
		m := &publishedMember{token: token, deprecation: r.DeprecationMessage}
		m.class = upstream.Resource
		m.inputs = propertyList{token, r.InputProperties, r.RequiredInputs}
		m.outputs = propertyList{token, r.Properties, r.Required}
		for _, alias := range r.Aliases {
			if alias.Type != token {
				m.aliases = append(m.aliases, alias.Type)
			}
		}
		all = append(all, m)
	}
	for token, f := range p.Functions {
		if strings.HasPrefix(token, "pulumi:") { // It is a method of the provider.
			continue
		}
		arguments, outputs := schemafile.Arguments(f), schemafile.Outputs(f)
		m := &publishedMember{token: token, deprecation: f.DeprecationMessage}
		m.class = upstream.DataSource
		m.inputs = propertyList{token, arguments.Properties, arguments.Required}
		m.outputs = propertyList{token, outputs.Properties, outputs.Required}
		all = append(all, m)
	}
	rank := func(m *publishedMember) int { return min(len(m.deprecation), 1) }
	slices.SortFunc(all, func(a, b *publishedMember) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.token, b.token))
	})
	return all
}

// object is a published member or nested type, as programs write it and as they read it.
type object struct{ inputs, outputs propertyList }

type propertyList struct {
	token      string
	properties map[string]schema.PropertySpec
	required   []string
}

func (o object) names() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(o.inputs.properties)), maps.Keys(o.outputs.properties))
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// property is what the package publishes of one field.
type property struct {
	schema.PropertySpec // the input, or the output if there is no input

	input, output       schema.PropertySpec
	isInput, isOutput   bool
	required, alwaysSet bool
}

func (o object) property(name string) property {
	p := property{
		required:  slices.Contains(o.inputs.required, name),
		alwaysSet: slices.Contains(o.outputs.required, name),
	}
	p.input, p.isInput = o.inputs.properties[name]
	p.output, p.isOutput = o.outputs.properties[name]
	p.PropertySpec = p.output
	if p.isInput {
		p.PropertySpec = p.input
	}
	return p
}

// firstVariant returns the first type of a union, or t itself if it is no union.
func firstVariant(t schema.TypeSpec) schema.TypeSpec {
	if len(t.OneOf) > 0 {
		return t.OneOf[0]
	}
	return t
}

// nestedProperties returns the properties of the nested type inside t. A type has one list of required properties for
// inputs and outputs alike. Where the two differ, its Node.js settings have the other list under requiredKey.
func nestedProperties(p *schema.PackageSpec, t schema.TypeSpec, requiredKey string) propertyList {
	innermost, _ := unwrap(t)
	token := schemafile.TypeToken(firstVariant(innermost).Ref)
	nested := p.Types[token]
	required := schemafile.Setting[[]string](nested.Language, "nodejs", requiredKey)
	if required == nil {
		required = nested.Required
	}
	return propertyList{token, nested.Properties, required}
}

// inner returns the nested type that a property holds. It is empty if the property holds none.
func (p property) inner(in *schema.PackageSpec) object {
	return object{
		inputs:  nestedProperties(in, p.input.TypeSpec, "requiredInputs"),
		outputs: nestedProperties(in, p.output.TypeSpec, "requiredOutputs"),
	}
}

func (o object) token() string { return cmp.Or(o.outputs.token, o.inputs.token) }

// haveSameShape reports whether two objects have the same properties, with lists in the same places, at every depth.
// Seen holds the pairs of types that have been compared, since a type may refer to itself.
func haveSameShape(in *schema.PackageSpec, a, b object, seen map[[2]string]bool) bool {
	pair := [2]string{a.token(), b.token()}
	if seen[pair] {
		return true
	}
	seen[pair] = true
	if !slices.Equal(a.names(), b.names()) {
		return false
	}
	for _, name := range a.names() {
		ofA, ofB := a.property(name), b.property(name)
		_, depthA := unwrap(ofA.TypeSpec)
		_, depthB := unwrap(ofB.TypeSpec)
		if depthA != depthB || !haveSameShape(in, ofA.inner(in), ofB.inner(in), seen) {
			return false
		}
	}
	return true
}

// unwrap returns the type inside any lists and maps, and how many of those there are.
func unwrap(t schema.TypeSpec) (_ schema.TypeSpec, depth int) {
	for ; t.Ref == "" && len(t.OneOf) == 0 && (t.Type == "array" || t.Type == "object"); depth++ {
		t = *cmp.Or(t.Items, t.AdditionalProperties, &schema.TypeSpec{Type: "string"})
	}
	return t, depth
}

// holdsObject reports whether a property holds a nested type, and not an enum or a plain value.
func (d *deriver) holdsObject(p property) bool {
	innermost, _ := unwrap(p.TypeSpec)
	return d.Published.Types[schemafile.TypeToken(firstVariant(innermost).Ref)].Type == "object"
}
