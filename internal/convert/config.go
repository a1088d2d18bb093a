package convert

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

const (
	// DefaultsKey lists, among inputs, the properties that the program did not set.
	DefaultsKey = "__defaults"
	// WriteOnlyPlaceholder stands in stored inputs for a write-only value.
	WriteOnlyPlaceholder = "(write-only)"
)

// Config converts inputs to Terraform's config. It makes the checks that Terraform core makes before
// it asks the provider, such as for required attributes. Its error joins a [Failure] for each one that fails.
func (c *Converter) Config(o *mapping.Object, inputs prop.Map) (tf.Object, error) {
	w := configWalk{Converter: c}
	config := w.object(o, inputs, place{})
	slices.SortStableFunc(w.failures, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return config, errors.Join(w.failures...)
}

type configWalk struct {
	*Converter
	failures []error
}

// place is the path that a failure would name, and whether the value there is inside a secret.
type place struct {
	path   prop.Path
	secret bool
}

func (p place) with(step any) place { return place{p.path.With(step), p.secret} }

// key steps to a key that the user chose. Inside a secret such a key is secret too, so no failure may name it.
func (p place) key(k string) place {
	if p.secret {
		k = "(secret key)"
	}
	return p.with(k)
}

func (p place) unwrap(v any) (any, place) {
	v, secret := prop.Unwrap(v)
	return v, place{p.path, p.secret || secret}
}

// fail records a failure. It returns an unknown, which passes every later check, so one mistake gives one failure.
func (w *configWalk) fail(at place, format string, args ...any) tf.Value {
	w.failures = append(w.failures, Failure{Path: at.path, Reason: fmt.Sprintf(format, args...)})
	return tf.Unknown{}
}

func (w *configWalk) object(o *mapping.Object, m prop.Map, at place) tf.Object {
	for name, v := range m {
		switch f := o.ByName(name); {
		case v == nil, f != nil && takesValue(f):
		case f == nil && strings.HasPrefix(name, "__"): // Such keys are bookkeeping, like __defaults.
		case f != nil && !f.Rule.Omit:
			w.fail(at.with(name), "is set by the provider and cannot be an input; remove it")
		default:
			w.fail(at.key(name), "is not a known property%s", suggestion(o, name))
		}
	}
	config := make(tf.Object, len(m))
	for _, f := range o.Fields {
		v, _ := prop.Unwrap(m[f.Name])
		switch {
		case v != nil && f.Rule.StoreOnly:
			w.field(f, m[f.Name], at.with(f.Name)) // It must have the right type all the same.
			tf.Put(config, f.Attr.Name, f.Attr.Absent())
		case v != nil && takesValue(f):
			tf.Put(config, f.Attr.Name, w.field(f, m[f.Name], at.with(f.Name)))
		case f.Attr.Required:
			w.failures = append(w.failures, Failure{Path: at.path.With(f.Name), Reason: "is required", Missing: true})
			fallthrough
		default:
			tf.Put(config, f.Attr.Name, f.Attr.Absent())
		}
	}
	return config
}

// takesValue reports whether inputs may hold f, as the program or the mapping sets it.
func takesValue(f *mapping.Field) bool {
	return f.IsInput() || f.Rule.StoreOnly || f.Rule.Omit && f.IsFilled()
}

func suggestion(o *mapping.Object, name string) string {
	if f := cmp.Or(o.ByAttr(name), o.Former(name)); f != nil && f.IsInput() {
		return "; did you mean " + strconv.Quote(f.Name) + "?"
	}
	return mapping.Suggest(name, o.InputNames())
}

func (w *configWalk) field(f *mapping.Field, v any, at place) tf.Value {
	v, at = at.unwrap(v)
	at.secret = at.secret || f.Secret
	a := f.Attr
	_, isUnknown := v.(prop.Unknown)
	if isUnknown || a.WriteOnly && v == WriteOnlyPlaceholder {
		return tf.Unknown{} // A flattened list is unknown as a whole, since it may turn out to have no item.
	}
	var value tf.Value
	if isFlattenedItem(f, v) {
		value = tf.List{w.value(f.Cursor(), v, at)}
	} else {
		value = w.value(f.AttrCursor(), v, at)
	}

	// A set with unknowns cannot be counted, because its elements may turn out equal and merge.
	items, counted := value.(tf.List)
	counted = counted && (a.Type.Kind == tf.KindList || tf.IsKnown(value))
	switch {
	case counted && len(items) < a.MinItems:
		return w.fail(at, "needs at least %d items, but has %d", a.MinItems, len(items))
	case counted && a.MaxItems > 0 && len(items) > a.MaxItems:
		return w.fail(at, "takes at most %d, but has %d items", a.MaxItems, len(items))
	}
	return value
}

// isFlattenedItem reports whether v is the one item of a flattened list. A program may also write the
// list out, as [{port: 80}] for {port: 80}, unless the item can be an array itself.
func isFlattenedItem(f *mapping.Field, v any) bool {
	_, isArray := v.([]any)
	return f.Flatten && (!isArray || f.Type().IsSequence() || f.Type().Kind == tf.KindDynamic)
}

func (w *configWalk) value(schema mapping.Cursor, v any, at place) tf.Value {
	t, f := schema.Type, schema.Field
	v, at = at.unwrap(v)
	switch v := v.(type) {
	case nil:
		if f.Attr.IsBlock() {
			return w.fail(at, "is null, but must be an object; leave it out instead")
		}
		return nil
	case prop.Unknown:
		return tf.Unknown{}
	case prop.Asset:
		if f.Rule.Asset != nil && t.Kind == tf.KindString {
			value, err := w.assetValue(f.Rule.Asset, v)
			if err != nil {
				return w.fail(at, "%v", err)
			}
			return value
		}
	case []any:
		if t.Kind == tf.KindTuple && len(v) == len(t.Attrs) {
			return w.value(schema, tupleObject[prop.Map](v), at)
		}
		if t.IsSequence() {
			items := make(tf.List, len(v))
			for i, item := range v {
				items[i] = w.value(schema.Elem(), item, at.with(i))
			}
			return tf.NewSequence(t, items)
		}
	case prop.Map:
		if t.Kind == tf.KindMap || t.Kind == tf.KindObject || t.Kind == tf.KindTuple {
			return w.keyed(schema, v, at)
		}
	}
	if t.Kind == tf.KindDynamic {
		tree, err := literal(v, nil, nil)
		if err != nil {
			return w.fail(at, "%v", err)
		}
		return tf.Infer(tree)
	}
	if value, ok := primitive(t, v); ok {
		return value
	}
	if t == tf.String && f.TakesJSON {
		return w.jsonText(v, at)
	}
	if _, isString := v.(string); isString && (t == tf.Number || t == tf.Bool) {
		return w.fail(at, "must be %s, but is a string that does not spell one", wanted[t.Kind])
	}
	return w.fail(at, "must be %s, but is %s", wanted[t.Kind], prop.Kind(v))
}

// jsonText encodes an object or a list that the program gives for a string, such as a policy.
func (w *configWalk) jsonText(v any, at place) tf.Value {
	if prop.HasUnknown(v) {
		return tf.Unknown{}
	}
	text, err := JSONText(v)
	if err != nil {
		return w.fail(at, "%v", err)
	}
	return text
}

// JSONText encodes a known value as Terraform's jsonencode does, without its secret marks.
func JSONText(v any) (string, error) {
	tree, err := literal(v, nil, nil)
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(tree)
	return string(text), err
}

// wanted names, for a failure, what a program must give for each kind.
var wanted = map[tf.Kind]string{
	tf.KindString: "a string",
	tf.KindNumber: "a number",
	tf.KindBool:   "a boolean",
	tf.KindList:   "a list",
	tf.KindSet:    "a list",
	tf.KindMap:    "a map",
	tf.KindObject: "an object",
	tf.KindTuple:  "a tuple, an object with t0, t1 and so on",
}

// keyed converts a map, an object or a tuple.
func (w *configWalk) keyed(schema mapping.Cursor, m prop.Map, at place) tf.Value {
	t := schema.Type
	if t.Kind == tf.KindMap {
		items := make(tf.Object, len(m))
		for k, item := range m {
			if !isDefaultsList(k, item) {
				items[tf.NewString(k)] = w.value(schema.Elem(), item, at.key(k))
			}
		}
		return items
	}
	o := w.object(schema.Object(), m, at)
	if t.Kind == tf.KindTuple {
		return tupleItems[tf.List](o, len(t.Attrs))
	}
	return o
}

// isDefaultsList recognises the list that the incumbent leaves in every object of its inputs, maps too.
func isDefaultsList(key string, v any) bool { return key == DefaultsKey && prop.As[[]any](v) != nil }

// ListDefault adds a name to an object's sorted list of the properties that the program did not set.
func ListDefault(object prop.Map, name string) {
	names := append(slices.Clone(prop.As[[]any](object[DefaultsKey])), name)
	slices.SortFunc(names, func(a, b any) int { return strings.Compare(prop.As[string](a), prop.As[string](b)) })
	object[DefaultsKey] = slices.Compact(names)
}

// tupleObject names the items of a tuple t0, t1 and so on, in Pulumi's values or in Terraform's.
func tupleObject[M ~map[string]V, V any](items []V) M {
	o := make(M, len(items))
	for i, item := range items {
		o[tf.TupleName(i)] = item
	}
	return o
}

// tupleItems undoes tupleObject for a tuple of n items.
func tupleItems[L ~[]V, V any](o map[string]V, n int) L {
	items := make(L, n)
	for i := range items {
		items[i] = o[tf.TupleName(i)]
	}
	return items
}

// primitive converts between strings, numbers and booleans as Terraform does: "80" is a number too.
func primitive(t *tf.Type, v any) (_ tf.Value, ok bool) {
	switch v := v.(type) {
	case bool:
		if t == tf.String {
			return strconv.FormatBool(v), true
		}
		return v, t == tf.Bool
	case float64:
		n, err := tf.FloatNumber(v)
		if t == tf.String {
			return string(n), err == nil
		}
		return n, t == tf.Number && err == nil
	case string:
		switch t {
		case tf.Number:
			n, err := tf.ParseNumber(v)
			return n, err == nil
		case tf.Bool:
			return v == "true" || v == "1", slices.Contains([]string{"true", "false", "1", "0"}, v)
		}
		return tf.NewString(v), t == tf.String
	}
	return nil, false
}

// literal returns v as a JSON tree, without renaming its keys. For a number that was rounded, exact has
// all the digits under the number's path. They are used unless the number has been edited since.
func literal(v any, path prop.Path, exact map[string]tf.JSON) (_ tf.JSON, err error) {
	step := func(step any) prop.Path {
		if len(exact) == 0 {
			return nil
		}
		return path.With(step)
	}
	switch v, _ := prop.Unwrap(v); v := v.(type) {
	case prop.Unknown:
		return tf.Unknown{}, nil
	case prop.Asset:
		return nil, errors.New("holds an asset or archive, which this property does not take")
	case string:
		return tf.NewString(v), nil
	case float64:
		if digits, ok := exact[path.StoredKey()].(json.Number); ok && round(digits) == v {
			return digits, nil
		}
		return tf.FloatNumber(v)
	case []any:
		items := make([]any, len(v))
		for i := 0; i < len(v) && err == nil; i++ {
			items[i], err = literal(v[i], step(i), exact)
		}
		return items, err
	case prop.Map:
		items := make(tf.JSONObject, len(v))
		for k, item := range v {
			if !isDefaultsList(k, item) && err == nil {
				items[tf.NewString(k)], err = literal(item, step(k), exact)
			}
		}
		return items, err
	default:
		return v, nil
	}
}

// round returns the Pulumi number nearest to n.
func round(n json.Number) float64 {
	f, _ := n.Float64()
	return max(-math.MaxFloat64, min(f, math.MaxFloat64))
}
