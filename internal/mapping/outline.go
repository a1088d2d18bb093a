package mapping

import (
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// Outline is what a package calls each of its provider's members and fields. Unlike a [Package] it can be sent to
// another process as JSON. A plugin sends it to the trestle command, which needs it to add the provider's docs.
type Outline struct {
	Config  OutlineMember
	Members []OutlineMember
	// Objects holds the fields of each object once, since a schema may use one thousands of times.
	Objects map[ObjectID][]OutlineField
}

// ObjectID is a key of [Outline.Objects]. Zero stands for no object.
type ObjectID int

// OutlineMember is the outline of a [Member].
type OutlineMember struct {
	Class         upstream.Class
	TFName, Token string
	// SameID holds if Pulumi's id for the resource is the value of its attribute id.
	SameID                 bool
	Object, Query, Returns ObjectID
}

// OutlineField is the outline of a [Field].
type OutlineField struct {
	TFName, Name                 string
	IsInput, Required, AlwaysSet bool     `json:",omitempty"`
	Object                       ObjectID `json:",omitempty"`
}

// Outline returns the package's outline.
func (p *Package) Outline() (*Outline, error) {
	config, err := p.Provider()
	if err != nil {
		return nil, err
	}
	o := outliner{Outline: &Outline{Objects: map[ObjectID][]OutlineField{}}, ids: map[*Object]ObjectID{}}
	o.Config = o.member(config)
	for _, e := range p.Entries {
		m, err := p.Member(e)
		if err != nil {
			return nil, err
		}
		o.Members = append(o.Members, o.member(m))
	}
	return o.Outline, nil
}

type outliner struct {
	*Outline
	ids map[*Object]ObjectID
}

func (o outliner) member(m *Member) OutlineMember {
	id := m.Object.ByAttr("id")
	hasPlainID := id != nil && id.Attr.Type == tf.String && !id.Secret
	return OutlineMember{
		Class:   m.Class,
		TFName:  m.TFName,
		Token:   m.Token,
		SameID:  hasPlainID && m.Rule.ID == nil && m.Rule.ComputeID == nil,
		Object:  o.object(m.Object),
		Query:   o.object(m.Query),
		Returns: o.object(m.Returns),
	}
}

func (o outliner) object(object *Object) ObjectID {
	if id, known := o.ids[object]; known || object == nil {
		return id
	}
	id := ObjectID(len(o.ids) + 1)
	o.ids[object] = id
	for _, f := range object.Fields {
		if f.IsID || f.Rule.Omit {
			continue
		}
		field := OutlineField{
			TFName: f.Attr.Name, Name: f.Name, IsInput: f.IsInput(), Required: f.Required, AlwaysSet: f.AlwaysSet,
		}
		if f.Rule.Type == "" { // Otherwise programs see the type that the rule names, and not these fields.
			field.Object = o.object(f.Object())
		}
		o.Objects[id] = append(o.Objects[id], field)
	}
	return id
}
