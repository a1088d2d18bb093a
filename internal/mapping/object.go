package mapping

import (
	"slices"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// Object is an object or tuple type with its Pulumi properties. Its methods accept a nil Object.
type Object struct {
	Type   *tf.Type
	Fields []*Field // one for each of Type.Attrs, in that order
	byName map[string]*Field
}

// Field is an attribute or a block as a Pulumi property.
type Field struct {
	Attr *tf.Attr
	Rule *FieldRule // never nil
	Hint upstream.Hint

	Name string
	// Scalar is the Pulumi type of the innermost values: string, number, integer, boolean or any.
	// It is empty if they are objects.
	Scalar string
	// Flatten says that a program sees the list or set as its one element.
	Flatten bool
	Secret  bool
	// Required says that the SDKs demand the input.
	Required bool
	// IsID says that the attribute needs no property, because the SDKs have it as the resource's id.
	IsID bool
	// AutoName has every setting filled in. It is nil if no name is generated.
	AutoName *AutoName
	// AlwaysSet says that the SDKs promise the output.
	AlwaysSet bool
	// TakesJSON says that a program may give an object or a list for a string, which the provider gets as JSON.
	TakesJSON bool

	// Object gives the innermost object or tuple of the field's type, or nil. Trees can
	// be vast, so it is mapped when it is first needed.
	Object func() *Object

	// preferredName is the name that the field gets unless another field has it already.
	preferredName string
}

// IsInput reports whether a program may set f.
func (f *Field) IsInput() bool {
	return f.Attr.IsInput() && !f.IsID && !f.Rule.Omit && !f.Rule.OutputOnly
}

// IsFilled reports whether the mapping gives f a value when the program does not.
func (f *Field) IsFilled() bool { return f.Rule.Default != nil || f.AutoName != nil }

func (f *Field) isList() bool { return f.Attr.Type.IsSequence() && !f.Flatten }

// HasRule reports whether the mapping has a rule for f.
func (f *Field) HasRule() bool { return f.Rule != noRule }

// Type is the Terraform type of the value that the property holds.
func (f *Field) Type() *tf.Type {
	if f.Flatten {
		return f.Attr.Type.Elem
	}
	return f.Attr.Type
}

// ByName returns the field with this Pulumi name, or nil.
func (o *Object) ByName(name string) *Field {
	if o == nil {
		return nil
	}
	return o.byName[name]
}

// ByAttr returns the field with this Terraform name, or nil.
func (o *Object) ByAttr(name string) *Field {
	if o == nil {
		return nil
	}
	if i := slices.IndexFunc(o.Fields, func(f *Field) bool { return f.Attr.Name == name }); i >= 0 {
		return o.Fields[i]
	}
	return nil
}

// Stored returns the field that a key of stored properties stands for: by its name now, or else by a former one.
func (o *Object) Stored(key string) *Field {
	if f := o.ByName(key); f != nil {
		return f
	}
	return o.Former(key)
}

// Former returns the field that would have this name in the singular or the plural, or nil.
// For example, the property rule becomes rules when the provider allows a second item.
func (o *Object) Former(name string) *Field {
	if o == nil {
		return nil
	}
	for _, f := range o.Fields {
		if Camel(f.Attr.Name) == name || Camel(plural(f.Attr.Name)) == name {
			return f
		}
	}
	return nil
}

// InputNames lists the properties that a program may set.
func (o *Object) InputNames() (names []string) {
	for _, f := range o.Fields {
		if f.IsInput() {
			names = append(names, f.Name)
		}
	}
	return names
}
