package lifecycle

import (
	"slices"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// matchPriors returns, for each element of a set's config, the first prior element that could have
// come from it and that no earlier one has taken, or nil.
//
// For example, config {port: 80} matches prior {port: 80, id: "r-1"} if id is computed.
func matchPriors(t *tf.Type, priors, configs tf.List) tf.List {
	shapes := groupByShape(t, priors)
	taken := make([]bool, len(priors))
	matched := make(tf.List, len(configs))
	for i, config := range configs {
		first := len(priors)
		for _, s := range shapes {
			if position, found := s.firstMatch(config, taken); found {
				first = min(first, position)
			}
		}
		if first < len(priors) {
			matched[i] = priors[first]
			taken[first] = true
		}
	}
	return matched
}

// shape holds the prior elements that have their leaves at the same paths, such as
// all whose nested list has two items. One index can then search them all.
type shape struct {
	leaves    []leaf
	index     *elementIndex
	positions []int // of the index's elements among all prior elements
}

// leaf is a part of a prior element that couldComeFrom compares whole.
type leaf struct {
	path     tf.Path
	computed bool // a config may leave it null
}

func groupByShape(t *tf.Type, priors tf.List) map[string]*shape {
	shapes := map[string]*shape{}
	for position, prior := range priors {
		leaves := leavesOf(t, prior, nil)
		key := pathsKey(pathsOf(leaves, func(leaf) bool { return true }))
		if shapes[key] == nil {
			shapes[key] = &shape{leaves: leaves, index: newElementIndex(t, nil)}
		}
		s := shapes[key]
		s.index.elements = append(s.index.elements, prior)
		s.positions = append(s.positions, position)
	}
	return shapes
}

// firstMatch returns the position of the first element that is not taken and could have come from config.
func (s *shape) firstMatch(config tf.Value, taken []bool) (position int, found bool) {
	t := s.index.t
	compared := pathsOf(s.leaves, func(l leaf) bool {
		_, given := partAt(t, config, l.path)
		return given != nil || !l.computed
	})
	candidates := s.index.agreeingWith(config, compared)
	for len(candidates.free) > 0 && taken[s.positions[candidates.free[0]]] {
		candidates.take(0)
	}
	for _, i := range candidates.free {
		if !taken[s.positions[i]] && couldComeFrom(t, s.index.elements[i], config) {
			return s.positions[i], true
		}
	}
	return 0, false
}

func pathsOf(leaves []leaf, wanted func(leaf) bool) (paths []tf.Path) {
	for _, l := range leaves {
		if wanted(l) {
			paths = append(paths, l.path)
		}
	}
	return paths
}

func leavesOf(t *tf.Type, prior tf.Value, path tf.Path) (leaves []leaf) {
	switch {
	case t.Kind == tf.KindSet:
		return []leaf{{path: path}}
	case prior == nil:
		return nil
	case t.Kind != tf.KindObject:
		for _, step := range stepsOf(prior) {
			leaves = append(leaves, leavesOf(t.Elem, partOf(t, prior, step), path.With(step))...)
		}
		return leaves
	}
	for _, a := range t.Attrs {
		if a.IsLeaf() && a.Type.Kind != tf.KindSet {
			leaves = append(leaves, leaf{path: path.With(a.Name), computed: a.Computed})
		} else {
			leaves = append(leaves, leavesOf(a.Type, tf.Get(prior, a.Name), path.With(a.Name))...)
		}
	}
	return leaves
}

// couldComeFrom reports whether config has all that prior has, except for computed attributes that
// config leaves null. A set inside must be equal as a whole, even a computed one: core does not look into it.
func couldComeFrom(t *tf.Type, prior, config tf.Value) bool {
	switch {
	case t.Kind == tf.KindSet:
		return tf.Equal(prior, config)
	case prior == nil:
		return true
	case t.Kind != tf.KindObject:
		return !slices.ContainsFunc(stepsOf(prior), func(step tf.Selector) bool {
			_, _, item, found := tf.Step(t, config, step)
			return !found || !couldComeFrom(t.Elem, partOf(t, prior, step), item)
		})
	case config == nil:
		return false
	}
	return !slices.ContainsFunc(t.Attrs, func(a *tf.Attr) bool {
		return !attrCouldComeFrom(a, tf.Get(prior, a.Name), partOf(t, config, a.Name))
	})
}

func attrCouldComeFrom(a *tf.Attr, prior, config tf.Value) bool {
	if !a.IsLeaf() || a.Type.Kind == tf.KindSet {
		return couldComeFrom(a.Type, prior, config)
	}
	return a.Computed && config == nil || tf.Equal(prior, config)
}
