package secrets

import (
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Lasting returns a source for [Mark] that keeps an old secret output secret while its value is unchanged.
//
// Tracing the new inputs is not enough: an output URL can still hold the password that the program has just changed.
// An output ceases to be secret only when the program gives it, or the secrets in it, in the clear.
func Lasting(o *mapping.Object, oldOutputs prop.Map, state tf.Value, oldInputs, inputs prop.Map) prop.Map {
	oldOutputs = convert.Visible(oldOutputs)
	if !hasOwnMark(o.Cursor(), oldOutputs) {
		return nil
	}
	oldLeaves := leavesOf(o, oldInputs)
	oldSecrets := inputTraces(oldLeaves, nil)
	walk := lastingWalk{
		wasSecret:   oldSecrets.except(publicEntries(oldLeaves)),
		stillSecret: oldSecrets.except(publicEntries(leavesOf(o, inputs))),
	}
	outputs := new(convert.Converter).ToPulumi(o, state, oldOutputs)
	marks := walk.marks("", oldOutputs, outputs, inputs).(prop.Map)
	return convert.Rewrite(o, marks, func(s convert.Slot) any {
		if s.Field.Rule.Secret != nil { // The mapping's `secret` key overrides the old mark.
			return nil
		}
		return s.Value
	})
}

// lastingWalk knows the secrets of the old inputs, and those of them that the new inputs do not show in the clear.
type lastingWalk struct{ wasSecret, stillSecret tracer }

// marks returns a tree with the output's keys and indexes, and a secret at each place that stays secret.
func (w lastingWalk) marks(key string, old, output, input any) any {
	switch old := old.(type) {
	case prop.Secret:
		if input == nil && prop.Equal(old, output) && !w.isDisclosed(key, prop.Plain(old)) {
			return prop.Secret{Value: true}
		}
	case []any:
		marks := make([]any, len(prop.As[[]any](output)))
		for i := range marks {
			marks[i] = w.marks(key, prop.Item(old, i), prop.Item(output, i), prop.Item(input, i))
		}
		return marks
	case prop.Map:
		marks := prop.Map{}
		for k, item := range prop.As[prop.Map](output) {
			prop.Put(marks, k, w.marks(k, old[k], item, prop.As[prop.Map](input)[k]))
		}
		return marks
	}
	return nil
}

// isDisclosed reports whether a value was secret for repeating inputs that the program now gives in the clear.
func (w lastingWalk) isDisclosed(key string, v any) bool {
	return prop.HasSecret(w.wasSecret.markValue(key, v)) && !prop.HasSecret(w.stillSecret.markValue(key, v))
}
