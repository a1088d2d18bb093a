package bridge

import (
	"github.com/trestle-dev/trestle/internal/bridge/diff"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// The provider never sees a mapping's extra inputs, so no plan and no state holds them.

// repeatExtraInputs copies them into outputs. The first source, if there is one, is the inputs.
func (c *call) repeatExtraInputs(outputs prop.Map, sources []prop.Map) {
	if len(sources) == 0 {
		return
	}
	for attribute := range c.member.Rule.ExtraInputs {
		name := c.member.Object.ByAttr(attribute).Name
		prop.Put(outputs, name, sources[0][name])
	}
}

// extraInputChanges returns those that the program has edited. They need an update, since only that saves outputs.
func (c *call) extraInputChanges(change Change) (changes []diff.Change) {
	for attribute := range c.member.Rule.ExtraInputs {
		name := c.member.Object.ByAttr(attribute).Name
		if !prop.Equal(change.Old.Inputs[name], change.Inputs[name]) {
			changes = append(changes, inputChange(name, change.Old.Inputs, change.Inputs, false))
		}
	}
	return changes
}
