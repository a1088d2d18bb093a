package convert

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// stateWalk turns outputs back into the JSON tree of the provider's state. It follows the
// layout that was stored with them, and today's mapping where that layout says nothing.
type stateWalk struct {
	*Converter
	book *book
	err  error
}

func (w *stateWalk) object(m prop.Map, stored *layout, o *mapping.Object, path prop.Path) tf.JSONObject {
	state := make(tf.JSONObject, len(m)+len(stored.Null))
	for _, name := range stored.Null {
		state[name] = nil
	}
	for _, name := range stored.Empty {
		state[name] = []any{}
	}
	member := func(key string) {
		f := w.fieldOf(key, stored, o)
		lay := stored.Fields[key]
		if lay == nil && f != nil {
			lay = layoutOf(f)
		}
		lay = cmp.Or(lay, &layout{})
		name := cmp.Or(lay.Name, mapping.Snake(key))
		v := w.field(m[key], lay, f, path.With(key))
		if v != nil || state[name] == nil {
			state[name] = v
		}
	}
	for key := range stored.Fields {
		if _, present := m[key]; !present && len(w.book.Exact)+len(w.book.Rest) > 0 {
			member(key)
		}
	}
	// Two outputs may name one attribute after a hand edit. In a fixed order, the same one wins each time.
	for _, key := range slices.Sorted(maps.Keys(m)) {
		if !isDefaultsList(key, m[key]) {
			member(key)
		}
	}
	return state
}

// fieldOf returns the field whose value is stored under key, or nil.
//
// In state that Trestle wrote, a key means what it meant on that day. If today's mapping gives the name
// label to display_label, a stored label still holds the attribute label. Today's names serve only
// for state that has no layout, and for an output that was added by hand.
func (w *stateWalk) fieldOf(key string, stored *layout, o *mapping.Object) *mapping.Field {
	hasLayout := w.book.Format > 0
	if !hasLayout {
		return o.Stored(key)
	}
	if lay := stored.Fields[key]; lay != nil {
		return o.ByAttr(cmp.Or(lay.Name, mapping.Snake(key)))
	}
	if f := o.ByAttr(mapping.Snake(key)); f != nil {
		return f
	}
	return o.Stored(key)
}

func (w *stateWalk) field(v any, lay *layout, f *mapping.Field, path prop.Path) tf.JSON {
	v, _ = prop.Unwrap(v)
	rest, hasRest := noted(w.book.Rest, path).([]any)
	shape, flat := strings.CutPrefix(lay.Shape, string(shapeFlat))
	_, isArray := v.([]any)
	switch {
	case v == nil && hasRest:
		return rest
	case v == nil:
		return noted(w.book.Exact, path)
	case flat && isArray && !strings.HasPrefix(shape, string(shapeList)) && shape != string(shapeDynamic):
		// The mapping shows this list as its one item, but it was stored when the mapping did not.
		return w.value(v, string(shapeList)+shape, lay, f, path)
	case flat:
		return append([]any{w.value(v, shape, lay, f, path)}, rest...)
	}
	return w.value(v, shape, lay, f, path)
}

func (w *stateWalk) value(v any, shape string, lay *layout, f *mapping.Field, path prop.Path) tf.JSON {
	v, _ = prop.Unwrap(v)
	var outer byte
	if shape != "" {
		outer, shape = shape[0], shape[1:]
	}
	items, isArray := v.([]any)
	m, isKeyed := v.(prop.Map)
	switch {
	case v == nil:
		return nil
	case outer == shapeDynamic:
		return w.dynamic(v, path)
	case isArray:
		if outer != shapeList && outer != 0 {
			shape = string(outer) + shape // The schema has no list here now. The provider may upgrade it.
		}
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = w.value(item, shape, lay, f, path.With(i))
		}
		return list
	case outer == shapeList: // It was stored when the mapping showed this list as its one item.
		return []any{w.value(v, shape, lay, f, path)}
	case isKeyed && outer == shapeMap:
		state := make(tf.JSONObject, len(m))
		for k, item := range m {
			if !isDefaultsList(k, item) {
				state[k] = w.value(item, shape, lay, f, path.With(k))
			}
		}
		return state
	case isKeyed:
		o := objectOf(f)
		state := w.object(m, lay, o, path)
		if outer == shapeTuple {
			if o != nil {
				return tupleItems[[]tf.JSON](state, len(o.Fields))
			}
			return tupleItems[[]tf.JSON](state, len(state))
		}
		return state
	}
	return w.scalar(v, outer == shapeText, f, path)
}

func (w *stateWalk) scalar(v any, asText bool, f *mapping.Field, path prop.Path) tf.JSON {
	exact, isText := noted(w.book.Exact, path).(string)
	switch v := v.(type) {
	case prop.Asset:
		if !isText && f != nil && f.Rule.Asset != nil {
			value, _ := w.assetValue(f.Rule.Asset, v)
			exact, isText = value.(string)
		}
		if !isText {
			return nil
		}
		w.assets = append(w.assets, assetText{v, exact})
		return exact
	case prop.Unknown:
		return nil
	case string:
		if n, err := tf.ParseNumber(v); asText && err == nil {
			return n
		}
		if b, ok := parseScalar(v).(bool); asText && ok {
			return b
		}
	}
	if isText && parseScalar(exact) == v {
		return exact
	}
	return w.literal(v, path)
}

func (w *stateWalk) literal(v any, path prop.Path) tf.JSON {
	tree, err := literal(v, path, w.book.Exact)
	if err != nil {
		w.err = Failure{Path: path, Reason: "is stored with a value that cannot be read: " + err.Error()}
	}
	return tree
}

func (w *stateWalk) dynamic(v any, path prop.Path) tf.JSON {
	tree := w.literal(v, path)
	if t, err := tf.ParseType(noted(w.book.Types, path)); err == nil {
		if typed, err := tf.FromJSON(t, tree); err == nil {
			return tf.ToJSON(tf.Any, tf.NewDynamic(t, typed))
		}
	}
	return tf.ToJSON(tf.Any, tf.Infer(tree))
}

func noted[V any](notes map[string]V, path prop.Path) (v V) {
	if len(notes) == 0 {
		return v
	}
	return notes[path.StoredKey()]
}

// reshape fits a state tree to a schema that changed without a new version: it wraps what
// has become a list, unwraps what no longer is one, and drops attributes that are gone, as core does.
func reshape(t *tf.Type, tree tf.JSON) tf.JSON {
	items, isArray := tree.([]any)
	members, isKeyed := tree.(tf.JSONObject)
	_, verbatim := tree.(json.RawMessage)
	switch {
	case tree == nil || verbatim || t.Kind == tf.KindDynamic:
		return tree
	case t.IsSequence() && !isArray:
		return reshape(t, []any{tree})
	case t.IsSequence() || t.Kind == tf.KindTuple && isArray && len(items) == len(t.Attrs):
		for i, item := range items {
			items[i] = reshape(t.Item(i), item)
		}
	case isArray && len(items) == 0:
		return nil
	case isArray && len(items) == 1:
		return reshape(t, items[0])
	case isKeyed && (t.Kind == tf.KindMap || t.Kind == tf.KindObject):
		for k, item := range members {
			if t.Kind == tf.KindMap {
				members[k] = reshape(t.Elem, item)
			} else if a := t.Attr(k); a != nil {
				members[k] = reshape(a.Type, item)
			} else {
				delete(members, k)
			}
		}
	}
	if t.Mixed {
		return tf.SpreadJSON(t, tree)
	}
	return tree
}
