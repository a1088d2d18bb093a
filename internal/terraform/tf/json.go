package tf

import (
	"bytes"
	"encoding/json"
)

// JSON is a tree as encoding/json reads it, with json.Number for numbers. State files, stored
// state and the bookkeeping hold such trees. It takes a type to make a [Value] of one: see [FromJSON].
type JSON = any

// JSONObject is an object in a [JSON] tree.
type JSONObject = map[string]JSON

// GetJSON returns what an object holds under a key, or nil if the tree is no object or lacks the key.
func GetJSON(tree JSON, key string) JSON {
	o, _ := tree.(JSONObject)
	return o[key]
}

// ParseJSON reads a JSON tree, keeping the digits of its numbers.
func ParseJSON(text []byte) (tree JSON, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&tree)
	return tree, err
}

// ToJSON returns the tree that a state file holds for v. Unknowns become null.
// A dynamic value carries its type: {"type": "string", "value": "a"}.
func ToJSON(t *Type, v Value) JSON {
	if t.Mixed {
		v = Spread(t, v)
	}
	switch v := v.(type) {
	case Unknown:
		return nil
	case Dynamic:
		return JSONObject{"type": v.Type.jsonTree(), "value": ToJSON(v.Type, v.Value)}
	case List:
		items := make([]JSON, len(v))
		for i, item := range v {
			items[i] = ToJSON(t.Item(i), item)
		}
		return items
	case Object:
		o := make(JSONObject, len(v))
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
	return JSON(v)
}

// FromJSON reads a value of type t from a state file's tree.
func FromJSON(t *Type, tree JSON) (Value, error) { return fromJSON(t, tree, 0) }

// fromJSON reads a value that lies inside depth others. It counts levels as [Decode] does.
func fromJSON(t *Type, tree JSON, depth int) (Value, error) {
	if depth >= MaxDepth {
		return nil, ErrTooDeep
	}
	readPart := func(t *Type, part JSON) (Value, error) { return fromJSON(t, part, depth+1) }
	carriesType := t.Kind == KindDynamic || t.Mixed
	if tree == nil || !carriesType {
		return conform(t, tree, readPart)
	}
	actual, err := readType(GetJSON(tree, "type"), 0)
	if err != nil {
		return nil, err
	}
	v, err := readPart(actual, GetJSON(tree, "value"))
	if err != nil {
		return nil, err
	}
	return retype(t, actual, v)
}

// GetJSON returns what lies at p in a state file's tree, or nil.
func (p Path) GetJSON(tree JSON) JSON {
	for _, step := range p {
		items, _ := tree.([]JSON)
		switch step := step.(type) {
		case string:
			tree = GetJSON(tree, step)
		case int:
			if step < 0 || step >= len(items) {
				return nil
			}
			tree = items[step]
		}
	}
	return tree
}
