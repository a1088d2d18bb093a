package mapping

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// reserved holds the names that Pulumi gives a meaning among a member's own properties.
var reserved = map[upstream.Class][]string{
	upstream.Resource: {"id", "urn"},
	upstream.Action:   {"id", "urn"},
	upstream.Config:   {"id", "urn", "version", "pluginDownloadURL"},
}

func (c *checker) fields(m *Member, rules map[string]*FieldRule, table []string) {
	for _, dotted := range sortedKeys(rules) {
		at, names := with(table, dotted), strings.Split(dotted, ".")
		if name, isPattern := strings.CutPrefix(dotted, AnyDepth); isPattern {
			c.pattern(m, name, at)
			continue
		}
		o := m.Object
		if o.ByAttr(names[0]) == nil && m.Returns.ByAttr(names[0]) != nil {
			o = m.Returns
		}
		f := c.find(o, names[0], at)
		for i := 1; f != nil && i < len(names); i++ {
			o = f.Object()
			if o == nil {
				c.fail(at, "%s is %s, which has no attributes", names[i-1], kindOf(f.Attr.Type))
				f = nil
			} else {
				f = c.find(o, names[i], at)
			}
		}
		if f != nil {
			c.field(m, o, f, at)
		}
	}
}

// field checks the rule of f, which is a field of o.
func (c *checker) field(m *Member, o *Object, f *Field, at []string) {
	c.naming(m, o, f, at)
	c.behaviour(m, f, at)
	c.typing(f, at)
	c.defaults(m, f, at)
	c.filling(o, f, at)
}

func (c *checker) naming(m *Member, o *Object, f *Field, at []string) {
	name := f.Rule.Name
	isReserved := name == "pulumi" || o == m.Object && slices.Contains(reserved[m.Class], name)
	c.refuse(isReserved, at, "name", "%q is Pulumi's own: choose another", name)
	for _, other := range o.Fields {
		c.refuse(other != f && other.preferredName == name && !other.Rule.Omit, at, "name",
			"%q is also the name of %s: rename one of them", name, other.Attr.Name)
	}
	if m.Class == upstream.Function {
		plainResult := o == m.Returns && m.Schema.Returns.Kind != tf.KindObject
		c.refuse(f.Rule.Omit && (o == m.Object || plainResult), at, "omit",
			"does not apply to a function's arguments or its result")
		c.refuse(name != "" && plainResult, at, "name", "does not apply to a function's result")
	}
}

func (c *checker) behaviour(m *Member, f *Field, at []string) {
	rule, a := f.Rule, f.Attr
	input, resource := a.IsInput() && !f.IsID, m.Class == upstream.Resource
	c.refuse(rule.Flatten != nil && !a.Type.IsSequence(), at, "flatten",
		"applies only to lists and sets, and this is %s", kindOf(a.Type))
	c.refuse(f.Flatten && a.MinItems > 1, at, "flatten",
		"leaves room for one item, and the provider needs %d", a.MinItems)
	c.refuse(rule.Secret != nil && !*rule.Secret && a.WriteOnly, at, "secret",
		"cannot be false for a write-only attribute")
	c.refuse(rule.Omit && a.Required && !f.IsFilled() && m.Rule.BeforeCheck == nil, at, "omit",
		"hides an input that the provider requires: give it a default too")
	c.refuse(rule.OutputOnly && a.Required, at, "outputOnly", "takes away an input that the provider requires")
	c.refuse(rule.OutputOnly && f.IsFilled(), at, "outputOnly",
		"leaves no input for a default or a generated name to fill")
	c.refuse(rule.AlwaysSet != nil && *rule.AlwaysSet && a.WriteOnly, at, "alwaysSet",
		"cannot be true for a write-only attribute")
	isNested := m.Object.ByAttr(a.Name) != f // A nested type has required properties even if it is only an output.
	c.refuse(rule.Required != nil && !input && !isNested, at, "required", notInput)
	c.refuse(rule.ForceNew && !resource && m.Class != upstream.Config, at, "forceNew",
		"applies only to resources and config")
	c.refuse(rule.Stable && !resource, at, "stable", onlyResources)
	if rule.AutoName != nil && !rule.AutoName.Off {
		c.autoName(m, f, at)
	}
}

