// Package diff presents a Terraform plan as Pulumi's detailed diff.
//
// The engine draws each change from the old outputs (or inputs) and the new inputs at its
// path. So a path must be right on both sides, and a value that only the plan has cannot be drawn.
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
	// Show converts a value of type t inside the field f.
	Show func(t *tf.Type, f *mapping.Field, v tf.Value) any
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

// Undrawn is a known new value that is not among the inputs, such as a default.
type Undrawn struct {
	Path     prop.Path
	Old, New any
}

// weight ranks changes by how much they tell the user.
type weight int

const (
	incidental weight = iota // a computed value becomes unknown, or null becomes empty
	provided                 // the provider changes a value of its own accord
	asked                    // the program sets it, or did
)

// Changes returns the changes that say most about the plan, and for a replacement the
// ones that say most about its cause. Lesser ones follow from those and would bury them.
func Changes(p Plan) ([]Change, []Undrawn) {
	w := walk{show: p.Show}
	w.members(node{
		t: p.Object.Type, prior: p.Prior, planned: p.Planned, causes: p.Causes,
		old: p.OldOutputs, oldInput: p.OldInputs, input: p.Inputs,
	}, p.Object)

	most, mostReplacing := heaviest(w.changes, false), heaviest(w.changes, true)
	changes := slices.DeleteFunc(w.changes, func(c Change) bool {
		return c.weight < most && (!c.Replaces || c.weight < mostReplacing)
	})
	if len(p.Causes) > 0 && !slices.ContainsFunc(changes, func(c Change) bool { return c.Replaces }) {
		// The cause is in neither state: it is write-only.
		changes = append(changes, Change{Path: p.Object.PulumiPath(p.Causes[0]), Replaces: true})
	}
	return changes, w.undrawn
}

func heaviest(changes []Change, replacing bool) (most weight) {
	for _, c := range changes {
		if c.Replaces || !replacing {
			most = max(most, c.weight)
		}
	}
	return most
}
