package convert

import (
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// keepInput drops a property that only the provider sets, and an optional one that is zero or empty.
func keepInput(s Slot) any {
	// An empty object is not nothing: it says that the block is there.
	isEmpty := prop.IsZero(s.Value) && s.Field.Type().Kind != tf.KindObject
	if !s.Field.IsInput() || isEmpty && !s.Field.Attr.Required {
		return nil
	}
	return s.Value
}

// Follow carries into inputs the changes that a refresh found between the outputs was
// and now. What did not change stays as the program wrote it.
func Follow(o *mapping.Object, inputs, was, now prop.Map) prop.Map {
	return follow(o.Type, o, inputs, was, now).(prop.Map)
}

func follow(t *tf.Type, o *mapping.Object, input, was, now any) any {
	if prop.Equal(was, now) {
		return input
	}
	input, secretInput := prop.Unwrap(input)
	now, secretNow := prop.Unwrap(now)
	if secretInput || secretNow {
		return prop.Hide(follow(t, o, input, was, now))
	}
	inputs, isKeyed := input.(prop.Map)
	members, _ := now.(prop.Map)
	items, isArray := now.([]any)
	switch {
	case isKeyed && members != nil && t.Kind == tf.KindMap:
		followed := prop.Map{}
		for k, item := range members {
			before, had := prop.As[prop.Map](was)[k]
			if _, given := inputs[k]; given || !had { // A key that the provider added long ago is not drift.
				followed[k] = follow(t.Elem, o, inputs[k], before, item)
			}
		}
		return followed
	case isKeyed && members != nil && t.Kind != tf.KindDynamic:
		followed := maps.Clone(inputs)
		for name, item := range inputs {
			if f := o.ByName(name); f != nil && item != nil {
				prop.Put(followed, name, follow(f.Type(), f.Object(), item, prop.As[prop.Map](was)[name], members[name]))
			}
		}
		return followed
	case isArray && t.IsSequence():
		return followItems(t, o, prop.As[[]any](input), prop.As[[]any](was), items)
	case o != nil:
		return rewrite(t, o, now, nil, keepInput)
	}
	return now
}

// followItems keeps the program's order, and puts new items last.
func followItems(t *tf.Type, o *mapping.Object, inputs, was, now []any) []any {
	inInputs, inWas := make([]int, len(now)), make([]int, len(now))
	for i := range now {
		inInputs[i], inWas[i] = i, i
	}
	if t.Kind == tf.KindSet {
		inInputs, inWas = prop.Pair(now, inputs), prop.Pair(now, was)
	}
	kept, added := make([][]any, len(inputs)), []any{}
	for i, item := range now {
		if j := inInputs[i]; j >= 0 && j < len(inputs) {
			kept[j] = []any{follow(t.Elem, o, inputs[j], prop.Item(was, inWas[i]), item)}
		} else {
			added = append(added, follow(t.Elem, o, nil, nil, item))
		}
	}
	return append(append([]any{}, slices.Concat(kept...)...), added...)
}
