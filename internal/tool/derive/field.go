package derive

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pulumi/inflector"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/mapping/pkgschema"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/pulumi/schemafile"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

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

func (o object) has(name string) bool {
	_, isInput := o.inputs.properties[name]
	_, isOutput := o.outputs.properties[name]
	return isInput || isOutput
}

// nameOf returns the property that f was published as, or "".
// Renamed holds the attribute behind each property for which the metadata records one.
func (o object) nameOf(f *mapping.Field, renamed map[string]string) string {
	if o.has(f.Name) && cmp.Or(renamed[f.Name], f.Attr.Name) == f.Attr.Name {
		return f.Name
	}
	candidates := []string{fold(f.Attr.Name)}
	if f.Attr.Type.IsSequence() {
		candidates = append(candidates, fold(inflector.Pluralize(f.Attr.Name)))
	}
	for _, name := range o.names() {
		if renamed[name] == f.Attr.Name || renamed[name] == "" && slices.Contains(candidates, fold(name)) {
			return name
		}
	}
	return ""
}

// walk derives the rules for the fields of one member.
type walk struct {
	*attempt
	class upstream.Class
	place string // the start of each note, such as "resources.shop_cart.fields."
	rules map[string]*mapping.FieldRule
}

// object derives the rules for the fields of o, and returns the published properties that cannot be any of them.
// Path leads from the member to o. It is empty, or ends in a dot.
func (w walk) object(o *mapping.Object, published object, path, typeName string) (unmatched []string) {
	renamed := w.metadata.attributes[published.outputs.token]
	unmatched = published.names()
	if path == "" && w.class == upstream.DataSource && o.ByAttr("id") == nil { // Every data source is given an id.
		unmatched = slices.DeleteFunc(unmatched, func(name string) bool { return name == "id" })
	}
	var unpublished []*mapping.Field
	for _, f := range o.Fields {
		name := published.nameOf(f, renamed)
		if other := o.ByName(name); other != nil && other != f && published.nameOf(other, renamed) == name {
			name = "" // Another field has the better claim, as it has that name by default.
		}
		if name == "" && !f.IsID {
			unpublished = append(unpublished, f)
		} else if name != "" {
			unmatched = slices.DeleteFunc(unmatched, func(other string) bool { return other == name })
			w.field(f, published, name, path, typeName)
		}
	}
	for _, f := range unpublished {
		place := w.place + path + f.Attr.Name
		switch {
		case len(unmatched) > 0: // A wrong guess would send a program's value to another attribute.
			choices := strings.Join(unmatched, " or ")
			w.note(place, "is not published under that name. If it is %s, give it that name.", choices)
		case f.Attr.Required:
			w.note(place, "is required upstream, but not published. Give it a default and omit it.")
		default:
			w.edit(f, path, func(rule *mapping.FieldRule) { rule.Omit = true })
		}
	}
	if unpublished != nil {
		return nil
	}
	return unmatched
}

