package program

import (
	"cmp"
	"slices"

	"github.com/pulumi/pulumi/pkg/v3/codegen"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// Type is the type of a config value. The zero Type is [Any].
type Type struct {
	kind   kind
	elem   *Type   // of a list or a map
	fields []Field // of an object
}

// Field is a field of an object type. Its name may be any text.
type Field struct {
	Name string
	Type Type
}

type kind int

const (
	anyKind kind = iota
	stringKind
	numberKind
	boolKind
	listKind
	mapKind
	objectKind
)

// The types that have no parts.
var (
	// Any is whatever JSON can hold. The stack's config has it as JSON text, even if it is only a string.
	// A reference to it, or into it, fits only where any type will do.
	Any    = Type{}
	String = Type{kind: stringKind}
	Number = Type{kind: numberKind}
	Bool   = Type{kind: boolKind}
)

// ListOf returns the type of a list.
func ListOf(item Type) Type { return Type{kind: listKind, elem: &item} }

// MapOf returns the type of a map.
func MapOf(item Type) Type { return Type{kind: mapKind, elem: &item} }

// ObjectOf returns the type of an object.
func ObjectOf(fields ...Field) Type { return Type{kind: objectKind, fields: fields} }

// IsText reports whether the stack's config holds a value of this type as it is. It holds any other as JSON text.
func (t Type) IsText() bool { return t.kind == stringKind }

// schema returns the type in the form in which a package's schema has its own.
func (t Type) schema() schema.Type {
	switch t.kind {
	case stringKind:
		return schema.StringType
	case numberKind:
		return schema.NumberType
	case boolKind:
		return schema.BoolType
	case listKind:
		return &schema.ArrayType{ElementType: t.elem.schema()}
	case mapKind:
		return &schema.MapType{ElementType: t.elem.schema()}
	case objectKind:
		object := &schema.ObjectType{Token: configToken}
		for _, f := range t.fields {
			object.Properties = append(object.Properties, &schema.Property{Name: f.Name, Type: f.Type.schema()})
		}
		slices.SortFunc(object.Properties, func(a, b *schema.Property) int { return cmp.Compare(a.Name, b.Name) })
		return object
	}
	return schema.AnyType
}

// configToken is the token of every object type of a config value. No package has such a type.
const configToken = "config"

func isConfigObject(t schema.Type) bool {
	object, isObject := narrow(t).(*schema.ObjectType)
	return isObject && object.Token == configToken
}

// unwrap returns a type without the marks that make it optional or an input.
func unwrap(t schema.Type) schema.Type { return codegen.UnwrapType(t) }

// narrow returns the type in which a value of type t is written. Of a union that is the first, the provider's own.
func narrow(t schema.Type) schema.Type {
	t = unwrap(t)
	if union, isUnion := t.(*schema.UnionType); isUnion {
		return narrow(union.ElementTypes[0])
	}
	if t == schema.JSONType {
		return schema.AnyType
	}
	return t
}

// partType returns the type of the item, entry or property with this key. Any part of an unknown type is of any type.
func partType(t schema.Type, key any) schema.Type {
	switch t := narrow(t).(type) {
	case *schema.ArrayType:
		return t.ElementType
	case *schema.MapType:
		return t.ElementType
	case *schema.ObjectType:
		name, _ := key.(string)
		if property, found := t.Property(name); found {
			return property.Type
		}
	}
	return schema.AnyType
}

// itemType returns the type of a list's or a map's items, or nil for any other type.
func itemType(t schema.Type) schema.Type {
	switch t := t.(type) {
	case *schema.ArrayType:
		return t.ElementType
	case *schema.MapType:
		return t.ElementType
	}
	return nil
}

func isOptional(t schema.Type) bool {
	_, optional := t.(*schema.OptionalType)
	return optional
}

func isObject(t schema.Type) bool {
	_, object := narrow(t).(*schema.ObjectType)
	return object
}

func isScalar(t schema.Type) bool {
	return t == schema.StringType || t == schema.NumberType || t == schema.IntType || t == schema.BoolType
}

// fits reports whether a value of one type can stand as it is where another is wanted.
func fits(have, want schema.Type) bool { return narrow(want) == schema.AnyType || isSame(have, want) }

func isSame(a, b schema.Type) bool {
	a, b = narrow(a), narrow(b)
	if itemType(a) == nil || itemType(b) == nil {
		return a == b
	}
	_, aIsMap := a.(*schema.MapType)
	_, bIsMap := b.(*schema.MapType)
	return aIsMap == bIsMap && isSame(itemType(a), itemType(b))
}
