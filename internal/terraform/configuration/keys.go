package configuration

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// A map's keys have no labels, so that lookups find them and loops take them in Terraform's order. What a key was
// made of is noted apart, by its text. The key gets its labels back where it is read as a value, as in each.key.

// keyNote tells how the files make the keys that have one text.
type keyNote struct {
	recipe string // the text with its labels, or without any if the files make it in several ways
	origin Origin // of all those ways
}

// plainKey notes a key, and returns it without its labels.
func (l *labels) plainKey(key cty.Value) cty.Value {
	plain, origin := l.plain(key)
	if !isText(key) || !plain.IsKnown() {
		return plain
	}
	text, note := scalarText(toJSON(plain)), keyNote{key.AsString(), origin}
	if earlier, found := l.keys[text]; found {
		if earlier.recipe == note.recipe || l.describe(earlier.recipe) == l.describe(note.recipe) {
			return plain
		}
		note = keyNote{text, joinOrigins(earlier.origin, origin)}
	}
	l.keys[text] = note
	return plain
}

// describe returns a text that is the same for two recipes if they have the same sources.
func (l *labels) describe(recipe string) string {
	var text strings.Builder
	for _, part := range l.parts(recipe) {
		text.WriteString(part.Text)
		if s := part.Source; s != nil && s.Varies() {
			fmt.Fprint(&text, labelStart, s.Origin, s.Path)
		}
	}
	return text.String()
}

// plainKeys notes the keys in a value that no expression has built, and returns it without labels on them.
func (l *labels) plainKeys(v cty.Value) cty.Value {
	switch {
	case isSequence(v) && !v.Type().IsSetType():
		items := v.AsValueSlice()
		for i, item := range items {
			items[i] = l.plainKeys(item)
		}
		return cty.TupleVal(items)
	case v.IsKnown() && !v.IsNull() && isMapping(v):
		entries := map[string]cty.Value{}
		for key, entry := range v.Elements() {
			entries[scalarText(toJSON(l.plainKey(key)))] = l.plainKeys(entry)
		}
		return cty.ObjectVal(entries)
	}
	return v
}

// labelledKey returns a map's key with the labels that it was made with. If that is in doubt, the key stays plain,
// and its variables count as deciding.
func (l *labels) labelledKey(key cty.Value) cty.Value {
	note, found := l.keys[key.AsString()]
	if !found {
		return key
	}
	if note.recipe == key.AsString() {
		l.decide(note.origin)
	}
	return cty.StringVal(note.recipe)
}

// isOwnKey reports whether every map has made this key of the same sources. It then picks the same entry in each
// workspace, as each.key does from a map with the same for_each.
func (l *labels) isOwnKey(key cty.Value) bool {
	return isLabelled(key) && l.keys[joinParts(l.parts(key.AsString()))].recipe == key.AsString()
}

// labelKeysInJSON labels the keys that hold a secret, or a resource's attribute as a trust policy's conditions do.
// The other keys stay plain, since a program can build JSON from its parts only if the keys are fixed.
func (l *labels) labelKeysInJSON(text cty.Value) cty.Value {
	return cty.StringVal(replaceValues(text.AsString(), func(_, token string, kind tokenKind) string {
		var key string
		if kind != keyToken || json.Unmarshal([]byte(`"`+token+`"`), &key) != nil {
			return token
		}
		origin := l.keys[key].origin
		// YAML leaves some characters as they are that JSON escapes, and then the key cannot be labelled.
		if (len(origin.Resources) > 0 || origin.Sensitive) && EscapeJSON(key) == token {
			return escaped(EscapeJSON(l.labelledKey(cty.StringVal(key)).AsString()))
		}
		l.decide(origin)
		return token
	}))
}

// KeyOrigin returns what a key of a map depends on, as the key in {"cluster/${var.name}" = "shared"} does.
func (v *Value) KeyOrigin(key string) Origin {
	if v.fields()[key] == nil {
		return Origin{}
	}
	return v.labels.keys[key].origin
}
