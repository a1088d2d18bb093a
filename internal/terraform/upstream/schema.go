package upstream

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// Schema describes one member of a provider.
type Schema struct {
	Type        *tf.Type // an object; for a function, nil
	Version     int64
	Description string
	Deprecation string
	Checksum    uint32 // differs between unequal schemas
	WriteOnly   bool   // some attribute, at some depth, is write-only
	Dynamic     bool   // some value, at some depth, may have any type

	Parameters []Parameter // of a function, the variadic one last
	Returns    *tf.Type    // of a function
}

// Parameter is a function's parameter.
type Parameter struct {
	Name, Description                 string
	Type                              *tf.Type
	AllowNull, AllowUnknown, Variadic bool
}

// decoder decodes equal bytes once. Some schemas are a few blocks repeated
// thousands of times, and the repeats then share one type.
type decoder struct {
	seen  map[uint64]*Schema
	depth int
}

var seed = maphash.MakeSeed()

// once returns what decode made of data, calling it only for data that is new.
func (d *decoder) once(kind uint64, data []byte, decode func() (*Schema, error)) (*Schema, error) {
	key := maphash.Bytes(seed, data) + kind
	if p := d.seen[key]; p != nil {
		return p, nil
	}
	if d.depth >= tf.MaxDepth/2 { // Each block may be two levels of a value: a list, and an object in it.
		return nil, tf.ErrTooDeep
	}
	d.depth++
	p, err := decode()
	d.depth--
	if d.seen == nil {
		d.seen = map[uint64]*Schema{}
	}
	if err == nil {
		d.seen[key] = p
	}
	return p, err
}

// The kinds of bytes that a decoder remembers.
const (
	blockBytes = iota
	nestedBytes
	typeBytes
)

func (d *decoder) member(class Class, data []byte) (*Schema, error) {
	switch class {
	case Function:
		return decodeFunction(data)
	case Identity:
		return decodeIdentity(data)
	}
	var m wire.Schema
	if err := proto.Unmarshal(data, &m); err != nil {
		return nil, err
	}
	block, err := d.block(m.GetBlock())
	if err != nil {
		return nil, err
	}
	schema := *block
	schema.Version = m.GetVersion()
	return &schema, nil
}

func (d *decoder) block(data []byte) (*Schema, error) {
	return d.once(blockBytes, data, func() (*Schema, error) {
		var m wire.Block
		if err := proto.Unmarshal(data, &m); err != nil {
			return nil, err
		}
		p, err := d.object(m.GetAttributes(), m.GetBlocks())
		if err == nil {
			p.Description = m.GetDescription()
			p.Deprecation = deprecation(m.GetDeprecated(), m.GetDeprecation())
		}
		return p, err
	})
}

func (d *decoder) object(attributes []*wire.Attribute, blocks []*wire.NestedBlock) (*Schema, error) {
	var p Schema
	attrs := make([]*tf.Attr, 0, len(attributes)+len(blocks))
	add := func(a *tf.Attr, inner *Schema) {
		attrs = append(attrs, a)
		p.Dynamic = p.Dynamic || inner.Dynamic
		p.WriteOnly = p.WriteOnly || a.WriteOnly || inner.WriteOnly
	}
	for _, m := range attributes {
		a, inner, err := d.attribute(m)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.GetName(), err)
		}
		add(a, inner)
	}
	for _, m := range blocks {
		inner, err := d.block(m.GetBlock())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.GetName(), err)
		}
		a := &tf.Attr{
			Name: m.GetName(), Type: nest(m.GetNesting(), inner.Type), Form: tf.Block,
			Required: m.GetMinItems() > 0, Optional: m.GetMinItems() <= 0,
			MinItems: int(m.GetMinItems()), MaxItems: int(m.GetMaxItems()),
			Description: inner.Description, Deprecation: inner.Deprecation,
		}
		if m.GetNesting() == wire.Nesting_GROUP {
			a.Form = tf.Group
		}
		if inner.Dynamic && (a.Type.Kind == tf.KindList || a.Type.Kind == tf.KindMap) {
			a.Type.Mixed = true
		}
		add(a, inner)
	}
	p.Type = tf.NewObject(attrs)
	for i := 1; i < len(attrs); i++ {
		if attrs[i].Name == attrs[i-1].Name {
			return nil, fmt.Errorf("%s: declared twice", attrs[i].Name)
		}
	}
	return &p, nil
}

