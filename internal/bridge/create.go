package bridge

import (
	"context"
	"errors"
	"regexp"
	"time"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// CreateRequest holds checked inputs for a new object.
type CreateRequest struct {
	Resource
	Inputs  prop.Map
	Timeout time.Duration // none if zero
	Preview bool
}

// Create plans a new object and, unless it is a preview, makes it.
// If it fails and has made something all the same, the error is a [PartialError].
func (p *Provider) Create(ctx context.Context, req CreateRequest) (Object, error) {
	c, err := p.resourceCall(req.Resource, req.Inputs)
	if err != nil {
		return Object{}, err
	}
	if c.isAction() {
		return c.act(ctx, req.Inputs, req.Preview)
	}
	r := c.record()
	if r.unrecorded != nil {
		// When an error hook retries a step, the engine does not print the first error.
		// That error may say that an object was left behind, so the user gets it as a warning.
		c.warn("an earlier attempt to create this resource failed: " + r.unrecorded.Error())
	}
	inputs := c.withWriteOnly(req.Inputs)
	plan, err := c.planCreate(ctx, inputs)
	if err != nil {
		return Object{}, c.explain(err)
	}
	if req.Preview {
		outputs, err := c.plannedOutputs(ctx, plan.Planned.Value, nil, inputs)
		c.warnOfSecretInPlannedID(plan, inputs)
		return c.previewForEngine(plan, outputs, r.existing), err
	}
	if !tf.IsKnown(plan.Config) {
		return Object{}, errUnknownInputs
	}

	isOldGone, readErr := r.deleted, error(nil)
	if r.existing != nil && !r.deleted {
		isOldGone, readErr = c.isPredecessorGone(ctx, r)
	}
	_, mark := p.records.deletionsSince(0)
	created, applyErr := c.terraform.Apply(ctx, plan, req.Timeout)
	applyErr = errors.Join(
		c.explain(applyErr), collisionHint(applyErr, r, isOldGone), c.generatedNameHint(applyErr, inputs),
	)
	if created.Value == nil {
		c.updateRecord(func(r *record) { r.unrecorded = applyErr })
		return Object{}, applyErr
	}
	// In doubt the object counts as remade, which only costs reads.
	object, err := c.recordCreate(ctx, created, inputs, isOldGone || readErr != nil, applyErr)
	if err != nil {
		return Object{}, err
	}
	if r.replacing && !r.deleted && c.mayHaveOverwritten(ctx, r, created) {
		// Deleting the old object may delete this one too, and its repair may change its outputs. The engine
		// takes no new outputs after Create, so it is asked to refresh the resource at the start of the next run.
		object.RefreshBeforeUpdate = true
	}
	c.keepCreated(req, object, r)
	if err := errors.Join(c.verifyCreated(ctx, mark), c.verifyHeld(ctx)); err != nil {
		// The state of a failed step is not trusted, so the next run reads the object.
		return c.recordCreate(ctx, created, inputs, true, err)
	}
	object.RefreshBeforeUpdate = object.RefreshBeforeUpdate || c.wasRepaired()
	return c.forEngine(object), nil
}

// isPredecessorGone reports whether the object that a create is to replace is gone, though this run has not deleted it.
// An earlier run may have deleted it first, and then failed. The engine does not say so.
func (c *call) isPredecessorGone(ctx context.Context, r record) (bool, error) {
	old, err := c.loadOnce(ctx, r.existingID, r.existing)
	if err != nil || old.isGone() {
		return err == nil, err
	}
	return c.isGone(ctx, old.Instance)
}

// mayHaveOverwritten reports whether a replacement's new object may have taken the place of the old one.
// A route that is put again gets a new id, and a read of the old route then finds the new one, or nothing.
func (c *call) mayHaveOverwritten(ctx context.Context, r record, created lifecycle.Instance) bool {
	id := tf.Get(created.Value, "id")
	if r.existingID != "" && tf.Text(id) == r.existingID {
		return true
	}
	old, err := c.loadOnce(ctx, r.existingID, r.existing)
	if err != nil {
		return true
	}
	found, err := c.terraform.Quiet().Read(ctx, old.Instance)
	return err != nil || found.Value == nil || tf.Equal(tf.Get(found.Value, "id"), id)
}

// recordCreate returns the object that a create has made, or a [PartialError] with it if anything failed.
func (c *call) recordCreate(
	ctx context.Context, created lifecycle.Instance, inputs prop.Map, isRemade bool, applyErr error,
) (Object, error) {
	state := convert.Record{Instance: created}
	if applyErr == nil {
		state.Provenance = c.trusted()
	}
	if isRemade {
		state.Remade = true
		c.noteRemade(created.Value)
	}
	outputs, outputsErr := c.outputs(ctx, state, inputs)
	id, idErr := c.id(ctx, created.Value, inputs, outputs, "")
	object := Object{ID: id, Outputs: outputs, RefreshBeforeUpdate: c.member.Refresh}
	err := errors.Join(applyErr, outputsErr, idErr)
	if err == nil {
		return object, nil
	}
	if !fitsInError(outputs) {
		// The largest attributes are dropped. That taints the object, so the next run
		// only deletes it, and the id and the other small attributes are enough for that.
		state.Instance = c.shrink(created)
		state.Provenance = convert.Provenance{}
		object.Outputs, _ = c.outputs(ctx, state, inputs)
	}
	return Object{}, c.partial(object, err)
}

// collisionWords match how APIs say that a key is taken.
var collisionWords = regexp.MustCompile(`(?i)already|duplicate|conflict|in use|taken`)

// collisionHint returns advice for a failed create that may have collided with the object that it is to replace.
func collisionHint(createErr error, r record, isOldGone bool) error {
	const remedy = "set the deleteBeforeReplace option on this resource"
	switch {
	case createErr == nil || isOldGone || errors.Is(createErr, lifecycle.ErrStopped):
		return nil
	case r.replacing:
		return errors.New("this create is the first half of a replacement; if the old object is in its way, " + remedy)
	case collisionWords.MatchString(createErr.Error()):
		// The engine does not tell a provider of a replacement that `--replace` asks for.
		return errors.New(
			"if this create is the first half of a replacement, and the old object is in its way, " + remedy,
		)
	}
	return nil
}
