package convert

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/prop"
	"github.com/trestle-dev/trestle/internal/tf"
)

// minTraced is the length below which a secret's text turns up in other strings by chance.
const minTraced = 6

// Conceal makes outputs secret wherever a source is, and wherever the provider has copied
// the text of one of the sources' secrets.
func Conceal(o *mapping.Object, outputs prop.Map, sources ...prop.Map) prop.Map {
	for _, source := range sources {
		if source = Visible(source); !prop.HasSecret(source) {
			continue
		}
		outputs = conceal(o.Type, o, outputs, source).(prop.Map)
		if reveals := Tracer(source, source); reveals != nil {
			for key, v := range outputs {
				outputs[key] = trace(v, reveals)
			}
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
	f := o.ByName(key)
	if f == nil {
		f = o.Former(key)
	}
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

func trace(v any, reveals func(string) bool) any {
	switch v := v.(type) {
	case string:
		if reveals(v) {
			return prop.Secret{Value: v}
		}
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = trace(item, reveals)
		}
		return items
	case prop.Map:
		m := make(prop.Map, len(v))
		for k, item := range v {
			m[k] = trace(item, reveals)
		}
		return m
	}
	return v
}

// Tracer returns a test for whether a string holds the text of a secret in v, or nil
// if there is none to look for. Text that public shows in the clear anyway is no secret.
func Tracer(v, public any) func(string) bool {
	var shown strings.Builder
	for node, secret := range prop.Nodes(public) {
		if text, ok := node.(string); ok && !secret {
			shown.WriteString(text + "\x00")
		}
	}
	var pairs []string
	for _, text := range SecretTexts(v) {
		if len(text) >= minTraced && !strings.Contains(shown.String(), text) {
			pairs = append(pairs, text, "")
		}
	}
	if pairs == nil {
		return nil
	}
	eraser := strings.NewReplacer(pairs...)
	return func(text string) bool { return len(text) >= minTraced && len(eraser.Replace(text)) < len(text) }
}

// SecretTexts lists the strings and numbers that are secret in v.
func SecretTexts(v any) (texts []string) {
	for node, secret := range prop.Nodes(v) {
		switch node := node.(type) {
		case string:
			if secret && node != Withheld {
				texts = append(texts, node)
			}
		case float64:
			if secret {
				texts = append(texts, strconv.FormatFloat(node, 'f', -1, 64))
			}
		}
	}
	return texts
}
