package sim

import (
	"encoding/json"
	"reflect"
	"slices"
)

// Shrink returns a history that still fails, and from which no one part can be taken without making it pass.
func Shrink(h History, fails func(History) bool) History {
	for shrunk := true; shrunk; {
		shrunk = false
		// A cut that works changes the list of cuts, and the next one to try takes its place.
		for i := 0; ; {
			all := cuts(h)
			if i >= len(all) {
				break
			}
			smaller := h.clone()
			all[i](&smaller)
			if !reflect.DeepEqual(smaller, h) && fails(smaller) {
				h, shrunk = smaller, true
			} else {
				i++
			}
		}
	}
	return h
}

// A cut takes one part out of a history.
type cut func(*History)

// cuts lists the ways to make a history smaller, the largest first.
func cuts(h History) (all []cut) {
	for i := range slices.Backward(h.Runs) {
		all = append(all, func(h *History) { h.Runs = slices.Delete(h.Runs, i, i+1) })
	}
	for _, label := range h.labels() {
		all = append(all, inEveryRun(func(run *Run) {
			run.Resources = slices.DeleteFunc(run.Resources, func(r Resource) bool { return r.Label == label })
			run.Resources = withoutDanglingReferences(run.Resources)
		}))
	}
	all = append(all, func(h *History) { h.SDKv2 = false }, func(h *History) { h.ExplicitProvider = false })
	for _, clear := range clearers[Run]("Resources") {
		all = append(all, inEveryRun(clear))
	}
	for _, label := range h.labels() {
		for _, clear := range clearers[Resource]("Label", "Type") {
			all = append(all, inEveryRun(func(run *Run) {
				if r := run.resource(label); r != nil {
					clear(r)
				}
			}))
		}
	}
	for i, run := range h.Runs {
		for _, change := range cutsInRun(run) {
			all = append(all, func(h *History) { change(&h.Runs[i]) })
		}
	}
	return all
}

func cutsInRun(run Run) []func(*Run) {
	all := clearers[Run]("Resources")
	for i := range run.Faults {
		all = append(all, func(run *Run) { run.Faults = slices.Delete(run.Faults, i, i+1) })
		for _, clear := range clearers[Fault]("Call") {
			all = append(all, func(run *Run) { clear(&run.Faults[i]) })
		}
	}
	for i := range run.Resources {
		all = append(all, func(run *Run) {
			run.Resources = withoutDanglingReferences(slices.Delete(run.Resources, i, i+1))
		})
		for _, clear := range clearers[Resource]("Label", "Type") {
			all = append(all, func(run *Run) { clear(&run.Resources[i]) })
		}
	}
	return all
}

func inEveryRun(change func(*Run)) cut {
	return func(h *History) {
		for i := range h.Runs {
			change(&h.Runs[i])
		}
	}
}

// clearers returns, for each field of T but those that are kept, a function that clears it.
func clearers[T any](kept ...string) (all []func(*T)) {
	for field := range reflect.TypeFor[T]().Fields() {
		if !slices.Contains(kept, field.Name) {
			all = append(all, func(value *T) { reflect.ValueOf(value).Elem().FieldByIndex(field.Index).SetZero() })
		}
	}
	return all
}

// labels lists every resource that the history ever has.
func (h History) labels() []string {
	return h.distinct(func(r Resource) string { return r.Label })
}

func (h History) distinct(property func(Resource) string) (all []string) {
	for _, run := range h.Runs {
		for _, r := range run.Resources {
			all = append(all, property(r))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// clone cannot fail, since a history is plain data.
func (h History) clone() (copied History) {
	encoded, _ := json.Marshal(h)
	_ = json.Unmarshal(encoded, &copied)
	return copied
}
