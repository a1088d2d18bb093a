// Package defaults holds the rules by which an existing resource keeps the defaults that it was created with.
//
// A package that the incumbent compiled over SDKv2 stores defaults among the inputs. Each object there has a
// "defaults list" that names them: {tier: "basic", __defaults: ["tier"]}. An existing resource gets the same
// values again in every run, so that a new release with another default does not replace it.
package defaults

import (
	"slices"

	"github.com/trestle-dev/trestle/internal/bridge/naming"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// IsListed reports whether a value that Trestle filled in belongs in the defaults list. A default from the provider's
// config does not, since it must change with that config. [naming.Namer.Record] lists the top-level names itself.
func IsListed(s convert.Slot) bool {
	if d := s.Field.Rule.Default; d != nil {
		return d.Config == ""
	}
	return len(s.Path) > 1
}

// NewLists gives each object in inputs a new defaults list, in place. The lists name the filled paths.
func NewLists(o *mapping.Object, inputs prop.Map, filled []prop.Path) {
	convert.Rewrite(o, inputs, func(s convert.Slot) any {
		s.Parent[convert.DefaultsKey] = []any{}
		return s.Value
	})
	List(inputs, filled)
}

// List adds paths to the defaults lists of inputs, in place.
func List(inputs prop.Map, paths []prop.Path) {
	for _, path := range paths {
		if parent := parentOf(inputs, path); parent != nil {
			convert.ListDefault(parent, prop.As[string](path[len(path)-1]))
		}
	}
}

func parentOf(inputs prop.Map, path prop.Path) prop.Map {
	return prop.As[prop.Map](path[:len(path)-1].Get(inputs))
}

// wasDefault reports whether old inputs have a value at path, and list it as one that the program did not set.
func wasDefault(oldInputs prop.Map, path prop.Path) bool {
	listed := prop.As[[]any](parentOf(oldInputs, path)[convert.DefaultsKey])
	return slices.Contains(listed, path[len(path)-1]) && path.Get(oldInputs) != nil
}

// KeepsOld reports whether an input that the program leaves out keeps its old value over the mapping's default.
func KeepsOld(s convert.Slot, oldInputs prop.Map) bool {
	if !IsListed(s) || s.Path.Get(oldInputs) == nil {
		return false
	}
	// An import, and the incumbent's refresh, leave no defaults list. The old value may then be a default, so it stays.
	// That does not hold inside an array: its items may have moved, and must not take each other's values.
	hasList := parentOf(oldInputs, s.Path)[convert.DefaultsKey] != nil
	return wasDefault(oldInputs, s.Path) || !hasList && !naming.IsInList(s.Path)
}

// Restore returns inputs with each of the provider's own defaults that the old inputs list.
// It also returns where it has put them, by top-level property.
func Restore(o *mapping.Object, inputs, oldInputs prop.Map) (restored prop.Map, at map[any][]prop.Path) {
	at = map[any][]prop.Path{}
	restored = convert.Rewrite(o, inputs, func(s convert.Slot) any {
		isProviders := s.Field.IsInput() && !s.Field.IsFilled() && s.Field.Attr.Name != "name"
		if s.Value != nil || !isProviders || !wasDefault(oldInputs, s.Path) {
			return s.Value
		}
		at[s.Path[0]] = append(at[s.Path[0]], s.Path)
		return s.Path.Get(oldInputs)
	})
	return restored, at
}

// Changes reports whether a plan changes an attribute. Only then is its old default worth a try.
func Changes(plan *lifecycle.Plan, attribute string) bool {
	return !tf.Equal(tf.Get(plan.Prior.Value, attribute), tf.Get(plan.Planned.Value, attribute))
}

// Helps reports whether an attribute's old default is kept, given the plans with it and without it.
// It is kept if the attribute then stays as it is, or if one cause of a replacement goes away.
func Helps(with, without *lifecycle.Plan, attribute string) bool {
	return !Changes(with, attribute) || len(with.Causes) < len(without.Causes)
}
