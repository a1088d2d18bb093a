package tf

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
)

// NewDynamic gives v, a value of type t, the form it has in a place of dynamic type.
// Dynamic parts of t become the types of the values that they hold.
func NewDynamic(t *Type, v Value) Value {
	t, v = concrete(t, v)
	if v == nil || IsUnknown(v) {
		return v
	}
	return Dynamic{t, v}
}

// Infer types a JSON-like tree as Terraform types a literal: arrays are tuples, maps are objects.
func Infer(tree any) Value { return NewDynamic(Any, tree) }

// concrete fills in the dynamic parts of t from v, and returns v without its [Dynamic] wrappers.
// For example, a list(dynamic) that holds "a" becomes a list(string), and one that holds "a" and 1 a tuple.
func concrete(t *Type, v Value) (*Type, Value) {
	switch v := v.(type) {
	case Dynamic:
		return v.Type, v.Value
	case string:
		return String, v
	case json.Number:
		return Number, v
	case bool:
		return Bool, v
	case []any:
		types, items := make([]*Type, len(v)), make([]any, len(v))
		for i, item := range v {
			types[i] = Any
			if t.Kind != KindDynamic {
				types[i] = t.Item(i)
			}
			types[i], items[i] = concrete(types[i], item)
		}
		if same := collectionOf(t, types); same != nil {
			return same, items
		}
		return newTuple(types), items
	case Object:
		return concreteObject(t, v)
	}
	return t, v
}

func concreteObject(t *Type, v Object) (*Type, Value) {
	declared := t.Attrs
	if t.Kind != KindObject {
		for _, k := range slices.Sorted(maps.Keys(v)) {
			declared = append(declared, NewMember(k, cmp.Or(t.Elem, Any)))
		}
	}
	attrs := make([]*Attr, len(declared))
	types := make([]*Type, len(declared))
	items := make(Object, len(v))
	for i, a := range declared {
		types[i], items[a.Name] = concrete(a.Type, v[a.Name])
		attrs[i] = NewMember(a.Name, types[i])
	}
	if same := collectionOf(t, types); same != nil {
		return same, items
	}
	maps.DeleteFunc(items, func(_ string, item any) bool { return item == nil })
	return NewObject(attrs), items
}

// collectionOf returns the collection type t with the one type that its elements have,
// or nil if t is no collection or they differ.
func collectionOf(t *Type, elems []*Type) *Type {
	if t.Elem == nil {
		return nil
	}
	elem := t.Elem
	for _, e := range elems {
		switch {
		case e.Equal(elem) || e.Equal(t.Elem):
		case elem == t.Elem:
			elem = e
		default:
			return nil
		}
	}
	return &Type{Kind: t.Kind, Elem: elem}
}

// Spread turns the value of a Mixed collection of blocks into the dynamic value
// that is sent for it: a list becomes a tuple, and a map an object.
func Spread(t *Type, v Value) Value {
	switch v := v.(type) {
	case []any:
		return Dynamic{newTuple(slices.Repeat([]*Type{t.Elem}, len(v))), v}
	case Object:
		attrs := make([]*Attr, 0, len(v))
		for k := range v {
			attrs = append(attrs, NewMember(k, t.Elem))
		}
		return Dynamic{NewObject(attrs), v}
	}
	return v
}

// Open returns d as a list or map whose elements are each dynamic.
// A string, a number or a bool is returned as it is, with its type.
func (d Dynamic) Open() (*Type, Value) {
	switch v := d.Value.(type) {
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = NewDynamic(d.Type.Item(i), item)
		}
		return &Type{Kind: KindList, Elem: Any}, items
	case Object:
		items := make(Object, len(v))
		for _, a := range d.Type.Attrs {
			items[a.Name] = nil
		}
		for k := range v {
			t, _, item, _ := Step(d.Type, v, k)
			items[k] = NewDynamic(t, item)
		}
		return &Type{Kind: KindMap, Elem: Any}, items
	}
	return d.Type, d.Value
}
