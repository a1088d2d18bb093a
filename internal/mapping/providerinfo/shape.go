package providerinfo

import (
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

type shapes map[string]*shape

// shape is an attribute, a block or an element, in the terms of SDKv2's schemas.
type shape struct {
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
	Schema   *shape `json:"schema,omitempty"`
	Resource shapes `json:"resource,omitempty"`
}

const integerCode = 2

// typeCodes has none for an object, which passes for a map with a resource as its element.
var typeCodes = map[tf.Kind]int{
	tf.KindBool: 1, tf.KindNumber: 3, tf.KindString: 4, tf.KindList: 5,
	tf.KindMap: 6, tf.KindObject: 6, tf.KindTuple: 6, tf.KindSet: 7, tf.KindDynamic: 8,
}

func (d describer) shapesOf(o *mapping.Object) shapes {
	if d.shapes[o] == nil {
		d.shapes[o] = shapes{}
		for _, f := range o.Fields {
			a, s := f.Attr, d.shape(f, f.Attr.Type)
			s.Optional, s.Required, s.Computed, s.ForceNew = a.Optional, a.Required, a.Computed, f.Hint.ForceNew
			s.MaxItems, s.MinItems, s.Deprecated, s.Sensitive = a.MaxItems, a.MinItems, a.Deprecation, a.Sensitive
			if f.Hint.Single {
				s.MaxItems = 1
			}
			d.shapes[o][a.Name] = s
		}
	}
	return d.shapes[o]
}

// shape describes t, which is the field's type or a part of it.
func (d describer) shape(f *mapping.Field, t *tf.Type) *shape {
	s := &shape{Type: typeCodes[t.Kind]}
	switch {
	case t == tf.Number && f.Hint.Integer:
		s.Type = integerCode
	case t.Kind == tf.KindObject, t.Kind == tf.KindTuple, t.IsSequence() && !f.Attr.IsLeaf():
		s.Element = &element{Resource: d.shapesOf(f.Object())}
	case t.Elem != nil:
		s.Element = &element{Schema: d.shape(f, t.Elem)}
	}
	return s
}
