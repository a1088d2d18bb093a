package bridge

import (
	"slices"

	"github.com/trestle-dev/trestle/internal/bridge/diff"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// The provider never sees a mapping's extra inputs, so no plan and no state holds them.

// repeatExtraInputs copies the extra inputs into outputs. The first source, if there is one, is the inputs.
func (c *call) repeatExtraInputs(outputs prop.Map, sources []prop.Map) {
	if len(sources) == 0 {
		return
	}
	for attribute := range c.member.Rule.ExtraInputs {
		name := c.member.Object.ByAttr(attribute).Name
		prop.Put(outputs, name, sources[0][name])
	}
}

// extraInputChanges returns the extra inputs that the program has edited.
// They are reported as an update, since only an update saves outputs.
func (c *call) extraInputChanges(change Change) (changes []diff.Change) {
	for attribute := range c.member.Rule.ExtraInputs {
		name := c.member.Object.ByAttr(attribute).Name
		if !prop.Equal(change.Old.Inputs[name], change.Inputs[name]) {
			changes = append(changes, inputChange(name, change.Old.Inputs, change.Inputs, false))
		}
	}
	return changes
}

// changesStoredSecret reports whether an input that is only stored has changed, and is or was secret.
//
// Such an input can stand for a secret setting of the provider, as AWS's tagsAll does for its default tags. State does
// not record those settings, so this is the only sign that it was written under another config and must be read.
func (c *call) changesStoredSecret(change Change) bool {
	return slices.ContainsFunc(c.member.Object.Fields, func(f *mapping.Field) bool {
		old, now := change.Old.Inputs[f.Name], change.Inputs[f.Name]
		return f.Rule.StoreOnly && prop.HasSecret([]any{old, now}) && !prop.Equal(old, now)
	})
}
