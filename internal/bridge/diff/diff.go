// Package diff presents a Terraform plan as Pulumi's detailed diff.
//
// A detailed diff holds paths and no values. To draw "size: 1 => 2", the engine looks the path size up in
// the old outputs (or the old inputs) and in the new inputs. So a path must be right on both sides, and
// the engine cannot draw a value that only the plan has.
package diff

import (
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Plan is a planned change with the Pulumi properties around it.
type Plan struct {
	Object         *mapping.Object
	Prior, Planned tf.Value
	Causes         []tf.Path // of a replacement

	OldOutputs, OldInputs, Inputs prop.Map
	// ToPulumi converts a value of type t inside the field f.
	ToPulumi func(t *tf.Type, f *mapping.Field, v tf.Value) any
}

// Kind is what happens to a property.
type Kind int

// The kinds.
const (
	Update Kind = iota
	Add
	Delete
)

// Change is one entry of the diff.
type Change struct {
	Path       prop.Path
	Kind       Kind
	Replaces   bool
	FromInputs bool // the old side is to be drawn from the old inputs

	weight weight
}

// weight ranks changes by how much they tell the user.
type weight int

const (
	incidental weight = iota // a computed value becomes unknown, or null becomes empty
	provided                 // the provider changes a value of its own accord
	asked                    // the program sets the value, or used to
)

// Changes returns the changes that tell most about the plan, and for a replacement also those that tell most
// about its cause. Lesser ones follow from these and would bury them: when the program edits size, the
// diff names size, and not the updatedAt that becomes unknown with it.
func Changes(p Plan) ([]Change, []Undrawn) {
	w := walk{toPulumi: p.ToPulumi}
	root := node{
		t: p.Object.Type, prior: p.Prior, planned: p.Planned, causes: p.Causes,
		old: p.OldOutputs, oldInput: p.OldInputs, input: p.Inputs,
	}
	w.members(root, p.Object)
	w.changes = withoutMovedEntries(p, w.changes)
	undrawn := undrawnLeaves(p, w.changes, w.provided)

	replaces := func(c Change) bool { return c.Replaces }
	most := heaviest(w.changes)
	mostReplacing := heaviest(slices.DeleteFunc(slices.Clone(w.changes), func(c Change) bool { return !c.Replaces }))
	changes := slices.DeleteFunc(w.changes, func(c Change) bool {
		explainsReplacement := c.Replaces && c.weight == mostReplacing
		return c.weight < most && !explainsReplacement
	})
	if len(p.Causes) > 0 && !slices.ContainsFunc(changes, replaces) {
		// The cause is in neither state, because it is write-only.
		changes = append(changes, Change{Path: p.Object.PulumiPath(p.Causes[0]).Parsable(), Replaces: true})
	}
	return changes, undrawn
}

func heaviest(changes []Change) (most weight) {
	for _, c := range changes {
		most = max(most, c.weight)
	}
	return most
}
