package configuration

import (
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Disagreement is how the state differs from what the files say of an argument. A greater one is more certain.
type Disagreement int

// The disagreements.
const (
	// Agrees holds also if the files alone do not tell the value.
	Agrees Disagreement = iota
	// Differs means that the state has another value. The provider may only have written it in its own way.
	Differs
	// Lacks means that the state has nothing for the argument, or for a part of it.
	Lacks
)

// Compare lays what the files say of an argument beside the state's value. It passes over what ignore_changes covers.
func (r *Resource) Compare(name string, stored tf.JSON) Disagreement {
	return r.compareAt(tf.Path{name}, r.Arguments.Get(name), withoutType(stored))
}

func (r *Resource) compareAt(path tf.Path, written *Value, stored tf.JSON) (worst Disagreement) {
	isIgnored := slices.ContainsFunc(r.IgnoreChanges, func(ignored tf.Path) bool {
		return len(ignored) <= len(path) && slices.Equal(ignored, path[:len(ignored)])
	})
	items, isList := stored.([]tf.JSON)
	switch {
	case isIgnored || written == nil:
	case written.isScalar():
		return compareScalars(written.scalar, stored)
	case written.entries != nil && !isList:
		for key, entry := range written.entries {
			worst = max(worst, r.compareAt(path.With(key), entry, tf.GetJSON(stored, key)))
		}
	case len(written.items) == 1 && !isList: // The files give even a single block as a list.
		return r.compareAt(path, written.items[0], stored)
	default:
		for i, item := range written.Items() {
			worst = max(worst, r.compareElement(path.With(i), item, items))
		}
	}
	return worst
}

// compareElement compares an element with the stored one that fits it best, since a provider may reorder a list.
func (r *Resource) compareElement(path tf.Path, written *Value, stored []tf.JSON) Disagreement {
	const maxLength = 200 // Trying each element against each other would take too long.
	switch {
	case len(stored) == 0:
		return r.compareAt(path, written, nil)
	case len(stored) > maxLength:
		return Agrees
	}
	best := Lacks
	for _, item := range stored {
		if best = min(best, r.compareAt(path, written, item)); best == Agrees {
			break
		}
	}
	return best
}

func compareScalars(written, stored tf.JSON) Disagreement {
	want, got := scalarText(written), scalarText(stored)
	switch {
	case want == "": // It is not known, or it stands for no value.
		return Agrees
	case got == "" && (want == "false" || want == "0"): // Many providers store nothing for these.
		return Agrees
	case got == "":
		return Lacks
	case isDocument(want) && isDocument(got): // Providers rewrite a policy in many ways that keep its meaning.
		return Agrees
	case strings.EqualFold(withoutDecoration(want), withoutDecoration(got)) || isSameNumber(want, got):
		return Agrees
	}
	return Differs
}

// withoutDecoration drops what providers often add or remove: line ends, and the dot at the end of a domain's name.
func withoutDecoration(text string) string {
	return strings.TrimSuffix(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")), ".")
}

func isSameNumber(a, b string) bool {
	x, errX := tf.ParseNumber(a)
	y, errY := tf.ParseNumber(b)
	return errX == nil && errY == nil && x == y
}
