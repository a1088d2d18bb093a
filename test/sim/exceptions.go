package sim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// exception excuses the breaches that one limit of Pulumi's engine causes, and that no plugin could prevent.
type exception struct {
	name string
	// limit is how the list of the engine's limits in docs/behaviour.md states it.
	limit   string
	excuses func(*round, Violation) bool
}

var exceptions = []exception{
	{
		name:    "failed-delete",
		limit:   "A failed delete records no progress.",
		excuses: goneByFailedDelete,
	},
	{
		name:    "half-made-repair",
		limit:   "If a repair fails halfway, and what it made cannot be deleted either, that object cannot be recorded as tainted.",
		excuses: leftByFailedRepair,
	},
	{
		name:    "update-after-failed-repair",
		limit:   "If a repair fails after a replacement that you forced with `--replace`, the next update",
		excuses: updatedWhileDamaged,
	},
	{
		name:    "failed-create",
		limit:   "A create that fails without returning an object leaves the old object's state as it was",
		excuses: overwrittenByLostCreate,
	},
	{
		name:    "pending-delete",
		limit:   "An old object that a failed run left behind is deleted only at the end of the next run",
		excuses: blockedByPendingDelete,
	},
	{
		name:    "retried-update",
		limit:   "After an error hook has retried an update with success, the next run shows one more update.",
		excuses: keptErrorsOfRetriedUpdate,
	},
	{
		name:    "renamed-in-plan",
		limit:   "A saved plan fails if a resource is renamed and deleted first in the same run.",
		excuses: deletedUnderFormerName,
	},
	{
		name:    "unknown-order",
		limit:   "A replacement that a preview shows because of an unknown value may delete first",
		excuses: orderHungOnUnknown,
	},
	{
		name:    "needless-in-plan",
		limit:   "A saved plan can fail if a delete-first that it shows turns out to be needless",
		excuses: dependentWasSpared,
	},
	{
		name:    "renamed-under-target",
		limit:   "Renaming a resource under `--target` can leave it twice in the state",
		excuses: storedTwice,
	},
	{
		name:    "only-old-object",
		limit:   "A delete-first crashes the engine if a dependent has only an old object left in the state.",
		excuses: crashedOnOldObject,
	},
	{
		name:    "dependent-with-old-object",
		limit:   "If it has a current object too, the engine creates another and leaves both in the state.",
		excuses: recreatedBesideCurrent,
	},
	{
		name:    "import-under-target",
		limit:   "An import under `--target` leaves a state that is not valid, if it depends on a new resource",
		excuses: importedWithoutDependency,
	},
	{
		name:    "replace-with-of-old-release",
		limit:   "A delete-first fails on a resource that has `replaceWith` on it",
		excuses: providerNotLoaded,
	},
	{
		name:    "old-object-in-plan",
		limit:   "A saved plan fails on such an old object, if a replacement that it shows turns out to be needless.",
		excuses: oldObjectBreaksPlan,
	},
	{
		name:    "refreshed-old-object",
		limit:   "A refresh reads such an old object without the new one's inputs",
		excuses: secretInOldObject,
	},
}

// exceptionFor returns the name of the exception that excuses a breach, or nothing.
func (r *round) exceptionFor(v Violation) string {
	for _, e := range exceptions {
		if e.excuses(r, v) {
			return e.name
		}
	}
	return ""
}

// lastEffect returns the latest write to the resource's objects that had an effect.
func (w *world) lastEffect(label string) event {
	return w.cloud.lastEvent(func(e event) bool { return e.object.label() == label && e.done })
}

// beganWithOldObject reports whether an earlier run has left any old object to be deleted.
func (r *round) beganWithOldObject() bool {
	return slices.ContainsFunc(r.before.state, func(e entry) bool { return e.PendingDelete })
}

// goneByFailedDelete: the state still has an object that a delete removed before it failed. Only a refresh can tell.
// The delete of a replaced object is no excuse: the engine repeats it, and the plugin can then look after the new one.
func goneByFailedDelete(r *round, v Violation) bool {
	last := r.lastEffect(v.Label)
	// A read after the failure shows that an object is gone, unless it fails too or the type only resets.
	unseen := last.unreadable || tempers[v.Type].resets
	return v.Kind == objectMissing && last.op == "delete" && last.failed && !last.replacedBefore && unseen
}

// leftByFailedRepair: a repair is part of a delete, which cannot save state. The run must have named the way out.
func leftByFailedRepair(r *round, v Violation) bool {
	made := r.cloud.lastEvent(func(e event) bool { return e.op == "create" && e.done && e.object.label() == v.Label })
	return v.Kind == objectUnfinished && made.calledHalfMade
}

