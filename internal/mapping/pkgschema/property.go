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

var anyType = &spec.Type{Ref: "pulumi.json#/Any"}

// property describes a field as an output.
func (w *typeWriter) property(f *mapping.Field, parent string, isInput bool) *spec.Property {
	p := &spec.Property{
		Type:               *wrapInCollections(f.Type(), w.innermostType(f, parent, isInput)),
		Description:        fieldDescription(f),
		DeprecationMessage: spec.Deprecation(cmp.Or(f.Rule.Deprecated, f.Attr.Deprecation)),
		Secret:             f.Secret,
	}
	if f.Rule.CSharpName != "" {
		p.Language = map[string]any{"csharp": map[string]string{"name": f.Rule.CSharpName}}
	}
	return p
}

// fieldDescription mentions the provider's own default. The schema must not state that as the property's default,
// because the SDKs would then send it as if the program had given it.
func fieldDescription(f *mapping.Field) string {
	text := cmp.Or(f.Rule.Description, f.Attr.Description)
	if f.Hint.Default != nil && !f.Secret {
		if value, err := json.Marshal(f.Hint.Default); err == nil {
			text = strings.TrimSpace(text + " Defaults to `" + string(value) + "`.")
		}
	}
	return spec.Prose(text)
}

// asInput returns the property as an input. Most are the same both ways, and are shared to save memory.
func (g *generator) asInput(output *spec.Property, f *mapping.Field) *spec.Property {
	forcesNew := f.IsInput() && (f.Rule.ForceNew || f.Hint.ForceNew)
	if !forcesNew && f.Rule.Default == nil && len(f.Rule.AltTypes) == 0 {
		return output
	}
	input := *output
	input.WillReplaceOnChanges = forcesNew
	if d := f.Rule.Default; d != nil && sdkCanFillDefault(f) {
		input.Default = d.Value
		if len(d.Env) > 0 {
			input.DefaultInfo = map[string]any{"environment": d.Env}
		}
	}
	if len(f.Rule.AltTypes) > 0 {
		input.Type = *g.withAlternatives(&output.Type, f.Rule.AltTypes)
	}
	return &input
}

// sdkCanFillDefault reports whether an SDK would fill in the field's default just as the plugin does. SDKs know only
// a constant or an environment variable, and only for a string, a number or a boolean.
func sdkCanFillDefault(f *mapping.Field) bool {
	kind := f.Type().Kind
	isPrimitive := kind == tf.KindString || kind == tf.KindNumber || kind == tf.KindBool
	isRetyped := f.Rule.Type == "any" || f.Rule.Asset != nil || len(f.Rule.AltTypes) > 0
	needsPlugin := f.Rule.Default.Config != "" || f.Rule.Default.Compute != nil
	return isPrimitive && !isRetyped && !needsPlugin
}

// withAlternatives makes the innermost type of t a union: a list of strings becomes a list of strings or numbers.
func (g *generator) withAlternatives(t *spec.Type, alternatives []string) *spec.Type {
	switch {
	case t.Items != nil:
		return &spec.Type{Type: t.Type, Items: g.withAlternatives(t.Items, alternatives)}
	case t.AdditionalProperties != nil:
		return &spec.Type{Type: t.Type, AdditionalProperties: g.withAlternatives(t.AdditionalProperties, alternatives)}
	}
	union := &spec.Type{Type: t.Type, OneOf: []*spec.Type{t}}
	for _, name := range alternatives {
		switch {
		case g.isResource(name):
			union.OneOf = append(union.OneOf, &spec.Type{Ref: "#/resources/" + name})
		case strings.Contains(name, ":") && g.Types[name] == nil: // It is a resource that the filter leaves out.
		default:
			union.OneOf = append(union.OneOf, namedType(name))
		}
	}
	if len(union.OneOf) == 1 {
		return t
	}
	return union
}

// wrapInCollections puts innermost in an array for each list or set of t, and in a map for each map.
func wrapInCollections(t *tf.Type, innermost *spec.Type) *spec.Type {
	switch {
	case t.Elem == nil:
		return innermost
	case t.Kind == tf.KindMap:
		return &spec.Type{Type: "object", AdditionalProperties: wrapInCollections(t.Elem, innermost)}
	}
	return &spec.Type{Type: "array", Items: wrapInCollections(t.Elem, innermost)}
}

// innermostType returns the type of a field's values, inside any lists and maps.
func (w *typeWriter) innermostType(f *mapping.Field, parent string, isInput bool) *spec.Type {
	name := cmp.Or(f.Rule.Type, f.Scalar)
	switch rule := f.Rule; {
	case rule.Asset != nil && rule.Asset.Archive != "":
		return &spec.Type{Ref: "pulumi.json#/Archive"}
	case rule.Asset != nil:
		return &spec.Type{Ref: "pulumi.json#/Asset"}
	case len(rule.Enum) > 0:
		name = w.writeEnum(f, parent, name)
	case name == "":
		name = w.nestedToken(f, parent, isInput)
	}
	return namedType(name)
}

// writeEnum writes the type for a field's enum, and returns its token. Equal enums may share a name.
func (w *typeWriter) writeEnum(f *mapping.Field, parent, valueType string) string {
	enum := &spec.Object{Type: valueType}
	for _, value := range f.Rule.Enum {
		if _, isTable := value.(map[string]any); !isTable {
			value = map[string]any{"value": value}
		}
		enum.Enum = append(enum.Enum, value)
	}
	name := mapping.Unused(cmp.Or(f.Rule.TypeName, TypeName(f, parent)), func(name string) bool {
		token := w.token(name)
		return w.byToken[token] != nil || w.Types[token] != nil && !reflect.DeepEqual(w.Types[token], enum)
	})
	w.Types[w.token(name)] = enum
	return w.token(name)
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
