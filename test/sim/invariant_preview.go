package sim

import (
	"slices"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Invariant 5: the preview named the steps that were taken.
const (
	previewWrote  Kind = "5: a preview changed the cloud"
	previewFailed Kind = "5: the preview failed and the update did not"
	stepNotNamed  Kind = "5: a step was not in the preview"
	stepNotTaken  Kind = "5: a step of the preview was not taken"
	planViolated  Kind = "5: the saved plan did not hold"
)

func (r *round) checkPreview() (violations []Violation) {
	switch {
	case r.preview == nil:
		return nil
	case len(r.preview.writes) > 0:
		return []Violation{{Kind: previewWrote, Detail: r.preview.writes[0].op}}
	case !r.preview.green() && len(r.preview.faults) == 0 && r.update.green():
		return []Violation{{Kind: previewFailed, Detail: r.preview.Err.Error()}}
	case !r.preview.green():
		return nil
	case len(r.update.faults) == 0 && (r.update.failedWith("violates plan") || r.update.failedWith("by the plan")):
		return []Violation{{Kind: planViolated, Detail: r.update.Err.Error()}}
	}
	for _, label := range r.history.labels() {
		resource := Resource{Label: label}
		if declared := r.run.resource(label); declared != nil {
			resource = *declared
		}
		named, taken := r.preview.steps(label), r.update.steps(label)
		wrote := r.update.wrote(label, func(event) bool { return true })
		switch {
		case !covers(named, taken, r.uncertain(label)) || wrote && len(named) == 0:
			violations = append(violations, breach(stepNotNamed, resource, "previewed %v, and took %v", named, taken))
		case r.update.green() && !r.uncertain(label) && !covers(taken, named, false):
			violations = append(violations, breach(stepNotTaken, resource, "previewed %v, and took %v", named, taken))
		}
	}
	return violations
}

// milder has the steps that a preview may name, where it cannot know, for one that turns out to do less harm.
var milder = map[enginetest.Op]enginetest.Op{
	enginetest.Update:         enginetest.CreateReplacement,
	enginetest.DeleteReplaced: deleteFirst,
	enginetest.Delete:         enginetest.DeleteReplaced, // for a dependent that the program no longer has
}

func covers(named, taken []enginetest.Op, uncertain bool) bool {
	return !slices.ContainsFunc(taken, func(op enginetest.Op) bool {
		return !slices.Contains(named, op) && (!uncertain || !slices.Contains(named, milder[op]))
	})
}

// uncertain reports whether the preview had to reckon with an unknown value, which may turn out to be unchanged.
func (r *round) uncertain(label string) bool {
	if prop.HasUnknown(r.preview.given[label]) {
		return true
	}
	return slices.ContainsFunc(r.history.labels(), func(above string) bool {
		return r.replacedAlong[dependency{label, above}] && r.uncertain(above)
	})
}
