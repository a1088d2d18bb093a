// Package tf holds Terraform's types and values, and their two encodings.
//
// Values are plain Go trees rather than go-cty values, whose sets hash and sort on
// every access and whose constructors compare whole types: both dominate on real schemas.
package tf

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// Kind is the outermost form of a type.
type Kind uint8

// The kinds, in the order of kindNames.
const (
	KindString Kind = iota
	KindNumber
	KindBool
	KindDynamic
	KindList
	KindSet
	KindMap
	KindTuple
	KindObject
)

var kindNames = []string{"string", "number", "bool", "dynamic", "list", "set", "map", "tuple", "object"}

func (k Kind) String() string { return kindNames[k] }

// MaxDepth is the deepest nesting that a type or a value may have.
const MaxDepth = 200

// ErrTooDeep refuses a type, a schema or a value that is nested beyond MaxDepth.
var ErrTooDeep = fmt.Errorf("a type is nested more than %d levels deep", MaxDepth)

// Type is a value type, a block's schema or a nested attribute's. Equal parts
// of a schema share one Type, so none is changed once built.
type Type struct {
	Kind  Kind
	Elem  *Type   // of a list, set or map
	Attrs []*Attr // of an object, by name; of a tuple, in order, named t0, t1...

	// Mixed marks a list or map of blocks that contain a dynamic type. Its elements
	// may differ in type, so it travels as a dynamic tuple or object.
	Mixed bool
}

// The types without parts.
var (
	String = &Type{Kind: KindString}
	Number = &Type{Kind: KindNumber}
	Bool   = &Type{Kind: KindBool}
	Any    = &Type{Kind: KindDynamic}
)

// Form says how an attribute or a block is declared.
type Form uint8

// The forms.
const (
	Bare   Form = iota // of a plain object or tuple type: it has no flags of its own
	Plain              // an attribute with a type
	Nested             // an attribute with attributes
	Block              // a nested block
	Group              // a single nested block that is never null
)

// Attr is an attribute or a nested block.
type Attr struct {
	Name string
	Type *Type
	Form Form

	Required, Optional, Computed bool
	Sensitive, WriteOnly         bool
	MinItems, MaxItems           int

	Description string
	Deprecation string // why not to use it; empty if it is not deprecated
}

// IsBlock reports whether a is a nested block.
func (a *Attr) IsBlock() bool { return a.Form >= Block }

// IsLeaf reports whether a is a value with a plain type. The parts of a block or a nested
// attribute, by contrast, have flags of their own, such as Computed.
func (a *Attr) IsLeaf() bool { return a.Form <= Plain }

// IsInput reports whether configuration may set a.
func (a *Attr) IsInput() bool { return a.Required || a.Optional }

// NewObject returns the object type with these attributes.
func NewObject(attrs []*Attr) *Type {
	slices.SortFunc(attrs, func(a, b *Attr) int { return cmp.Compare(a.Name, b.Name) })
	return &Type{Kind: KindObject, Attrs: attrs}
}

// NewBareAttr returns an attribute of a plain object type.
func NewBareAttr(name string, t *Type) *Attr {
	return &Attr{Name: name, Type: t, Optional: true}
}

// TupleName names element i of a tuple.
func TupleName(i int) string { return "t" + strconv.Itoa(i) }

func newTuple(elems []*Type) *Type {
	t := &Type{Kind: KindTuple, Attrs: make([]*Attr, len(elems))}
	for i, elem := range elems {
		t.Attrs[i] = NewBareAttr(TupleName(i), elem)
	}
	return t
}

// Attr returns the attribute or block of an object type with this name, or nil.
func (t *Type) Attr(name string) *Attr {
	byName := func(a *Attr, name string) int { return cmp.Compare(a.Name, name) }
	i, found := slices.BinarySearchFunc(t.Attrs, name, byName)
	if !found {
		return nil
	}
	return t.Attrs[i]
}

// Item returns the type of element i of a list, set or tuple.
func (t *Type) Item(i int) *Type {
	if t.Kind == KindTuple {
		return t.Attrs[i].Type
	}
	return t.Elem
}

// IsSequence reports whether t is a list or a set.
func (t *Type) IsSequence() bool { return t.Kind == KindList || t.Kind == KindSet }

// Innermost looks through lists, sets and maps to the type of their elements.
func (t *Type) Innermost() *Type {
	for t.Elem != nil {
		t = t.Elem
	}
	return t
}

// MarshalJSON writes the type in Terraform's JSON form, such as ["list","string"].
func (t *Type) MarshalJSON() ([]byte, error) { return json.Marshal(t.jsonTree()) }

func (t *Type) jsonTree() JSON {
	switch {
	case t.Mixed:
		return KindDynamic.String()
	case t.Elem != nil:
		return []any{t.Kind.String(), t.Elem.jsonTree()}
	case t.Kind == KindTuple:
		elems := make([]any, len(t.Attrs))
		for i, a := range t.Attrs {
			elems[i] = a.Type.jsonTree()
		}
		return []any{t.Kind.String(), elems}
	case t.Kind == KindObject:
		attrs := make(map[string]any, len(t.Attrs))
		for _, a := range t.Attrs {
			attrs[a.Name] = a.Type.jsonTree()
		}
		return []any{t.Kind.String(), attrs}
	}
	return t.Kind.String()
}

// ParseType reads a type from Terraform's JSON form.
func ParseType(text []byte) (*Type, error) {
	var tree JSON
	if err := json.Unmarshal(text, &tree); err != nil {
		return nil, fmt.Errorf("invalid type: %w", err)
	}
	return readType(tree, 0)
}

var errBadType = errors.New("invalid type")

func readType(tree JSON, depth int) (_ *Type, err error) {
	if depth > MaxDepth {
		return nil, ErrTooDeep
	}
	parts, _ := tree.([]any)
	if len(parts) < 2 {
		for _, t := range []*Type{String, Number, Bool, Any} {
			if tree == t.Kind.String() {
				return t, nil
			}
		}
		return nil, errBadType
	}
	name, _ := parts[0].(string)
	attrTypes, isObject := parts[1].(map[string]any)
	elems, isArray := parts[1].([]any)
	switch kind := Kind(slices.Index(kindNames, name)); {
	case kind == KindList || kind == KindSet || kind == KindMap:
		elem, err := readType(parts[1], depth+1)
		return &Type{Kind: kind, Elem: elem}, err
	case kind == KindTuple && isArray:
		types := make([]*Type, len(elems))
		for i, elem := range elems {
			types[i], err = readType(elem, depth+1)
			if err != nil {
				return nil, err
			}
		}
		return newTuple(types), nil
	case kind == KindObject && isObject:
		attrs := make([]*Attr, 0, len(attrTypes))
		for name, attrType := range attrTypes {
			t, err := readType(attrType, depth+1)
			if err != nil {
				return nil, err
			}
			attrs = append(attrs, NewBareAttr(name, t))
		}
		return NewObject(attrs), nil
	}
	return nil, errBadType
}

// Equal reports whether t and u describe the same values.
func (t *Type) Equal(u *Type) bool {
	if t == u || t == nil || u == nil {
		return t == u
	}
	sameAttr := func(a, b *Attr) bool { return a.Name == b.Name && a.Type.Equal(b.Type) }
	return t.Kind == u.Kind && t.Elem.Equal(u.Elem) && slices.EqualFunc(t.Attrs, u.Attrs, sameAttr)
}
