package replacement

import (
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// sides holds the prior, the configured and the planned value at one path.
type sides struct{ prior, config, planned tf.Value }

// Forced returns the paths at which a plan changes an attribute that the mapping calls forceNew.
// With forceNew on disk.size, a plan that resizes the second of a list of disks gives the path disk[1].size.
func Forced(t *tf.Type, rules map[string]*mapping.FieldRule, prior, config, planned tf.Value) []tf.Path {
	var paths []tf.Path
	for _, dotted := range slices.Sorted(maps.Keys(rules)) {
		if rule := rules[dotted]; rule != nil && rule.ForceNew {
			paths = append(paths, changesAt(t, sides{prior, config, planned}, strings.Split(dotted, "."), nil)...)
		}
	}
	return paths
}

// changesAt follows attribute names down from the place at, through every element of the collections on the way.
func changesAt(t *tf.Type, s sides, names []string, at tf.Path) []tf.Path {
	switch {
	case !differs(t, s):
		return nil
	case len(names) == 0 || tf.IsUnknown(s.planned):
		return []tf.Path{at}
	case t.Kind == tf.KindSet:
		if setDiffersAt(t, s, names) {
			return []tf.Path{at}
		}
		return nil
	case t.Kind == tf.KindObject:
		a := t.Attr(names[0])
		if a == nil {
			return nil
		}
		return changesAt(a.Type, s.step(t, a.Name), names[1:], at.With(a.Name))
	case t.Elem == nil:
		return nil
	}
	var paths []tf.Path
	for _, step := range s.steps() {
		paths = append(paths, changesAt(t.Elem, s.step(t, step), names, at.With(step))...)
	}
	return paths
}

// differs reports whether a value is planned to change. The Plugin Framework marks every computed
// attribute that the program leaves out as unknown in any update, and that alone is no change.
func differs(t *tf.Type, s sides) bool {
	switch {
	case tf.IsUnknown(s.planned):
		return s.config != nil
	case tf.IsKnown(s.planned) || s.prior == nil || t.Kind == tf.KindDynamic:
		return !tf.Equal(s.prior, s.planned)
	case t.Kind == tf.KindSet:
		return t.Elem.Kind != tf.KindObject || slices.ContainsFunc(t.Elem.Attrs, func(a *tf.Attr) bool {
			return setDiffersAt(t, s, []string{a.Name})
		})
	}
	return slices.ContainsFunc(s.steps(), func(step tf.Selector) bool {
		itemType, _, _, found := tf.Step(t, s.planned, step)
		return !found || differs(itemType, s.step(t, step))
	})
}

// setDiffersAt reports whether an attribute changes in any element of a set. A set's elements cannot be paired
// by index, so it compares the attribute's values as a whole. An unknown value that the provider is to choose may
// stand for any prior value: the ports {80, 443} and {80, unknown} do not differ, but {80, 443} and {80, 22} do.
func setDiffersAt(t *tf.Type, s sides, names []string) bool {
	_, unknownInConfig := valuesAt(t, s.config, names)
	if unknownInConfig > 0 {
		return true
	}
	unmatched, _ := valuesAt(t, s.prior, names)
	planned, leftToProvider := valuesAt(t, s.planned, names)
	for key, count := range planned {
		if unmatched[key] < count {
			return true
		}
		unmatched[key] -= count
	}
	for _, count := range unmatched {
		leftToProvider -= count
	}
	return leftToProvider < 0
}

// valuesAt counts each known value that an attribute has inside v, and the values that are not wholly known.
func valuesAt(t *tf.Type, v tf.Value, names []string) (known map[string]int, unknown int) {
	known = map[string]int{}
	var visit func(t *tf.Type, v tf.Value, names []string)
	visit = func(t *tf.Type, v tf.Value, names []string) {
		switch {
		case v == nil:
		case tf.IsUnknown(v) || len(names) == 0 && !tf.IsKnown(v):
			unknown++
		case len(names) == 0:
			known[tf.Key(t, v)]++
		default:
			tf.MapObjects(t, v, func(t *tf.Type, o tf.Object) tf.Value {
				if a := t.Attr(names[0]); a != nil {
					visit(a.Type, o[a.Name], names[1:])
				}
				return o
			})
		}
	}
	visit(t, v, names)
	return known, unknown
}

func (s sides) step(t *tf.Type, step tf.Selector) sides {
	part := func(v tf.Value) tf.Value {
		_, _, item, _ := tf.Step(t, v, step)
		return item
	}
	return sides{part(s.prior), part(s.config), part(s.planned)}
}

// steps lists the indexes or keys that the prior or the planned value has.
func (s sides) steps() []tf.Selector {
	priorItems, _ := s.prior.(tf.List)
	plannedItems, _ := s.planned.(tf.List)
	var steps []tf.Selector
	for i := range max(len(priorItems), len(plannedItems)) {
		steps = append(steps, i)
	}
	priorMembers, _ := s.prior.(tf.Object)
	plannedMembers, _ := s.planned.(tf.Object)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(priorMembers)), maps.Keys(plannedMembers))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		steps = append(steps, key)
	}
	return steps
}
