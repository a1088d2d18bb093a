package bridge

import (
	"context"
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/bridge/diff"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// An action is a resource whose outputs are its inputs. It runs when it is created and when they change.

const actionID = "action"

// act plans an action and, unless planOnly, runs it.
func (c *call) act(ctx context.Context, inputs prop.Map, planOnly bool) (Object, error) {
	config, err := c.config(c.withWriteOnly(inputs))
	if err == nil {
		err = c.terraform.PlanAction(ctx, config)
	}
	switch {
	case err != nil || planOnly:
	case !tf.IsKnown(config):
		err = errUnknownInputs
	default:
		logProgress := func(text string) { c.provider.options.Log(Info, c.urn, text) }
		err = c.terraform.InvokeAction(ctx, config, logProgress)
	}
	outputs := convert.Rewrite(c.member.Object, inputs, func(s convert.Slot) any {
		if s.Field.Attr.WriteOnly {
			return nil
		}
		return s.Value
	})
	return Object{ID: actionID, Outputs: outputs}, c.explain(err)
}

// actionChanges returns the inputs of an action that have changed or have become secret.
func actionChanges(change Change) (changes []diff.Change) {
	all := maps.Clone(change.Old.Inputs)
	maps.Copy(all, change.Inputs)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		old, now := change.Old.Inputs[name], change.Inputs[name]
		if !prop.Equal(old, now) || prop.Exposes(old, now) {
			changes = append(changes, inputChange(name, change.Old.Inputs, change.Inputs, false))
		}
	}
	return changes
}
