package lifecycle

import (
	"errors"
	"slices"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// checker collects the ways in which a provider broke core's rules.
type checker struct{ errs []error }

func (c *checker) fail(path tf.Path, what string) { c.errs = append(c.errs, fault(path, "%s", what)) }

const differsFromConfig = "planned a value that differs from the one given"

// checkPlan reports where a plan departs from the config. A provider may depart from it in two ways only:
//
//   - It may fill in a computed attribute that the config leaves null, such as an id.
//   - It may keep the prior value where the config's means the same, such as "ABC" for "abc".
func checkPlan(t *tf.Type, prior, config, planned tf.Value) error {
	var c checker
	c.planned(t, false, prior, config, planned, nil)
	return errors.Join(c.errs...)
}

func (c *checker) plannedAttr(a *tf.Attr, prior, config, planned tf.Value, path tf.Path) {
	switch {
	case a.WriteOnly:
		if planned != nil {
			c.fail(path, "planned to keep this write-only value")
		}
	case a.Computed && (config == nil || !a.Optional):
		// The value is the provider's to choose.
	case !a.IsBlock() && prior != nil && config != nil && tf.Equal(planned, prior):
		// The provider takes the new value to mean the same as the prior one.
	case !a.IsLeaf():
		c.planned(a.Type, a.IsBlock(), prior, config, planned, path)
	case !tf.Equal(planned, config):
		c.fail(path, differsFromConfig)
	}
}

// planned checks an object, or a collection of objects.
func (c *checker) planned(t *tf.Type, isBlock bool, prior, config, planned tf.Value, path tf.Path) {
	if config == nil || planned == nil || tf.IsUnknown(config) || tf.IsUnknown(planned) {
		if !tf.Equal(planned, config) {
			c.fail(path, differsFromConfig)
		}
		return
	}
	switch t.Kind {
	case tf.KindObject:
		for _, a := range t.Attrs {
			name := a.Name
			c.plannedAttr(a, tf.Get(prior, name), tf.Get(config, name), tf.Get(planned, name), path.With(name))
		}
	case tf.KindSet:
		// Nothing tells which planned element came from which given one, so core only counts them.
		// It cannot count elements with unknowns, which may merge, and it does not count blocks.
		countable := !isBlock && tf.IsKnown(config) && tf.IsKnown(planned)
		if countable && len(config.(tf.List)) != len(planned.(tf.List)) {
			c.fail(path, "planned another number of items than was given")
		}
	default:
		c.plannedElements(t, isBlock, prior, config, planned, path)
	}
}

// plannedElements checks a list or a map of objects.
func (c *checker) plannedElements(t *tf.Type, isBlock bool, prior, config, planned tf.Value, path tf.Path) {
	steps := stepsOf(config)
	if !slices.Equal(steps, stepsOf(planned)) {
		c.fail(path, "planned other items than were given")
		return
	}
	for _, step := range steps {
		configItem := partOf(t, config, step)
		plannedItem := partOf(t, planned, step)
		if !tf.IsUnknown(plannedItem) {
			configItem = expandUnknown(t.Elem, isBlock, configItem)
		}
		c.planned(t.Elem, isBlock, partOf(t, prior, step), configItem, plannedItem, path.With(step))
	}
}
