package docs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// schema is a package schema as its docs see it: by Terraform names. Descriptions are written through to the package.
type schema struct {
	pkg       *spec.Package
	config    *object
	members   []*member // by token
	bySubject map[subject]*member
	types     map[string]*object // by reference
}

type member struct {
	Class       upstream.Class
	Name        string
	SameID      bool
	token       string
	description *string
	root        *object
}

func (m *member) isResource() bool { return m.Class == upstream.Resource || m.Class == upstream.Action }

// object holds the fields of a member or a nested type.
type object struct {
	fields map[string]*field
	done   bool // Its descriptions are written.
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
	name                   string           // Pulumi's
	properties             []*spec.Property // The input, the output and so on.
	input, output          *spec.Type       // nil if it is none
	required, alwaysOutput bool
}

func readSchema(data []byte) (*schema, error) {
	var raw struct {
		spec.Package
		Types map[string]json.RawMessage `json:"types"`
	}
	if err := decode(data, &raw); err != nil || raw.Provider == nil {
		return nil, cmp.Or(err, errors.New("not a package schema"))
	}
	pkg := &raw.Package
	s := &schema{pkg: pkg, bySubject: map[subject]*member{}, types: map[string]*object{}}
	pkg.Types = map[string]any{}
	for token, text := range raw.Types {
		// A type that the mapping spelled out, or an enum, has no origins and passes through as it is.
		pkg.Types[token] = text
		var t spec.Object
		if decode(text, &t) != nil {
			continue
		}
		if o := newObject(&t, &t); len(o.fields) > 0 {
			pkg.Types[token], s.types["#/types/"+token] = &t, o
		}
	}
	s.config = newObject(inputsOf(pkg.Provider), &pkg.Provider.Object, &spec.Object{Properties: pkg.Config.Variables})
	for token, r := range pkg.Resources {
		s.add(&r.Origin, token, &r.Description, newObject(inputsOf(r), &r.Object, r.StateInputs, r.ListInputs))
	}
	for token, f := range pkg.Functions {
		s.add(&f.Origin, token, &f.Description, newObject(f.Inputs, f.Outputs))
	}
	slices.SortFunc(s.members, func(a, b *member) int { return cmp.Compare(a.token, b.token) })
	return s, nil
}

func decode(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}

func inputsOf(r *spec.Resource) *spec.Object {
	return &spec.Object{Properties: r.InputProperties, Required: r.RequiredInputs}
}

// add takes the origin out of a member of the package.
func (s *schema) add(origin **spec.Origin, token string, description *string, root *object) {
	if *origin != nil {
		m := &member{upstream.Class((*origin).Class), (*origin).Name, (*origin).SameID, token, description, root}
		s.members, s.bySubject[subject{m.Class, m.Name}], *origin = append(s.members, m), m, nil
	}
}

// newObject takes the origins out of the inputs, the outputs and any other lists of the same properties.
func newObject(inputs, outputs *spec.Object, others ...*spec.Object) *object {
	o := &object{fields: map[string]*field{}}
	for _, list := range append(others, inputs, outputs) {
		for name, p := range cmp.Or(list, &spec.Object{}).Properties {
			if p.Origin == "" {
				continue
			}
			f := cmp.Or(o.fields[p.Origin], &field{name: name})
			o.fields[p.Origin], f.properties, p.Origin = f, append(f.properties, p), ""
			if list == inputs {
				f.input, f.required = &p.Type, slices.Contains(list.Required, name)
			}
			if list == outputs {
				f.output, f.alwaysOutput = &p.Type, slices.Contains(list.Required, name)
			}
		}
	}
	return o
}

// inside returns the object that a field holds, in however many lists or maps, or nil.
func (s *schema) inside(f *field) *object {
	t := &f.properties[0].Type
	for t.Items != nil || t.AdditionalProperties != nil {
		t = cmp.Or(t.Items, t.AdditionalProperties)
	}
	return s.types[t.Ref]
}

// place is an object and the shortest way to it from a member, as in ".rule.filter".
type place struct {
	*object
	path    string
	isInput bool
}

// places lists root and the objects under it, shallowest first.
func (s *schema) places(root *object) []place {
	places, seen := []place{{root, "", true}}, map[*object]bool{}
	for i := 0; i < len(places); i++ {
		p := places[i]
		for _, name := range slices.Sorted(maps.Keys(p.fields)) {
			if inner := s.inside(p.fields[name]); inner != nil && !seen[inner] {
				seen[inner] = true
				places = append(places, place{inner, p.path + "." + name, p.isInput && p.fields[name].input != nil})
			}
		}
	}
	return places
}

// sdkName returns a member's name as a program writes it, such as aws.s3.Bucket.
func (m *member) sdkName() string {
	pkg, rest, _ := strings.Cut(m.token, ":")
	module, name, _ := strings.Cut(rest, ":")
	if i := strings.LastIndexByte(module, '/'); i >= 0 {
		module = module[:i]
	}
	if module == "index" {
		return pkg + "." + name
	}
	return pkg + "." + strings.ReplaceAll(module, "/", ".") + "." + name
}
