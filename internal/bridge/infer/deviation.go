package infer

import (
	"reflect"
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Deviation is an input that a new object would not have as the existing one has it.
type Deviation struct {
	Path              tf.Path
	Existing, Planned tf.Value
	// IsCertain is false if the value is left to the server, which may or may not choose the same again.
	IsCertain bool

	input *input
}

// Compare compares the existing object with the plan for a new one that has this config.
// It passes over what the server assigns, what another resource manages, and what is unknown in the config.
func (r Result) Compare(config, planned tf.Value) []Deviation {
	return r.search.deviations(config, planned)
}

func (s *search) deviations(config, planned tf.Value) []Deviation {
	inConfig := map[string]bool{}
	tf.MapAttrs(s.Object.Type, config, func(_ *tf.Attr, v tf.Value) tf.Value {
		inConfig[tf.Text(v)] = true
		return v
	})
	// A value is not lost if another input repeats it, as the successor of a deprecated one does.
	isNew := func(leaf *input) bool {
		text, isText := leaf.value.(string)
		return leaf.hasContent() && (!isText || !inConfig[text])
	}
	return slices.DeleteFunc(s.compareObject(s.root, config, planned), func(d Deviation) bool {
		return !d.IsCertain && !slices.ContainsFunc(d.input.leaves(), isNew)
	})
}

func (s *search) compareObject(o *object, config, planned tf.Value) (found []Deviation) {
	for _, in := range o.inputs {
		a := in.field.Attr
		given, after := tf.Get(config, a.Name), tf.Get(planned, a.Name)
		existing := in.value
		if in.isTopLevel() { // The inputs may come from the provider's own config, and not from the state.
			existing = tf.Get(s.State.Value, a.Name)
		}
		certain := Deviation{Path: in.path, Existing: in.value, Planned: after, IsCertain: true, input: in}
		isLeftOut := given == nil || a.IsBlock() && isEmpty(given)
		switch {
		case tf.IsUnknown(in.value) || tf.IsUnknown(given) || isAlike(existing, after):
		case in.isTopLevel() && s.Written[a.Name] != "" && given == s.Written[a.Name] && given != existing:
			// The provider takes the files' string for the state's, though it may store it so only after a read.
		case isLeftOut && s.verdicts[in] == assigned && tf.Text(after) != "":
			// The provider assigns this one, and not alike: the object may be in another region than the provider.
			found = append(found, certain)
		case isLeftOut && s.isExcused(in):
		case isLeftOut && (tf.IsUnknown(after) || tf.IsZero(after) && (a.Computed || a.IsBlock())):
			found = append(found, Deviation{Path: in.path, Existing: in.value, input: in})
		case !isLeftOut && (tf.IsZero(after) || tf.IsUnknown(after)):
			// The provider has the input. SDKv2 plans a zero for one that has no effect beside the others.
		case !isLeftOut && in.items != nil:
			givenItems := in.counterparts(given)
			for i, item := range in.counterparts(after) {
				found = append(found, s.compareObject(in.items[i], givenItems[i], item)...)
			}
		case tf.IsKnown(after):
			found = append(found, certain)
		}
	}
	return found
}

// isExcused reports whether an input may be left out although a new object would not get its value.
func (s *search) isExcused(in *input) bool {
	switch s.verdicts[in] {
	case assigned, unconfigured, delegated:
		return true
	case superseded:
		return s.Rule.ManagedBy[in.attribute] != nil // Shared tells of it.
	case unset:
		return isEmpty(in.value) // A provider may plan a default that does not apply, and never send it.
	default:
		return in.field.Attr.Deprecation != "" // The provider has refused it beside its successor.
	}
}

// isAlike overlooks the ways in which providers store one value: a null as a zero, and JSON in any layout.
func isAlike(a, b tf.Value) bool {
	if tf.Equal(a, b) || tf.IsZero(a) && tf.IsZero(b) {
		return true
	}
	aTree, aErr := tf.ParseJSON([]byte(tf.Text(a)))
	bTree, bErr := tf.ParseJSON([]byte(tf.Text(b)))
	return aErr == nil && bErr == nil && reflect.DeepEqual(aTree, bTree)
}

// Shared is an input with a value that a resource of another type could manage instead.
type Shared struct {
	Path     tf.Path
	Managers []mapping.Manager
	InConfig bool
}

// Shared lists the inputs that other resources could manage, though none is known to.
func (r Result) Shared() (found []Shared) {
	s := r.search
	for _, in := range s.root.inputs {
		managers := s.Rule.ManagedBy[in.attribute]
		isOwn := s.verdicts[in] == kept || s.verdicts[in] == superseded
		if managers != nil && isOwn && in.hasContent() {
			found = append(found, Shared{Path: in.path, Managers: managers, InConfig: r.Config[in.attribute] != nil})
		}
	}
	return found
}
