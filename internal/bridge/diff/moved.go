package diff

import (
	"slices"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// withoutMovedEntries leaves out the removal of map entries that the read before the plan has merely moved.
//
// Say the provider's default tag team changes from "red" to "blue". The stack has team: "red" in tagsAll alone.
// A read no longer takes it for a default, and puts it in tags too, from where the plan removes it again.
// The user would see "-tags" for a property that never had the entry. The change of tagsAll tells what happens.
func withoutMovedEntries(p Plan, changes []Change) []Change {
	var changed []string // the top-level properties
	for _, c := range changes {
		changed = append(changed, c.Path[0].(string))
	}
	changed = slices.Compact(changed)
	rest := slices.DeleteFunc(slices.Clone(changes), func(c Change) bool {
		isUnrecorded := prop.IsZero(c.Path.Get(p.OldOutputs)) && c.Path.Get(p.OldInputs) == nil
		if c.Kind != Delete || c.Replaces || !isUnrecorded {
			return false
		}
		removed := p.removedEntries(c.Path)
		return len(removed) > 0 && slices.ContainsFunc(changed, func(name string) bool {
			return hasEntries(p.OldOutputs[name], removed)
		})
	})
	if len(rest) == 0 {
		return changes // Without a change to show, the engine would not apply the plan.
	}
	return rest
}

// removedEntries returns what the prior state has at the path of a top-level map, or of one of its entries.
func (p Plan) removedEntries(path prop.Path) prop.Map {
	f := p.Object.ByName(path[0].(string))
	if f.Attr.Type.Kind != tf.KindMap || len(path) > 2 {
		return nil
	}
	prior := tf.Get(p.Prior, f.Attr.Name)
	if len(path) == 2 {
		key := path[1].(string)
		prior = tf.Object{key: tf.Get(prior, key)}
	}
	return prop.As[prop.Map](p.ToPulumi(f.Attr.Type, f, prior))
}

func hasEntries(v any, entries prop.Map) bool {
	for key, entry := range entries {
		if !prop.Equal(prop.Get(v, key), entry) {
			return false
		}
	}
	return true
}
