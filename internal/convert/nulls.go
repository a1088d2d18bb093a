package convert

import (
	"maps"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// WithNulls returns outputs that have a null for each absent property, at any depth.
// In a preview, Node.js and the HCL host take a missing output for unknown, and only a null for unset.
func WithNulls(o *mapping.Object, outputs prop.Map) prop.Map {
	return editObjects(o.Cursor(), outputs, func(o *mapping.Object, properties prop.Map) {
		for _, f := range o.Fields {
			// The engine keeps a resource's id itself, and a field that the mapping omits is no property.
			if properties[f.Name] == nil && !f.IsID && !f.Rule.Omit {
				properties[f.Name] = nil
			}
		}
	}).(prop.Map)
}

// WithoutNulls undoes [WithNulls]. A null in a list, a map or a dynamic value is the provider's own, and stays.
func WithoutNulls(o *mapping.Object, outputs prop.Map) prop.Map {
	return editObjects(o.Cursor(), outputs, func(_ *mapping.Object, properties prop.Map) {
		for name, v := range properties {
			// The engine makes a null secret if the option additionalSecretOutputs names it.
			if plain, _ := prop.Unwrap(v); plain == nil {
				delete(properties, name)
			}
		}
	}).(prop.Map)
}

// WithoutDoubtfulNulls returns the outputs that SDKv2 has planned, less the nulls that its apply may not keep.
// It plans null for an unset description, and then returns "". A saved plan would fail on a resource that is given that
// output, so the preview has to take it for unknown. A value that stayed null in the old outputs is believed.
func WithoutDoubtfulNulls(o *mapping.Object, planned, old prop.Map) prop.Map {
	outputs := maps.Clone(planned)
	for _, f := range o.Fields {
		t := f.Attr.Type
		isPrimitive := t == tf.String || t == tf.Number || t == tf.Bool
		was, _ := prop.Unwrap(old[f.Name])
		stayedNull := old != nil && was == nil
		if isPrimitive && !stayedNull && outputs[f.Name] == nil {
			delete(outputs, f.Name)
		}
	}
	return outputs
}

// editObjects returns a copy of v in which edit has changed each value that the schema calls an object.
func editObjects(at mapping.Cursor, v any, edit func(*mapping.Object, prop.Map)) any {
	if at.Object() == nil {
		return v
	}
	switch v := v.(type) {
	case prop.Secret:
		return prop.Secret{Value: editObjects(at, v.Value, edit)}
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = editObjects(at.Elem(), item, edit)
		}
		return items
	case prop.Map:
		edited := make(prop.Map, len(v))
		for key, item := range v {
			inner, _ := at.StoredKey(key)
			edited[key] = editObjects(inner, item, edit)
		}
		if !at.IsCollection() {
			edit(at.Object(), edited)
		}
		return edited
	}
	return v
}
