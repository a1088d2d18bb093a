package bridge

import (
	"context"
	"errors"

	"github.com/trestle-dev/trestle/internal/bridge/replacement"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Change is a stored resource with new inputs: what Diff and Update are both given.
type Change struct {
	Resource
	Old           Object
	Inputs        prop.Map
	IgnoreChanges []string
}

// errInputs marks new inputs that do not fit the schema.
var errInputs = errors.New("the inputs do not fit the provider's schema")

// planChange plans a change from state that can be trusted. If the object is gone, the plan is a create.
func (c *call) planChange(ctx context.Context, change Change) (*lifecycle.Plan, priorState, error) {
	outputs := change.Old.Outputs
	if failed := c.record().failed; failed != nil {
		outputs = failed.Outputs
	}
	prior, err := c.loadOnce(ctx, change.Old.ID, outputs)
	if err != nil {
		return nil, prior, err
	}
	config, err := c.config(c.withWriteOnly(change.Inputs))
	if err != nil {
		return nil, prior, errors.Join(errInputs, err)
	}
	reason := c.doubt(prior)
	if reason == "" && !prior.isRead && c.changesStoredSecret(change) {
		reason = otherWriter
	}
	ignored := c.ignoredPaths(change.IgnoreChanges)
	plan, prior, err := c.readAndPlan(ctx, prior, reason, config, ignored)
	// An update can send all of an object's values, the ignored ones too. Something else writes those,
	// so the stored ones would undo its work: a service that has scaled up would go back to its old size.
	if err == nil && plan.Action == lifecycle.Update && len(ignored) > 0 && !prior.isRead && !c.record().wasRead {
		plan, prior, err = c.readAndPlan(ctx, prior, ignoredValues, config, ignored)
	}
	if err != nil {
		return nil, prior, err
	}
	// After a failed update an attribute may have its old or its new value. If the state says password "b", the
	// program wants "b" and the object may still have "a", plan from "a", so that the provider writes "b" again.
	untouched := leftAlone(prior.Unconfirmed, plan)
	if len(untouched) > 0 && plan.Action != lifecycle.Replace {
		doubted := prior.Instance
		doubted.Value, _ = swap(prior.Value, untouched)
		again, err := c.plan(ctx, doubted, config, ignored)
		if err != nil || again.Action == lifecycle.Update {
			return again, prior, err
		}
	}
	return plan, prior, nil
}

// readAndPlan plans from a state, which it first has the provider read if there is a reason to.
func (c *call) readAndPlan(
	ctx context.Context, prior priorState, reason doubt, config tf.Value, ignored []tf.Path,
) (_ *lifecycle.Plan, _ priorState, err error) {
	if reason != "" && !prior.Tainted { // A tainted object is replaced whatever a read would find.
		prior, err = c.read(ctx, prior, 0)
		if err != nil {
			return nil, prior, reason.explain(err)
		}
		prior.readFor = reason
	}
	plan, err := c.plan(ctx, prior.Instance, config, ignored)
	return plan, prior, err
}

// planCreate plans a new object.
func (c *call) planCreate(ctx context.Context, inputs prop.Map) (*lifecycle.Plan, error) {
	config, err := c.config(inputs)
	if err != nil {
		return nil, err
	}
	return c.plan(ctx, lifecycle.Instance{}, config, nil)
}

// plan is the one place that asks the provider for a plan.
// It turns an update into a replacement where the mapping says forceNew.
func (c *call) plan(
	ctx context.Context, prior lifecycle.Instance, config tf.Value, ignored []tf.Path,
) (*lifecycle.Plan, error) {
	plan, err := c.terraform.Plan(ctx, prior, config, ignored)
	if err != nil || plan.Action != lifecycle.Update {
		return plan, err
	}
	causes := replacement.Forced(
		c.member.Schema.Type, c.member.Rule.Fields, prior.Value, plan.Config, plan.Planned.Value,
	)
	if len(causes) == 0 {
		return plan, nil
	}
	return plan, c.terraform.ForceReplace(ctx, plan, config, causes)
}

// ignoredPaths converts the ignoreChanges option. It skips a path that does not parse, as the engine does.
func (c *call) ignoredPaths(ignoreChanges []string) (ignored []tf.Path) {
	for _, text := range ignoreChanges {
		path, err := prop.ParsePath(text)
		if err != nil {
			c.warn("ignoreChanges has no effect here: " + err.Error())
			continue
		}
		ignored = append(ignored, c.member.Object.TerraformPaths(path, lifecycle.Every{})...)
	}
	return ignored
}
