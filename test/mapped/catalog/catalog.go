// Package catalog spells a provider's schema in a few lines of YAML, for tests that need no provider to run.
//
//	config: {endpoint: string}
//	resources:
//	  shop_cart:
//	    name: string required
//	    tag: list string
//	    rule: {is: list max=1, port: number computed}
//
// An attribute is optional unless it says otherwise. A function's attributes are its parameters, and its result.
package catalog

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// Catalog is a provider's schema.
type Catalog map[upstream.Class]map[string]*upstream.Schema

type table = map[string]any

// New reads a schema.
func New(t testing.TB, text string) Catalog {
	t.Helper()
	var sections map[string]table
	if err := yaml.Unmarshal([]byte(text), &sections); err != nil {
		t.Fatal(err)
	}
	c := Catalog{upstream.Config: {"": {Type: object(sections["config"])}}}
	for section, class := range map[string]upstream.Class{
		"resources": upstream.Resource, "dataSources": upstream.DataSource, "ephemerals": upstream.Ephemeral, "functions": upstream.Function, "actions": upstream.Action,
	} {
		c[class] = map[string]*upstream.Schema{}
		for name, attributes := range sections[section] {
			c[class][name] = &upstream.Schema{Type: object(attributes.(table))}
			if class == upstream.Function {
				c[class][name] = function(object(attributes.(table)))
			}
		}
	}
	return c
}

// Names lists the members of a class, in order.
func (c Catalog) Names(class upstream.Class) []string { return slices.Sorted(maps.Keys(c[class])) }

// Schema returns a member's schema, or nil.
func (c Catalog) Schema(class upstream.Class, name string) (*upstream.Schema, error) {
	return c[class][name], nil
}

func function(t *tf.Type) *upstream.Schema {
	var s upstream.Schema
	for _, a := range t.Attrs {
		if a.Name == "result" {
			s.Returns = a.Type
		} else {
			s.Parameters = append(s.Parameters, upstream.Parameter{Name: a.Name, Type: a.Type})
		}
	}
	return &s
}

func object(attributes table) *tf.Type {
	var attrs []*tf.Attr
	for name, spelt := range attributes {
		if name != "is" {
			attrs = append(attrs, attribute(name, spelt))
		}
	}
	return tf.NewObject(attrs)
}

func attribute(name string, spelt any) *tf.Attr {
	a := &tf.Attr{Name: name, Form: tf.Plain}
	if inner, ok := spelt.(table); ok {
		a.Type, a.Form, spelt = object(inner), tf.Nested, inner["is"]
	}
	text, _ := spelt.(string)
	words := strings.Fields(text)
	for _, word := range slices.Backward(words) {
		if t, ok := map[string]*tf.Type{"string": tf.String, "number": tf.Number, "bool": tf.Bool, "any": tf.Any}[word]; ok {
			a.Type = t
		} else if kind, ok := map[string]tf.Kind{"list": tf.KindList, "set": tf.KindSet, "map": tf.KindMap}[word]; ok {
			a.Type = &tf.Type{Kind: kind, Elem: a.Type}
		}
	}
	has := func(word string) bool { return slices.Contains(words, word) }
	a.Required, a.Computed, a.Sensitive, a.WriteOnly = has("required"), has("computed"), has("sensitive"), has("write-only")
	a.Optional = has("optional") || !a.Required && !a.Computed
	if has("max=1") {
		a.MaxItems = 1
	}
	if has("min=2") {
		a.MinItems = 2
	}
	return a
}
