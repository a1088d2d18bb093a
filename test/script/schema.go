package script

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Block is a schema: attributes and nested blocks by name.
type Block map[string]Field

// Field is an attribute or a nested block. An attribute is optional until a method says otherwise.
type Field struct {
	typ      tftypes.Type // Of a plain attribute.
	fields   Block        // Of a block or a nested attribute.
	nesting  Nesting
	isBlock  bool
	min, max int64

	required, computed, readOnly, sensitive, writeOnly, forceNew bool
	fallback                                                     any
}

// Attributes of the simple types.
var (
	String  = Field{typ: tftypes.String}
	Number  = Field{typ: tftypes.Number}
	Bool    = Field{typ: tftypes.Bool}
	Dynamic = Field{typ: tftypes.DynamicPseudoType}
)

// ListOf is an attribute of a list type.
func ListOf(element Field) Field { return Field{typ: tftypes.List{ElementType: element.Type()}} }

// SetOf is an attribute of a set type.
func SetOf(element Field) Field { return Field{typ: tftypes.Set{ElementType: element.Type()}} }

// MapOf is an attribute of a map type.
func MapOf(element Field) Field { return Field{typ: tftypes.Map{ElementType: element.Type()}} }

// ObjectOf is an attribute of an object type.
func ObjectOf(fields Block) Field { return Field{typ: fields.objectType()} }

// TupleOf is an attribute of a tuple type.
func TupleOf(elements ...Field) Field {
	var tuple tftypes.Tuple
	for _, element := range elements {
		tuple.ElementTypes = append(tuple.ElementTypes, element.Type())
	}
	return Field{typ: tuple}
}

// Nesting is how many objects a block or a nested attribute holds.
type Nesting int

// The nesting modes, numbered as on the wire. Only a block can be a Group.
const (
	Single Nesting = iota + 1
	InList
	InSet
	InMap
	Group
)

// Block is a nested block.
func (n Nesting) Block(fields Block) Field { return Field{fields: fields, nesting: n, isBlock: true} }

// Attribute is an attribute with nested attributes, which only protocol 6 has.
func (n Nesting) Attribute(fields Block) Field { return Field{fields: fields, nesting: n} }

// Required makes the attribute required.
func (f Field) Required() Field { f.required = true; return f }

// Computed makes the attribute computed only.
func (f Field) Computed() Field { f.computed, f.readOnly = true, true; return f }

// OrComputed makes the attribute optional and computed.
func (f Field) OrComputed() Field { f.computed = true; return f }

// Default has plans fill in a value when the configuration has none.
func (f Field) Default(value any) Field { f.computed, f.fallback = true, value; return f }

// Sensitive makes the attribute sensitive.
func (f Field) Sensitive() Field { f.sensitive = true; return f }

// WriteOnly makes the attribute write-only.
func (f Field) WriteOnly() Field { f.writeOnly = true; return f }

// ForceNew has plans ask for a replacement when the field changes. It has no effect inside a set.
func (f Field) ForceNew() Field { f.forceNew = true; return f }

// Min sets the least number of items in a block.
func (f Field) Min(items int64) Field { f.min = items; return f }

// Max sets the greatest number of items in a block.
func (f Field) Max(items int64) Field { f.max = items; return f }

// Type returns the type of the field's values.
func (f Field) Type() tftypes.Type {
	switch object := f.fields.objectType(); f.nesting {
	case InList:
		return tftypes.List{ElementType: object}
	case InSet:
		return tftypes.Set{ElementType: object}
	case InMap:
		return tftypes.Map{ElementType: object}
	case Single, Group:
		return object
	}
	return f.typ
}

func (b Block) objectType() tftypes.Object {
	types := map[string]tftypes.Type{}
	for name, field := range b {
		types[name] = field.Type()
	}
	return tftypes.Object{AttributeTypes: types}
}

func (b Block) wire() *tfprotov6.SchemaBlock {
	block := &tfprotov6.SchemaBlock{}
	for _, name := range slices.Sorted(maps.Keys(b)) {
		f := b[name]
		if f.isBlock {
			block.BlockTypes = append(block.BlockTypes, &tfprotov6.SchemaNestedBlock{
				TypeName: name, Block: f.fields.wire(), Nesting: tfprotov6.SchemaNestedBlockNestingMode(f.nesting), MinItems: f.min, MaxItems: f.max,
			})
			continue
		}
		attribute := &tfprotov6.SchemaAttribute{
			Name: name, Type: f.typ, Required: f.required, Optional: !f.required && !f.readOnly, Computed: f.computed,
			Sensitive: f.sensitive, WriteOnly: f.writeOnly,
		}
		if f.nesting != 0 {
			attribute.NestedType = &tfprotov6.SchemaObject{Attributes: f.fields.wire().Attributes, Nesting: tfprotov6.SchemaObjectNestingMode(f.nesting)}
		}
		block.Attributes = append(block.Attributes, attribute)
	}
	return block
}

func schemas(blocks map[string]Block) map[string]*tfprotov6.Schema {
	all := map[string]*tfprotov6.Schema{}
	for name, block := range blocks {
		all[name] = &tfprotov6.Schema{Block: block.wire()}
	}
	return all
}
