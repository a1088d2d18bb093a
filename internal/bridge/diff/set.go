package diff

import (
	"slices"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// element is a member of a set that the other side lacks.
type element struct {
	value tf.Value
	shown any // the value as a program sees it
	drawn int // its index in the array that the engine draws it from, or -1
	input int // of a prior element, its index in the old inputs, or -1
}

// set pairs elements by content, because by index one insertion would change them all.
// An element that leaves and a similar one that arrives are shown as an edit, such as rules[3].port.
func (w *walk) set(n node, prior, planned tf.List) {
	if len(n.causes) > 0 {
		n.causes = []tf.Path{{}} // Terraform's paths cannot name an element, so each may be the cause.
	}
	leaving := w.missingFrom(n, prior, planned, n.old, n.oldInput)
	arriving := w.missingFrom(n, planned, prior, n.input, nil)
	if drawsBetterFromInputs(n, leaving, arriving) {
		n.old, n.fromInputs = n.oldInput, true
		for i := range leaving {
			leaving[i].drawn = leaving[i].input
		}
	}
	if slices.ContainsFunc(slices.Concat(leaving, arriving), func(e element) bool { return e.drawn < 0 }) {
		return // The engine could not find that element, so the set is shown whole.
	}

	removed, added := map[int]tf.Value{}, map[int]tf.Value{}
	for _, e := range leaving {
		removed[e.drawn] = e.value
	}
	for i, j := range prop.Pair(shownOf(arriving), shownOf(leaving)) {
		if j >= 0 && w.editedElement(n, leaving[j], arriving[i]) {
			delete(removed, leaving[j].drawn)
		} else {
			added[arriving[i].drawn] = arriving[i].value
		}
	}
	for i := range max(len(prop.As[[]any](n.old)), len(prop.As[[]any](n.input))) {
		_, isRemoved := removed[i]
		_, isAdded := added[i]
		if isAdded || isRemoved {
			c := n.child(i, i, n.t.Elem, removed[i], added[i])
			if !isAdded {
				c.input = nil
			}
			w.whole(c)
		}
	}
}

// editedElement records the changes inside one element, and reports whether it did. It does not if the
// program both edited and moved the element: the engine draws both sides of a change from one index.
func (w *walk) editedElement(n node, was, now element) bool {
	if n.t.Elem.Kind != tf.KindObject {
		return false
	}
	c := n.child(now.drawn, now.drawn, n.t.Elem, was.value, now.value)
	c.old, c.oldInput = prop.Item(n.old, was.drawn), prop.Item(n.oldInput, was.input)
	trial := walk{toPulumi: w.toPulumi}
	trial.value(c)
	if was.drawn != now.drawn && heaviest(trial.changes) == asked {
		return false
	}
	w.changes = append(w.changes, trial.changes...)
	w.provided = append(w.provided, trial.provided...)
	return true
}

// missingFrom returns the items that are not among others, each with its index in the arrays drawn and inputs.
func (w *walk) missingFrom(n node, items, others tf.List, drawn, inputs any) (missing []element) {
	has := make(map[string]bool, len(others))
	for _, other := range others {
		has[tf.Key(n.t.Elem, other)] = true
	}
	var indexes []int
	for i, item := range items {
		if !has[tf.Key(n.t.Elem, item)] {
			indexes = append(indexes, i)
		}
	}
	if indexes == nil {
		return nil
	}
	shown := w.toPulumi(n.t, n.f, items).([]any)
	inDrawn, inInputs := locate(shown, prop.As[[]any](drawn)), locate(shown, prop.As[[]any](inputs))
	for _, i := range indexes {
		missing = append(missing, element{items[i], shown[i], inDrawn[i], inInputs[i]})
	}
	return missing
}

// locate returns the index of each item in an array, or -1. If both have the same length,
// the items that match nothing, such as unknowns, take the places that are left.
func locate(items, array []any) []int {
	places := prop.Pair(items, array)
	taken := make([]bool, len(array))
	for _, place := range places {
		if place >= 0 {
			taken[place] = true
		}
	}
	free := 0
	for i, place := range places {
		if place < 0 && len(items) == len(array) {
			free += slices.Index(taken[free:], false)
			places[i] = free
			taken[free] = true
		}
	}
	return places
}

// drawsBetterFromInputs reports whether to take the old side from the old inputs. The outputs hold a set in the
// provider's order, but an element that the program edits in place has one index in the old and the new inputs.
func drawsBetterFromInputs(n node, leaving, arriving []element) bool {
	return len(arriving) > 0 && !prop.Equal(n.oldInput, n.input) &&
		!slices.ContainsFunc(leaving, func(e element) bool { return e.input < 0 }) &&
		slices.ContainsFunc(leaving, func(e element) bool { return e.input != e.drawn })
}

func shownOf(elements []element) []any {
	shown := make([]any, len(elements))
	for i, e := range elements {
		shown[i] = e.shown
	}
	return shown
}
