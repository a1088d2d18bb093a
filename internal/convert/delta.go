package convert

import (
	"cmp"
	"encoding/json"
	"maps"
	"strconv"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// deltaKey holds the incumbent's instructions for turning its outputs into state. Trestle only reads them.
// They are a tree beside the outputs, and each node has one of these keys:
//
//   - obj: an object, with its properties' nodes (ps), and the properties that are renamed or ignored
//   - map, arr: a map or an array, with its elements' nodes (el)
//   - plu: a flattened list, with its item's node (i)
//   - num: a number that the output has as a string
//   - replace: the state itself (raw), to be used in place of the output
const deltaKey = "__pulumi_raw_state_delta"

// followDelta returns the state of an object by the delta's node for it, or nil if the node describes none.
func (w *stateWalk) followDelta(m prop.Map, node tf.JSON, o *mapping.Object, path prop.Path) tf.JSON {
	details, ok := tf.GetJSON(node, "obj").(prop.Map)
	if !ok {
		whole, _ := tf.GetJSON(tf.GetJSON(node, "replace"), "raw").(prop.Map)
		if whole == nil {
			return nil
		}
		return w.literal(whole, path)
	}
	nodes := prop.As[prop.Map](details["ps"])
	keys := make(map[string]bool, len(m)+len(nodes))
	for _, source := range []prop.Map{m, nodes} {
		for key := range source {
			keys[key] = !isBookkeeping(key)
		}
	}
	for _, key := range prop.As[[]any](details["ignored"]) {
		delete(keys, prop.As[string](key))
	}
	state := make(tf.JSONObject, len(keys))
	for key, wanted := range keys {
		if !wanted {
			continue
		}
		name := cmp.Or(prop.As[string](tf.GetJSON(details["renamed"], key)), mapping.Snake(key))
		f := o.ByAttr(name)
		v, fits := w.deltaValue(m[key], nodes[key], f, path.With(key))
		if !fits { // The output has been edited since, so the delta no longer describes it.
			edited := w.object(prop.Map{key: m[key]}, &layout{}, o, path)
			for editedName, item := range edited {
				v = item
				if f == nil {
					name = editedName
				}
			}
		}
		if v != nil || state[name] == nil {
			state[name] = v
		}
	}
	return state
}

// deltaValue returns the state for an output, and whether the output still fits its node.
func (w *stateWalk) deltaValue(v, node tf.JSON, f *mapping.Field, path prop.Path) (_ tf.JSON, fits bool) {
	v, _ = prop.Unwrap(v)
	if replacement, ok := tf.GetJSON(node, "replace").(prop.Map); ok {
		return w.replaced(v, replacement["raw"], path)
	}
	if flattened := tf.GetJSON(node, "plu"); flattened != nil {
		if v == nil {
			return []any{}, true
		}
		item, fits := w.deltaValue(v, tf.GetJSON(flattened, "i"), f, path)
		return []any{item}, fits
	}
	fits = true
	switch v := v.(type) {
	case []any:
		nodes := tf.GetJSON(tf.GetJSON(node, "arr"), "el")
		items := make([]tf.JSON, len(v))
		for i := 0; i < len(v) && fits; i++ {
			items[i], fits = w.deltaValue(v[i], tf.GetJSON(nodes, strconv.Itoa(i)), f, path.With(i))
		}
		return items, fits
	case prop.Map:
		if details := tf.GetJSON(node, "map"); details != nil {
			items := make(tf.JSONObject, len(v))
			for k, item := range v {
				if fits && !isDefaultsList(k, item) {
					items[k], fits = w.deltaValue(item, tf.GetJSON(tf.GetJSON(details, "el"), k), f, path.With(k))
				}
			}
			return items, fits
		}
		state := w.followDelta(v, node, objectOf(f), path)
		return state, state != nil
	}
	return w.scalar(v, tf.GetJSON(node, "num") != nil, f, path), true
}

// replaced returns the state that the delta holds in place of an output, unless the output contradicts it.
func (w *stateWalk) replaced(v, raw any, path prop.Path) (_ tf.JSON, fits bool) {
	inner, isDynamic := prop.As[prop.Map](raw)["value"]
	isDynamic = isDynamic && tf.GetJSON(raw, "type") != nil
	switch _, isFloat := v.(float64); {
	case v == nil:
	case isDynamic && !prop.Equal(withoutNullEntries(inner), withoutNullEntries(v)) && prop.Kind(inner) == prop.Kind(v):
		return w.dynamic(v, path), true
	case raw == nil && !prop.IsZero(v), isFloat && raw != v && prop.Kind(raw) == prop.Kind(v):
		return nil, false
	}
	text, err := json.Marshal(raw)
	if raw == nil || err != nil {
		return nil, err == nil
	}
	return json.RawMessage(text), true
}

func withoutNullEntries(v any) any {
	return prop.Transform(v, func(v any) any {
		if m, ok := v.(prop.Map); ok {
			maps.DeleteFunc(m, func(_ string, item any) bool { return item == nil })
		}
		return v
	})
}

func objectOf(f *mapping.Field) *mapping.Object {
	if f == nil {
		return nil
	}
	return f.Object()
}
