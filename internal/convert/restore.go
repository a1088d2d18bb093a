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
	bookkeeping *bookkeeping
	err         error
}

func (w *stateWalk) object(m prop.Map, stored *layout, o *mapping.Object, path prop.Path) tf.JSONObject {
	state := make(tf.JSONObject, len(m)+len(stored.Null))
	for _, name := range stored.Null {
		state[name] = nil
	}
	for _, name := range stored.Empty {
		state[name] = []any{}
	}
	restore := func(key string) {
		f := w.fieldOf(key, stored, o)
		fieldLayout := stored.Fields[key]
		if fieldLayout == nil && f != nil {
			fieldLayout = layoutOf(f)
		}
		fieldLayout = cmp.Or(fieldLayout, &layout{})
		name := cmp.Or(fieldLayout.Name, mapping.Snake(key))
		v := w.field(m[key], fieldLayout, f, path.With(key))
		if v != nil || state[name] == nil {
			state[name] = v
		}
	}
	// The bookkeeping may hold a value that the outputs leave out.
	for key := range stored.Fields {
		if _, present := m[key]; !present && len(w.bookkeeping.Exact)+len(w.bookkeeping.Rest) > 0 {
			restore(key)
		}
	}
	// Two outputs may name one attribute after a hand edit. In a fixed order, the same one wins each time.
	for _, key := range slices.Sorted(maps.Keys(m)) {
		// The layout has the Terraform name of each null already, and a guess from the key might be another.
		isNotedNull := m[key] == nil && w.bookkeeping.Format > 0 && stored.Fields[key] == nil
		if !isNotedNull && !isDefaultsList(key, m[key]) {
			restore(key)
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
	hasLayout := w.bookkeeping.Format > 0
	if !hasLayout {
		return o.Stored(key)
	}
	if fieldLayout := stored.Fields[key]; fieldLayout != nil {
		return o.ByAttr(cmp.Or(fieldLayout.Name, mapping.Snake(key)))
	}
	if f := o.ByAttr(mapping.Snake(key)); f != nil {
		return f
	}
	return o.Stored(key)
}

func (w *stateWalk) field(v any, fieldLayout *layout, f *mapping.Field, path prop.Path) tf.JSON {
	v, _ = prop.Unwrap(v)
	rest, hasRest := noted(w.bookkeeping.Rest, path).([]any)
	nesting, flat := strings.CutPrefix(fieldLayout.Nesting, string(nestFlat))
	_, isArray := v.([]any)
	switch {
	case v == nil && hasRest:
		return rest
	case v == nil:
		return noted(w.bookkeeping.Exact, path)
	case flat && isArray && !strings.HasPrefix(nesting, string(nestList)) && nesting != string(nestDynamic):
		// The list is flattened today, but was not when it was stored.
		return w.value(v, string(nestList)+nesting, fieldLayout, f, path)
	case flat:
		return append([]any{w.value(v, nesting, fieldLayout, f, path)}, rest...)
	}
	return w.value(v, nesting, fieldLayout, f, path)
}

func (w *stateWalk) value(v any, nesting string, fieldLayout *layout, f *mapping.Field, path prop.Path) tf.JSON {
	v, _ = prop.Unwrap(v)
	var outer byte
	if nesting != "" {
		outer, nesting = nesting[0], nesting[1:]
	}
	items, isArray := v.([]any)
	m, isKeyed := v.(prop.Map)
	switch {
	case v == nil:
		return nil
	case outer == nestDynamic:
		return w.dynamic(v, path)
	case isArray:
		if outer != nestList && outer != 0 {
			nesting = string(outer) + nesting // The schema has no list here now. The provider may upgrade it.
		}
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = w.value(item, nesting, fieldLayout, f, path.With(i))
		}
		return list
	case outer == nestList: // The list was flattened when it was stored, and is not today.
		return []any{w.value(v, nesting, fieldLayout, f, path)}
	case isKeyed && outer == nestMap:
		state := make(tf.JSONObject, len(m))
		for k, item := range m {
			if !isDefaultsList(k, item) {
				state[k] = w.value(item, nesting, fieldLayout, f, path.With(k))
			}
		}
		return state
	case isKeyed:
		o := objectOf(f)
		state := w.object(m, fieldLayout, o, path)
		if outer == nestTuple {
			if o != nil {
				return tupleItems[[]tf.JSON](state, len(o.Fields))
			}
			return tupleItems[[]tf.JSON](state, len(state))
		}
		return state
	}
	return w.scalar(v, outer == nestText, f, path)
}

// scalar restores a string, number or boolean. It prefers the exact value in the bookkeeping,
// such as "1.0" for the output 1, unless the output has been edited since.
func (w *stateWalk) scalar(v any, asText bool, f *mapping.Field, path prop.Path) tf.JSON {
	exact, isText := noted(w.bookkeeping.Exact, path).(string)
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
		if !asText {
			break
		}
		if n, err := tf.ParseNumber(v); err == nil {
			return n
		}
		if b, ok := parseScalar(v).(bool); ok {
			return b
		}
	}
	if isText && parseScalar(exact) == v {
		return exact
	}
	return w.literal(v, path)
}

func (w *stateWalk) literal(v any, path prop.Path) tf.JSON {
	tree, err := literal(v, path, w.bookkeeping.Exact)
	if err != nil {
		w.err = Failure{Path: path, Reason: "is stored with a value that cannot be read: " + err.Error()}
	}
	return tree
}

// dynamic restores a value with its type: the recorded one if the value still fits it, or else the one it implies.
func (w *stateWalk) dynamic(v any, path prop.Path) tf.JSON {
	tree := w.literal(v, path)
	if t, err := tf.ParseType(noted(w.bookkeeping.Types, path)); err == nil {
		if typed, err := tf.FromJSON(t, tree); err == nil {
			return tf.ToJSON(tf.Any, tf.NewDynamic(t, typed))
		}
	}
	return tf.ToJSON(tf.Any, tf.Infer(tree))
}

// noted returns the note for a path, and spares formatting the path when there are no notes.
func noted[V any](notes map[string]V, path prop.Path) (v V) {
	if len(notes) == 0 {
		return v
	}
	return notes[path.StoredKey()]
}

// fitToSchema adapts a state tree to a schema that changed without a new version. It drops the attributes that
// are gone, as core does. If an object has become a list, {port: 80} becomes [{port: 80}], and the other way round.
func fitToSchema(t *tf.Type, tree tf.JSON) tf.JSON {
	items, isArray := tree.([]any)
	entries, isKeyed := tree.(tf.JSONObject)
	_, verbatim := tree.(json.RawMessage)
	switch {
	case tree == nil || verbatim || t.Kind == tf.KindDynamic:
		return tree
	case t.IsSequence() && !isArray:
		return fitToSchema(t, []any{tree})
	case t.IsSequence() || t.Kind == tf.KindTuple && isArray && len(items) == len(t.Attrs):
		for i, item := range items {
			items[i] = fitToSchema(t.Item(i), item)
		}
	case isArray && len(items) == 0:
		return nil
	case isArray && len(items) == 1:
		return fitToSchema(t, items[0])
	case isKeyed && (t.Kind == tf.KindMap || t.Kind == tf.KindObject):
		for k, item := range entries {
			if t.Kind == tf.KindMap {
				entries[k] = fitToSchema(t.Elem, item)
			} else if a := t.Attr(k); a != nil {
				entries[k] = fitToSchema(a.Type, item)
			} else {
				delete(entries, k)
			}
		}
	}
	if t.Mixed {
		return tf.SpreadJSON(t, tree)
	}
	return tree
}
