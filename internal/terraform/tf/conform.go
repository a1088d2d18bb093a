package tf

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// NewString gives text the form that Terraform gives every string: valid UTF-8, in Unicode's NFC.
func NewString(text string) string {
	return norm.NFC.String(strings.ToValidUTF8(text, "\uFFFD"))
}

// retype fits v, which arrived with its own type, into a place that the schema declares as t.
// For example, a list of blocks that travelled as a tuple becomes a list again.
func retype(t, actual *Type, v Value) (Value, error) {
	if t.Kind == KindDynamic {
		return NewDynamic(actual, v), nil
	}
	if d, ok := v.(Dynamic); ok {
		actual, v = d.Type, d.Value
	}
	// Each part is paired with its own type, so that the next level can be fitted too.
	type typed struct {
		t *Type
		v Value
	}
	var tree any
	switch parts := v.(type) {
	case List:
		items := make([]any, len(parts))
		for i, item := range parts {
			items[i] = typed{actual.Item(i), item}
		}
		tree = items
	case Object:
		items := make(map[string]any, len(parts))
		for k := range parts {
			itemType, _, item, _ := Step(actual, parts, k)
			items[k] = typed{itemType, item}
		}
		tree = items
	default:
		tree = any(v)
	}
	return conform(t, tree, func(t *Type, part any) (Value, error) {
		p, _ := part.(typed)
		return retype(t, p.t, p.v)
	})
}

// partReader reads one element or attribute as a value of type t.
type partReader func(t *Type, part any) (Value, error)

// conform checks the outermost level of tree against t, and reads its parts with read.
func conform(t *Type, tree any, read partReader) (Value, error) {
	switch tree := tree.(type) {
	case nil, Unknown:
		return Value(tree), nil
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
			return conformSequence(t, tree, read)
		}
	case map[string]any:
		if t.Kind == KindMap || t.Kind == KindObject {
			return conformObject(t, tree, read)
		}
	}
	return nil, errWrongKind(t)
}

func errWrongKind(want *Type) error { return fmt.Errorf("want a value of type %s", want.Kind) }

func conformSequence(t *Type, parts []any, read partReader) (Value, error) {
	items := make(List, len(parts))
	for i, part := range parts {
		item, err := read(t.Item(i), part)
		if err != nil {
			return nil, err
		}
		items[i] = item
	}
	return NewSequence(t, items), nil
}

func conformObject(t *Type, parts map[string]any, read partReader) (Value, error) {
	o := make(Object, len(parts))
	for key, part := range parts {
		err := readEntry(t, o, key, func(t *Type) (Value, error) { return read(t, part) })
		if err != nil {
			return nil, err
		}
	}
	return o, nil
}

// readEntry adds the entry called key to o, a map or an object of type t.
func readEntry(t *Type, o Object, key string, read func(*Type) (Value, error)) (err error) {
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
