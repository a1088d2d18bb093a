package convert

import (
	"cmp"
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Conceal makes outputs secret wherever a source is, and wherever the provider has copied
// the text of one of the sources' secrets.
func Conceal(o *mapping.Object, outputs prop.Map, sources ...prop.Map) prop.Map {
	for _, source := range sources {
		if source = Visible(source); !prop.HasSecret(source) {
			continue
		}
		outputs = conceal(o.Type, o, outputs, source).(prop.Map)
		if tracer := Trace(source, source); tracer != nil {
			outputs = tracer.hide(outputs).(prop.Map)
		}
	}
	return outputs
}

func conceal(t *tf.Type, o *mapping.Object, output, source any) any {
	_, secretOutput := output.(prop.Secret)
	_, secretSource := source.(prop.Secret)
	if output == nil || secretOutput || !marksSecret(t, o, source) {
		return output
	}
	items, isArray := output.([]any)
	m, isKeyed := output.(prop.Map)
	switch sources := prop.As[prop.Map](source); {
	case secretSource:
	case isArray && t.Kind != tf.KindSet && len(items) == len(prop.As[[]any](source)):
		items = slices.Clone(items)
		for i, item := range items {
			items[i] = conceal(cmp.Or(t.Elem, t), o, item, prop.Item(source, i))
		}
		return items
	case isKeyed && sources != nil:
		m = maps.Clone(m)
		for k, item := range sources {
			itemType, inner, f := memberOf(t, o, k)
			if f != nil {
				k = f.Name
			}
			if _, present := m[k]; present {
				m[k] = conceal(itemType, inner, m[k], item)
			}
		}
		return m
	}
	// Where elements cannot be told apart for certain, as in a set, all are secret.
	return prop.Hide(output)
}

// memberOf returns what lies under a key of a map, an object or a dynamic value.
func memberOf(t *tf.Type, o *mapping.Object, key string) (*tf.Type, *mapping.Object, *mapping.Field) {
	if t.Elem != nil {
		return t.Elem, o, nil
	}
	f := o.Stored(key)
	if f == nil {
		return tf.Any, nil, nil
	}
	return f.Type(), f.Object(), f
}

// marksSecret reports whether v has a secret that the schema would not mark anyway.
func marksSecret(t *tf.Type, o *mapping.Object, v any) bool {
	switch v := v.(type) {
	case prop.Secret:
		return true
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return marksSecret(cmp.Or(t.Elem, t), o, item) })
	case prop.Map:
		for k, item := range v {
			if itemType, inner, f := memberOf(t, o, k); (f == nil || !f.Secret) && marksSecret(itemType, inner, item) {
				return true
			}
		}
	}
	return false
}

// Lasting returns a source for Conceal that keeps the secret parts of old secret where the new value leaves them
// as they are. The input that made one secret may have changed or gone, and still be in it. A part is let
// go only if the program now gives it, or the secrets in it, in the clear.
func Lasting(o *mapping.Object, old prop.Map, value tf.Value, oldInputs, inputs prop.Map) prop.Map {
	if old = Visible(old); !marksSecret(o.Type, o, old) {
		return nil
	}
	all, undisclosed := Trace(oldInputs, oldInputs), Trace(oldInputs, inputs)
	var mark func(old, now, input any) any
	mark = func(old, now, input any) any {
		switch old := old.(type) {
		case prop.Secret:
			text := prop.As[string](old)
			if input == nil && prop.Equal(old, now) && (!all.Reveals(text) || undisclosed.Reveals(text)) {
				return prop.Secret{Value: true}
			}
		case []any:
			marks := make([]any, len(prop.As[[]any](now)))
			for i := range marks {
				marks[i] = mark(prop.Item(old, i), prop.Item(now, i), prop.Item(input, i))
			}
			return marks
		case prop.Map:
			marks := prop.Map{}
			for k, item := range prop.As[prop.Map](now) {
				tf.Put(marks, k, mark(old[k], item, prop.As[prop.Map](input)[k]))
			}
			return marks
		}
		return nil
	}
	return Rewrite(o, mark(old, new(Converter).Show(o, value, old), inputs).(prop.Map), func(s Slot) any {
		if s.Field.Rule.Secret != nil { // The mapping has the last word.
			return nil
		}
		return s.Value
	})
}
