package lifecycle

import (
	"errors"
	"slices"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

const differsFromPlan = "changed this value after planning it"

// checkApplied reports where the result of an apply departs from its plan. An unknown may become
// anything, and the rest must stay as planned: size 3 in the plan and 4 in the result is the provider's fault.
func checkApplied(t *tf.Type, planned, actual tf.Value) error {
	var c checker
	c.applied(t, planned, actual, nil)
	return errors.Join(c.errs...)
}

func (c *checker) applied(t *tf.Type, planned, actual tf.Value, path tf.Path) {
	switch {
	case tf.IsUnknown(planned) || tf.Equal(planned, actual):
	case t.Kind == tf.KindDynamic:
		c.appliedDynamic(planned, actual, path)
	case planned == nil || actual == nil:
		c.fail(path, differsFromPlan)
	case t.Kind == tf.KindObject:
		for _, a := range t.Attrs {
			c.appliedAttr(a, tf.Get(planned, a.Name), tf.Get(actual, a.Name), path.With(a.Name))
		}
	case t.Kind == tf.KindSet:
		if !setFulfils(t.Elem, planned.(tf.List), actual.(tf.List)) {
			c.fail(path, differsFromPlan)
		}
	case t.Kind == tf.KindList || t.Kind == tf.KindMap || t.Kind == tf.KindTuple:
		c.appliedElements(t, planned, actual, path)
	default:
		c.fail(path, differsFromPlan)
	}
}

// appliedAttr is more lenient with a collection of blocks than with an attribute, as core is.
func (c *checker) appliedAttr(a *tf.Attr, planned, actual tf.Value, path tf.Path) {
	holdsBlocks := a.IsBlock() && a.Type.Kind != tf.KindObject
	if holdsBlocks && (planned == nil || actual == nil) {
		return // Providers return null for "no blocks", where the plan had an empty list.
	}
	c.applied(a.Type, planned, actual, path)
}

// appliedElements checks a list, a map or a tuple.
func (c *checker) appliedElements(t *tf.Type, planned, actual tf.Value, path tf.Path) {
	steps := stepsOf(planned)
	if !slices.Equal(steps, stepsOf(actual)) {
		c.fail(path, differsFromPlan)
		return
	}
	for _, step := range steps {
		itemType, _, item, _ := tf.Step(t, planned, step)
		c.applied(itemType, item, partOf(t, actual, step), path.With(step))
	}
}

// appliedDynamic checks a value whose type the schema leaves open.
func (c *checker) appliedDynamic(planned, actual tf.Value, path tf.Path) {
	if planned == nil {
		return // A null without a type promises nothing, so any value may take its place.
	}
	before, _ := planned.(tf.Dynamic)
	after, isValue := actual.(tf.Dynamic)
	if !isValue || before.Type.Kind != after.Type.Kind {
		c.fail(path, differsFromPlan)
		return
	}
	if before.Type.Kind == tf.KindSet && !tf.IsKnown(planned) {
		return // Its elements may have merged or changed places.
	}
	partsType, plannedParts := before.Open()
	_, actualParts := after.Open()
	c.applied(partsType, plannedParts, actualParts, path)

	// Open drops the type of a null part. One that has a type, such as a null string, must stay null.
	for _, step := range stepsOf(plannedParts) {
		partType, _, part, found := tf.Step(before.Type, before.Value, step)
		isTypedNull := found && part == nil && partType.Kind != tf.KindDynamic
		if isTypedNull && partOf(partsType, actualParts, step) != nil {
			c.fail(path.With(step), differsFromPlan)
		}
	}
}

// setFulfils reports whether each planned element became some actual one, and each actual element came from
// some planned one. A set may shrink: {unknown, unknown} becomes {"a"} if both turn out to be "a".
func setFulfils(t *tf.Type, planned, actual tf.List) bool {
	if len(actual) > len(planned) {
		return false
	}
	fulfils := func(planned, actual tf.Value) bool { return checkApplied(t, planned, actual) == nil }
	index := newElementIndex(t, actual)
	explained := make([]bool, len(actual))
	for _, item := range planned {
		// The index finds the usual partners. One that core merely tolerates takes a search of the whole set.
		candidates := index.agreeingWith(item, knownPaths(t, item, nil))
		fits := func(i int) bool { return fulfils(item, actual[i]) }
		if i := slices.IndexFunc(candidates.free, fits); i >= 0 {
			explained[candidates.take(i)] = true
		} else if !slices.ContainsFunc(actual, func(other tf.Value) bool { return fulfils(item, other) }) {
			return false
		}
	}
	for i, item := range actual {
		if !explained[i] && !slices.ContainsFunc(planned, func(other tf.Value) bool { return fulfils(other, item) }) {
			return false
		}
	}
	return true
}

// knownPaths lists the largest parts of v that hold no unknown, leaving out sets that hold one.
// For {port: 80, id: unknown} that is port.
func knownPaths(t *tf.Type, v tf.Value, path tf.Path) (paths []tf.Path) {
	if tf.IsKnown(v) {
		return []tf.Path{path}
	}
	for _, step := range stepsOf(v) {
		if partType, _, part, found := tf.Step(t, v, step); found {
			paths = append(paths, knownPaths(partType, part, path.With(step))...)
		}
	}
	return paths
}
