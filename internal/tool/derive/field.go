package derive

import (
	"cmp"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/pulumi/inflector"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/mapping/pkgschema"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// object is a published member or nested type, as programs write it and as they read it.
type object struct{ inputs, outputs side }

type side struct {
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

// nameOf returns the property that f was published as, or "". Renamed gives attributes by property, where they are known.
func (o object) nameOf(f *mapping.Field, renamed map[string]string) string {
	if o.has(f.Name) && cmp.Or(renamed[f.Name], f.Attr.Name) == f.Attr.Name {
		return f.Name
	}
	spellings := []string{words(f.Attr.Name)}
	if f.Attr.Type.IsSequence() {
		spellings = append(spellings, words(inflector.Pluralize(f.Attr.Name)))
	}
	for _, name := range o.names() {
		if renamed[name] == f.Attr.Name || renamed[name] == "" && slices.Contains(spellings, words(name)) {
			return name
		}
	}
	return ""
}

// walk derives the rules for the fields of one member.
type walk struct {
	*attempt
	class upstream.Class
	place string
	rules *map[string]*mapping.FieldRule
}

// object returns the published properties that cannot be any attribute. Path is empty, or ends in a dot.
func (w walk) object(o *mapping.Object, published object, path, typeName string) (strangers []string) {
	renamed := w.metadata.attributes[published.outputs.token]
	strangers = published.names()
	if path == "" && w.class == upstream.DataSource && o.ByAttr("id") == nil {
		strangers = slices.DeleteFunc(strangers, func(name string) bool { return name == "id" })
	}
	var unpublished []*mapping.Field
	for _, f := range o.Fields {
		name := published.nameOf(f, renamed)
		if other := o.ByName(name); other != nil && other != f && published.nameOf(other, renamed) == name {
			name = ""
		}
		if name == "" && !f.IsID {
			unpublished = append(unpublished, f)
		} else if name != "" {
			strangers = slices.DeleteFunc(strangers, func(other string) bool { return other == name })
			w.field(f, published, name, path, typeName)
		}
	}
	for _, f := range unpublished {
		switch {
		case len(strangers) > 0: // A wrong guess would send a program's value to another attribute.
			w.note(w.place+path+f.Attr.Name, "is not published under that name. If it is %s, give it that name.", strings.Join(strangers, " or "))
		case f.Attr.Required:
			w.note(w.place+path+f.Attr.Name, "is required upstream, but not published. Give it a default and omit it.")
		default:
			w.edit(f, path, func(rule *mapping.FieldRule) { rule.Omit = true })
		}
	}
	if unpublished != nil {
		return nil
	}
	return strangers
}

// edit reports whether the change gave f a rule that it did not have.
func (w walk) edit(f *mapping.Field, path string, change func(*mapping.FieldRule)) bool {
	rule, table := *f.Rule, w.rules
	if change(&rule); reflect.DeepEqual(rule, *f.Rule) {
		return false
	}
	if w.class == upstream.Config && w.File.ExtraConfig[path+f.Attr.Name] != nil {
		table = &w.File.ExtraConfig
	}
	put(table, path+f.Attr.Name, &rule)
	w.changed = true
	return true
}

func (w walk) field(f *mapping.Field, published object, name, path, parent string) {
	in, isInput := published.inputs.properties[name]
	out, isOutput := published.outputs.properties[name]
	p, a, place := out, f.Attr, w.place+path+f.Attr.Name
	if isInput {
		p = in
	}
	innermost, depth := unwrap(p.TypeSpec)
	required, alwaysSet := slices.Contains(published.inputs.required, name), slices.Contains(published.outputs.required, name)
	settable := isInput && f.IsInput()

	// What the later rules' defaults depend on comes first, and they wait for the next round.
	if w.edit(f, path, func(rule *mapping.FieldRule) {
		if flat := depth < depthOf(a.Type); a.Type.IsSequence() && flat != f.Flatten {
			rule.Flatten = &flat
		}
		rule.OutputOnly = path == "" && !isInput && a.Optional && w.class != upstream.Config
		if env := orZero(p.DefaultInfo).Environment; settable && (p.Default != nil || len(env) > 0) {
			rule.Default = &mapping.Default{Env: env, Value: p.Default}
		}
		if w.class == upstream.Resource && settable && path == "" && rule.Default == nil {
			rule.AutoName = cmp.Or(rule.AutoName, autoName(f, required, alwaysSet))
		}
	}) || w.edit(f, path, func(rule *mapping.FieldRule) {
		if f.Name != name || f.IsID {
			rule.Name = name
		}
	}) {
		return
	}

	inner := object{outputs: w.side(out.TypeSpec, "requiredOutputs")}
	if settable {
		inner.inputs = w.side(in.TypeSpec, "requiredInputs")
	}
	typeName := typeNameIn(cmp.Or(inner.outputs.token, inner.inputs.token))
	w.edit(f, path, func(rule *mapping.FieldRule) {
		if f.Object() == nil || typeName == "" {
			w.scalar(f, rule, innermost, place)
		} else if w.class != upstream.Config && typeName != pkgschema.TypeName(f, parent) {
			rule.TypeName = typeName
		}
		if p.Secret && !f.Secret {
			rule.Secret = new(true)
		}
		if settable && required != f.Required {
			rule.Required = &required
		}
		if isOutput && alwaysSet != f.AlwaysSet && !a.WriteOnly {
			rule.AlwaysSet = &alwaysSet
		}
		if a.Deprecation == "" {
			rule.Deprecated = p.DeprecationMessage
		}
		rule.CSharpName = cmp.Or(csharpName(out), csharpName(in))
	})
	switch {
	case a.Required && settable && !required && !f.IsFilled():
		w.note(place, "is required upstream, but optional in the package. Give it the default that the package computes.")
	case f.AutoName != nil && a.Name != "name":
		w.note(place, "taken to be auto-named, because the package always sets it. Make sure that it has no other default.")
	}
	if f.Object() != nil && typeName != "" {
		w.object(f.Object(), inner, path+a.Name+".", typeName)
	}
}

func csharpName(p schema.PropertySpec) string {
	return settingsOf[struct{ Name string }](p.Language["csharp"]).Name
}

// autoName returns the rule for a name that the package generates and the defaults do not, or the reverse.
// It shows in a name that is optional to give and always set, when upstream it is not both.
func autoName(f *mapping.Field, required, alwaysSet bool) *mapping.AutoName {
	a, generated := f.Attr, !required && alwaysSet
	if a.Type != tf.String || a.Computed || a.WriteOnly || !strings.HasSuffix(a.Name, "name") || generated == (f.AutoName != nil) {
		return nil
	}
	return &mapping.AutoName{Off: !generated}
}

func (w walk) scalar(f *mapping.Field, rule *mapping.FieldRule, t schema.TypeSpec, place string) {
	if len(t.OneOf) > 0 && f.IsInput() {
		rule.AltTypes = nil
		for _, alternative := range t.OneOf[1:] {
			rule.AltTypes = append(rule.AltTypes, w.typeOf(alternative))
		}
	}
	switch t = append(t.OneOf, t)[0]; t.Ref {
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
	w.note(place, "taken to reach the provider as the path of a file, and an archive as a zip. Say otherwise under asset.")
}

// side returns the nested type inside t. Node.js alone has both lists of required properties, under key.
func (w walk) side(t schema.TypeSpec, key string) side {
	t, _ = unwrap(t)
	token := tokenOf(append(t.OneOf, t)[0].Ref)
	spec := w.published.Types[token]
	required, listed := settingsOf[map[string][]string](spec.Language["nodejs"])[key]
	if !listed {
		required = spec.Required
	}
	return side{token, spec.Properties, required}
}

// typeOf returns a type as a mapping names it, and declares it if it is the package's own.
func (a *attempt) typeOf(t schema.TypeSpec) string {
	switch token := tokenOf(t.Ref); {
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
	spec := recast[map[string]any](published)
	put(&a.File.Types, token, spec)
	for node := range prop.Nodes(spec) {
		a.copyType(tokenOf(prop.As[string](prop.As[prop.Map](node)["$ref"])))
	}
}

// tokenOf returns the package's own type that a reference leads to, or "".
func tokenOf(ref string) string {
	escaped, own := strings.CutPrefix(ref, "#/types/")
	if token, err := url.PathUnescape(escaped); own && err == nil {
		return token
	}
	return ""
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
