// Package naming decides which name a resource gets when the program gives it none.
package naming

import (
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// incumbentRandomLength is the length of the random part of the names that the incumbent generates.
const incumbentRandomLength = 7

// Mode is the stack's pulumi:autonaming setting.
type Mode int

// The modes.
const (
	Default  Mode = iota
	Propose       // start from the engine's name, and adapt it if need be
	Enforce       // use the engine's name exactly
	Disabled      // generate none
)

// Resource is what the engine tells of the resource to be named.
type Resource struct {
	LogicalName string
	Seed        []byte // for the random part; a saved plan repeats it
	Mode        Mode
	Proposed    string

	// Both are empty for a new object, and also for a replacement, which so gets a new name.
	OldInputs, OldOutputs prop.Map
}

// Namer fills in the names of one resource, and remembers what it gave.
type Namer struct {
	Resource
	Style        Style
	RequiredOnly bool // leave out the names that the provider can do without
	// Stem, if set, stands for the logical name and for the engine's proposal.
	Stem string

	Given []Name
	// Err tells why a name that was needed could not be given.
	Err error
}

// Name is a name that the program did not set.
type Name struct {
	Path     prop.Path
	Text     string
	Optional bool // the provider can do without it
	New      bool // it was generated just now, and not taken from the existing object
	// Renewed says that a replacement would not get this name again.
	Renewed bool
	// Restylable says that neither the mapping nor the stack prescribes the name's form.
	Restylable bool
}

// Fill returns the name for a property that the program leaves out, or nil if it gets none.
func (n *Namer) Fill(s convert.Slot) any {
	optional := !s.Field.Attr.Required
	if optional && n.RequiredOnly {
		return nil
	}
	old := s.Path.Get(n.OldInputs)
	if s.Field.AutoName == nil {
		if !n.incumbentGenerated(s, old) {
			return nil
		}
		// Trestle would not generate this name. The object keeps it for life, and its replacement goes without.
		n.Given = append(n.Given, Name{Path: s.Path, Text: prop.As[string](old), Optional: optional, Renewed: true})
		return old
	}

	// An existing object keeps its name, whoever chose it.
	// The outputs may hold a list's items in another order, and more of them, so an item is not looked up there.
	if old == nil && len(n.OldOutputs) > 0 && !IsInList(s.Path) {
		if stored := s.Path.Get(n.OldOutputs); !prop.IsZero(stored) {
			old = stored
		} else if optional && len(s.Path) == 1 {
			return nil // The object exists without a name, and giving it one could replace it.
		}
	}
	if old != nil {
		text := prop.As[string](old)
		n.Given = append(
			n.Given, Name{Path: s.Path, Text: text, Optional: optional, Renewed: !n.wouldGetAgain(s, text)},
		)
		return old
	}

	if when := s.Field.AutoName.When; when != nil && prop.HasUnknown(s.Sibling(when.Input)) {
		return prop.Unknown{}
	}
	text, random, err := n.generate(s, n.Style)
	switch {
	case err != nil:
		n.Err = convert.Failure{Path: s.Path, Reason: err.Error()}
	case n.Mode == Disabled:
		n.Err = convert.Failure{Path: s.Path, Reason: "must be set, because this stack has auto-naming disabled"}
	}
	n.Given = append(n.Given, Name{
		Path: s.Path, Text: text, Optional: optional, New: true, Renewed: random, Restylable: n.isRestylable(s),
	})
	return text
}

// wouldGetAgain reports whether a replacement could be given the same name, as it is when names have no random part.
func (n *Namer) wouldGetAgain(s convert.Slot, old string) bool {
	return slices.ContainsFunc(Styles, func(style Style) bool {
		text, random, _ := n.generate(s, style)
		return !random && text == old
	})
}

// incumbentGenerated recognises a name that the incumbent generated where Trestle would not.
func (n *Namer) incumbentGenerated(s convert.Slot, old any) bool {
	name := prop.As[string](old)
	if len(s.Path) != 1 || s.Field.Attr.Name != "name" || name == "" {
		return false
	}
	if _, hasList := n.OldInputs[convert.DefaultsKey]; hasList {
		return IsRenewed(n.OldInputs, s.Path)
	}
	suffix, prefixed := strings.CutPrefix(name, n.LogicalName+"-")
	looksGenerated := prefixed && len(suffix) == incumbentRandomLength && strings.Trim(suffix, "0123456789abcdef") == ""
	// The incumbent keeps any old name that the program drops, so its state cannot tell who chose one.
	isIncumbents := len(n.OldOutputs) > 0 && !convert.IsOwn(n.OldOutputs)
	return looksGenerated || isIncumbents
}

// Record lists, among the inputs, the names that a replacement would not get again. Diff reads them from there.
func (n *Namer) Record(inputs prop.Map) {
	for _, name := range n.Given {
		if name.Renewed {
			convert.ListDefault(inputs, listEntry(name.Path))
		}
	}
}

// IsRenewed reports whether [Namer.Record] has listed the property at path.
func IsRenewed(inputs prop.Map, path prop.Path) bool {
	return slices.Contains(prop.As[[]any](inputs[convert.DefaultsKey]), any(listEntry(path)))
}

// listEntry leaves a top-level name bare, as the incumbent does in the same list.
func listEntry(path prop.Path) string {
	if len(path) == 1 {
		return prop.As[string](path[0])
	}
	return path.String()
}

// IsInList reports whether a path leads through an item of a list.
func IsInList(path prop.Path) bool {
	return slices.ContainsFunc(path, func(step any) bool {
		_, isIndex := step.(int)
		return isIndex
	})
}
