package providerinfo

import (
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

type schemas map[string]*schema

// schema is an attribute, a block or an element, in the terms of SDKv2's schemas.
type schema struct {
	Type       int      `json:"type"`
	Optional   bool     `json:"optional,omitempty"`
	Required   bool     `json:"required,omitempty"`
	Computed   bool     `json:"computed,omitempty"`
	ForceNew   bool     `json:"forceNew,omitempty"`
	Element    *element `json:"element,omitempty"`
	MaxItems   int      `json:"maxItems,omitempty"`
	MinItems   int      `json:"minItems,omitempty"`
	Deprecated string   `json:"deprecated,omitempty"`
	Sensitive  bool     `json:"sensitive,omitempty"`
}

type element struct {
	Schema   *schema `json:"schema,omitempty"`
	Resource schemas `json:"resource,omitempty"`
}

const integerCode = 2

// typeCodes are the numbers by which the format names types. It has none for an object, which it describes as a map
// whose element is a resource, as SDKv2 does.
var typeCodes = map[tf.Kind]int{
	tf.KindBool: 1, tf.KindNumber: 3, tf.KindString: 4, tf.KindList: 5,
	tf.KindMap: 6, tf.KindObject: 6, tf.KindTuple: 6, tf.KindSet: 7, tf.KindDynamic: 8,
}

func (d describer) schemasOf(o *mapping.Object) schemas {
	if d.schemas[o] == nil {
		d.schemas[o] = schemas{}
		for _, f := range o.Fields {
			a := f.Attr
			s := d.schema(f, a.Type)
			s.Optional = a.Optional
			s.Required = a.Required
			s.Computed = a.Computed
			s.ForceNew = f.Hint.ForceNew
			s.MinItems = a.MinItems
			s.MaxItems = a.MaxItems
			s.Deprecated = a.Deprecation
			s.Sensitive = a.Sensitive
			if f.Hint.Single {
				s.MaxItems = 1
			}
			d.schemas[o][a.Name] = s
		}
	}
	return d.schemas[o]
}

// schema describes t, which is the field's type or a part of it.
func (d describer) schema(f *mapping.Field, t *tf.Type) *schema {
	s := &schema{Type: typeCodes[t.Kind]}
	switch {
	case t == tf.Number && f.Hint.Integer:
		s.Type = integerCode
	case t.Kind == tf.KindObject, t.Kind == tf.KindTuple, t.IsSequence() && !f.Attr.IsLeaf():
		s.Element = &element{Resource: d.schemasOf(f.Object())}
	case t.Elem != nil:
		s.Element = &element{Schema: d.schema(f, t.Elem)}
	}
	return s
}
