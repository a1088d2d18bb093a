package infer

import (
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// verdict says whether an input belongs in a config, and if not, why. It is given before the provider is asked.
// An input that is left out here is still added if a plan would change the object without it.
type verdict int

const (
	kept         verdict = iota
	unset                // the state has only what stands for no value
	unconfigured         // the .tf files do not set it
	assigned             // the server gives a new object a value of its own, or the same one again
	delegated            // another resource manages it
	superseded           // it is deprecated, and the provider fills it in, so another input likely has its value
)

// judge gives the verdict on one input. A legacy provider is one that SDKv2 serves.
func (k Knowledge) judge(in *input, isLegacy bool) verdict {
	a := in.field.Attr
	_, isConfigured := k.Configured.find(in)
	managers := k.Rule.ManagedBy[in.attribute]
	isManaged := func(m mapping.Manager) bool { return k.Neighbours.Manage(m, in.owner.value) }
	// SDKv2 cannot declare a block as computed, though it treats many so.
	mayBeFilledIn := a.Computed || a.IsBlock() && isLegacy
	switch {
	case a.Required && in.field.Rule.Default == nil:
		return kept
	case slices.ContainsFunc(managers, isManaged):
		return delegated
	case k.isGeneratedName(in):
		return assigned
	case k.Configured != nil && !isConfigured:
		return unconfigured
	case k.isUnset(in, isLegacy):
		return unset
	case k.Configured != nil && !k.isLeftToServer(in):
		return kept
	case k.isInherited(in) || k.isAssigned(in) && !k.isWanted(in):
		return assigned
	case a.Deprecation == "" || !mayBeFilledIn:
		return kept
	case managers != nil && k.Neighbours != nil && in.hasContent():
		return kept // The resource that has superseded it is not in use.
	}
	return superseded
}

// isLeftToServer recognizes a list that the files leave empty, and that the server may have filled.
func (k Knowledge) isLeftToServer(in *input) bool {
	return k.isEmptied(in) && in.hasContent()
}

// isEmptied recognizes a list that the files leave empty, and that the provider would leave alone if they lacked it.
func (k Knowledge) isEmptied(in *input) bool {
	return in.isTopLevel() && in.field.Attr.Computed && slices.Contains(k.Emptied, in.field.Attr.Name)
}

func (k Knowledge) isWanted(in *input) bool { return k.Wanted != nil && k.Wanted(in.field, in.value) }

// isUnset reports whether the value is only the state's way to say that there is none.
//
// SDKv2 stores false or 0 for an attribute that was never set. In a computed attribute they are the server's
// answer, however, and a new object might get another: a queue without encryption would come back encrypted.
func (k Knowledge) isUnset(in *input, isLegacy bool) bool {
	switch isComputed := in.field.Attr.Computed; {
	case in.isUnread():
		return true
	case k.isEmptied(in):
		return false
	case isEmpty(in.value):
		return isLegacy || isComputed
	case !tf.IsZero(in.value) || !isLegacy || isComputed || k.Configured.names(in):
		return false
	}
	// In `logging { enabled = false }` the false is all that the block says.
	return in.value != false || in.isTopLevel() || slices.ContainsFunc(in.owner.inputs, (*input).hasContent)
}

// isUnread reports whether the state lacks the value, or has a block that lacks all but its place.
func (in *input) isUnread() bool {
	lacksRequired := func(leaf *input) bool { return tf.IsUnknown(leaf.value) && leaf.field.Attr.Required }
	return tf.IsUnknown(in.value) || !in.hasContent() && slices.ContainsFunc(in.leaves(), lacksRequired)
}

// isGeneratedName recognizes name = "web-2024011512" beside name_prefix = "web-".
func (k Knowledge) isGeneratedName(in *input) bool {
	prefixName := in.field.Attr.Name + "_prefix"
	_, prefixIsConfigured := k.Configured[prefixName]
	if !in.isTopLevel() || !in.field.Attr.Computed || k.Configured != nil && !prefixIsConfigured {
		return false
	}
	prefix := tf.Text(in.owner.value[prefixName])
	suffix, hasPrefix := strings.CutPrefix(tf.Text(in.value), prefix)
	return prefix != "" && hasPrefix && suffix != ""
}

// isInherited recognizes a value that the server has taken from another object, such as a VPC's default group.
func (k Knowledge) isInherited(in *input) bool {
	source := k.Rule.InheritedFrom[in.attribute]
	return source != "" && k.Neighbours.hold(source, in.value)
}

// isAssigned applies what the mapping or a preset says of the values that the server chooses.
func (k Knowledge) isAssigned(in *input) bool {
	if slices.Contains(k.Rule.Assigned, in.attribute) {
		return true
	}
	// A block is as usual if all that it says is.
	isUsual := false
	for _, leaf := range in.leaves() {
		usual, isListed := k.Rule.Usual[leaf.attribute]
		switch {
		case isListed && usual == tf.Text(leaf.value):
			isUsual = true
		case isListed || leaf.hasContent():
			return false
		}
	}
	return isUsual
}

// isLegacy tells SDKv2 by its schema: it gives every resource an id that is both optional and computed.
// The answer only shapes the first config that is tried, so a wrong one costs further calls and nothing else.
func isLegacy(o *mapping.Object) bool {
	id := o.Type.Attr("id")
	return id != nil && id.Optional && id.Computed
}
