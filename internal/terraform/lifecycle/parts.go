package lifecycle

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// stepsOf lists the indexes of a list, or the keys of a map or an object, in order.
func stepsOf(v tf.Value) (steps []tf.Selector) {
	switch v := v.(type) {
	case tf.List:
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

// partOf returns one element or attribute of v, or nil if v has none at that step.
func partOf(t *tf.Type, v tf.Value, step tf.Selector) tf.Value {
	_, _, part, _ := tf.Step(t, v, step)
	return part
}

// partAt is partOf for a whole path, and gives the part's type too.
func partAt(t *tf.Type, v tf.Value, path tf.Path) (*tf.Type, tf.Value) {
	for _, step := range path {
		t, _, v, _ = tf.Step(t, v, step)
	}
	return t, v
}

// elementIndex finds the elements of a set that agree with a value at some paths.
// Without it, pairing the elements of two sets would compare each with every other.
type elementIndex struct {
	t        *tf.Type
	elements tf.List
	groups   map[string]map[string]*group // by the paths, and then by the values at them
}

// group holds the positions of elements that agree with each other, and that have not been taken.
type group struct{ free []int }

// take removes the i-th free position and returns it.
func (g *group) take(i int) int {
	position := g.free[i]
	copy(g.free[1:], g.free[:i]) // Closing the gap from the front is cheap when i is small, as it mostly is.
	g.free = g.free[1:]
	return position
}

func newElementIndex(t *tf.Type, elements tf.List) *elementIndex {
	return &elementIndex{t: t, elements: elements, groups: map[string]map[string]*group{}}
}

// agreeingWith returns the elements that have the same value as v at each of the paths.
func (x *elementIndex) agreeingWith(v tf.Value, paths []tf.Path) *group {
	name := pathsKey(paths)
	groups := x.groups[name]
	if groups == nil {
		groups = x.groupBy(paths)
		x.groups[name] = groups
	}
	if found := groups[x.valuesKey(v, paths)]; found != nil {
		return found
	}
	return &group{}
}

func (x *elementIndex) groupBy(paths []tf.Path) map[string]*group {
	groups := map[string]*group{}
	for i, element := range x.elements {
		key := x.valuesKey(element, paths)
		if groups[key] == nil {
			groups[key] = &group{}
		}
		groups[key].free = append(groups[key].free, i)
	}
	return groups
}

func (x *elementIndex) valuesKey(v tf.Value, paths []tf.Path) string {
	var key strings.Builder
	for _, path := range paths {
		key.WriteString(tf.Key(partAt(x.t, v, path)))
		key.WriteByte(';')
	}
	return key.String()
}

// pathsKey returns a text that differs between different lists of paths.
func pathsKey(paths []tf.Path) string { return fmt.Sprintf("%q", paths) }
