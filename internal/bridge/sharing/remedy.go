package sharing

import (
	"slices"

	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Harm is what is known of an object that a read has found changed or gone after another one's delete.
type Harm struct {
	Action   lifecycle.Action // that the provider plans to get from there to the program's inputs
	CanApply bool             // all the inputs are at hand
	KeepsID  bool             // creating the object again is expected to give the same id
	// AlwaysReplaced says that the provider plans a replacement of the intact object too, so that is no sign of damage.
	AlwaysReplaced bool
	// IsDrift says that the plan would only undo what had changed before the delete. No preview has shown that.
	IsDrift bool
	// MustStay says that the object may not be deleted to repair it. The delete has only hit a part of it,
	// or no read has shown how it was before.
	MustStay bool
}

// UndoesDelete reports whether a plan changes any attribute that differs from before the delete to after it.
// Deleting a key's policy changes the key's output "policy", but a plan that enables the key has nothing to do with it.
func UndoesDelete(t *tf.Type, before, after, planned tf.Value) bool {
	return slices.ContainsFunc(t.Attrs, func(a *tf.Attr) bool {
		now, wanted := tf.Get(after, a.Name), tf.Get(planned, a.Name)
		return tf.IsKnown(wanted) && !tf.Equal(wanted, now) && !tf.Equal(tf.Get(before, a.Name), now)
	})
}

// LacksWanted reports whether a delete has taken from an object some value that the plan would put back. A role that
// has lost one of two groups lacks nothing if its own resource lists neither: other resources manage those.
func LacksWanted(before, after, planned tf.Value) bool {
	had, has := countLeaves(before), countLeaves(after)
	for leaf, wanted := range countLeaves(planned) {
		if has[leaf] < min(had[leaf], wanted) {
			return true
		}
	}
	return false
}

// leaf is a string, number or boolean at a path without indexes, since the items of a list may move.
type leaf struct{ path, text string }

func countLeaves(object tf.Value) map[leaf]int {
	counts := map[leaf]int{}
	var visit func(path string, v tf.Value)
	visit = func(path string, v tf.Value) {
		switch v := v.(type) {
		case tf.Dynamic:
			visit(path, v.Value)
		case tf.List:
			for _, item := range v {
				visit(path, item)
			}
		case tf.Object:
			for key, item := range v {
				visit(path+"."+key, item)
			}
		default:
			if text := tf.Text(v); text != "" {
				counts[leaf{path, text}]++
			}
		}
	}
	visit("", object)
	return counts
}

// Remedy is what is done about a [Harm].
type Remedy int

// The remedies.
const (
	NoHarm Remedy = iota
	UpdateAgain
	CreateAgain
	NoRemedy // only a refresh can record what has to be done
)

// Remedy chooses a repair that keeps the object's id, since no call could save another.
func (h Harm) Remedy() Remedy {
	switch {
	case h.Action == lifecycle.NoOp || h.AlwaysReplaced || h.IsDrift:
		return NoHarm
	case h.CanApply && h.Action == lifecycle.Update:
		return UpdateAgain
	case h.CanApply && h.KeepsID && !h.MustStay:
		return CreateAgain
	}
	return NoRemedy
}
