package bridge

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// UpdateRequest holds a change that Diff has found to be an update.
type UpdateRequest struct {
	Change
	Timeout time.Duration // none if zero
	Preview bool
}

var (
	errNoLongerUpdate = errors.New("the provider now wants to replace this resource or create it again, " +
		"though it planned an update a moment ago; nothing more was changed: run `pulumi up` again")
	errTooLargeToRecord = errors.New("the resource is too large for the engine to record what the failed update did: " +
		"run `pulumi refresh` before the next update")
)

// Update plans a change and, unless it is a preview, applies it.
// If it fails and may have changed something, the error is a [PartialError].
func (p *Provider) Update(ctx context.Context, req UpdateRequest) (Object, error) {
	c, err := p.resourceCall(req.Resource, req.Old.Outputs, req.Old.Inputs, req.Inputs)
	if err != nil {
		return Object{}, err
	}
	if c.isAction() {
		return c.act(ctx, req.Inputs, req.Preview || prop.Equal(req.Old.Inputs, req.Inputs))
	}
	req.Old.Outputs = c.fromEngine(req.Old.Outputs)
	object, err := c.update(ctx, req)
	_, isPartial := errors.AsType[*PartialError](err)
	if failed := c.record().failed; err != nil && !isPartial && failed != nil {
		// An error hook is retrying the step. After a plain error the engine would forget what the first attempt left.
		return Object{}, c.partial(*failed, err)
	}
	if req.Preview {
		return object, err // It has only those nulls that the plan can promise.
	}
	return c.forEngine(object), err
}

func (c *call) update(ctx context.Context, req UpdateRequest) (Object, error) {
	plan, prior, err := c.planChange(ctx, req.Change)
	c.updateRecord(func(r *record) { r.prior = nil })
	switch {
	case err != nil:
		return Object{}, c.explain(err)
	case req.Preview:
		return c.previewUpdate(ctx, req.Change, plan)
	case !tf.IsKnown(plan.Config):
		return Object{}, errUnknownInputs
	case prior.Tainted:
		return c.retryCreate(ctx, req, prior)
	case plan.Action == lifecycle.Replace || plan.Action == lifecycle.Create:
		return Object{}, errNoLongerUpdate
	}

	updated := plan.Prior
	if plan.Action == lifecycle.Update {
		updated, err = c.terraform.Apply(ctx, plan, req.Timeout)
	}
	if err != nil {
		return Object{}, c.failUpdate(ctx, req.Change, plan, prior, updated, err)
	}
	state := convert.Record{Instance: updated, Provenance: c.trusted(), Old: req.Old.Outputs}
	state.Remade, state.Unread = prior.Remade, c.stillUnread(prior, plan)
	object, err := c.recordUpdate(ctx, req.Change, state)
	if err != nil {
		return Object{}, c.partialUpdate(object, err)
	}
	c.updateRecord(func(r *record) { r.failed = nil })
	hasOtherID := c.noteChangedID(ctx, prior.Value, updated.Value, req.Inputs, object)

	live := &liveObject{Change: req.Change}
	live.Old = object
	c.keepLive(live)
	if err := errors.Join(c.verifyDropped(ctx, req.Change), c.verifyHeld(ctx)); err != nil {
		state.Writer = "" // Such a state is not trusted, so the next run reads the object.
		object, outputsErr := c.recordUpdate(ctx, req.Change, state)
		return Object{}, c.partialUpdate(object, errors.Join(err, outputsErr))
	}
	object.RefreshBeforeUpdate = object.RefreshBeforeUpdate || hasOtherID || c.wasRepaired()
	return object, nil
}

// recordUpdate returns the object as an update has left it.
func (c *call) recordUpdate(ctx context.Context, change Change, state convert.Record) (Object, error) {
	outputs, err := c.outputs(ctx, state, c.withWriteOnly(change.Inputs), c.lastingSecrets(change, state.Value))
	return Object{ID: change.Old.ID, Outputs: outputs, RefreshBeforeUpdate: c.member.Refresh}, err
}

