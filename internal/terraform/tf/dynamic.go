package tf

import (
	"cmp"
	"encoding/json"
	"iter"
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

// Infer types a tree as Terraform types a literal: arrays are tuples, maps are objects. The tree may hold an [Unknown].
func Infer(tree JSON) Value { return NewDynamic(Any, untyped(tree)) }

// untyped copies a tree into Terraform's lists and objects.
func untyped(tree JSON) Value {
	switch tree := tree.(type) {
	case []JSON:
		items := make(List, len(tree))
		for i, item := range tree {
			items[i] = untyped(item)
		}
		return items
	case JSONObject:
		o := make(Object, len(tree))
		for key, item := range tree {
			o[key] = untyped(item)
		}
		return o
	}
	return Value(tree)
}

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
	case List:
		types, items := make([]*Type, len(v)), make(List, len(v))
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
			declared = append(declared, NewBareAttr(k, cmp.Or(t.Elem, Any)))
		}
	}
	attrs := make([]*Attr, len(declared))
	types := make([]*Type, len(declared))
	items := make(Object, len(v))
	for i, a := range declared {
		types[i], items[a.Name] = concrete(a.Type, v[a.Name])
		attrs[i] = NewBareAttr(a.Name, types[i])
	}
	if same := collectionOf(t, types); same != nil {
		return same, items
	}
	maps.DeleteFunc(items, func(_ string, item Value) bool { return item == nil })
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
	case List:
		return Dynamic{tupleOf(t.Elem, len(v)), v}
	case Object:
		return Dynamic{objectOf(t.Elem, maps.Keys(v)), v}
	}
	return v
}

// SpreadJSON gives the elements of a Mixed collection, which are in a state file's form, the type that [Spread] would.
func SpreadJSON(t *Type, tree JSON) JSON {
	var spread *Type
	switch tree := tree.(type) {
	case []JSON:
		spread = tupleOf(t.Elem, len(tree))
	case JSONObject:
		spread = objectOf(t.Elem, maps.Keys(tree))
	}
	return JSONObject{"type": spread, "value": tree}
}

func tupleOf(elem *Type, length int) *Type { return newTuple(slices.Repeat([]*Type{elem}, length)) }

func objectOf(elem *Type, names iter.Seq[string]) *Type {
	var attrs []*Attr
	for name := range names {
		attrs = append(attrs, NewBareAttr(name, elem))
	}
	return NewObject(attrs)
}

// Open returns d as a list or map whose elements are each dynamic.
// A string, a number or a bool is returned as it is, with its type.
func (d Dynamic) Open() (*Type, Value) {
	switch v := d.Value.(type) {
	case List:
		items := make(List, len(v))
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
