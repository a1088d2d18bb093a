package infer

import (
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// choice holds the inputs that a config sets, each with whether it was taken on a guess.
// An input counts only if its parents are chosen too: rule.port is not in a config without rule.
type choice map[*input]bool

func (c choice) has(in *input) bool {
	_, chosen := c[in]
	return chosen
}

// with returns a copy of c with these inputs and their parents.
func (c choice) with(inputs []*input, guess bool) choice {
	c = maps.Clone(c)
	for _, in := range inputs {
		for ; in.field != nil; in = in.parent {
			if !c.has(in) {
				c[in] = guess
			}
		}
	}
	return c
}

func (c choice) without(inputs []*input) choice {
	c = maps.Clone(c)
	for _, in := range inputs {
		delete(c, in)
	}
	return c
}

// counts reports whether the input is in the config.
func (c choice) counts(in *input) bool { return in.field == nil || c.has(in) && c.counts(in.parent) }

// isHollow reports whether the config has this object with nothing in it.
func (c choice) isHollow(o *object) bool { return !slices.ContainsFunc(o.inputs, c.has) }

// config returns the chosen part of the object.
func (o *object) config(c choice) tf.Object {
	config := tf.Object{}
	for _, in := range o.inputs {
		if c.has(in) {
			config[in.field.Attr.Name] = in.config(c)
		}
	}
	return config
}

func (in *input) config(c choice) tf.Value {
	items := slices.Clone(tf.Items(in.value))
	entries := maps.Clone(entriesOf(in.value))
	for _, o := range in.items {
		switch step := o.step.(type) {
		case int:
			items[step] = o.config(c)
		case string:
			entries[step] = o.config(c)
		default:
			return o.config(c)
		}
	}
	switch {
	case items != nil:
		return items
	case entries != nil:
		return entries
	}
	return in.value
}
