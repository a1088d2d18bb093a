package bridge

import (
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
)

// Inside the bridge, an unset output is always absent, so outputs compare alike whoever stored them. The engine gets
// a null in its place. Otherwise a preview would take it for unknown, and replace a resource that it is passed to.

// givesNulls does not hold for a compiled provider. That has published SDKs and stored stacks, whose layout it keeps.
func (c *call) givesNulls() bool { return c.provider.source.Parameter != nil }

// withNulls prepares the properties of o for the engine.
func (c *call) withNulls(o *mapping.Object, outputs prop.Map) prop.Map {
	if outputs == nil || !c.givesNulls() {
		return outputs
	}
	return convert.WithNulls(o, outputs)
}

// forEngine prepares the outputs of an object for the engine.
func (c *call) forEngine(object Object) Object {
	object.Outputs = c.withNulls(c.member.Object, object.Outputs)
	return object
}

// previewForEngine is [call.forEngine] for planned outputs. The old outputs are nil for a new resource.
func (c *call) previewForEngine(plan *lifecycle.Plan, outputs, old prop.Map) Object {
	object := c.forEngine(Object{Outputs: outputs, RefreshBeforeUpdate: c.member.Refresh})
	if plan.IsLegacy() && c.givesNulls() {
		object.Outputs = convert.WithoutDoubtfulNulls(c.member.Object, object.Outputs, old)
	}
	return object
}

// fromEngine undoes [call.forEngine] on stored outputs.
func (c *call) fromEngine(outputs prop.Map) prop.Map {
	if !convert.IsOwn(outputs) || !c.givesNulls() {
		return outputs
	}
	return convert.WithoutNulls(c.member.Object, outputs)
}
