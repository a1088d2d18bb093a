package mapping

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/inflector"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Object is an object or tuple type with its Pulumi properties. Its methods take a nil Object.
type Object struct {
	Type   *tf.Type
	Fields []*Field // one for each of Type.Attrs, in that order
	byName map[string]*Field
}

// Field is an attribute or a block as a Pulumi property.
type Field struct {
	Attr *tf.Attr
	Rule *FieldRule // never nil
	Hint Hint

	Name     string
	Scalar   string // what its innermost values show as: string, number, integer, boolean or any; empty for an object
	Flatten  bool   // the list or set shows as its one element
	Secret   bool
	Required bool      // of an input in the SDKs
	IsID     bool      // an output that the SDKs have already, as the resource's id
	AutoName *AutoName // with every setting filled in
	// AlwaysSet holds if the SDKs promise the output.
	AlwaysSet bool
	// TakesJSON holds if a program may give an object or a list for a string, which the provider gets as JSON.
	TakesJSON bool

	// Object gives the innermost object or tuple of the field's type, or nil. Trees can
	// be vast, so it is mapped when it is first needed.
	Object func() *Object

	wanted string // its name, unless another field has that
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

// Former returns the field that had this name when it was, or was not, a list. It may be nil.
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

// scope is what applies inside one object: rules by their path from there, hints, and its shape in the lock.
type scope struct {
	pkg   *Package
	rules map[string]*FieldRule
	hints func(attribute string) Hint
	shape string
}

var (
	noRule  = &FieldRule{}
	scalars = map[tf.Kind]string{tf.KindString: "string", tf.KindNumber: "number", tf.KindBool: "boolean", tf.KindDynamic: "any"}
)

func (s scope) object(t *tf.Type) *Object {
	if len(s.rules) > 0 || s.hints != nil {
		return s.build(t, nil)
	}
	key := [2]any{t, s.shape}
	o, found := s.pkg.objects.Load(key)
	if !found {
		o, _ = s.pkg.objects.LoadOrStore(key, s.build(t, nil))
	}
	return o.(*Object)
}

func (s scope) build(t *tf.Type, adjust func(*Field)) *Object {
	o := &Object{Type: t, Fields: make([]*Field, len(t.Attrs)), byName: make(map[string]*Field, len(t.Attrs))}
	lockedFields := parseShape(s.shape)
	var namedByLock, others []*Field
	for i, a := range t.Attrs {
		locked := lockedFields[a.Name]
		f := s.field(t, a, locked)
		if adjust != nil {
			adjust(f)
		}
		f.Required = *cmp.Or(f.Rule.Required, new(a.Required && !f.IsFilled()))
		f.AlwaysSet = *cmp.Or(f.Rule.AlwaysSet, new(s.pkg.isAlwaysSet(f)))
		switch {
		case f.Rule.Name != "":
			o.byName[f.Name] = f
		case locked.name != "" && f.isList() != *cmp.Or(locked.single, new(true)): // A rule that reshapes it renames it too.
			f.Name, namedByLock = locked.name, append(namedByLock, f)
		default:
			others = append(others, f)
		}
		o.Fields[i], f.wanted = f, f.Name
	}
	for _, f := range append(namedByLock, others...) {
		f.Name = Unused(f.Name, func(name string) bool { return o.byName[name] != nil })
		o.byName[f.Name] = f
	}
	return o
}

func (p *Package) isAlwaysSet(f *Field) bool {
	a := f.Attr
	filled := f.AutoName != nil || f.Rule.Default != nil && f.Rule.Default.Value != nil
	return !a.WriteOnly && (!a.Optional || a.Computed || filled || a.Form == tf.Bare && p.FullObjects)
}

func (s scope) field(parent *tf.Type, a *tf.Attr, locked lockedField) *Field {
	f := &Field{Attr: a, Rule: cmp.Or(s.rules[a.Name], noRule)}
	if s.hints != nil {
		f.Hint = s.hints(a.Name)
	}
	f.Flatten = a.Type.IsSequence() && *cmp.Or(f.Rule.Flatten, locked.single, new(a.MaxItems == 1 || f.Hint.Single))
	f.Secret = *cmp.Or(f.Rule.Secret, new(a.Sensitive)) || a.WriteOnly
	f.AutoName = f.Rule.AutoName.over(s.pkg.AutoName)
	f.Scalar = scalars[a.Type.Innermost().Kind]
	if given := s.pkg.kind(f.Rule.Type); given != "" && primitives[given] != nil {
		f.Scalar = given
	} else if f.Hint.Integer && f.Scalar == "number" {
		f.Scalar = "integer"
	}
	f.TakesJSON = f.Rule.Type == "any" || slices.ContainsFunc(f.Rule.AltTypes, func(name string) bool { return primitives[s.pkg.kind(name)] == nil })

	name := a.Name
	if f.isList() && parent.Kind == tf.KindObject {
		if p := plural(name); parent.Attr(p) == nil || cmp.Or(s.rules[p], noRule).Name != "" {
			name = p
		}
	}
	if name == "pulumi" {
		name = "pulumi_info"
	}
	f.Name = cmp.Or(f.Rule.Name, Camel(name))

	inner := scope{pkg: s.pkg, hints: f.Hint.Inner}
	if locked.inner != "" {
		inner.shape = s.pkg.Lock.Shapes[locked.inner]
	}
	for path, rule := range s.rules {
		if rest, inside := strings.CutPrefix(path, a.Name+"."); inside {
			if inner.rules == nil {
				inner.rules = map[string]*FieldRule{}
			}
			inner.rules[rest] = rule
		}
	}
	f.Object = noObject
	if t := a.Type.Innermost(); t.Kind == tf.KindObject || t.Kind == tf.KindTuple {
		f.Object = sync.OnceValue(func() *Object { return inner.object(t) })
	}
	return f
}

func noObject() *Object { return nil }

func plural(name string) string { return inflector.Pluralize(name) }
