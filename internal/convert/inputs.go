package convert

import (
	"maps"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// keepInput drops a property that only the provider sets, and an optional one that is zero or empty.
func keepInput(s Slot) any {
	// An empty object stays, because it says that the block is there.
	isEmpty := prop.IsZero(s.Value) && s.Field.Type().Kind != tf.KindObject
	if !s.Field.IsInput() || isEmpty && !s.Field.Attr.Required {
		return nil
	}
	return s.Value
}

// Follow carries into inputs the changes that a refresh found between the outputs was and now.
// What did not change stays as the program wrote it.
//
// For example, if the output size went from 1 to 2, the input size becomes 2, and an input "080" for
// the unchanged output 80 stays "080".
func Follow(o *mapping.Object, inputs, was, now prop.Map) prop.Map {
	return follow(o.Cursor(), inputs, was, now).(prop.Map)
}

func follow(at mapping.Cursor, input, was, now any) any {
	if prop.Equal(was, now) {
		return input
	}
	input, isInputSecret := prop.Unwrap(input)
	now, isNowSecret := prop.Unwrap(now)
	if isInputSecret || isNowSecret {
		return prop.MakeSecret(follow(at, input, was, now))
	}
	inputs, isKeyed := input.(prop.Map)
	entries, _ := now.(prop.Map)
	items, isArray := now.([]any)
	switch {
	case isKeyed && entries != nil && at.Type.Kind == tf.KindMap:
		return followMap(at, inputs, prop.As[prop.Map](was), entries)
	case isKeyed && entries != nil && at.Type.Kind != tf.KindDynamic:
		return followObject(at, inputs, prop.As[prop.Map](was), entries)
	case isArray && at.Type.IsSequence():
		return followItems(at, prop.As[[]any](input), prop.As[[]any](was), items)
	case at.Object() != nil:
		return rewrite(at, now, nil, keepInput)
	}
	return now
}

// followMap takes the keys that the program gives and those that are new. A key that was
// in the outputs before and is not in the program, such as a tag that the provider adds, is no drift.
func followMap(at mapping.Cursor, inputs, was, now prop.Map) prop.Map {
	followed := prop.Map{}
	for key, item := range now {
		before, isOld := was[key]
		input, isGiven := inputs[key]
		if isGiven || !isOld {
			followed[key] = follow(at.Elem(), input, before, item)
		}
	}
	return followed
}

// followObject changes only the properties that the program sets.
func followObject(at mapping.Cursor, inputs, was, now prop.Map) prop.Map {
	followed := maps.Clone(inputs)
	for name, input := range inputs {
		inner, f := at.Key(name)
		if f != nil && input != nil {
			prop.Put(followed, name, follow(inner, input, was[name], now[name]))
		}
	}
	return followed
}

// followItems keeps the program's order, and puts new items last.
// It pairs the items of a list by position, and those of a set by content.
func followItems(at mapping.Cursor, inputs, was, now []any) []any {
	inInputs, inWas := make([]int, len(now)), make([]int, len(now))
	for i := range now {
		inInputs[i], inWas[i] = i, i
	}
	if at.Type.Kind == tf.KindSet {
		inInputs, inWas = prop.Pair(now, inputs), prop.Pair(now, was)
	}
	kept := map[int]any{} // by index in inputs
	var added []any
	for i, item := range now {
		if j := inInputs[i]; j >= 0 && j < len(inputs) {
			kept[j] = follow(at.Elem(), inputs[j], prop.Item(was, inWas[i]), item)
		} else {
			added = append(added, follow(at.Elem(), nil, nil, item))
		}
	}
	followed := make([]any, 0, len(now))
	for j := range inputs {
		if item, isKept := kept[j]; isKept {
			followed = append(followed, item)
		}
	}
	return append(followed, added...)
}
