package diff

import (
	"slices"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// element is a member of a set that the other side lacks.
type element struct {
	value tf.Value
	shown any
	// Its index in what the engine draws it from, and for a prior element in the old inputs; -1 if it is not there.
	drawn, input int
}

// set pairs elements by content. By index, one insertion would change them all.
func (w *walk) set(n node, prior, planned []any) {
	if len(n.causes) > 0 {
		n.causes = []tf.Path{{}} // A path cannot name an element.
	}
	gone := w.lacking(n, prior, planned, n.old, n.oldInput)
	come := w.lacking(n, planned, prior, n.input, nil)
	if drawsBetterFromInputs(n, gone, come) {
		n.old, n.fromInputs = n.oldInput, true
		for i := range gone {
			gone[i].drawn = gone[i].input
		}
	}
	if slices.ContainsFunc(slices.Concat(gone, come), func(e element) bool { return e.drawn < 0 }) {
		return // The set is shown whole.
	}

	removed, added := map[int]tf.Value{}, map[int]tf.Value{}
	for _, e := range gone {
		removed[e.drawn] = e.value
	}
	for i, j := range prop.Pair(shownOf(come), shownOf(gone)) {
		if j >= 0 && w.edit(n, gone[j], come[i]) {
			delete(removed, gone[j].drawn)
		} else {
			added[come[i].drawn] = come[i].value
		}
	}
	for i := range max(len(prop.As[[]any](n.old)), len(prop.As[[]any](n.input))) {
		_, isRemoved := removed[i]
		if _, isAdded := added[i]; isAdded || isRemoved {
			c := n.child(i, i, n.t.Elem, removed[i], added[i])
			if !isAdded {
				c.input = nil
			}
			w.whole(c)
		}
	}
}

// edit records the changes inside one element, unless they matter and it has also
// moved: the engine could not draw that.
func (w *walk) edit(n node, was, now element) bool {
	if n.t.Elem.Kind != tf.KindObject {
		return false
	}
	c := n.child(now.drawn, now.drawn, n.t.Elem, was.value, now.value)
	c.old, c.oldInput = prop.Item(n.old, was.drawn), prop.Item(n.oldInput, was.input)
	trial := walk{show: w.show}
	if trial.value(c); was.drawn != now.drawn && heaviest(trial.changes, false) == asked {
		return false
	}
	w.changes, w.undrawn = append(w.changes, trial.changes...), append(w.undrawn, trial.undrawn...)
	return true
}

// lacking returns the items that others lacks, located in the Pulumi arrays drawn and inputs.
func (w *walk) lacking(n node, items, others []any, drawn, inputs any) (lacked []element) {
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
	shown := w.show(n.t, n.f, items).([]any)
	inDrawn, inInputs := locate(shown, prop.As[[]any](drawn)), locate(shown, prop.As[[]any](inputs))
	for _, i := range indexes {
		lacked = append(lacked, element{items[i], shown[i], inDrawn[i], inInputs[i]})
	}
	return lacked
}

// locate finds each item in an array. If the array is as long, those with nothing
// to know them by, such as unknowns, take the places that are left.
func locate(items, array []any) []int {
	places, taken := prop.Pair(items, array), make([]bool, len(array))
	for _, place := range places {
		if place >= 0 {
			taken[place] = true
		}
	}
	free := 0
	for i, place := range places {
		if place < 0 && len(items) == len(array) {
			free += slices.Index(taken[free:], false)
			places[i], taken[free] = free, true
		}
	}
	return places
}

// drawsBetterFromInputs reports whether to take the old side from the old inputs, where
// an element that was edited in place has the index that it has in the new ones.
func drawsBetterFromInputs(n node, gone, come []element) bool {
	return len(come) > 0 && !prop.Equal(n.oldInput, n.input) &&
		!slices.ContainsFunc(gone, func(e element) bool { return e.input < 0 }) &&
		slices.ContainsFunc(gone, func(e element) bool { return e.input != e.drawn })
}

func shownOf(elements []element) []any {
	shown := make([]any, len(elements))
	for i, e := range elements {
		shown[i] = e.shown
	}
	return shown
}
