package program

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
