package bridge

import (
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/bridge/replacement"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// The engine does not tell a provider which resources refer to which. So Trestle
// takes a resource to refer to an object if its inputs hold that object's id, name or ARN.

// minEmbedded is the length below which a value turns up inside other text by chance.
const minEmbedded = 6

// outputValues are the values of an object that other resources may have been given.
type outputValues struct {
	texts []string
	// idParts are the inputs that the id is made of, such as "kv" and "db" for the id "kv/data/db".
	// A resource that has all of them among its inputs refers to the object, even without the id.
	idParts []string
	// stale holds, by attribute, the recorded values that the object no longer has.
	stale map[string]string
}

// compareOutputs returns the values by which others refer to an object: its id, its name, and what the provider has
// made of those, such as an ARN. Its region or its owner would lead to objects that have nothing to do with it.
func compareOutputs(t *tf.Type, recorded, now tf.Value) outputValues {
	values := outputValues{stale: map[string]string{}}
	id, name := tf.Text(tf.Get(recorded, "id")), tf.Text(tf.Get(recorded, "name"))
	values.idParts = replacement.InputsInID(id, t, withoutAttr(recorded, "id"))
	for _, a := range t.Attrs {
		text := tf.Text(tf.Get(recorded, a.Name))
		if text == "" || a.Type == tf.Bool || !a.Computed && text != id && text != name {
			continue
		}
		if text != tf.Text(tf.Get(now, a.Name)) {
			values.stale[a.Name] = text
		}
		if id != "" && strings.Contains(text, id) || name != "" && strings.Contains(text, name) {
			values.texts = append(values.texts, text)
		}
	}
	return values
}

// areIn reports whether inputs refer to the object.
func (v outputValues) areIn(inputs prop.Map) bool {
	isHeld := func(text string) bool { return holdsText(inputs, text) }
	isMissing := func(text string) bool { return !isHeld(text) }
	// A single part does not count. It is usually a parent's id, which the object's siblings hold too.
	return slices.ContainsFunc(v.texts, isHeld) || len(v.idParts) > 1 && !slices.ContainsFunc(v.idParts, isMissing)
}

// isStaleIn reports whether the inputs hold a value that the object no longer has.
func (v outputValues) isStaleIn(inputs prop.Map) bool {
	for _, text := range v.stale {
		if holdsText(inputs, text) {
			return true
		}
	}
	return false
}

func holdsText(inputs prop.Map, text string) bool {
	for node := range prop.Nodes(inputs) {
		input, isString := node.(string)
		if isString && (input == text || len(text) >= minEmbedded && strings.Contains(input, text)) {
			return true
		}
	}
	return false
}