func (c *checker) autoName(m *Member, f *Field, at []string) {
	rule, a, n := f.Rule, f.Attr, f.AutoName
	input, resource := a.IsInput() && !f.IsID, m.Class == upstream.Resource
	c.refuse(!resource && m.Class != upstream.Action, at, "autoName", onlyResources)
	c.refuse(!input, at, "autoName", notInput)
	c.refuse(a.Type != tf.String, at, "autoName", "applies only to strings, and this is %s", kindOf(a.Type))
	c.refuse(a.WriteOnly, at, "autoName", "does not apply to a write-only attribute, whose value is never stored")
	c.refuse(rule.Default != nil, at, "autoName", "and default both fill this input: keep one")
	suffixLength := *n.RandomLength + utf8.RuneCountInString(*n.Separator)
	c.refuse(*n.RandomLength > 0 && n.MaxLength <= suffixLength && n.Transform != "alphanumeric", at, "autoName",
		"leaves no room for the resource's name: raise maxLength, or lower randomLength")
}

func (c *checker) typing(f *Field, at []string) {
	rule, t := f.Rule, f.Attr.Type.Innermost()
	if rule.Type != "" {
		c.typeName(f, rule.Type, false, with(at, "type"))
	}
	for _, name := range rule.AltTypes {
		c.typeName(f, name, true, with(at, "altTypes", name))
	}
	c.refuse(rule.AltTypes != nil && !f.Attr.IsInput(), at, "altTypes", notInput)
	c.refuse(rule.Asset != nil && t != tf.String, at, "asset", "applies only to strings, and this is %s", kindOf(t))
	c.refuse(rule.Asset != nil && (rule.Type != "" || rule.Enum != nil), at, "asset",
		"is a type of its own: remove type and enum")
	c.refuse(rule.Asset != nil && rule.Asset.Archive != "" && rule.Asset.As == "text", at, "asset",
		"cannot pass an archive as text: use file or base64")
	c.refuse(rule.TypeName != "" && rule.Enum == nil && (f.Object() == nil || rule.Type != ""), at, "typeName",
		"names an enum or a nested object, and this has neither")
	switch {
	case rule.Enum == nil:
	case primitives[f.Scalar] == nil || f.Scalar == "" || rule.Type != "" && primitives[rule.Type] == nil:
		c.fail(with(at, "enum"), "applies only to strings, numbers and booleans")
	default:
		c.enum(rule.Enum, f.Scalar, with(at, "enum"))
	}
}

// typeName checks that values of the named type can be converted to the field's: integer for a string, say.
// An object can stand for a string only among altTypes, and the provider then gets it as JSON.
func (c *checker) typeName(f *Field, name string, alternative bool, at []string) {
	t := f.Attr.Type.Innermost()
	if alternative && t == tf.String && c.IsResourceToken(name) {
		return
	}
	if !c.declared(name, at) || name == "any" || t.Kind == tf.KindDynamic {
		return
	}
	switch primitive := primitives[c.kind(name)]; {
	case primitive == nil && f.Object() != nil:
		for _, property := range sortedKeys(prop.As[prop.Map](c.Type(name)["properties"])) {
			if f.Object().ByName(property) == nil {
				c.fail(at, "%s has the property %q, which this object lacks%s",
					name, property, c.suggest(property, f.Object().InputNames()))
			}
		}
	case primitive == nil && t == tf.String && !alternative:
		c.fail(at, "this is a string, and its output stays one; to take an object as JSON too, use altTypes")
	case primitive == nil && t != tf.String, primitive != nil && !isConvertible(primitive, t):
		c.fail(at, "%s cannot stand for %s", name, kindOf(t))
	}
}

// isConvertible reports whether a primitive type converts to t and back. A number and a boolean do not.
func isConvertible(primitive, t *tf.Type) bool {
	return isPrimitive(t) && (primitive == t || primitive == tf.String || t == tf.String)
}

