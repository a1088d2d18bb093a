package convert

import (
	"index/suffixarray"
	"slices"
	"strconv"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// minTraced is the length below which a secret's text turns up in other strings by chance.
const minTraced = 6

// Tracer finds the text of secrets in other strings. A nil one finds none.
type Tracer struct{ eraser *strings.Replacer }

// Trace returns a tracer for the secrets in v. Text that public shows in the clear anyway is no secret.
func Trace(v, public any) *Tracer {
	texts := slices.DeleteFunc(SecretTexts(v), func(text string) bool { return len(text) < minTraced })
	if len(texts) == 0 {
		return nil
	}
	var shown []byte
	for node, secret := range prop.Nodes(public) {
		if text, ok := node.(string); ok && !secret {
			shown = append(append(shown, text...), 0)
		}
	}
	index := suffixarray.New(shown) // A search of all that text for each secret would be quadratic.
	var pairs []string
	for _, text := range texts {
		if index.Lookup([]byte(text), 1) == nil {
			pairs = append(pairs, text, "")
		}
	}
	if pairs == nil {
		return nil
	}
	return &Tracer{strings.NewReplacer(pairs...)}
}

// Reveals reports whether text holds one of the secrets.
func (t *Tracer) Reveals(text string) bool {
	return t != nil && len(text) >= minTraced && len(t.eraser.Replace(text)) < len(text)
}

// hide marks the strings in v that hold one of the secrets.
func (t *Tracer) hide(v any) any {
	switch v := v.(type) {
	case string:
		if t.Reveals(v) {
			return prop.Secret{Value: v}
		}
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = t.hide(item)
		}
		return items
	case prop.Map:
		m := make(prop.Map, len(v))
		for k, item := range v {
			m[k] = t.hide(item)
		}
		return m
	}
	return v
}

// SingleSecrets returns the secrets of m without the collections that are secret as a whole. One secret
// element makes a program's collection so, and the others are then words such as the name of a region.
func SingleSecrets(o *mapping.Object, m prop.Map) []any {
	secrets := []any{Rewrite(o, m, func(s Slot) any {
		if t := s.Field.Type(); t.Elem != nil || t.Kind == tf.KindDynamic {
			return nil
		}
		return s.Value
	})}
	prop.Transform(m, func(v any) any {
		if _, marked := v.(prop.Secret); marked && prop.As[string](v) != "" {
			secrets = append(secrets, v)
		}
		return v
	})
	return secrets
}

// SecretTexts lists the strings and numbers that are secret in v.
func SecretTexts(v any) (texts []string) {
	for node, secret := range prop.Nodes(v) {
		switch node := node.(type) {
		case string:
			if secret && node != Withheld && node != MissingID {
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
