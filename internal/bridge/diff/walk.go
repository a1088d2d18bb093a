package diff

import (
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// walk compares the prior state with the planned one, and collects the differences.
type walk struct {
	toPulumi func(t *tf.Type, f *mapping.Field, v tf.Value) any
	changes  []Change
	provided []providerValue
}

// node is one place, such as rules[2].port, in the two Terraform states and the three Pulumi values at once.
type node struct {
	t              *tf.Type
	f              *mapping.Field // nil inside a dynamic value
	prior, planned tf.Value
	causes         []tf.Path // what is left of the replacing paths that lead through here

	path                 prop.Path
	old, oldInput, input any // old is what the engine draws the old side from
	fromInputs           bool
}

// child steps into the Terraform values by tfStep and into the Pulumi ones by step.
func (n node) child(tfStep tf.Selector, step any, t *tf.Type, prior, planned tf.Value) node {
	at := prop.Path{step}
	return node{
		t:          t,
		f:          n.f,
		prior:      prior,
		planned:    planned,
		causes:     within(n.causes, tfStep),
		path:       n.path.With(step),
		old:        at.Get(n.old),
		oldInput:   at.Get(n.oldInput),
		input:      at.Get(n.input),
		fromInputs: n.fromInputs,
	}
}

// within returns the rest of each path that begins with step. A path that has
// ended covers all that is below it: if tags forces a replacement, so does tags.owner.
func within(paths []tf.Path, step tf.Selector) (rest []tf.Path) {
	for _, path := range paths {
		if len(path) == 0 || path[0] == step {
			rest = append(rest, path[min(1, len(path)):])
		}
	}
	return rest
}

func (w *walk) members(n node, o *mapping.Object) {
	for i, f := range o.Fields {
		var step tf.Selector = f.Attr.Name
		if n.t.Kind == tf.KindTuple {
			step = i
		}
		_, _, prior, _ := tf.Step(n.t, n.prior, step)
		_, _, planned, _ := tf.Step(n.t, n.planned, step)
		if tf.Equal(prior, planned) {
			continue
		}
		c := n.child(step, f.Name, f.Attr.Type, prior, planned)
		c.f = f
		if f.Flatten {
			c = flatten(c)
		}
		w.value(c)
	}
}

// flatten turns the node for a list of one item at most into the node for that item.
func flatten(n node) node {
	first := func(list tf.Value) (tf.Value, bool) {
		items, known := list.(tf.List)
		if !known {
			return list, true
		}
		return tf.Item(items, 0), len(items) <= 1
	}
	prior, singlePrior := first(n.prior)
	planned, singlePlanned := first(n.planned)
	if singlePrior && singlePlanned && !tf.Equal(prior, planned) {
		n.t = n.t.Elem
		n.prior, n.planned = prior, planned
		n.causes = within(n.causes, 0)
	}
	return n
}

// value records the changes in the parts of n, or n as a whole if no part can be named.
func (w *walk) value(n node) {
	if tf.Equal(n.prior, n.planned) {
		return
	}
	before := len(w.changes)
	if n.divisible() {
		w.parts(n)
	}
	if len(w.changes) == before {
		w.whole(n)
	}
}

// divisible reports whether the parts of n can be named.
func (n node) divisible() bool {
	switch {
	case n.prior == nil || n.planned == nil || tf.IsUnknown(n.planned) || n.input == nil:
		return false // One side has no parts.
	case isSecret(n.old) || isSecret(n.input) || n.f != nil && n.f.Secret:
		return false // Even the keys of a secret are secret.
	case n.f != nil && n.f.Flatten && n.t == n.f.Attr.Type:
		return false // The program sees one item where Terraform has this list, so it has no index.
	}
	return true
}

func (w *walk) parts(n node) {
	if prior, isDynamic := n.prior.(tf.Dynamic); isDynamic {
		priorType, priorParts := prior.Open()
		plannedType, plannedParts := n.planned.(tf.Dynamic).Open()
		if priorType.Kind != plannedType.Kind {
			return
		}
		n.t, n.f = plannedType, nil
		n.prior, n.planned = priorParts, plannedParts
	}
	switch n.t.Kind {
	case tf.KindObject, tf.KindTuple:
		w.members(n, n.f.Object())
	case tf.KindList:
		w.list(n, n.prior.(tf.List), n.planned.(tf.List))
	case tf.KindSet:
		w.set(n, n.prior.(tf.List), n.planned.(tf.List))
	case tf.KindMap:
		w.entries(n, n.prior.(tf.Object), n.planned.(tf.Object))
	}
}

// entries records the changes in a map. If one has a key that no path can name, the map is left to be shown whole.
func (w *walk) entries(n node, prior, planned tf.Object) {
	changed := slices.DeleteFunc(keysOfBoth(prior, planned), func(key string) bool {
		return tf.Equal(prior[key], planned[key])
	})
	if slices.ContainsFunc(changed, func(key string) bool { return !prop.IsParsableKey(key) }) {
		return
	}
	for _, key := range changed {
		w.value(n.child(key, key, n.t.Elem, prior[key], planned[key]))
	}
}

// list compares by position, except that a run of items inserted or removed is shown as just that:
// from [a, c] to [a, b, c] is one addition. A cause of replacement goes by position, so it allows no such shift.
func (w *walk) list(n node, prior, planned tf.List) {
	shorter := min(len(prior), len(planned))
	start := 0
	for start < shorter && tf.Equal(prior[start], planned[start]) {
		start++
	}
	tail := shorter - start
	priorEnd, plannedEnd := len(prior)-tail, len(planned)-tail
	if len(n.causes) == 0 && tf.Equal(prior[priorEnd:], planned[plannedEnd:]) {
		prior, planned = prior[:priorEnd], planned[:plannedEnd]
	}
	for i := start; i < max(len(prior), len(planned)); i++ {
		w.value(n.child(i, i, n.t.Elem, tf.Item(prior, i), tf.Item(planned, i)))
	}
}

// whole records n as one change.
func (w *walk) whole(n node) {
	w.changes = append(w.changes, Change{
		Path:       n.path,
		Kind:       n.kind(),
		Replaces:   len(n.causes) > 0,
		FromInputs: n.fromInputs,
		weight:     n.weight(),
	})
	if n.input == nil && n.kind() != Delete && !n.staysBlank() && tf.IsKnown(n.planned) {
		w.noteProvided(n)
	}
}

// kind takes an empty value that the program does not set for an absent one, since SDKv2 stores "" for null.
func (n node) kind() Kind {
	newlySet := n.oldInput == nil && n.input != nil
	switch {
	case n.prior == nil, newlySet && isBlank(n.prior) && prop.IsZero(n.old):
		return Add
	case n.planned == nil, n.input == nil && isBlank(n.planned):
		return Delete
	}
	return Update
}

func (n node) weight() weight {
	switch {
	case n.input != nil || n.oldInput != nil:
		return asked
	case n.staysBlank():
		return incidental
	case n.kind() == Delete:
		return asked // The program leaves out what the object has, such as a tag that was added by hand.
	case !tf.IsKnown(n.planned):
		return incidental
	}
	return provided
}

func (n node) staysBlank() bool { return isBlank(n.prior) && isBlank(n.planned) }

// noteProvided keeps a value that the engine cannot draw, because it is not among the inputs.
func (w *walk) noteProvided(n node) {
	u := Undrawn{Path: n.path, Old: w.toPulumi(n.t, n.f, n.prior), New: w.toPulumi(n.t, n.f, n.planned)}
	if n.f != nil && n.f.Secret {
		u.Old, u.New = prop.MakeSecret(u.Old), prop.MakeSecret(u.New)
	}
	w.provided = append(w.provided, providerValue{Undrawn: u, stored: []any{n.old, n.oldInput}})
}

// isBlank reports whether v is null or empty, which SDKv2 does not tell apart.
func isBlank(v tf.Value) bool {
	items, isSequence := v.(tf.List)
	members, isKeyed := v.(tf.Object)
	return v == nil || v == "" || isSequence && len(items) == 0 || isKeyed && len(members) == 0
}