func (c *checker) enum(values []any, scalar string, at []string) {
	seen := map[[2]any]bool{}
	for i, entry := range values {
		name := prop.As[string](prop.As[prop.Map](entry)["name"]) // An SDK may have two names for one value.
		if value := EnumValue(entry); !isScalar(value, scalar) {
			c.fail(at, "value %d is %s, but the type is %s", i+1, prop.Kind(value), scalar)
		} else if seen[[2]any{value, name}] {
			c.fail(at, "lists %v twice", value)
		} else {
			seen[[2]any{value, name}] = true
		}
	}
	if len(values) == 0 {
		c.fail(at, "has no values")
	}
}

// EnumValue returns the value of an enum's entry, which is either bare or in a table with its name and description.
func EnumValue(entry any) any {
	if table, ok := entry.(prop.Map); ok {
		return table["value"]
	}
	return entry
}

func isScalar(v any, scalar string) bool {
	switch v := v.(type) {
	case string:
		return scalar == "string"
	case bool:
		return scalar == "boolean"
	case float64:
		return scalar == "number" || scalar == "integer" && v == math.Trunc(v) && math.Abs(v) <= math.MaxInt32
	}
	return false
}

func (c *checker) defaults(m *Member, f *Field, path []string) {
	d, at := f.Rule.Default, with(path, "default")
	if d == nil {
		return
	}
	c.refuse(!f.Attr.IsInput() || f.IsID, path, "default", notInput)
	c.refuse(d.Value == nil && d.Config == "" && len(d.Env) == 0 && d.Compute == nil, path, "default",
		"needs a value, env or config")
	c.refuse(d.Config != "" && m.Class == upstream.Config, at, "config", "cannot fill the config from itself")
	if d.Config != "" {
		if from := c.find(c.config, d.Config, with(at, "config")); from != nil {
			want, got := f.Type(), from.Type()
			c.refuse(!canFill(want, got), at, "config", "%s is %s, but this is %s", d.Config, kindOf(got), kindOf(want))
		}
	}
	if d.Value != nil {
		c.fits(f.Cursor(), d.Value, with(at, "value"))
	}
}

// canFill reports whether a setting of type got may fill an input of type want, as far as their kinds tell.
func canFill(want, got *tf.Type) bool {
	bothPrimitive := isPrimitive(want) && isPrimitive(got)
	bothSequences := want.IsSequence() && got.IsSequence()
	return want.Kind == got.Kind || bothPrimitive || bothSequences || want == tf.Any || got == tf.Any
}

// fits checks a value, written as a program would, against the schema at a cursor.
func (c *checker) fits(schema Cursor, v any, at []string) {
	f, t := schema.Field, schema.Type
	items, isArray := v.([]any)
	entries, isKeyed := v.(prop.Map)
	switch {
	case t.Kind == tf.KindDynamic:
	case isArray && t.IsSequence():
		for _, item := range items {
			c.fits(schema.Elem(), item, at)
		}
	case isKeyed && t.Kind == tf.KindMap:
		for _, key := range sortedKeys(entries) {
			c.fits(schema.Elem(), entries[key], at)
		}
	case isKeyed && t.Elem == nil && f.Object() != nil:
		for _, key := range sortedKeys(entries) {
			if inner, property := schema.Key(key); property != nil && property.IsInput() {
				c.fits(inner, entries[key], at)
			} else {
				hint := c.suggest(key, f.Object().InputNames())
				c.fail(at, "%q is not an input here; a value goes by Pulumi's names%s", key, hint)
			}
		}
	case !isPrimitive(t):
		c.fail(at, "has %s where %s belongs", prop.Kind(v), kindOf(t))
	case !isScalar(v, f.Scalar):
		c.fail(at, "has %s where the type is %s", prop.Kind(v), f.Scalar)
	default:
		enum := slices.Concat(f.Rule.Enum, prop.As[[]any](c.Type(f.Rule.Type)["enum"]))
		if len(enum) > 0 && !slices.ContainsFunc(enum, func(entry any) bool { return EnumValue(entry) == v }) {
			c.fail(at, "is not among the enum's values")
		}
	}
}

// kind returns the primitive that a type's name or token comes to, or "object" or "any".
func (f *File) kind(name string) string { return cmp.Or(prop.As[string](f.Type(name)["type"]), name) }
