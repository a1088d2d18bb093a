package tf

import (
	"encoding/json"
	"maps"
	"slices"
)

// Value is a Terraform value, in one canonical form so that comparing needs no type:
//
//   - null is nil, and an unknown value is [Unknown]
//   - a string is a string in NFC, a bool a bool, a number a json.Number from [ParseNumber]
//   - a list or tuple is a [List]; so is a set, as [NewSet] orders it
//   - a map is an [Object]; so is an object, which leaves its null attributes out
//   - a known, non-null value in a place of dynamic type is a [Dynamic]
//
// Pulumi's values and [JSON] trees are made of []any and map[string]any, which a Value never holds.
// Go lets any value into an interface, so test/layout checks what the compiler cannot.
type Value any

// Object is the value of an object or a map.
type Object map[string]Value

// List is the value of a list, a set or a tuple.
type List []Value

// Unknown is a value that only apply will settle.
type Unknown struct{}

// Dynamic is a value together with the type that the schema left open.
type Dynamic struct {
	Type  *Type
	Value Value
}

// IsUnknown reports whether v itself is unknown.
func IsUnknown(v Value) bool {
	_, unknown := v.(Unknown)
	return unknown
}

// IsKnown reports whether no part of v is unknown.
func IsKnown(v Value) bool {
	switch v := v.(type) {
	case Dynamic:
		return IsKnown(v.Value)
	case List:
		return !slices.ContainsFunc(v, func(item Value) bool { return !IsKnown(item) })
	case Object:
		for _, item := range v {
			if !IsKnown(item) {
				return false
			}
		}
	}
	return !IsUnknown(v)
}

// Equal reports whether a and b are the same value. Two unknowns count as the same.
func Equal(a, b Value) bool {
	switch a := a.(type) {
	case Dynamic:
		b, ok := b.(Dynamic)
		return ok && a.Type.Equal(b.Type) && Equal(a.Value, b.Value)
	case List:
		b, ok := b.(List)
		return ok && slices.EqualFunc(a, b, Equal)
	case Object:
		b, ok := b.(Object)
		return ok && maps.EqualFunc(a, b, Equal)
	}
	return a == b
}

// IsZero reports whether v is null, false, zero or empty.
func IsZero(v Value) bool {
	switch v := v.(type) {
	case List:
		return len(v) == 0
	case Object:
		return len(v) == 0
	}
	return v == nil || v == false || v == "" || v == json.Number("0")
}

// Put sets an attribute of an object, keeping nulls out.
func Put(o Object, name string, v Value) {
	if v == nil {
		delete(o, name)
	} else {
		o[name] = v
	}
}

// Get returns an attribute or an entry of v, or nil if v is no object or map or lacks it.
func Get(v Value, name string) Value {
	o, _ := v.(Object)
	return o[name]
}

// Items returns the elements of v, or nil if v is no list, set or tuple.
func Items(v Value) List {
	items, _ := v.(List)
	return items
}

// Item returns element i of v, or nil if there is none.
func Item(v Value, i int) Value {
	if items := Items(v); i >= 0 && i < len(items) {
		return items[i]
	}
	return nil
}

// Absent is the value of a when configuration leaves it out: null for an attribute or
// a single block, and an empty collection for a list, set or map of blocks.
func (a *Attr) Absent() Value {
	switch {
	case a.Form == Group:
		return a.Type.Blank()
	case a.Form != Block || a.Type.Kind == KindObject:
		return nil
	case a.Type.Kind == KindMap:
		return Object{}
	}
	return List{}
}

// Blank is the value of an object type when configuration sets nothing in it.
func (t *Type) Blank() Object {
	o := Object{}
	for _, a := range t.Attrs {
		Put(o, a.Name, a.Absent())
	}
	return o
}

// MapObjects passes v through f if it is an object, or else each object in the
// collection that it is. Null and unknown values stay as they are.
func MapObjects(t *Type, v Value, f func(*Type, Object) Value) Value {
	switch v := v.(type) {
	case List:
		items := make(List, len(v))
		for i, item := range v {
			items[i] = MapObjects(t.Elem, item, f)
		}
		return NewSequence(t, items)
	case Object:
		if t.Kind == KindObject {
			return f(t, v)
		}
		items := make(Object, len(v))
		for k, item := range v {
			items[k] = MapObjects(t.Elem, item, f)
		}
		return items
	}
	return v
}

// MapAttrs passes each attribute and nested block in v through f, innermost first.
func MapAttrs(t *Type, v Value, f func(*Attr, Value) Value) Value {
	return MapObjects(t, v, func(t *Type, o Object) Value {
		mapped := make(Object, len(o))
		for _, a := range t.Attrs {
			v := o[a.Name]
			if !a.IsLeaf() {
				v = MapAttrs(a.Type, v, f)
			}
			Put(mapped, a.Name, f(a, v))
		}
		return mapped
	})
}

// Path leads into a value: a string step is an attribute or a map key, an int step an index.
type Path []Selector

// Selector is one step of a [Path]. Having its own type keeps a Pulumi path from being converted to a Terraform one.
type Selector any

// With returns p with one more step, leaving p as it is.
func (p Path) With(step Selector) Path {
	return append(p[:len(p):len(p)], step)
}

// Step takes one step into v, a value of type t. The attribute is nil unless the step
// names one, and ok is false if v has no such part. Any part of an unknown is unknown.
func Step(t *Type, v Value, step Selector) (_ *Type, _ *Attr, _ Value, ok bool) {
	if d, isDynamic := v.(Dynamic); isDynamic {
		t, v = d.Type, d.Value
	}
	key, isKey := step.(string)
	switch v := v.(type) {
	case Unknown:
		return Any, nil, v, true
	case List:
		if i, isIndex := step.(int); isIndex && t.Kind != KindSet && i >= 0 && i < len(v) {
			return t.Item(i), nil, v[i], true
		}
	case Object:
		if t.Kind == KindMap {
			item, found := v[key]
			return t.Elem, nil, item, isKey && found
		}
		if a := t.Attr(key); a != nil {
			return a.Type, a, v[key], true
		}
	}
	return nil, nil, nil, false
}
