package bridge

import (
	"context"
	"maps"

	"github.com/trestle-dev/trestle/internal/bridge/defaults"
	"github.com/trestle-dev/trestle/internal/bridge/naming"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
)

// Package defaults has the rules. This file applies them, and asks the provider for the plans that they need.

// listsDefaults reports whether this resource's inputs are stored with defaults lists.
func (c *call) listsDefaults() bool {
	return c.member.SDKv2 && c.provider.source.Package.IncumbentInputs
}

// listDefaults gives each object in prepared inputs a new defaults list, in place.
func (c *call) listDefaults(prepared prop.Map, filled []prop.Path) {
	delete(prepared, convert.DefaultsKey)
	if c.listsDefaults() {
		defaults.NewLists(c.member.Object, prepared, filled)
	}
}

// keepProviderDefaults copies a default of the provider's from the old inputs, if the object would change without it.
//
// No schema holds the defaults, so a plan has to tell. Say the old inputs list tier: "basic". If the provider
// still fills in "basic", the input can go. If it now fills in "gold", which would change the object, the input stays.
func (c *call) keepProviderDefaults(
	ctx context.Context, inputs prop.Map, old naming.Resource, awaitPrior func(),
) prop.Map {
	if old.OldInputs[convert.DefaultsKey] == nil || c.isAction() {
		return inputs
	}
	restored, restoredAt := defaults.Restore(c.member.Object, inputs, old.OldInputs)
	if len(restoredAt) == 0 {
		return inputs
	}

	awaitPrior()
	quiet := c.quiet()
	prior, err := quiet.loadOnce(ctx, "", old.OldOutputs)
	if err != nil {
		return inputs // Diff loads the state again, and reports what is wrong.
	}
	plan := quiet.tryPlan(ctx, prior, inputs)
	for _, f := range c.member.Object.Fields {
		if plan == nil || restoredAt[f.Name] == nil || !defaults.Changes(plan, f.Attr.Name) {
			continue
		}
		candidate := maps.Clone(inputs)
		candidate[f.Name] = restored[f.Name]
		_, invalid := quiet.validate(ctx, candidate)
		better := quiet.tryPlan(ctx, prior, candidate)
		if invalid != nil || better == nil {
			continue
		}
		if defaults.Helps(better, plan, f.Attr.Name) {
			inputs, plan = candidate, better
			defaults.List(inputs, restoredAt[f.Name])
		}
	}
	return inputs
}

// tryPlan returns nil for inputs that cannot be planned.
func (c *call) tryPlan(ctx context.Context, prior priorState, inputs prop.Map) *lifecycle.Plan {
	config, err := c.config(inputs)
	if err != nil {
		return nil
	}
	plan, err := c.plan(ctx, prior.Instance, config, nil)
	if err != nil {
		return nil
	}
	return plan
}
