package convert

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// ToPulumi returns an object as a program sees it: nulls left out, sensitive values secret.
// A set that still has the elements it had in old keeps the order it had there.
func (c *Converter) ToPulumi(o *mapping.Object, v tf.Value, old prop.Map) prop.Map {
	w := showWalk{Converter: c}
	object, _ := v.(tf.Object)
	return w.object(o, object, old, nil, nil)
}

// ValueToPulumi is ToPulumi, without warnings, for a value of type t inside the field f.
func (c *Converter) ValueToPulumi(t *tf.Type, f *mapping.Field, v tf.Value) any {
	w := showWalk{Converter: &Converter{assets: c.assets}}
	return w.value(t, f, v, nil, nil, nil)
}

// showWalk also notes in its book, if it has one, what the outputs cannot express.
type showWalk struct {
	*Converter
	book  *book
	attrs []string // the Terraform names that lead to where the walk is
}

func (w *showWalk) object(o *mapping.Object, v tf.Object, old any, path prop.Path, lay *layout) prop.Map {
	shown := make(prop.Map, len(v))
	for _, f := range o.Fields {
		value := v[f.Attr.Name]
		items, _ := value.(tf.List)
		switch {
		case value == nil:
			lay.noteNull(f.Attr.Name)
		case f.Flatten && f.Attr.IsBlock() && items != nil && len(items) == 0:
			lay.noteEmpty(f.Attr.Name)
		default:
			w.attrs = append(w.attrs, f.Attr.Name)
			item := w.field(f, value, prop.As[prop.Map](old)[f.Name], path.With(f.Name), lay.noteField(f))
			w.attrs = w.attrs[:len(w.attrs)-1]
			if len(path) == 0 && prop.Mimics(item) {
				w.omit(f, value, lay)
				continue
			}
			if _, unknown := item.(prop.Unknown); f.Secret && !unknown {
				item = prop.Hide(item)
			}
			prop.Put(shown, f.Name, item)
		}
	}
	return shown
}

// omit keeps a top-level value in the book alone.
func (w *showWalk) omit(f *mapping.Field, v tf.Value, lay *layout) {
	w.warn(prop.Path{f.Name}, "holds text that Pulumi reserves for itself, so the program does not see it; the provider keeps it")
	w.book.noteExact(prop.Path{f.Name}, tf.ToJSON(f.Attr.Type, v))
	if lay != nil {
		lay.noteField(f).omitted = true
	}
}

func (w *showWalk) field(f *mapping.Field, v tf.Value, old any, path prop.Path, lay *layout) any {
	t := f.Attr.Type
	if f.Rule.Omit {
		w.book.noteExact(path, tf.ToJSON(t, v))
		return nil
	}
	if v == "" && f.Scalar != "string" { // Providers use a string where a number or a boolean may be unset.
		w.book.noteExact(path, "")
		if lay != nil {
			lay.omitted = true
		}
		return nil
	}
	items, known := v.(tf.List)
	if !f.Flatten || !known {
		return w.value(t, f, v, old, path, lay)
	}
	var first any
	if len(items) > 0 && items[0] != nil {
		first, items = w.value(t.Elem, f, items[0], old, path, lay), items[1:]
	}
	if len(items) > 0 || first == nil {
		w.book.noteRest(path, tf.ToJSON(&tf.Type{Kind: tf.KindList, Elem: t.Elem}, items))
	}
	if len(items) > 0 && first != nil {
		w.warn(path, fmt.Sprintf("holds one item by the provider's schema, but the provider returned %d; the program sees the first, and all are kept", len(items)+1))
	}
	return first
}

func (w *showWalk) value(t *tf.Type, f *mapping.Field, v tf.Value, old any, path prop.Path, lay *layout) any {
	switch v := v.(type) {
	case tf.Unknown:
		return prop.Unknown{}
	case tf.Dynamic:
		shown := w.value(v.Type, nil, v.Value, nil, path, nil)
		w.book.noteType(path, v.Type, shown)
		return shown
	case json.Number:
		return w.number(f, v, path)
	case string:
		return w.text(f, v, path)
	case bool:
		if f != nil && f.Scalar == "string" {
			return strconv.FormatBool(v)
		}
		return v
	case tf.List:
		if t.Kind == tf.KindTuple && f != nil {
			return w.object(f.Object(), tupleObject[tf.Object](v), old, path, lay)
		}
		if t.Kind == tf.KindSet && f != nil {
			v = w.inOldOrder(t, f, v, prop.As[[]any](old))
		}
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = w.value(t.Item(i), f, item, prop.Item(old, i), path.With(i), lay)
		}
		return items
	case tf.Object:
		if t.Kind == tf.KindObject && f != nil {
			return w.object(f.Object(), v, old, path, lay)
		}
		// A map, or an object inside a dynamic value: the keys are the user's.
		items := make(prop.Map, len(v))
		for _, a := range t.Attrs {
			items[a.Name] = nil
		}
		for k := range v {
			itemType, _, item, _ := tf.Step(t, v, k)
			items[k] = w.value(itemType, f, item, prop.As[prop.Map](old)[k], path.With(k), lay)
		}
		return items
	}
	return nil
}

// inOldOrder spares a program that takes an element by index from a change that is none.
func (w *showWalk) inOldOrder(t *tf.Type, f *mapping.Field, items tf.List, old []any) tf.List {
	if len(items) < 2 || len(items) != len(old) {
		return items
	}
	partners := prop.Pair(old, w.ValueToPulumi(t, f, items).([]any))
	if slices.Contains(partners, -1) {
		return items
	}
	ordered := make(tf.List, len(items))
	for i, j := range partners {
		ordered[i] = items[j]
	}
	return ordered
}

func (w *showWalk) number(f *mapping.Field, n json.Number, path prop.Path) any {
	if f != nil && f.Scalar == "string" {
		return string(n)
	}
	rounded := round(n)
	if strconv.FormatFloat(rounded, 'f', -1, 64) != string(n) {
		w.book.noteExact(path, n)
		w.warn(path, "has more digits than a Pulumi number holds, so the program sees it rounded; the provider keeps them all. "+
			"To get them as a string, add to the mapping: fields: {"+strings.Join(w.attrs, ".")+": {type: string}}")
	}
	return rounded
}

// text shows a string as the asset, number or boolean that the mapping says it is, if it is one.
func (w *showWalk) text(f *mapping.Field, text string, path prop.Path) any {
	if f == nil {
		return text
	}
	var shown any
	switch {
	case f.Rule.Asset != nil:
		shown = w.assetOf(text)
	case f.Scalar != "string":
		shown = parseScalar(text)
	}
	if shown == nil {
		return text
	}
	w.book.noteExact(path, text)
	return shown
}

// parseScalar returns the number or boolean that text spells, or nil.
func parseScalar(text string) any {
	var v any
	_ = json.Unmarshal([]byte(text), &v)
	switch v.(type) {
	case float64, bool:
		return v
	}
	return nil
}