// updatedWhileDamaged: the failed delete could save nothing. Nor could the create before it ask for a refresh, since the
// engine does not say that it is for a replacement. The run must have named the way out, which this one did not take.
func updatedWhileDamaged(r *round, v Violation) bool {
	var previous event
	isHidden := false // The damage stays hidden until a write sends the content again.
	for _, write := range r.cloud.log {
		if write.object.label() != v.Label {
			continue
		}
		hides := previous.calledDamaged && write.op == "update" && !write.refreshed
		isHidden = (isHidden || hides) && write.op != "create" && write.object.values["content"] == nil
		previous = write
	}
	return isHidden && v.Kind == wrongValue && strings.HasPrefix(v.Detail, "content is ")
}

// overwrittenByLostCreate: a replacement's create overwrote the old object, and its reply was lost. The state has the
// old values, so a program that goes back to them sees no change.
func overwrittenByLostCreate(r *round, v Violation) bool {
	wasOverwritten := func(label string) bool {
		made := r.cloud.lastEvent(func(e event) bool { return e.op == "create" && e.done && e.object.label() == label })
		return made.unanswered && made.overwrote != 0
	}
	if v.Kind == secretLeaked {
		// A read of the old object finds the lost create's secret, of which neither state nor program knows.
		return slices.ContainsFunc(r.before.state, func(e entry) bool {
			last := r.before.lastEffect(e.label)
			resource := r.run.resource(e.label)
			isInProgram := resource != nil && strings.Contains(resource.tokenText(), v.sign)
			isLost := last.op == "create" && last.unanswered
			return isLost && !isInProgram && strings.Contains(fmt.Sprint(last.object), v.sign)
		})
	}
	if resource := r.run.resource(v.Label); resource != nil && v.Kind == wrongValue {
		for input, target := range resource.references() {
			if strings.HasPrefix(v.Detail, input+" is ") && wasOverwritten(target.label) {
				return true // It was given an output of the old object.
			}
		}
	}
	return (v.Kind == wrongValue || v.Kind == objectMissing) && wasOverwritten(v.Label)
}

// blockedByPendingDelete: a program goes back to the key of an old object, whose delete comes after every create.
func blockedByPendingDelete(r *round, v Violation) bool {
	resource := r.run.resource(v.Label)
	if v.Kind != noWayOut || resource == nil || !r.update.said(v.Label, alreadyExists) {
		return false
	}
	obstacle := r.cloud.obstacle(v.Type, r.given(*resource))
	return obstacle != nil && slices.ContainsFunc(r.state, func(e entry) bool {
		return e.PendingDelete && e.standsFor(r.cloud, obstacle.serial)
	})
}

// keptErrorsOfRetriedUpdate: the engine stores the first attempt's errors, and updates whatever has errors.
func keptErrorsOfRetriedUpdate(r *round, v Violation) bool {
	stored := current(r.state, v.Label)
	return v.Kind == neverSettles && stored != nil && len(stored.InitErrors) > 0 &&
		r.update.said(v.Label, "retrying update") && slices.Equal(v.steps, []enginetest.Op{enginetest.Update})
}

// deletedUnderFormerName: the plan has the delete under the resource's new name, and the step has the former one.
func deletedUnderFormerName(r *round, v Violation) bool {
	if v.Kind != planViolated || !r.update.failedWith("delete-replaced is not allowed by the plan: no steps") {
		return false
	}
	return slices.ContainsFunc(r.run.Resources, func(resource Resource) bool {
		stored := current(r.before.state, resource.Label)
		renamed := stored != nil && stored.Name != programName(resource.Label, resource.Renames)
		return renamed && slices.Contains(r.preview.steps(resource.Label), deleteFirst)
	})
}

// orderHungOnUnknown: whether two objects collide can hang on a value that only the update knows. The preview named
// the replacement, and could not know its order.
func orderHungOnUnknown(r *round, v Violation) bool {
	if v.Kind != stepNotNamed && v.Kind != planViolated {
		return false
	}
	return slices.ContainsFunc(r.run.Resources, func(resource Resource) bool {
		label := resource.Label
		deletedFirst := v.Label == label && slices.Contains(r.update.steps(label), deleteFirst) ||
			r.update.said(label, "delete-replaced is not allowed by the plan")
		return deletedFirst && r.uncertain(label) &&
			slices.Contains(r.preview.steps(label), enginetest.CreateReplacement)
	})
}

// storedTwice: the engine copies the resource's old state for a dependent that is not targeted, beside its new one.
func storedTwice(r *round, v Violation) bool {
	if v.Kind != engineBroke || len(r.run.Target) == 0 {
		return false
	}
	return slices.ContainsFunc(r.run.Resources, func(res Resource) bool {
		name := programName(res.Label, res.Renames)
		stored := current(r.before.state, res.Label)
		return stored != nil && stored.Name != name &&
			r.update.failedWith("duplicate resource "+enginetest.URN(token(res.Type), name))
	})
}

