package lifecycle

import (
	"errors"
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// checker collects the ways in which a provider broke core's rules.
type checker struct{ errs []error }

func (c *checker) fail(path tf.Path, what string) { c.errs = append(c.errs, fault(path, "%s", what)) }

// checkPlan holds a plan to the config: the provider may fill in computed attributes
// that the config leaves null, and keep a prior value that means the same, but no more.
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
	case !a.IsBlock() && prior != nil && config != nil && tf.Equal(planned, prior):
	case !a.IsLeaf():
		c.planned(a.Type, a.IsBlock(), prior, config, planned, path)
	case !tf.Equal(planned, config):
		c.fail(path, "planned a value that differs from the one given")
	}
}

// planned checks an object, or a collection of them.
func (c *checker) planned(t *tf.Type, block bool, prior, config, planned tf.Value, path tf.Path) {
	if config == nil || planned == nil || tf.IsUnknown(config) || tf.IsUnknown(planned) {
		if !tf.Equal(planned, config) {
			c.fail(path, "planned a value that differs from the one given")
		}
		return
	}
	switch t.Kind {
	case tf.KindObject:
		for _, a := range t.Attrs {
			c.plannedAttr(a, tf.Get(prior, a.Name), tf.Get(config, a.Name), tf.Get(planned, a.Name), path.With(a.Name))
		}
	case tf.KindSet: // Its elements cannot be told apart well enough to check more.
		configs, items := config.([]any), planned.([]any)
		if !block && len(configs) != len(items) && tf.IsKnown(config) && tf.IsKnown(planned) {
			c.fail(path, "planned another number of items than was given")
		}
	default:
		steps := stepsOf(config)
		if !slices.Equal(steps, stepsOf(planned)) {
			c.fail(path, "planned other items than were given")
			return
		}
		for _, step := range steps {
			given, item := partOf(t, config, step), partOf(t, planned, step)
			if !tf.IsUnknown(item) {
				given = opened(t.Elem, block, given)
			}
			c.planned(t.Elem, block, partOf(t, prior, step), given, item, path.With(step))
		}
	}
}

// checkApplied holds the result of an apply to its plan: what was known must not have changed.
func checkApplied(t *tf.Type, planned, actual tf.Value) error {
	var c checker
	c.applied(t, planned, actual, nil)
	return errors.Join(c.errs...)
}

func (c *checker) applied(t *tf.Type, planned, actual tf.Value, path tf.Path) {
	const changed = "changed this value after planning it"
	if tf.IsUnknown(planned) || tf.Equal(planned, actual) {
		return
	}
	plannedDynamic, isDynamic := planned.(tf.Dynamic)
	if actualDynamic, ok := actual.(tf.Dynamic); isDynamic && ok && plannedDynamic.Type.Kind == actualDynamic.Type.Kind {
		if plannedDynamic.Type.Kind == tf.KindSet && !tf.IsKnown(planned) {
			return
		}
		t, planned = plannedDynamic.Open()
		_, actual = actualDynamic.Open()
	}
	steps := stepsOf(planned)
	switch {
	case planned == nil || actual == nil || t.Elem == nil && t.Attrs == nil:
		c.fail(path, changed)
		return
	case t.Kind == tf.KindSet:
		if !setFulfils(t.Elem, planned.([]any), actual.([]any)) {
			c.fail(path, changed)
		}
		return
	case t.Kind == tf.KindObject:
		for _, a := range t.Attrs {
			c.applied(a.Type, tf.Get(planned, a.Name), tf.Get(actual, a.Name), path.With(a.Name))
		}
		return
	case !slices.Equal(steps, stepsOf(actual)):
		c.fail(path, changed)
		return
	}
	for _, step := range steps {
		itemType, _, item, _ := tf.Step(t, planned, step)
		c.applied(itemType, item, partOf(t, actual, step), path.With(step))
	}
}

// setFulfils reports whether each element on either side has a partner on the other.
// Elements may have merged, once their unknowns turned out equal.
func setFulfils(t *tf.Type, planned, actual []any) bool {
	fulfils := func(planned, actual any) bool { return checkApplied(t, planned, actual) == nil }
	return len(actual) <= len(planned) &&
		allPartnered(t, planned, actual, fulfils) &&
		allPartnered(t, actual, planned, func(actual, planned any) bool { return fulfils(planned, actual) })
}

func allPartnered(t *tf.Type, items, others []any, fits func(item, other any) bool) bool {
	var groups map[string][]any
	if t.Kind == tf.KindObject {
		groups = groupBy(configuredKey, t, others)
	}
	return !slices.ContainsFunc(items, func(item any) bool {
		fitsItem := func(other any) bool { return fits(item, other) }
		return (groups == nil || !slices.ContainsFunc(groups[configuredKey(t, item)], fitsItem)) && !slices.ContainsFunc(others, fitsItem)
	})
}

// stepsOf lists the indexes of a list or the keys of a map.
func stepsOf(v tf.Value) (steps []any) {
	switch v := v.(type) {
	case []any:
		for i := range v {
			steps = append(steps, i)
		}
	case tf.Object:
		for _, k := range slices.Sorted(maps.Keys(v)) {
			steps = append(steps, k)
		}
	}
	return steps
}

func partOf(t *tf.Type, v tf.Value, step any) tf.Value {
	_, _, part, _ := tf.Step(t, v, step)
	return part
}
