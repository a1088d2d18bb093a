package schemadiff

import (
	"cmp"
	"encoding/json"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// direction says whether programs write a value or read it. What may be left out of the one must stay in the other.
type direction bool

const (
	input  direction = true
	output direction = false
)

type typeUse struct {
	typePair
	direction
}

const typeRef = "#/types/"

func (c *comparison) object(before, after schema.ObjectTypeSpec, d direction) {
	was, is := required(before, d), required(after, d)
	for _, name := range keys(before.Properties, after.Properties) {
		c.at("."+name, func() {
			if _, existed := before.Properties[name]; !existed && d == input && is[name] != 0 {
				c.breaks("added as required")
				return
			}
			pair(c, name, before.Properties, after.Properties, func(before, after schema.PropertySpec) {
				switch gained, lost := is[name]&^was[name] != 0, was[name]&^is[name] != 0; {
				case d == input && gained:
					c.breaks("now required")
				case d == input && lost:
					c.notes("now optional")
				case lost:
					c.breaks("no longer always set")
				case gained:
					c.notes("now always set")
				}
				c.property(before, after, d)
			})
		})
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
	inNode := setting[[]string](o.Language, "nodejs", key)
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

// defaults never prints a default, as it may be a secret's.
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
	for _, name := range orZero(before.DefaultInfo).Environment {
		if !slices.Contains(orZero(after.DefaultInfo).Environment, name) {
			c.breaks("no longer read from $%s", name)
		}
	}
}

// value compares two types. Each is a union of one or more forms, and each old form must live on.
func (c *comparison) value(before, after schema.TypeSpec, d direction) {
	was, is := forms(before), forms(after)
	matches := make([]int, len(was))
	for i, b := range was {
		matches[i] = slices.IndexFunc(is, func(a schema.TypeSpec) bool { return spell(a) == spell(b) })
		if matches[i] < 0 {
			matches[i] = slices.IndexFunc(is, func(a schema.TypeSpec) bool { return shape(c.after, a) == shape(c.before, b) })
		}
	}
	if lost := slices.Contains(matches, -1); lost || len(is) > len(was) {
		c.record(lost || d == output, "type changed from %s to %s", spell(before), spell(after))
	}
	for i, b := range was {
		if matches[i] >= 0 {
			c.form(b, is[matches[i]], d)
		}
	}
}

// form compares the insides of two forms of the same shape.
func (c *comparison) form(before, after schema.TypeSpec, d direction) {
	if b, a := element(before), element(after); b != nil && a != nil {
		c.at("[*]", func() { c.value(*b, *a, d) })
		return
	}
	use := typeUse{typePair{typeToken(before), typeToken(after)}, d}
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

func forms(t schema.TypeSpec) []schema.TypeSpec {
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

// typeToken returns the token of the package's own type that t refers to, if it does.
func typeToken(t schema.TypeSpec) string {
	token, ok := strings.CutPrefix(t.Ref, typeRef)
	if !ok {
		return ""
	}
	if unescaped, err := url.PathUnescape(token); err == nil {
		return unescaped
	}
	return token
}

// shape is equal for two forms if it makes sense to compare their insides.
func shape(p *schema.PackageSpec, t schema.TypeSpec) string {
	if named, ok := p.Types[typeToken(t)]; ok {
		return "named " + named.Type
	}
	return cmp.Or(t.Ref, t.Type)
}

// spell writes a type for a person.
func spell(t schema.TypeSpec) string {
	switch {
	case len(t.OneOf) > 0:
		var names []string
		for _, form := range t.OneOf {
			names = append(names, spell(form))
		}
		return strings.Join(names, " or ")
	case t.Ref != "":
		return cmp.Or(typeToken(t), strings.TrimPrefix(t.Ref, "pulumi.json#/"))
	case t.Type == "object":
		return "map of " + spell(*element(t))
	case t.Items != nil:
		return "list of " + spell(*t.Items)
	}
	return cmp.Or(t.Type, "object")
}