func (d *decoder) attribute(m *wire.Attribute) (*tf.Attr, *Schema, error) {
	var old wire.Attribute5
	if rest := m.ProtoReflect().GetUnknown(); len(rest) > 0 {
		_ = proto.Unmarshal(rest, &old) // Protocol 5 numbers two fields differently.
	}
	a := &tf.Attr{
		Name: m.GetName(), Form: tf.Plain, Description: m.GetDescription(),
		Required: m.GetRequired(), Optional: m.GetOptional(), Computed: m.GetComputed(),
		Sensitive: m.GetSensitive(), WriteOnly: m.GetWriteOnly() || old.GetWriteOnly(),
		Deprecation: deprecation(m.GetDeprecated(), m.GetDeprecation()+old.GetDeprecation()),
	}
	decode, data := d.valueType, m.GetType()
	if len(m.GetNested()) > 0 {
		a.Form, decode, data = tf.Nested, d.nested, m.GetNested()
	}
	p, err := decode(data)
	if err != nil {
		return nil, nil, err
	}
	a.Type = p.Type
	return a, p, nil
}

func (d *decoder) valueType(data []byte) (*Schema, error) {
	return d.once(typeBytes, data, func() (*Schema, error) {
		t, err := tf.ParseType(data)
		return &Schema{Type: t, Dynamic: err == nil && hasDynamic(t)}, err
	})
}

func hasDynamic(t *tf.Type) bool {
	t = t.Innermost()
	attrHasDynamic := func(a *tf.Attr) bool { return hasDynamic(a.Type) }
	return t.Kind == tf.KindDynamic || slices.ContainsFunc(t.Attrs, attrHasDynamic)
}

func (d *decoder) nested(data []byte) (*Schema, error) {
	return d.once(nestedBytes, data, func() (*Schema, error) {
		var m wire.NestedAttributes
		if err := proto.Unmarshal(data, &m); err != nil {
			return nil, err
		}
		p, err := d.object(m.GetAttributes(), nil)
		if err == nil {
			p.Type = nest(m.GetNesting(), p.Type)
		}
		return p, err
	})
}

var collections = map[wire.Nesting]tf.Kind{
	wire.Nesting_LIST: tf.KindList,
	wire.Nesting_SET:  tf.KindSet,
	wire.Nesting_MAP:  tf.KindMap,
}

func nest(nesting wire.Nesting, object *tf.Type) *tf.Type {
	if kind, ok := collections[nesting]; ok {
		return &tf.Type{Kind: kind, Elem: object}
	}
	return object
}

func deprecation(deprecated bool, message string) string {
	if !deprecated {
		return ""
	}
	return cmp.Or(message, "Deprecated")
}

func decodeIdentity(data []byte) (*Schema, error) {
	var m wire.IdentitySchema
	if err := proto.Unmarshal(data, &m); err != nil {
		return nil, err
	}
	var attrs []*tf.Attr
	for _, a := range m.GetAttributes() {
		t, err := tf.ParseType(a.GetType())
		if err != nil {
			return nil, err
		}
		attrs = append(attrs, &tf.Attr{
			Name: a.GetName(), Type: t, Form: tf.Plain, Required: a.GetRequired(), Optional: !a.GetRequired(),
		})
	}
	return &Schema{Type: tf.NewObject(attrs), Version: m.GetVersion()}, nil
}

func decodeFunction(data []byte) (*Schema, error) {
	var m wire.Function
	if err := proto.Unmarshal(data, &m); err != nil {
		return nil, err
	}
	returns, err := tf.ParseType(m.GetReturn().GetType())
	s := &Schema{
		Returns:     returns,
		Description: cmp.Or(m.GetDescription(), m.GetSummary()),
		Deprecation: m.GetDeprecation(),
	}
	for _, p := range append(m.GetParameters(), m.GetVariadic()) {
		if p == nil {
			continue
		}
		t, typeErr := tf.ParseType(p.GetType())
		err = errors.Join(err, typeErr)
		s.Parameters = append(s.Parameters, Parameter{
			Name: p.GetName(), Description: p.GetDescription(), Type: t,
			AllowNull: p.GetAllowNull(), AllowUnknown: p.GetAllowUnknown(), Variadic: p == m.GetVariadic(),
		})
	}
	return s, err
}
