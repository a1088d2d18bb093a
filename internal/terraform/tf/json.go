package tf

import (
	"bytes"
	"encoding/json"
)

// ParseJSON reads a JSON tree, keeping the digits of its numbers.
func ParseJSON(text []byte) (tree any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&tree)
	return tree, err
}

// ToJSON returns the tree that a state file holds for v. Unknowns become null.
// A dynamic value carries its type: {"type": "string", "value": "a"}.
func ToJSON(t *Type, v Value) any {
	if t.Mixed {
		v = Spread(t, v)
	}
	switch v := v.(type) {
	case Unknown:
		return nil
	case Dynamic:
		return Object{"type": v.Type.jsonTree(), "value": ToJSON(v.Type, v.Value)}
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = ToJSON(t.Item(i), item)
		}
		return items
	case Object:
		o := make(Object, len(v))
		for _, a := range t.Attrs {
			o[a.Name] = ToJSON(a.Type, v[a.Name])
		}
		if t.Kind == KindMap {
			for k, item := range v {
				o[k] = ToJSON(t.Elem, item)
			}
		}
		return o
	}
	return v
}

// FromJSON reads a value of type t from a state file's tree.
func FromJSON(t *Type, tree any) (Value, error) { return fromJSON(t, tree, 0) }

// fromJSON reads a value that lies inside depth others. It counts levels as [Decode] does.
func fromJSON(t *Type, tree any, depth int) (Value, error) {
	if depth >= MaxDepth {
		return nil, ErrTooDeep
	}
	readPart := func(t *Type, part any) (Value, error) { return fromJSON(t, part, depth+1) }
	carriesType := t.Kind == KindDynamic || t.Mixed
	if tree == nil || !carriesType {
		return conform(t, tree, readPart)
	}
	actual, err := readType(Get(tree, "type"), 0)
	if err != nil {
		return nil, err
	}
	v, err := readPart(actual, Get(tree, "value"))
	if err != nil {
		return nil, err
	}
	return retype(t, actual, v)
}
