package diff

import (
	"fmt"
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Undrawn is a known new value that is not among the inputs, such as a default.
// The engine cannot draw it, so the user is told of it in a message.
type Undrawn struct {
	Path     prop.Path
	Old, New any
}

// providerValue is a value that the provider changes, with all that is needed to cut it down to its leaves.
type providerValue struct {
	Undrawn
	stored []any  // the old output and the old input, which tell where it is secret
	edits  []edit // the same place in each input that the program has edited
}

// edit is the old and the new value at one place in the inputs.
type edit struct{ old, now any }

// undrawnLeaves returns the parts of the values that differ, without those that the edited inputs show already.
//
// For example, the output object repeats the input manifest. When the program edits manifest.spec.port,
// the change of object.spec.port tells nothing new, but that of object.spec.targetPort does.
func undrawnLeaves(p Plan, changes []Change, values []providerValue) (leaves []Undrawn) {
	edited := map[string]edit{}
	for _, c := range changes {
		if name, _ := c.Path[0].(string); c.weight == asked {
			old := p.OldInputs[name]
			if prop.Equal(old, p.Inputs[name]) {
				old = p.OldOutputs[name] // The program is as it was, and undoes drift.
			}
			edited[name] = edit{old, p.Inputs[name]}
		}
	}
	for _, v := range values {
		// A plain value that equals some input, such as 3, may do so by chance. Only parts are looked up.
		if isCollection(v.New) {
			v.edits = slices.Collect(maps.Values(edited))
		}
		leaves = append(leaves, v.leaves()...)
	}
	return leaves
}

func (v providerValue) leaves() (leaves []Undrawn) {
	if prop.Equal(v.Old, v.New) || slices.ContainsFunc(v.edits, v.isShownBy) {
		return nil
	}
	steps := v.steps()
	if steps == nil {
		return []Undrawn{v.whole()}
	}
	for _, step := range steps {
		leaves = append(leaves, v.part(step).leaves()...)
	}
	if len(leaves) > 0 && v.isSecret() {
		return []Undrawn{{v.Path, prop.MakeSecret(v.Old), prop.MakeSecret(v.New)}} // Even its keys are secret.
	}
	return leaves
}

// isShownBy reports whether an edit changes an input to the value that v gets.
func (v providerValue) isShownBy(e edit) bool {
	if prop.Equal(e.old, e.now) {
		return false
	}
	if v.New == nil || isCollection(v.New) || isCollection(e.now) {
		return prop.Equal(e.now, v.New)
	}
	// A provider may hold the input 80 as "80".
	return fmt.Sprint(prop.Plain(e.now)) == fmt.Sprint(prop.Plain(v.New))
}

// steps lists the keys or indexes by which to compare the two sides, or nil to show them whole.
// A part that appears, vanishes or changes its length is taken apart only if the inputs have it too.
func (v providerValue) steps() (steps []any) {
	inInputs := slices.ContainsFunc(v.edits, func(e edit) bool { return isCollection(e.now) })
	oldMap, newMap := prop.As[prop.Map](v.Old), prop.As[prop.Map](v.New)
	oldList, newList := prop.As[[]any](v.Old), prop.As[[]any](v.New)
	switch {
	case newMap != nil && (oldMap != nil || v.Old == nil && inInputs):
		for _, key := range keysOfBoth(oldMap, newMap) {
			steps = append(steps, key)
		}
	case newList != nil && (len(oldList) == len(newList) || inInputs && (oldList != nil || v.Old == nil)):
		for i := range max(len(oldList), len(newList)) {
			steps = append(steps, i)
		}
	}
	return steps
}

func (v providerValue) part(step any) providerValue {
	at := prop.Path{step}
	part := providerValue{Undrawn: Undrawn{v.Path.With(step), at.Get(v.Old), at.Get(v.New)}}
	for _, stored := range v.stored {
		part.stored = append(part.stored, at.Get(stored))
	}
	for _, e := range v.edits {
		if inner := (edit{at.Get(e.old), at.Get(e.now)}); inner.old != nil || inner.now != nil {
			part.edits = append(part.edits, inner)
		}
	}
	return part
}

// isSecret reports whether v is secret as a whole, in the state or in an input that it may repeat.
func (v providerValue) isSecret() bool {
	return slices.ContainsFunc(v.related(), isSecret)
}

func (v providerValue) whole() Undrawn {
	if prop.HasSecret(v.related()) {
		return Undrawn{v.Path, prop.MakeSecret(v.Old), prop.MakeSecret(v.New)}
	}
	return v.Undrawn
}

func (v providerValue) related() []any {
	related := append([]any{v.Old, v.New}, v.stored...)
	for _, e := range v.edits {
		related = append(related, e.old, e.now)
	}
	return related
}

func isSecret(v any) bool {
	_, secret := prop.Unwrap(v)
	return secret
}

func isCollection(v any) bool { return prop.As[prop.Map](v) != nil || prop.As[[]any](v) != nil }

// keysOfBoth returns the keys that either map has, in order.
func keysOfBoth[M ~map[string]V, V any](a, b M) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
