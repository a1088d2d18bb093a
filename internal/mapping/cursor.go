package mapping

import (
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Cursor is a position in the schema of a Pulumi value. Code that walks inputs or outputs steps a cursor
// along with the value, and so knows at each key and index what the schema has there.
//
// For rules[2].port, that is Key("rules"), then Elem(), then Key("port").
type Cursor struct {
	// Type is the Terraform type of the value here. It is [tf.Any] where the schema says nothing.
	Type *tf.Type
	// Field is the nearest property around this position: rules, for rules[2].
	// It is nil at the root and under a key that the schema does not name.
	Field *Field

	root *Object
}

// Cursor returns the position of the object itself. With a nil Object, the schema says nothing at any depth.
func (o *Object) Cursor() Cursor {
	if o == nil {
		return Cursor{Type: tf.Any}
	}
	return Cursor{Type: o.Type, root: o}
}

// Cursor returns the position of the property's value. For a flattened list, that is its one element.
func (f *Field) Cursor() Cursor { return Cursor{Type: f.Type(), Field: f} }

// AttrCursor returns the position of the attribute's whole value, which is a list even if the property is flattened.
func (f *Field) AttrCursor() Cursor { return Cursor{Type: f.Attr.Type, Field: f} }

// Object returns the object that is here, or that the collection here holds at any depth. It may be nil.
func (c Cursor) Object() *Object {
	if c.Field == nil {
		return c.root
	}
	return c.Field.Object()
}

// IsCollection reports whether the schema has a list, a set or a map here.
func (c Cursor) IsCollection() bool { return c.Type.Elem != nil }

// Elem steps to an element of a list, a set or a map. Anywhere else the cursor stays: the parts of a dynamic
// value are dynamic too, and an array where the schema has an object is a flattened list that was written out.
func (c Cursor) Elem() Cursor {
	if c.IsCollection() {
		c.Type = c.Type.Elem
	}
	return c
}

// Key steps to what lies under a key. The field is nil unless the key names a property of an object.
func (c Cursor) Key(key string) (Cursor, *Field) { return c.step(key, (*Object).ByName) }

// StoredKey is [Cursor.Key] for stored properties, which may have a former name: rule for today's rules.
func (c Cursor) StoredKey(key string) (Cursor, *Field) { return c.step(key, (*Object).Stored) }

func (c Cursor) step(key string, find func(*Object, string) *Field) (Cursor, *Field) {
	if c.Type.Kind == tf.KindMap {
		return c.Elem(), nil
	}
	f := find(c.Object(), key)
	if f == nil {
		return Cursor{Type: tf.Any}, nil
	}
	return f.Cursor(), f
}

// hasFreeKeys reports whether the user, and not the schema, chooses the keys and indexes here.
func (c Cursor) hasFreeKeys() bool { return c.IsCollection() || c.Type.Kind == tf.KindDynamic }
