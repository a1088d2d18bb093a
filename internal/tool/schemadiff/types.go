package schemadiff

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/pulumi/schemafile"
)

// direction says whether programs write a value or read it. The same change can break one and not the other:
// a property that becomes optional is harmless in an input, but breaks the programs that read it as an output.
type direction bool

const (
	input  direction = true
	output direction = false
)

type typeUse struct {
	typePair
	direction
}

func (c *comparison) object(before, after schema.ObjectTypeSpec, d direction) {
	was, is := required(before, d), required(after, d)
	for _, name := range keys(before.Properties, after.Properties) {
		c.at("."+name, func() {
			if _, existed := before.Properties[name]; !existed && d == input && is[name] != 0 {
				c.breaks("added as required")
				return
			}
			compareEntry(c, name, before.Properties, after.Properties, func(before, after schema.PropertySpec) {
				c.requirement(was[name], is[name], d)
				c.property(before, after, d)
			})
		})
	}
}

// requirement compares the SDKs in which a property was required with those in which it is now.
func (c *comparison) requirement(before, after sdks, d direction) {
	gained := after&^before != 0
	lost := before&^after != 0
	switch {
	case d == input && gained:
		c.breaks("now required")
	case d == input && lost:
		c.notes("now optional")
	case lost:
		c.breaks("no longer always set")
	case gained:
		c.notes("now always set")
	}
}

// sdks is a set of SDKs. Node.js stands apart because a type may give it its own lists of required properties.
type sdks uint8

const (
	nodejs sdks = 1 << iota
	otherSDKs
)

// required returns the SDKs in which each property is required.
func required(o schema.ObjectTypeSpec, d direction) map[string]sdks {
	key := "requiredOutputs"
	if d == input {
		key = "requiredInputs"
	}
	inNode := schemafile.Setting[[]string](o.Language, "nodejs", key)
	if inNode == nil {
		inNode = o.Required
	}
	in := map[string]sdks{}
	for _, name := range o.Required {
		in[name] |= otherSDKs
	}
	for _, name := range inNode {
		in[name] |= nodejs
	}
	return in
}

func (c *comparison) property(before, after schema.PropertySpec, d direction) {
	c.deprecation(before.DeprecationMessage, after.DeprecationMessage)
	if before.Secret != after.Secret {
		if after.Secret {
			c.notes("now secret")
		} else {
			c.breaks("no longer secret")
		}
	}
	if d == input {
		c.defaults(before, after)
	}
	c.value(before.TypeSpec, after.TypeSpec, d)
}

// defaults compares the defaults of two inputs. It never prints one, as it may be secret.
func (c *comparison) defaults(before, after schema.PropertySpec) {
	switch {
	case reflect.DeepEqual(before.Default, after.Default):
	case before.Default == nil:
		c.notes("default added")
	case after.Default == nil:
		c.breaks("default removed")
	default:
		c.breaks("default changed")
	}
	for _, name := range schemafile.DefaultEnv(before) {
		if !slices.Contains(schemafile.DefaultEnv(after), name) {
			c.breaks("no longer read from $%s", name)
		}
	}
}

// value compares two types. Each is a union of one or more variants, and each old variant must still be there.
func (c *comparison) value(before, after schema.TypeSpec, d direction) {
	was, is := variants(before), variants(after)
	matches := make([]int, len(was))
	for i, b := range was {
		matches[i] = c.counterpart(b, is)
	}
	// A new variant is harmless in an input, but programs that read an output are not ready for it.
	if lost := slices.Contains(matches, -1); lost || len(is) > len(was) {
		c.record(lost || d == output, "type changed from %s to %s", formatType(before), formatType(after))
	}
	for i, b := range was {
		if matches[i] >= 0 {
			c.variant(b, is[matches[i]], d)
		}
	}
}

// counterpart returns the index of the new variant that stands for an old one, or -1.
func (c *comparison) counterpart(old schema.TypeSpec, candidates []schema.TypeSpec) int {
	same := slices.IndexFunc(candidates, func(t schema.TypeSpec) bool { return formatType(t) == formatType(old) })
	if same >= 0 {
		return same
	}
	return slices.IndexFunc(candidates, func(t schema.TypeSpec) bool {
		return category(c.after, t) == category(c.before, old)
	})
}

// variant compares the insides of two variants of the same category.
func (c *comparison) variant(before, after schema.TypeSpec, d direction) {
	if b, a := element(before), element(after); b != nil && a != nil {
		c.at("[*]", func() { c.value(*b, *a, d) })
		return
	}
	use := typeUse{typePair{schemafile.TypeToken(before.Ref), schemafile.TypeToken(after.Ref)}, d}
	if use.before == "" || c.compared[use] {
		return
	}
	c.compared[use] = true
	defer func(outer typePair, depth int) { c.within, c.withinDepth = outer, depth }(c.within, c.withinDepth)
	c.within, c.withinDepth = use.typePair, len(c.path)

	if use.before != use.after {
		c.breaks("type renamed from %s to %s", use.before, use.after)
	}
	b, a := c.before.Types[use.before], c.after.Types[use.after]
	c.object(b.ObjectTypeSpec, a.ObjectTypeSpec, d)
	c.enum(enumNames(b), enumNames(a))
}

func (c *comparison) enum(before, after map[string]string) {
	for _, value := range keys(before, after) {
		b, was := before[value]
		a, is := after[value]
		switch {
		case !is:
			c.breaks("enum value %s removed", value)
		case !was:
			c.notes("enum value %s added", value)
		case !strings.EqualFold(a, b):
			c.breaks("enum value %s renamed from %s to %s", value, b, a)
		}
	}
}

// enumNames maps each value of an enum, as JSON, to the name of its constant.
func enumNames(t schema.ComplexTypeSpec) map[string]string {
	names := map[string]string{}
	for _, e := range t.Enum {
		value, _ := json.Marshal(e.Value) // It was decoded from JSON.
		names[string(value)] = cmp.Or(e.Name, strings.Trim(string(value), `"`))
	}
	return names
}

func variants(t schema.TypeSpec) []schema.TypeSpec {
	if len(t.OneOf) > 0 {
		return t.OneOf
	}
	return []schema.TypeSpec{t}
}

// element returns the type of a list's or map's elements, or nil for any other type.
func element(t schema.TypeSpec) *schema.TypeSpec {
	switch {
	case t.Ref != "":
		return nil
	case t.Type == "object":
		return cmp.Or(t.AdditionalProperties, &schema.TypeSpec{Type: "string"})
	}
	return t.Items
}

// category is equal for two variants whose insides can be compared, such as two lists or two named objects.
func category(p *schema.PackageSpec, t schema.TypeSpec) string {
	if named, ok := p.Types[schemafile.TypeToken(t.Ref)]; ok {
		return "named " + named.Type
	}
	return cmp.Or(t.Ref, t.Type)
}

// formatType writes a type for a person, as in "list of string".
func formatType(t schema.TypeSpec) string {
	switch {
	case len(t.OneOf) > 0:
		var names []string
		for _, variant := range t.OneOf {
			names = append(names, formatType(variant))
		}
		return strings.Join(names, " or ")
	case t.Ref != "":
		return cmp.Or(schemafile.TypeToken(t.Ref), strings.TrimPrefix(t.Ref, "pulumi.json#/"))
	case t.Type == "object":
		return "map of " + formatType(*element(t))
	case t.Items != nil:
		return "list of " + formatType(*t.Items)
	}
	return cmp.Or(t.Type, "object")
}
