package mapping

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/inflector"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// scope holds all that decides how the attributes of one object become properties.
type scope struct {
	pkg   *Package
	rules map[string]*FieldRule // by dotted path from this object
	hints func(attribute string) upstream.Hint
	shape string // what the lock records of this object

	patterns *patterns // the member's rules for any depth; may be nil
	isNested bool
}

var noRule = &FieldRule{}

// scalars gives the Pulumi type for each of Terraform's kinds that has no parts.
var scalars = map[tf.Kind]string{
	tf.KindString:  "string",
	tf.KindNumber:  "number",
	tf.KindBool:    "boolean",
	tf.KindDynamic: "any",
}

// object maps an object type. Uses of one type that have no rules or hints share the result,
// because the deepest schemas repeat a few types thousands of times.
func (s scope) object(t *tf.Type) *Object {
	if len(s.rules) > 0 || s.hints != nil {
		return s.build(t, nil)
	}
	key := [3]any{t, s.shape, s.patterns}
	o, found := s.pkg.objects.Load(key)
	if !found {
		o, _ = s.pkg.objects.LoadOrStore(key, s.build(t, nil))
	}
	return o.(*Object)
}

// build maps an object type, and passes each field to adjust, if that is set, before the names are settled.
// When two fields want one name, a rule's wins over the lock's, and the lock's over a derived one.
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
		f.Required = valueOr(f.Rule.Required, a.Required && !f.IsFilled())
		f.AlwaysSet = valueOr(f.Rule.AlwaysSet, s.pkg.isAlwaysSet(f))

		// A rule that flattens the locked list rules also frees its name, so that it becomes rule.
		wasList := !valueOr(locked.single, true)
		switch {
		case f.Rule.Name != "":
			o.byName[f.Name] = f
		case locked.name != "" && f.isList() == wasList:
			f.Name = locked.name
			namedByLock = append(namedByLock, f)
		default:
			others = append(others, f)
		}
		f.preferredName = f.Name
		o.Fields[i] = f
	}
	for _, f := range append(namedByLock, others...) {
		f.Name = Unused(f.Name, func(name string) bool { return o.byName[name] != nil })
		o.byName[f.Name] = f
	}
	return o
}

// valueOr returns a setting that may be absent, or else the fallback.
func valueOr(setting *bool, fallback bool) bool {
	if setting == nil {
		return fallback
	}
	return *setting
}

// isAlwaysSet reports whether an output has a value whatever the program leaves out.
func (p *Package) isAlwaysSet(f *Field) bool {
	a := f.Attr
	isFilled := f.AutoName != nil || f.Rule.Default != nil && f.Rule.Default.Value != nil
	isInFullObject := a.Form == tf.Bare && p.FullObjects
	return !a.WriteOnly && (!a.Optional || a.Computed || isFilled || isInFullObject)
}

func (s scope) field(parent *tf.Type, a *tf.Attr, locked lockedField) *Field {
	f := &Field{Attr: a, Rule: s.rule(a.Name)}
	if s.hints != nil {
		f.Hint = s.hints(a.Name)
	}
	holdsOneItem := valueOr(locked.single, a.MaxItems == 1 || f.Hint.Single)
	f.Flatten = a.Type.IsSequence() && valueOr(f.Rule.Flatten, holdsOneItem)
	f.Secret = valueOr(f.Rule.Secret, a.Sensitive) || a.WriteOnly
	f.AutoName = f.Rule.AutoName.withDefaults(s.pkg.AutoName)
	f.Scalar = s.scalar(f)
	isJSON := func(typeName string) bool { return typeName == "any" || s.pkg.kind(typeName) == "object" }
	f.TakesJSON = f.Rule.Type == "any" || slices.ContainsFunc(f.Rule.AltTypes, isJSON)
	f.Name = cmp.Or(f.Rule.Name, s.derivedName(parent, f))

	f.Object = noObject
	if t := a.Type.Innermost(); t.Kind == tf.KindObject || t.Kind == tf.KindTuple {
		inner := s.inside(f, locked)
		f.Object = sync.OnceValue(func() *Object { return inner.object(t) })
	}
	return f
}

// scalar returns the Pulumi type of a field's innermost values: by its rule, or else by its hint and its type.
func (s scope) scalar(f *Field) string {
	given := s.pkg.kind(f.Rule.Type)
	derived := scalars[f.Attr.Type.Innermost().Kind]
	switch {
	case given != "" && primitives[given] != nil:
		return given
	case derived == "number" && f.Hint.Integer:
		return "integer"
	}
	return derived
}

// derivedName returns the attribute's name in camel case. A list's is in the plural: ingress_rule becomes
// ingressRules, unless the object also has an attribute ingress_rules that no rule renames.
func (s scope) derivedName(parent *tf.Type, f *Field) string {
	name := f.Attr.Name
	if f.isList() && parent.Kind == tf.KindObject {
		pluralName := plural(name)
		isFree := parent.Attr(pluralName) == nil || s.rule(pluralName).Name != ""
		if isFree {
			name = pluralName
		}
	}
	if name == "pulumi" { // The SDKs use that name themselves.
		name = "pulumi_info"
	}
	return Camel(name)
}

// inside returns the scope of the object in a field. There, the rule for rule.limit is the rule for limit.
func (s scope) inside(f *Field, locked lockedField) scope {
	inner := scope{pkg: s.pkg, hints: f.Hint.Inner, patterns: s.patterns, isNested: true}
	if locked.inner != "" {
		inner.shape = s.pkg.Lock.Shapes[locked.inner]
	}
	for path, rule := range s.rules {
		rest, isInside := strings.CutPrefix(path, f.Attr.Name+".")
		if !isInside {
			continue
		}
		if inner.rules == nil {
			inner.rules = map[string]*FieldRule{}
		}
		inner.rules[rest] = rule
	}
	return inner
}

func noObject() *Object { return nil }

func plural(name string) string { return inflector.Pluralize(name) }