func (c *call) previewUpdate(ctx context.Context, change Change, plan *lifecycle.Plan) (Object, error) {
	planned, old := plan.Planned.Value, change.Old.Outputs
	outputs, err := c.plannedOutputs(
		ctx, planned, old, c.withWriteOnly(change.Inputs), c.lastingSecrets(change, planned),
	)
	outputs = convert.Rewrite(c.member.Object, outputs, func(s convert.Slot) any {
		if was := s.Path.Get(old); s.Field.Rule.Stable && s.Value == (prop.Unknown{}) && was != nil {
			return was
		}
		return s.Value
	})
	return c.previewForEngine(plan, outputs, old), err
}

// failUpdate records what a failed apply returned, or else the prior state. In neither
// case does the state say who wrote it, so the object is read before its next plan.
func (c *call) failUpdate(
	ctx context.Context, change Change, plan *lifecycle.Plan, prior priorState,
	returned lifecycle.Instance, applyErr error,
) error {
	if errors.Is(applyErr, lifecycle.ErrStopped) {
		return applyErr
	}
	unconfirmed := failedUpdate{
		prior: plan.Prior.Value, planned: plan.Planned.Value, returned: returned.Value,
		answered: !errors.Is(applyErr, lifecycle.ErrMayHaveChanged), legacy: plan.IsLegacy(),
	}.unconfirmed(c.member.Schema.Type)
	if returned.Value == nil {
		returned = plan.Prior
	}
	provenance := convert.Provenance{
		Unconfirmed: unconfirmed, Secret: c.secretAmong(unconfirmed, change),
		Remade: prior.Remade, Unread: prior.Unread,
	}
	state := convert.Record{Instance: returned, Provenance: provenance, Old: change.Old.Outputs}
	// Old values may still be in place, so what was secret stays so.
	outputs, outputsErr := c.outputs(ctx, state, c.withWriteOnly(change.Inputs), change.Old.Outputs)
	object := Object{ID: change.Old.ID, Outputs: outputs, RefreshBeforeUpdate: c.member.Refresh}
	return c.partialUpdate(object, errors.Join(c.explain(applyErr), c.goneHint(ctx, plan.Prior), outputsErr))
}

// goneHint tells the way out of an update that has failed because there is no object to update.
func (c *call) goneHint(ctx context.Context, prior lifecycle.Instance) error {
	if gone, _ := c.isGone(ctx, prior); gone {
		return errors.New("a read does not find the object: " +
			"run `pulumi up --refresh`, which creates it again if it is gone")
	}
	return nil
}

func (c *call) partialUpdate(object Object, err error) error {
	if !fitsInError(object.Outputs) {
		return errors.Join(err, errTooLargeToRecord)
	}
	return c.partial(object, err)
}

// retryCreate answers an error hook that retries a half-done create, which the engine sends as an update.
// The object has to be made again, but an update cannot give the resource another id.
func (c *call) retryCreate(ctx context.Context, req UpdateRequest, tainted priorState) (Object, error) {
	inputs := c.withWriteOnly(req.Inputs)
	plan, err := c.planCreate(ctx, inputs)
	if err != nil {
		return Object{}, c.explain(err)
	}
	if !c.wouldKeepID(req.Old.ID, plan.Config) {
		return Object{}, fmt.Errorf(
			"the create failed halfway, and making the object again could change its id from %q, "+
				"which a retry cannot record: run `pulumi up` again, and it is replaced",
			req.Old.ID,
		)
	}
	if err := c.terraform.Delete(ctx, tainted.Instance, req.Timeout); err != nil {
		return Object{}, c.explain(err)
	}
	created, err := c.createAgain(ctx, tainted.Instance, inputs, req.Timeout)
	if created.Value == nil {
		return Object{}, err
	}
	object, err := c.recordCreate(ctx, created, inputs, tainted.Remade, err)
	if err != nil {
		return Object{}, err
	}
	c.updateRecord(func(r *record) { r.failed = nil })
	c.keepCreated(CreateRequest{Resource: req.Resource, Inputs: req.Inputs}, object, c.record())
	return object, nil
}