// edit applies a change to f's rule, and reports whether that made a difference.
func (w walk) edit(f *mapping.Field, path string, change func(*mapping.FieldRule)) bool {
	rule := *f.Rule
	change(&rule)
	if reflect.DeepEqual(rule, *f.Rule) {
		return false
	}
	key := path + f.Attr.Name
	if w.class == upstream.Config && w.File.ExtraConfig[key] != nil {
		w.File.ExtraConfig[key] = &rule
	} else {
		w.rules[key] = &rule
	}
	w.changed = true
	return true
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

// field derives the rule by which f becomes the property with this name. Parent is the name of the type that has it.
func (w walk) field(f *mapping.Field, published object, name, path, parent string) {
	p := published.property(name)
	settable := p.isInput && f.IsInput()
	place := w.place + path + f.Attr.Name

	// The defaults for each step depend on the steps before it, so after a change the rest waits for the next round.
	changed := w.edit(f, path, func(rule *mapping.FieldRule) { w.deriveInput(f, rule, p, path == "") })
	if changed {
		return
	}
	changed = w.edit(f, path, func(rule *mapping.FieldRule) {
		if f.Name != name || f.IsID {
			rule.Name = name
		}
	})
	if changed {
		return
	}

	inner := object{outputs: w.nestedProperties(p.output.TypeSpec, "requiredOutputs")}
	if settable {
		inner.inputs = w.nestedProperties(p.input.TypeSpec, "requiredInputs")
	}
	typeName := spec.ParseToken(cmp.Or(inner.outputs.token, inner.inputs.token)).Name
	isNested := f.Object() != nil && typeName != ""
	w.edit(f, path, func(rule *mapping.FieldRule) {
		if !isNested {
			w.deriveScalar(f, rule, p, place)
		} else if w.class != upstream.Config && typeName != pkgschema.TypeName(f, parent) {
			rule.TypeName = typeName
		}
		deriveFlags(f, rule, p)
	})
	switch {
	case f.Attr.Required && settable && !p.required && !f.IsFilled():
		w.note(place, "is required upstream, but optional in the package. "+
			"Give it the default that the package computes.")
	case f.AutoName != nil && f.Attr.Name != "name":
		w.note(place, "taken to be auto-named, because the package always sets it. "+
			"Make sure that it has no other default.")
	}
	if isNested {
		w.object(f.Object(), inner, path+f.Attr.Name+".", typeName)
	}
}

// deriveInput settles how a program gives the field: as a list or as one item, not at all, or with a default.
func (w walk) deriveInput(f *mapping.Field, rule *mapping.FieldRule, p property, isTopLevel bool) {
	a := f.Attr
	_, publishedDepth := unwrap(p.TypeSpec)
	if flat := publishedDepth < depthOf(a.Type); a.Type.IsSequence() && flat != f.Flatten {
		rule.Flatten = &flat
	}
	rule.OutputOnly = isTopLevel && !p.isInput && a.Optional && w.class != upstream.Config
	if !p.isInput || !f.IsInput() {
		return
	}
	if env := schemafile.DefaultEnv(p.PropertySpec); p.Default != nil || len(env) > 0 {
		rule.Default = &mapping.Default{Env: env, Value: p.Default}
	}
	if w.class == upstream.Resource && isTopLevel && rule.Default == nil {
		rule.AutoName = cmp.Or(rule.AutoName, autoName(f, p))
	}
}

// autoName returns the rule for a name that the package generates and the defaults do not, or the reverse, or nil.
// A package generates a name if programs may leave it out and yet always get one, though upstream computes none.
func autoName(f *mapping.Field, p property) *mapping.AutoName {
	a := f.Attr
	mayBeName := a.Type == tf.String && !a.Computed && !a.WriteOnly && strings.HasSuffix(a.Name, "name")
	isGenerated := !p.required && p.alwaysSet
	if !mayBeName || isGenerated == (f.AutoName != nil) {
		return nil
	}
	return &mapping.AutoName{Off: !isGenerated}
}

func deriveFlags(f *mapping.Field, rule *mapping.FieldRule, p property) {
	if p.Secret && !f.Secret {
		rule.Secret = new(true)
	}
	if p.isInput && f.IsInput() && p.required != f.Required {
		rule.Required = new(p.required)
	}
	if p.isOutput && p.alwaysSet != f.AlwaysSet && !f.Attr.WriteOnly {
		rule.AlwaysSet = new(p.alwaysSet)
	}
	if f.Attr.Deprecation == "" {
		rule.Deprecated = p.DeprecationMessage
	}
	rule.CSharpName = cmp.Or(
		schemafile.Setting[string](p.output.Language, "csharp", "name"),
		schemafile.Setting[string](p.input.Language, "csharp", "name"),
	)
}

// deriveScalar settles the type of a field that holds no nested object.
func (w walk) deriveScalar(f *mapping.Field, rule *mapping.FieldRule, p property, place string) {
	innermost, _ := unwrap(p.TypeSpec)
	if len(innermost.OneOf) > 0 && f.IsInput() {
		rule.AltTypes = nil
		for _, alternative := range innermost.OneOf[1:] {
			rule.AltTypes = append(rule.AltTypes, w.typeOf(alternative))
		}
	}
	switch t := firstVariant(innermost); t.Ref {
	case "pulumi.json#/Asset":
		rule.Asset = &mapping.Asset{}
	case "pulumi.json#/Archive":
		rule.Asset = &mapping.Asset{Archive: "zip"}
	default:
		if name := w.typeOf(t); name != f.Scalar || w.File.Types[name] != nil {
			rule.Type = name
		}
		return
	}
	w.note(place, "taken to reach the provider as the path of a file, and an archive as a zip. "+
		"Say otherwise under asset.")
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
func (w walk) nestedProperties(t schema.TypeSpec, requiredKey string) propertyList {
	innermost, _ := unwrap(t)
	token := schemafile.TypeToken(firstVariant(innermost).Ref)
	nested := w.published.Types[token]
	required := schemafile.Setting[[]string](nested.Language, "nodejs", requiredKey)
	if required == nil {
		required = nested.Required
	}
	return propertyList{token, nested.Properties, required}
}

// typeOf returns a type as a mapping names it, and declares it if it is the package's own.
func (a *attempt) typeOf(t schema.TypeSpec) string {
	switch token := schemafile.TypeToken(t.Ref); {
	case token != "":
		a.copyType(token)
		return token
	case t.Ref != "" || t.Type == "array" || t.Type == "object" || t.Type == "":
		return "any"
	}
	return t.Type
}

// copyType declares a published type in the mapping, with those that it refers to.
func (a *attempt) copyType(token string) {
	published, exists := a.published.Types[token]
	if !exists || a.File.Types[token] != nil {
		return
	}
	declaration := recast[map[string]any](published)
	a.File.Types[token] = declaration
	for node := range prop.Nodes(declaration) {
		ref := prop.As[string](prop.As[prop.Map](node)["$ref"])
		a.copyType(schemafile.TypeToken(ref))
	}
}

// unwrap returns the type inside any lists and maps, and how many of those there are.
func unwrap(t schema.TypeSpec) (_ schema.TypeSpec, depth int) {
	for ; t.Ref == "" && len(t.OneOf) == 0 && (t.Type == "array" || t.Type == "object"); depth++ {
		t = *cmp.Or(t.Items, t.AdditionalProperties, &schema.TypeSpec{Type: "string"})
	}
	return t, depth
}

func depthOf(t *tf.Type) (depth int) {
	for ; t.Elem != nil; t = t.Elem {
		depth++
	}
	return depth
}
