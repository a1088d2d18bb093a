package pkgschema

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

var (
	stringType = &spec.Type{Type: "string"}
	anyType    = &spec.Type{Ref: "pulumi.json#/Any"}
)

// property describes a field as an output.
func (fam *family) property(f *mapping.Field, parent string, input bool) *spec.Property {
	p := &spec.Property{
		Type:               *collect(f.Type(), fam.innermost(f, parent, input)),
		Description:        cmp.Or(f.Rule.Description, f.Attr.Description),
		DeprecationMessage: spec.Deprecation(cmp.Or(f.Rule.Deprecated, f.Attr.Deprecation)),
		Secret:             f.Secret,
	}
	// The provider's own default is only told of: an SDK would send one that the schema states as an input.
	if text, err := json.Marshal(f.Hint.Default); f.Hint.Default != nil && err == nil && !f.Secret {
		p.Description = strings.TrimSpace(p.Description + " Defaults to `" + string(text) + "`.")
	}
	p.Description = spec.Prose(p.Description)
	if fam.withOrigins {
		p.Origin = f.Attr.Name
	}
	if f.Rule.CSharpName != "" {
		p.Language = map[string]any{"csharp": map[string]string{"name": f.Rule.CSharpName}}
	}
	return p
}

// asInput returns the property as an input, which for most is the very same.
func asInput(output *spec.Property, f *mapping.Field) *spec.Property {
	forcesNew := f.IsInput() && (f.Rule.ForceNew || f.Hint.ForceNew)
	if !forcesNew && f.Rule.Default == nil && len(f.Rule.AltTypes) == 0 {
		return output
	}
	p := *output
	p.WillReplaceOnChanges = forcesNew
	if d := f.Rule.Default; d != nil && statesDefault(f) {
		if p.Default = d.Value; len(d.Env) > 0 {
			p.DefaultInfo = map[string]any{"environment": d.Env}
		}
	}
	if len(f.Rule.AltTypes) > 0 {
		p.Type = *either(&output.Type, f.Rule.AltTypes)
	}
	return &p
}

// statesDefault reports whether an SDK can fill in the field's default just as the plugin would.
func statesDefault(f *mapping.Field) bool {
	kind, d := f.Type().Kind, f.Rule.Default
	isPrimitive := kind == tf.KindString || kind == tf.KindNumber || kind == tf.KindBool
	return isPrimitive && f.Rule.Type != "any" && f.Rule.Asset == nil && len(f.Rule.AltTypes) == 0 && d.Config == "" && d.Compute == nil
}

// either lets the innermost type of t be one of the alternatives too.
func either(t *spec.Type, alternatives []string) *spec.Type {
	switch {
	case t.Items != nil:
		return &spec.Type{Type: t.Type, Items: either(t.Items, alternatives)}
	case t.AdditionalProperties != nil:
		return &spec.Type{Type: t.Type, AdditionalProperties: either(t.AdditionalProperties, alternatives)}
	}
	union := &spec.Type{Type: t.Type, OneOf: []*spec.Type{t}}
	for _, name := range alternatives {
		union.OneOf = append(union.OneOf, namedType(name))
	}
	return union
}

func collect(t *tf.Type, innermost *spec.Type) *spec.Type {
	switch {
	case t.Elem == nil:
		return innermost
	case t.Kind == tf.KindMap:
		return &spec.Type{Type: "object", AdditionalProperties: collect(t.Elem, innermost)}
	}
	return &spec.Type{Type: "array", Items: collect(t.Elem, innermost)}
}

func (fam *family) innermost(f *mapping.Field, parent string, input bool) *spec.Type {
	name := cmp.Or(f.Rule.Type, f.Scalar)
	switch rule := f.Rule; {
	case rule.Asset != nil && rule.Asset.Archive != "":
		return &spec.Type{Ref: "pulumi.json#/Archive"}
	case rule.Asset != nil:
		return &spec.Type{Ref: "pulumi.json#/Asset"}
	case len(rule.Enum) > 0:
		enum := &spec.Object{Type: name}
		for _, value := range rule.Enum {
			if _, described := value.(map[string]any); !described {
				value = map[string]any{"value": value}
			}
			enum.Enum = append(enum.Enum, value)
		}
		name = fam.token(mapping.Unused(cmp.Or(rule.TypeName, TypeName(f, parent)), func(name string) bool {
			token := fam.token(name)
			return fam.named[token] != nil || fam.Types[token] != nil && !reflect.DeepEqual(fam.Types[token], enum)
		}))
		fam.Types[name] = enum
	case name == "":
		name = fam.nested(f, parent, input)
	}
	return namedType(name)
}

// namedType refers to a primitive, to any, or to the type with a token.
func namedType(name string) *spec.Type {
	switch {
	case name == "any":
		return anyType
	case strings.Contains(name, ":"):
		return &spec.Type{Ref: "#/types/" + name}
	}
	return &spec.Type{Type: name}
}