// crashedOnOldObject: the engine deletes the dependent's old object, and then looks for a current one to replace.
func crashedOnOldObject(r *round, v Violation) bool {
	return v.Kind == engineBroke && r.update.failedWith("cannot recreate a resource that doesn't exist") &&
		r.beganWithOldObject()
}

// recreatedBesideCurrent: in a delete-first the engine deletes a dependent's old object, and takes that for the
// current one. It then creates another, and the state has the resource twice.
func recreatedBesideCurrent(r *round, v Violation) bool {
	return v.Kind == engineBroke && slices.ContainsFunc(r.before.state, func(e entry) bool {
		stored := current(r.before.state, e.label)
		return e.PendingDelete && stored != nil && slices.Contains(r.update.steps(e.label), enginetest.Delete) &&
			r.update.failedWith("duplicate resource ")
	})
}

// secretInOldObject: the new object has overwritten the old one, whose refresh therefore finds the new one's secret.
// The engine does not tell a plugin that the two belong together.
func secretInOldObject(r *round, v Violation) bool {
	if v.Kind != secretLeaked {
		return false
	}
	inOld := func(e entry) bool { return e.PendingDelete && showsInClear(e.Outputs, v.sign) }
	inCurrent := func(e entry) bool { return !e.PendingDelete && showsInClear(e.Outputs, v.sign) }
	wasStored := slices.ContainsFunc(r.before.state, inOld)
	isStored := r.run.Refresh && slices.ContainsFunc(r.state, inOld)
	wasPrinted := r.run.Refresh && strings.HasSuffix(v.Detail, "output") && r.beganWithOldObject()
	return (wasStored || isStored || wasPrinted) && !slices.ContainsFunc(r.state, inCurrent)
}

func showsInClear(properties prop.Map, sign string) bool {
	for node, isSecret := range prop.Nodes(properties) {
		if text, isText := node.(string); isText && !isSecret && strings.Contains(text, sign) {
			return true
		}
	}
	return false
}

// importedWithoutDependency: the engine refuses the import for its dependency, and records it all the same.
func importedWithoutDependency(r *round, v Violation) bool {
	imports := slices.ContainsFunc(r.update.Steps, func(step enginetest.Step) bool { return step.Op == enginetest.Import })
	return v.Kind == engineBroke && imports && r.update.failedWith("not specified in --target list") &&
		r.update.failedWith("refers to missing resource")
}

// providerNotLoaded: the engine deletes a resource along with another one, before it has loaded that resource's provider.
func providerNotLoaded(r *round, v Violation) bool {
	isEarlyDelete := func(step enginetest.Step) bool { return step.Op == enginetest.DeleteReplaced && !step.Done }
	return v.Kind == noWayOut && r.update.failedWith("unknown provider '") &&
		slices.ContainsFunc(r.update.Steps, isEarlyDelete)
}

// dependentWasSpared: the plan has a delete-first take a dependent along. The engine holds the dependent to those
// steps, and to the inputs of its new object, although the unknown value turned out to be the old one.
func dependentWasSpared(r *round, v Violation) bool {
	labels := r.history.labels()
	wasNeedless := func(label string) bool {
		return r.uncertain(label) && slices.Contains(r.preview.steps(label), deleteFirst) &&
			!slices.Contains(r.update.steps(label), deleteFirst)
	}
	return v.Kind == planViolated && slices.ContainsFunc(labels, func(label string) bool {
		wasTakenAlong := slices.ContainsFunc(labels, func(above string) bool {
			return r.replacedAlong[dependency{label, above}] && wasNeedless(above)
		})
		if r.run.resource(label) == nil {
			return wasTakenAlong && slices.Contains(r.preview.steps(label), enginetest.DeleteReplaced) &&
				r.update.failedWith("is constrained to delete-replaced")
		}
		isRefused := r.update.said(label, "violates plan") || r.update.said(label, "is constrained to delete-replaced")
		return wasTakenAlong && wasNeedless(label) && isRefused
	})
}

// oldObjectBreaksPlan: a plan has one list of steps for a resource and its old object together. The engine
// holds the old object's delete to a step of the replacement that did not take place.
func oldObjectBreaksPlan(r *round, v Violation) bool {
	return v.Kind == planViolated && r.update.failedWith("this resource is constrained to replace") &&
		slices.ContainsFunc(r.before.state, func(e entry) bool {
			return e.PendingDelete && slices.Contains(r.preview.steps(e.label), deleteFirst)
		})
}
