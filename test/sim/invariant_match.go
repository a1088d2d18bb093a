package sim

import (
	"reflect"
	"slices"
	"strings"
)

// Invariant 1: after a green run, the cloud matches the program.
const (
	objectMissing Kind = "1: an object is missing"
	// ReplacementDeleted and RequestedReplacementDeleted say that deleting the old object deleted the new one.
	// The first is for a change that the provider cannot make in place, the second for an option or a flag.
	ReplacementDeleted          Kind = "1: a replacement deleted its new object"
	RequestedReplacementDeleted Kind = "1: a requested replacement deleted its new object"
	// FailedUpdateForgotten is a value that the state has and the object lacks, since its update failed.
	FailedUpdateForgotten Kind = "1: a failed update was not repeated"
	wrongValue            Kind = "1: an object has a wrong value"
	objectUnfinished      Kind = "1: a half-made object was kept"
	ignoredValueChanged   Kind = "1: an ignored value was changed"
)

func (r *round) checkMatch() (violations []Violation) {
	if !r.update.green() {
		return nil
	}
	// sound has the objects that are as they should be. Only their outputs can be told from the cloud.
	sound := map[string]*object{}
	for _, resource := range r.run.Resources {
		if !r.run.targets(resource.Label) {
			continue
		}
		found := current(r.state, resource.Label).object(r.cloud)
		wrong := r.mismatches(resource, found, sound)
		if len(wrong) == 0 {
			sound[resource.Label] = found
		}
		violations = append(violations, wrong...)
	}
	return violations
}

func (r *round) mismatches(resource Resource, found *object, sound map[string]*object) (violations []Violation) {
	if found == nil {
		// A program that sets nothing is matched by an object that was reset.
		reset := blank(resource.Type, resource.Label)
		if tempers[resource.Type].resets && len(r.mismatches(resource, reset, sound)) == 0 {
			return nil
		}
		return []Violation{breach(r.whyMissing(resource), resource, "the cloud has no object for it")}
	}
	if found.unfinished {
		return []Violation{breach(objectUnfinished, resource, "the create of #%d failed halfway", found.serial)}
	}
	wanted := r.wanted(resource, sound)
	for _, path := range r.comparedPaths(resource) {
		have, want := at(found.values, path), at(wanted, path)
		kind := r.whyWrong(resource, path, want)
		if slices.Contains(resource.IgnoreChanges, path) {
			earlier := current(r.before.state, resource.Label).object(r.before.cloud)
			if earlier == nil || earlier.serial != found.serial {
				continue
			}
			want, kind = at(earlier.values, path), ignoredValueChanged
		}
		if !reflect.DeepEqual(have, want) {
			violations = append(violations, breach(kind, resource, "%s is %v, and should be %v", path, have, want))
		}
	}
	return violations
}

// wanted returns what the cloud should hold for a resource.
func (r *round) wanted(resource Resource, sound map[string]*object) values {
	wanted := resource.literals()
	for name, ref := range resource.references() {
		if other := sound[ref.label]; other != nil {
			wanted[name] = other.values[ref.output]
		} else if stored := current(r.state, ref.label); stored != nil {
			wanted[name] = stored.stored[ref.output]
		}
	}
	tags := tagsOf(wanted)
	if r.run.Team != "" {
		tags["team"] = r.run.Team
	}
	wanted["tags"] = tags
	wanted["encrypted"] = true
	return wanted
}

func (r *round) comparedPaths(resource Resource) []string {
	paths := []string{
		"label", "mode", "parent", "size", "link", "token", "content", "password", "password_version",
		"tags.owner", "tags.tier", "tags.team",
	}
	if key := tempers[resource.Type].key; key != "" {
		paths = append(paths, key)
	}
	if resource.literals()["name"] != nil {
		paths = append(paths, "name")
	}
	if r.run.Release >= withEncryption {
		paths = append(paths, "encrypted")
	}
	return paths
}

func at(v values, path string) any {
	if tag, isTag := strings.CutPrefix(path, "tags."); isTag {
		return tagsOf(v)[tag]
	}
	return v[path]
}

func (r *round) whyMissing(resource Resource) Kind {
	made := func(serial int) bool {
		return r.update.wrote(resource.Label, func(e event) bool {
			return e.op == "create" && e.object.serial == serial
		})
	}
	deletedWhatItMade := r.update.wrote(resource.Label, func(e event) bool {
		return e.op == "delete" && !e.failed && made(e.object.serial)
	})
	switch {
	case !deletedWhatItMade:
		return objectMissing
	case r.fixedInputChanged(resource):
		return ReplacementDeleted
	case r.replacementRequested(resource):
		return RequestedReplacementDeleted
	}
	return objectMissing
}

func (r *round) whyWrong(resource Resource, path string, want any) Kind {
	last := r.cloud.lastEvent(func(e event) bool { return e.object.label() == resource.Label })
	stateClaimsIt := want != nil && at(current(r.state, resource.Label).stored, path) == want
	if last.op == "update" && last.failed && !last.unanswered && stateClaimsIt {
		return FailedUpdateForgotten
	}
	return wrongValue
}
