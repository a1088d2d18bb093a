package sim

import "slices"

// Invariant 2: every object in the cloud is in the state, unless the run said that one may exist.
const (
	objectLost  Kind = "2: an object is not in the state"
	engineBroke Kind = "2: the engine crashed or left a state that is not valid"
)

const mayExist = "may exist"

func (r *round) checkRecorded() (violations []Violation) {
	for _, o := range r.cloud.objects {
		if !r.recorded(o) && !r.strays[o.serial] && r.imports[o.label()] != o.serial {
			resource := Resource{Label: o.label(), Type: o.typ}
			violations = append(violations, breach(objectLost, resource, "nothing was said of #%d", o.serial))
		}
	}
	return violations
}

func (w *world) recorded(o object) bool {
	return slices.ContainsFunc(w.state, func(e entry) bool { return e.standsFor(w.cloud, o.serial) })
}

// noteStrays notes the objects that the run has left outside the state with the user's knowledge.
func (r *round) noteStrays() {
	for _, o := range r.cloud.objects {
		announced := !r.before.cloud.has(o.serial) && r.update.said(o.label(), mayExist)
		retained := slices.ContainsFunc(r.before.state, func(e entry) bool {
			return e.RetainOnDelete && e.standsFor(r.cloud, o.serial)
		})
		switch {
		case r.recorded(o):
			delete(r.strays, o.serial)
		case announced || retained:
			r.strays[o.serial] = true
		}
		// An object that has been adopted must stay in the state like any other.
		if r.imports[o.label()] == o.serial && !r.recorded(o) && r.before.recorded(o) {
			delete(r.imports, o.label())
		}
	}
}
