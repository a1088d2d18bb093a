package sim

import (
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Invariant 3: an object whose inputs did not change is not recreated, unless a real collision forced a delete-first
// above it. A delete-first with no collision is a breach in itself, whether or not it takes another object along.
const (
	needlessRecreation  Kind = "3: an object was recreated needlessly"
	needlessDeleteFirst Kind = "3: an object was deleted first needlessly"
)

func (r *round) checkRecreation() (violations []Violation) {
	for _, resource := range r.run.Resources {
		label := resource.Label
		if current(r.before.state, label).object(r.before.cloud) == nil || r.takenAlong(label) {
			continue
		}
		deletedFirst := slices.Contains(r.update.steps(label), deleteFirst)
		created := r.update.wrote(label, func(e event) bool { return e.op == "create" })
		// Where creates overwrite, finishing an earlier run's replacement deletes the new object, which is made again.
		mended := tempers[resource.Type].overwrites && hasPendingDelete(r.before.state, label) &&
			!slices.Contains(r.update.steps(label), enginetest.CreateReplacement)
		switch {
		case (deletedFirst || created && !mended) && !r.mustReplace(resource):
			violations = append(violations, breach(needlessRecreation, resource, "nothing called for a new object"))
		case deletedFirst && !r.mustDeleteFirst(resource):
			violations = append(violations, breach(needlessDeleteFirst, resource, "both objects can exist at once"))
		}
	}
	return violations
}

// given returns the inputs that the update's program gave, or nil if it did not get that far.
func (r *round) given(resource Resource) values {
	plain, _ := prop.Plain(r.update.given[resource.Label]).(prop.Map)
	return plain
}

func (r *round) mustReplace(resource Resource) bool {
	if r.update.given[resource.Label] == nil {
		return false
	}
	return r.fixedInputChanged(resource) || r.replacementRequested(resource) || r.createFailed(resource.Label)
}

// differs reports whether an input differs from the state, or from the object if that has come apart from the state.
func (r *round) differs(resource Resource, name string) bool {
	stored := current(r.before.state, resource.Label)
	if stored == nil || slices.Contains(resource.IgnoreChanges, name) {
		return false
	}
	given := r.given(resource)[name]
	if name == "name" && given == nil {
		return strings.HasPrefix(text(stored.stored, name), fixedNamePrefix)
	}
	found := stored.object(r.before.cloud)
	return given != stored.stored[name] || found != nil && given != found.values[name]
}

func (r *round) fixedInputChanged(resource Resource) bool {
	return slices.ContainsFunc(tempers[resource.Type].fixed(), func(name string) bool {
		return r.differs(resource, name)
	})
}

func (r *round) replacementRequested(resource Resource) bool {
	stored := current(r.before.state, resource.Label)
	triggered := stored != nil && stored.ReplacementTrigger != nil &&
		stored.ReplacementTrigger != float64(resource.Trigger)
	leaderReplaced := slices.ContainsFunc(r.update.steps(resource.ReplaceWith), func(op enginetest.Op) bool {
		return op == enginetest.CreateReplacement || op == deleteFirst
	})
	return triggered || leaderReplaced || slices.Contains(r.run.Replace, resource.Label) ||
		slices.ContainsFunc(resource.ReplaceOnChanges, func(name string) bool { return r.differs(resource, name) })
}

// createFailed reports whether the resource's object came of a create that did not report success.
func (r *round) createFailed(label string) bool {
	found := current(r.before.state, label).object(r.before.cloud)
	return found != nil && slices.ContainsFunc(r.before.cloud.log, func(e event) bool {
		return e.op == "create" && e.failed && e.object.serial == found.serial
	})
}

// mustDeleteFirst reports whether the user asked for that order, or the new object would collide with the old.
func (r *round) mustDeleteFirst(resource Resource) bool {
	stored := current(r.before.state, resource.Label)
	if stored == nil {
		return false
	}
	// The documented rule takes a fixed name that stays the same for a collision, unless the id shows a part that
	// changes. The id of a record with no parent shows none, so that record is deleted first when it gets a parent.
	given := r.given(resource)
	keepsBareName := given["name"] != nil && strings.Trim(stored.ID, "/") == given["name"]
	return resource.DeleteBeforeReplace || keepsBareName || tempers[resource.Type].collide(given, stored.stored)
}

// takenAlong reports whether a rightful delete-first above the resource made the engine replace it too.
func (r *round) takenAlong(label string) bool {
	// A resource that the program has dropped can still be a link in the chain.
	return slices.ContainsFunc(r.history.labels(), func(above string) bool {
		// The engine takes along any dependent that is due for replacement, as one is whose create failed.
		forces, depends := r.replacedAlong[dependency{label, above}]
		if !depends || !forces && !r.createFailed(label) {
			return false
		}
		resource := r.run.resource(above)
		if resource == nil {
			return r.takenAlong(above)
		}
		gone := current(r.before.state, above).object(r.before.cloud) == nil
		return (gone || r.mustReplace(*resource)) && r.mustDeleteFirst(*resource) || r.takenAlong(above)
	})
}
