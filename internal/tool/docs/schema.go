package docs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// schema joins the mapping's outline, which has the Terraform names that pages use, to the package schema, in which
// the descriptions are written.
type schema struct {
	outline   *mapping.Outline
	pkg       *spec.Package
	config    *object
	members   []*member // in the order of their tokens
	bySubject map[subject]*member
	types     map[string]*object // the nested types, by reference
}

// member is a resource or a function of the package.
type member struct {
	mapping.OutlineMember
	description *string // in the package schema
	root        *object
}

func (m *member) isResource() bool { return m.Class == upstream.Resource || m.Class == upstream.Action }

// sdkName returns a member's name as a program writes it, such as aws.s3.Bucket.
func (m *member) sdkName() string {
	token := spec.ParseToken(m.Token)
	if token.Module == "index" {
		return token.Package + "." + token.Name
	}
	return token.Package + "." + strings.ReplaceAll(token.Module, "/", ".") + "." + token.Name
}

// object holds the fields of a member or of a nested type.
type object struct {
	fields    map[string]*field // by Terraform name
	described bool              // Members may share a nested type, and the first one's page describes it.
}

func (o *object) hasInputs() bool {
	for _, f := range o.fields {
		if f.input != nil {
			return true
		}
	}
	return false
}

type field struct {
	name string // Pulumi's
	// properties are all the places where the package schema lists the field: as an input, as an output and so on.
	properties             []*spec.Property
	input, output          *spec.Type // nil if the field is no input, or no output
	required, alwaysOutput bool
	inner                  *object // what it holds, in however many lists or maps; may be nil
}

// role says what the properties of a list are to a program.
type role int

const (
	asOther role = 0
	asInput role = 1 << iota
	asOutput
)

// propertyList is one of the package schema's lists of properties, and the object of the mapping that it was made from.
type propertyList struct {
	source     mapping.ObjectID
	properties map[string]*spec.Property
	role       role
}

func newSchema(schemaJSON []byte, outline *mapping.Outline) (*schema, error) {
	pkg, err := decodePackage(schemaJSON)
	if err != nil {
		return nil, err
	}
	s := &schema{outline: outline, pkg: pkg, bySubject: map[subject]*member{}, types: map[string]*object{}}
	config := outline.Config.Object
	s.config = s.newObject(
		propertyList{config, pkg.Config.Variables, asOther},
		propertyList{config, pkg.Provider.InputProperties, asInput},
		propertyList{config, pkg.Provider.Properties, asOutput},
	)
	for _, outlined := range outline.Members {
		m, err := s.newMember(outlined)
		if err != nil {
			return nil, err
		}
		s.members = append(s.members, m)
		s.bySubject[subject{m.Class, m.TFName}] = m
	}
	slices.SortFunc(s.members, func(a, b *member) int { return cmp.Compare(a.Token, b.Token) })
	return s, nil
}

// decodePackage leaves each type as JSON. One that the mapping declares may hold anything, and must pass unchanged.
func decodePackage(schemaJSON []byte) (*spec.Package, error) {
	var decoded struct {
		spec.Package
		Types map[string]json.RawMessage `json:"types"`
	}
	if err := decodeExactly(schemaJSON, &decoded); err != nil {
		return nil, err
	}
	if decoded.Provider == nil {
		return nil, errors.New("not a package schema")
	}
	pkg := &decoded.Package
	pkg.Types = map[string]any{}
	for token, text := range decoded.Types {
		pkg.Types[token] = text
	}
	return pkg, nil
}

// decodeExactly is json.Unmarshal, but keeps the digits of a number such as a default.
func decodeExactly(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}

func (s *schema) newMember(m mapping.OutlineMember) (*member, error) {
	if r := s.pkg.Resources[m.Token]; r != nil {
		root := s.newObject(
			propertyList{m.Object, propertiesOf(r.StateInputs), asOther},
			propertyList{m.Query, propertiesOf(r.ListInputs), asOther},
			propertyList{m.Object, r.InputProperties, asInput},
			propertyList{m.Object, r.Properties, asOutput},
		)
		return &member{m, &r.Description, root}, nil
	}
	if f := s.pkg.Functions[m.Token]; f != nil {
		root := s.newObject(
			propertyList{m.Object, propertiesOf(f.Inputs), asInput},
			propertyList{cmp.Or(m.Returns, m.Object), propertiesOf(f.Outputs), asOutput},
		)
		return &member{m, &f.Description, root}, nil
	}
	return nil, fmt.Errorf("the package schema lacks %s", m.Token)
}

func propertiesOf(o *spec.Object) map[string]*spec.Property {
	if o == nil {
		return nil
	}
	return o.Properties
}

// newObject finds each of the mapping's fields in the lists that have it.
func (s *schema) newObject(lists ...propertyList) *object {
	o := &object{fields: map[string]*field{}}
	for _, list := range lists {
		for _, outlined := range s.outline.Objects[list.source] {
			property := list.properties[outlined.Name]
			if property == nil {
				continue
			}
			f := o.fields[outlined.TFName]
			if f == nil {
				f = &field{name: outlined.Name, inner: s.nestedObject(outlined.Object, &property.Type)}
				o.fields[outlined.TFName] = f
			}
			f.properties = append(f.properties, property)
			if list.role&asInput != 0 && outlined.IsInput {
				f.input = &property.Type
				f.required = outlined.Required
			}
			if list.role&asOutput != 0 {
				f.output = &property.Type
				f.alwaysOutput = outlined.AlwaysSet
			}
		}
	}
	return o
}

// nestedObject returns the object that a property of type t holds, or nil.
func (s *schema) nestedObject(source mapping.ObjectID, t *spec.Type) *object {
	if source == 0 {
		return nil
	}
	for t.Items != nil || t.AdditionalProperties != nil {
		t = cmp.Or(t.Items, t.AdditionalProperties)
	}
	if known := s.types[t.Ref]; known != nil {
		return known
	}
	token := strings.TrimPrefix(t.Ref, "#/types/")
	text, _ := s.pkg.Types[token].(json.RawMessage)
	var nested spec.Object
	if decodeExactly(text, &nested) != nil {
		return nil
	}
	s.pkg.Types[token] = &nested
	s.types[t.Ref] = s.newObject(propertyList{source, nested.Properties, asInput | asOutput})
	return s.types[t.Ref]
}

// place is an object and the shortest path to it from a member, as in ".rule.filter".
type place struct {
	*object
	path    string
	isInput bool
}

// placesUnder lists root and the objects under it, shallowest first.
func placesUnder(root *object) []place {
	places := []place{{object: root, isInput: true}}
	seen := map[*object]bool{}
	for i := 0; i < len(places); i++ {
		parent := places[i]
		for _, name := range slices.Sorted(maps.Keys(parent.fields)) {
			f := parent.fields[name]
			if f.inner != nil && !seen[f.inner] {
				seen[f.inner] = true
				places = append(places, place{f.inner, parent.path + "." + name, parent.isInput && f.input != nil})
			}
		}
	}
	return places
}
