package replacement

import (
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// texts are the strings, numbers and booleans at one dotted path, in every element of the lists and sets on the way.
type texts struct {
	known   []string // sorted, and without empty strings, which SDKv2 does not tell from null
	unknown bool
}

func textsAt(t *tf.Type, v tf.Value, attribute string) texts {
	var found texts
	found.collect(t, v, attribute)
	slices.Sort(found.known)
	return found
}

// collect adds what lies at the rest of a path. Where the path ends at a collection, that is everything inside.
func (found *texts) collect(t *tf.Type, v tf.Value, path string) {
	switch v := v.(type) {
	case tf.Unknown:
		found.unknown = true
	case tf.Dynamic:
		found.collect(v.Type, v.Value, path)
	case tf.List:
		for i, item := range v {
			found.collect(t.Item(i), item, path)
		}
	case tf.Object:
		for key := range v {
			// A map's key may hold dots itself, so the path cannot simply be split.
			rest, startsWithKey := strings.CutPrefix(path, key)
			rest, goesOn := strings.CutPrefix(rest, ".")
			if path == "" || startsWithKey && (goesOn || rest == "") {
				itemType, _, item, _ := tf.Step(t, v, key)
				found.collect(itemType, item, rest)
			}
		}
	default:
		if text := tf.Text(v); text != "" && path == "" {
			found.known = append(found.known, text)
		}
	}
}

// inputsIn lists the values of input attributes in an object that occur in text, each once.
func inputsIn(text string, t *tf.Type, object tf.Value) []input {
	var inputs []input
	seen := map[input]bool{}
	var visit func(t *tf.Type, v tf.Value, path []string, computed bool)
	visit = func(t *tf.Type, v tf.Value, path []string, computed bool) {
		switch v := v.(type) {
		case tf.Dynamic:
			visit(v.Type, v.Value, path, computed)
		case tf.List:
			for i, item := range v {
				visit(t.Item(i), item, path, computed)
			}
		case tf.Object:
			for key := range v {
				itemType, a, item, _ := tf.Step(t, v, key)
				if a == nil || a.IsInput() {
					visit(itemType, item, append(path, key), computed || a != nil && a.Computed)
				}
			}
		default:
			part := tf.Text(v)
			if part == "" || !strings.Contains(text, part) {
				return
			}
			in := input{attribute: strings.Join(path, "."), text: part, computed: computed}
			if !seen[in] {
				seen[in] = true
				inputs = append(inputs, in)
			}
		}
	}
	visit(t, object, nil, false)
	return inputs
}
