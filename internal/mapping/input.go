package mapping

import (
	"cmp"
	"maps"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// addExtraInputs returns a resource's type with the inputs that only the package knows, and gives s their rules.
func (s *scope) addExtraInputs(t *tf.Type, inputs map[string]*ExtraInput) *tf.Type {
	if len(inputs) == 0 {
		return t
	}
	s.rules = maps.Collect(maps.All(s.rules))
	for name, input := range inputs {
		if t.Attr(name) != nil {
			continue // The check reports it.
		}
		inputType := primitives[input.Type]
		if input.List {
			inputType = &tf.Type{Kind: tf.KindList, Elem: inputType}
		}
		t = extend(t, &tf.Attr{
			Name: name, Type: inputType, Form: tf.Plain, Optional: true, Description: input.Description,
		})
		rule := *cmp.Or(s.rules[name], noRule)
		rule.StoreOnly = true
		rule.Type = cmp.Or(rule.Type, input.Type)
		s.rules[name] = &rule
	}
	return t
}

// filling checks the rules that say when an input is filled in, and how it is stored. The field f is one of o's.
func (c *checker) filling(o *Object, f *Field, at []string) {
	rule := f.Rule
	c.refuse(rule.StoreOnly && f.Attr.Required, at, "storeOnly", "holds back an input that the provider requires")
	c.refuse(rule.StoreAsJSON && (!f.TakesJSON || f.Type() != tf.String), at, "storeAsJSON",
		"applies only to a string that takes an object: give it altTypes")
	for _, attribute := range rule.ConflictsWith {
		c.find(o, attribute, with(at, "conflictsWith", attribute))
	}
	if rule.AutoName == nil {
		return
	}
	at = with(at, "autoName")
	c.refuse(rule.AutoName.OptionalOnly, at, "optionalOnly", "belongs in the package's autoName")
	when := rule.AutoName.When
	if when == nil {
		return
	}
	input := c.find(o, when.Input, with(at, "when", "input"))
	switch {
	case input == nil:
	case when.Contains == "" && input.Scalar != "boolean":
		c.fail(with(at, "when"), "%s is no boolean, so say what it contains", when.Input)
	case when.Contains != "" && input.Type() != tf.String:
		c.fail(with(at, "when", "contains"), "applies only to strings, and %s is %s", when.Input, kindOf(input.Type()))
	}
}
