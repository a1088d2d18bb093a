package infer

import (
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// A config has the state's values. This file has the exceptions, where it takes a value as the .tf files give it.

// withWritten returns some values with the files' strings under these names.
func (k Knowledge) withWritten(values tf.Object, names []string) tf.Object {
	values = maps.Clone(values)
	for _, name := range names {
		values[name] = k.Written[name]
	}
	return values
}

// withUnstored returns the state with what only the files tell: write-only values, which no state holds, and empty
// lists that are required, which SDKv2 stores as null.
func (p Problem) withUnstored() tf.Object {
	values := maps.Clone(p.State.Value.(tf.Object))
	for _, a := range p.Object.Type.Attrs {
		switch {
		case a.WriteOnly && a.Type == tf.String && p.Written[a.Name] != "":
			values[a.Name] = p.Written[a.Name]
		case a.Required && values[a.Name] == nil && slices.Contains(p.Emptied, a.Name):
			values[a.Name] = tf.List{}
		}
	}
	return values
}

// tryWritten searches again with the files' strings where those are preferred, or where the state's have failed.
// It takes them only if they leave the object as it is, since the files may have changed since the last apply.
func (s *search) tryWritten(best trial) (*search, trial) {
	if preferred := s.differing(s.Preferred); len(preferred) > 0 {
		if other, t := s.searchWith(preferred); t.clean() && t.compare(best) <= 0 {
			s, best = other, t
		}
	}
	if best.clean() && best.refusal == nil {
		return s, best
	}
	names := s.differing(slices.Sorted(maps.Keys(s.Written)))
	groups := slices.Collect(slices.Chunk(names, 1))
	if len(names) > 1 {
		groups = append(groups, names)
	}
	for _, group := range groups {
		if other, t := s.searchWith(group); t.clean() && t.compare(best) < 0 {
			return other, t
		}
	}
	return s, best
}

// differing returns those of some names for which the files give another string than the search has.
func (s *search) differing(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		present, isText := s.root.value[name].(string)
		return !isText || s.Written[name] == "" || present == s.Written[name]
	})
}

func (s *search) searchWith(names []string) (*search, trial) {
	other := newSearch(s.Problem, s.withWritten(s.root.value, names))
	return other, other.grow(other.try(other.start()))
}
