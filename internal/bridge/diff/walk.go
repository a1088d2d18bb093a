package diff

import (
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

type walk struct {
	show    func(t *tf.Type, f *mapping.Field, v tf.Value) any
	changes []Change
	undrawn []Undrawn
}

// node is one place in all the trees at once.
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
func (n node) child(tfStep, step any, t *tf.Type, prior, planned tf.Value) node {
	at := prop.Path{step}
	return node{
		t: t, f: n.f, prior: prior, planned: planned, causes: within(n.causes, tfStep),
		path: n.path.With(step), old: at.Get(n.old), oldInput: at.Get(n.oldInput), input: at.Get(n.input), fromInputs: n.fromInputs,
	}
}

// within follows each path one step. One that has ended covers everything below it.
func within(paths []tf.Path, step any) (rest []tf.Path) {
	for _, path := range paths {
		if len(path) == 0 || path[0] == step {
			rest = append(rest, path[min(1, len(path)):])
		}
	}
	return rest
}

func (w *walk) members(n node, o *mapping.Object) {
	for i, f := range o.Fields {
		var step any = f.Attr.Name
		if n.t.Kind == tf.KindTuple {
			step = i
		}
		_, _, prior, _ := tf.Step(n.t, n.prior, step)
		_, _, planned, _ := tf.Step(n.t, n.planned, step)
		if tf.Equal(prior, planned) {
			continue
		}
		c := n.child(step, f.Name, f.Attr.Type, prior, planned)
		if c.f = f; f.Flatten {
			c = flatten(c)
		}
		w.value(c)
	}
}

// flatten turns the node for a list of one item at most into the node for that item.
func flatten(n node) node {
	first := func(list tf.Value) (tf.Value, bool) {
		items, known := list.([]any)
		if !known {
			return list, true
		}
		return prop.Item(items, 0), len(items) <= 1
	}
	prior, singlePrior := first(n.prior)
	planned, singlePlanned := first(n.planned)
	if singlePrior && singlePlanned && !tf.Equal(prior, planned) {
		n.t, n.prior, n.planned, n.causes = n.t.Elem, prior, planned, within(n.causes, 0)
	}
	return n
}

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

// divisible reports whether the parts of n can be named. Inside a secret, even a key must not be.
func (n node) divisible() bool {
	_, oldSecret := prop.Unwrap(n.old)
	_, newSecret := prop.Unwrap(n.input)
	return n.prior != nil && n.planned != nil && !tf.IsUnknown(n.planned) && n.input != nil && !oldSecret && !newSecret &&
		(n.f == nil || !n.f.Secret && (!n.f.Flatten || n.t != n.f.Attr.Type))
}

func (w *walk) parts(n node) {
	if prior, isDynamic := n.prior.(tf.Dynamic); isDynamic {
		priorType, priorParts := prior.Open()
		n.t, n.planned = n.planned.(tf.Dynamic).Open()
		if n.f, n.prior = nil, priorParts; priorType.Kind != n.t.Kind {
			return
		}
	}
	switch n.t.Kind {
	case tf.KindObject, tf.KindTuple:
		w.members(n, n.f.Object())
	case tf.KindList:
		w.list(n, n.prior.([]any), n.planned.([]any))
	case tf.KindSet:
		w.set(n, n.prior.([]any), n.planned.([]any))
	case tf.KindMap:
		prior, planned := n.prior.(tf.Object), n.planned.(tf.Object)
		keys := slices.AppendSeq(slices.Collect(maps.Keys(prior)), maps.Keys(planned))
		slices.Sort(keys)
		for _, k := range slices.Compact(keys) {
			if !tf.Equal(prior[k], planned[k]) {
				w.value(n.child(k, k, n.t.Elem, prior[k], planned[k]))
			}
		}
	}
}

// list shows a run of items inserted or removed as just that, and anything else by position.
func (w *walk) list(n node, prior, planned []any) {
	start, shorter := 0, min(len(prior), len(planned))
	for start < shorter && tf.Equal(prior[start], planned[start]) {
		start++
	}
	if tail := shorter - start; tf.Equal(prior[len(prior)-tail:], planned[len(planned)-tail:]) && len(n.causes) == 0 {
		prior, planned = prior[:len(prior)-tail], planned[:len(planned)-tail]
	}
	for i := start; i < max(len(prior), len(planned)); i++ {
		w.value(n.child(i, i, n.t.Elem, prop.Item(prior, i), prop.Item(planned, i)))
	}
}

// whole records n as one change.
func (w *walk) whole(n node) {
	c := Change{Path: n.path, Replaces: len(n.causes) > 0, FromInputs: n.fromInputs, weight: asked}
	switch {
	case n.prior == nil || isBlank(n.prior) && n.oldInput == nil && n.input != nil && prop.IsZero(n.old):
		c.Kind = Add
	case n.planned == nil || isBlank(n.planned) && n.input == nil:
		c.Kind = Delete
	}
	if n.input == nil {
		bothBlank := isBlank(n.prior) && isBlank(n.planned)
		switch {
		case n.oldInput != nil || c.Kind == Delete && !bothBlank:
		case bothBlank || !tf.IsKnown(n.planned):
			c.weight = incidental
		default:
			c.weight = provided
		}
		if c.Kind != Delete && !bothBlank && tf.IsKnown(n.planned) {
			w.note(n)
		}
	}
	w.changes = append(w.changes, c)
}

func (w *walk) note(n node) {
	u := Undrawn{n.path, w.show(n.t, n.f, n.prior), w.show(n.t, n.f, n.planned)}
	if n.f != nil && n.f.Secret || prop.HasSecret(n.old) || prop.HasSecret(n.oldInput) {
		u.Old, u.New = prop.Hide(u.Old), prop.Hide(u.New)
	}
	w.undrawn = append(w.undrawn, u)
}

// isBlank reports whether v is null or empty, which the legacy SDK does not tell apart.
func isBlank(v tf.Value) bool {
	items, isSequence := v.([]any)
	members, isKeyed := v.(tf.Object)
	return v == nil || v == "" || isSequence && len(items) == 0 || isKeyed && len(members) == 0
}
