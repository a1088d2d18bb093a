package sim

import (
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// outcome is what could be seen of one preview or update.
type outcome struct {
	enginetest.Result
	program Run
	// given has the inputs of each resource that the program got as far as declaring.
	given  map[string]prop.Map
	writes []event
	// faults are those that struck.
	faults []Fault
}

func (o outcome) green() bool { return o.Err == nil }

// said reports whether the run told the user something about a resource.
func (o outcome) said(label, words string) bool {
	return slices.ContainsFunc(o.Diagnostics, func(d enginetest.Diagnostic) bool {
		return labelOf(d.URN) == label && strings.Contains(d.Message, words)
	})
}

func (o outcome) failedWith(words string) bool {
	return o.Err != nil && strings.Contains(o.Err.Error(), words)
}

func (o outcome) wrote(label string, matches func(event) bool) bool {
	return slices.ContainsFunc(o.writes, func(e event) bool { return e.object.label() == label && matches(e) })
}

func (o outcome) changedNothing() bool {
	return !slices.ContainsFunc(o.Steps, func(step enginetest.Step) bool { return step.Op != enginetest.Same })
}

// deleteFirst stands for the delete of a replacement that comes before its create.
const deleteFirst enginetest.Op = "delete-first"

// steps returns the steps that change a resource, in order.
func (o outcome) steps(label string) (ops []enginetest.Op) {
	declared := false
	for _, step := range o.Steps {
		switch op := step.Op; {
		case labelOf(step.Name) != label || step.IsProvider() || op == enginetest.Refresh || op == enginetest.Replace:
		case op == enginetest.Same:
			declared = true
		case op == enginetest.DeleteReplaced && !declared && o.program.resource(label) != nil:
			ops = append(ops, deleteFirst)
		default:
			declared = declared || op != enginetest.Delete
			ops = append(ops, op)
		}
	}
	return ops
}

// entry is a resource in the stack's state.
type entry struct {
	enginetest.State
	label, typ string
	// stored has the outputs without their secret marks, and the id.
	stored values
}

func entries(states []enginetest.State) (all []entry) {
	for _, state := range states {
		if state.IsProvider() {
			continue
		}
		stored := prop.Plain(state.Outputs).(prop.Map)
		stored["id"] = state.ID
		typ := strings.ToLower(state.Type[strings.LastIndex(state.Type, ":")+1:])
		all = append(all, entry{State: state, label: labelOf(state.Name), typ: typ, stored: stored})
	}
	return all
}

// current returns the resource's entry that is not waiting to be deleted, or nil.
func current(state []entry, label string) *entry {
	i := slices.IndexFunc(state, func(e entry) bool { return e.label == label && !e.PendingDelete })
	if i < 0 {
		return nil
	}
	return &state[i]
}

func hasPendingDelete(state []entry, label string) bool {
	return slices.ContainsFunc(state, func(e entry) bool { return e.label == label && e.PendingDelete })
}

// object returns the object that the entry stands for, or nil.
func (e *entry) object(c *cloud) *object {
	if e == nil || e.PendingReplacement {
		return nil
	}
	return c.find(e.typ, e.stored)
}

func (e *entry) standsFor(c *cloud, serial int) bool {
	found := e.object(c)
	return found != nil && found.serial == serial
}
