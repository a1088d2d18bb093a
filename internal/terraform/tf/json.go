package tf

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// NewString gives text the form that Terraform gives every string.
func NewString(text string) string {
	return norm.NFC.String(strings.ToValidUTF8(text, "\uFFFD"))
}

// ParseJSON reads a JSON tree, keeping the digits of its numbers.
func ParseJSON(text []byte) (tree any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&tree)
	return tree, err
}

// ToJSON returns the tree that a state file holds for v. Unknowns become null.
func ToJSON(t *Type, v Value) any {
	if t.Mixed {
		v = Spread(t, v)
	}
	switch v := v.(type) {
	case Unknown:
		return nil
	case Dynamic:
		return Object{"type": v.Type.spell(), "value": ToJSON(v.Type, v.Value)}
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
func FromJSON(t *Type, tree any) (Value, error) {
	if tree == nil || t.Kind != KindDynamic && !t.Mixed {
		return conform(t, tree, FromJSON)
	}
	actual, err := readType(Get(tree, "type"), 0)
	if err != nil {
		return nil, err
	}
	v, err := FromJSON(actual, Get(tree, "value"))
	if err != nil {
		return nil, err
	}
	return declare(t, actual, v)
}

// declare fits v, which has the type actual, into a place of type t.
func declare(t, actual *Type, v Value) (Value, error) {
	if t.Kind == KindDynamic {
		return NewDynamic(actual, v), nil
	}
	if d, ok := v.(Dynamic); ok {
		actual, v = d.Type, d.Value
	}
	type typed struct {
		t *Type
		v Value
	}
	switch parts := v.(type) {
	case []any:
		items := make([]any, len(parts))
		for i, item := range parts {
			items[i] = typed{actual.Item(i), item}
		}
		v = items
	case Object:
		items := make(Object, len(parts))
		for k := range parts {
			itemType, _, item, _ := Step(actual, parts, k)
			items[k] = typed{itemType, item}
		}
		v = items
	}
	return conform(t, v, func(t *Type, part any) (Value, error) {
		p, _ := part.(typed)
		return declare(t, p.t, p.v)
	})
}

// conform checks the outermost level of tree against t, and reads its parts with read.
func conform(t *Type, tree any, read func(*Type, any) (Value, error)) (_ Value, err error) {
	switch tree := tree.(type) {
	case nil, Unknown:
		return tree, nil
	case string:
		if t.Kind == KindString {
			return NewString(tree), nil
		}
	case json.Number:
		if t.Kind == KindNumber {
			return ParseNumber(string(tree))
		}
	case bool:
		if t.Kind == KindBool {
			return tree, nil
		}
	case []any:
		if t.IsSequence() || t.Kind == KindTuple && len(tree) == len(t.Attrs) {
			items := make([]any, len(tree))
			for i := 0; i < len(tree) && err == nil; i++ {
				items[i], err = read(t.Item(i), tree[i])
			}
			if err != nil {
				return nil, err
			}
			return NewSequence(t, items), nil
		}
	case Object:
		if t.Kind == KindMap || t.Kind == KindObject {
			o := make(Object, len(tree))
			for k, item := range tree {
				if err := readMember(t, o, k, func(t *Type) (Value, error) { return read(t, item) }); err != nil {
					return nil, err
				}
			}
			return o, nil
		}
	}
	return nil, fmt.Errorf("want a value of type %s", t.Kind)
}

// readMember adds the member called key to o, a map or an object of type t.
func readMember(t *Type, o Object, key string, read func(*Type) (Value, error)) (err error) {
	if t.Kind == KindMap {
		o[NewString(key)], err = read(t.Elem)
		return err
	}
	a := t.Attr(key)
	if a == nil {
		return errors.New("an object has an attribute that its type lacks")
	}
	v, err := read(a.Type)
	if err != nil {
		return fmt.Errorf("%s: %w", a.Name, err)
	}
	Put(o, a.Name, v)
	return nil
}
