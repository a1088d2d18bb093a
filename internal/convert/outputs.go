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

// ToPulumi converts a Terraform object to Pulumi properties, with nulls left out and sensitive values secret.
// A set that still has the elements it had in old keeps the order it had there.
func (c *Converter) ToPulumi(o *mapping.Object, v tf.Value, old prop.Map) prop.Map {
	w := outputWalk{Converter: c}
	object, _ := v.(tf.Object)
	return w.object(o, object, old, nil, nil)
}

// ValueToPulumi is ToPulumi, without warnings, for a value of type t inside the field f.
func (c *Converter) ValueToPulumi(t *tf.Type, f *mapping.Field, v tf.Value) any {
	w := outputWalk{Converter: &Converter{assets: c.assets}}
	return w.value(t, f, v, nil, nil, nil)
}

// outputWalk converts Terraform's values to Pulumi's. If it has bookkeeping, it notes there what they cannot express.
type outputWalk struct {
	*Converter
	bookkeeping *bookkeeping
	attrs       []string // the Terraform names that lead to where the walk is
}

func (w *outputWalk) object(o *mapping.Object, v tf.Object, old any, path prop.Path, l *layout) prop.Map {
	output := make(prop.Map, len(v))
	for _, f := range o.Fields {
		value := v[f.Attr.Name]
		items, _ := value.(tf.List)
		switch {
		case value == nil:
			l.noteNull(f.Attr.Name)
		case f.Flatten && f.Attr.IsBlock() && items != nil && len(items) == 0:
			l.noteEmpty(f.Attr.Name)
		default:
			w.attrs = append(w.attrs, f.Attr.Name)
			item := w.field(f, value, prop.Get(old, f.Name), path.With(f.Name), l.noteField(f))
			w.attrs = w.attrs[:len(w.attrs)-1]
			if len(path) == 0 && prop.HasReservedText(item) {
				w.omit(f, value, l)
				continue
			}
			if _, unknown := item.(prop.Unknown); f.Secret && !unknown {
				item = prop.MakeSecret(item)
			}
			prop.Put(output, f.Name, item)
		}
	}
	return output
}

// omit leaves a top-level value out of the outputs and keeps it in the bookkeeping.
func (w *outputWalk) omit(f *mapping.Field, v tf.Value, l *layout) {
	w.warn(prop.Path{f.Name}, "holds text that Pulumi reserves for itself, "+
		"so the program does not see it; the provider keeps it")
	w.bookkeeping.noteExact(prop.Path{f.Name}, tf.ToJSON(f.Attr.Type, v))
	if l != nil {
		l.noteField(f).omitted = true
	}
}

func (w *outputWalk) field(f *mapping.Field, v tf.Value, old any, path prop.Path, l *layout) any {
	t := f.Attr.Type
	if f.Rule.Omit {
		w.bookkeeping.noteExact(path, tf.ToJSON(t, v))
		return nil
	}
	// Providers declare a string for a number or a boolean that may be unset, and "" then means unset.
	if v == "" && f.Scalar != "string" {
		w.bookkeeping.noteExact(path, "")
		if l != nil {
			l.omitted = true
		}
		return nil
	}
	items, known := v.(tf.List)
	if !f.Flatten || !known {
		return w.value(t, f, v, old, path, l)
	}
	var first any
	if len(items) > 0 && items[0] != nil {
		first = w.value(t.Elem, f, items[0], old, path, l)
		items = items[1:]
	}
	if len(items) > 0 || first == nil {
		w.bookkeeping.noteRest(path, tf.ToJSON(&tf.Type{Kind: tf.KindList, Elem: t.Elem}, items))
	}
	if len(items) > 0 && first != nil {
		w.warn(path, fmt.Sprintf("holds one item by the provider's schema, but the provider returned %d; "+
			"the program sees the first, and all are kept", len(items)+1))
	}
	return first
}

func (w *outputWalk) value(t *tf.Type, f *mapping.Field, v tf.Value, old any, path prop.Path, l *layout) any {
	switch v := v.(type) {
	case tf.Unknown:
		return prop.Unknown{}
	case tf.Dynamic:
		output := w.value(v.Type, nil, v.Value, nil, path, nil)
		w.bookkeeping.noteType(path, v.Type, output)
		return output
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
			return w.object(f.Object(), tupleObject[tf.Object](v), old, path, l)
		}
		if t.Kind == tf.KindSet && f != nil {
			v = w.inOldOrder(t, f, v, prop.As[[]any](old))
		}
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = w.value(t.Item(i), f, item, prop.Item(old, i), path.With(i), l)
		}
		return items
	case tf.Object:
		if t.Kind == tf.KindObject && f != nil {
			return w.object(f.Object(), v, old, path, l)
		}
		// A map, or an object inside a dynamic value: the keys are the user's.
		items := make(prop.Map, len(v))
		for _, a := range t.Attrs {
			items[a.Name] = nil
		}
		for k := range v {
			itemType, _, item, _ := tf.Step(t, v, k)
			items[k] = w.value(itemType, f, item, prop.Get(old, k), path.With(k), l)
		}
		return items
	}
	return nil
}

// inOldOrder puts a set's elements in the order of the old output, if they all have a partner there.
// Otherwise a program that uses rules[0] would see a change when the provider only reorders the set.
func (w *outputWalk) inOldOrder(t *tf.Type, f *mapping.Field, items tf.List, old []any) tf.List {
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

func (w *outputWalk) number(f *mapping.Field, n json.Number, path prop.Path) any {
	if f != nil && f.Scalar == "string" {
		return string(n)
	}
	rounded := round(n)
	if strconv.FormatFloat(rounded, 'f', -1, 64) != string(n) {
		w.bookkeeping.noteExact(path, n)
		w.warn(path, "has more digits than a Pulumi number holds, so the program sees it rounded; "+
			"the provider keeps them all. To get them as a string, add to the mapping: "+
			"fields: {"+strings.Join(w.attrs, ".")+": {type: string}}")
	}
	return rounded
}

// text converts a string to the asset, number or boolean that the mapping says it is. If it is none, it stays a string.
func (w *outputWalk) text(f *mapping.Field, text string, path prop.Path) any {
	if f == nil {
		return text
	}
	var output any
	switch {
	case f.Rule.Asset != nil:
		output = w.assetOf(text)
	case f.Scalar != "string":
		output = parseScalar(text)
	}
	if output == nil {
		return text
	}
	w.bookkeeping.noteExact(path, text)
	return output
}

// parseScalar returns the number or boolean that text is in JSON, or nil.
func parseScalar(text string) any {
	var v any
	_ = json.Unmarshal([]byte(text), &v)
	switch v.(type) {
	case float64, bool:
		return v
	}
	return nil
}
