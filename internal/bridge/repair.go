package bridge

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/trestle-dev/trestle/internal/bridge/replacement"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

const preventRepair = "set the deleteBeforeReplace option on the replaced resource to keep this from happening again"

var errAnotherID = errors.New("making the object again gave it another id, so it was deleted")

// harm is what is known of an object that a read has found changed or gone after another one's delete.
type harm struct {
	action   lifecycle.Action // that the provider plans to get from there to the program's inputs
	canApply bool             // all the inputs are at hand
	keepsID  bool             // creating the object again is expected to give the same id
	// alwaysReplaced says that the provider plans a replacement of the intact object too, so that is no sign of damage.
	alwaysReplaced bool
}

type remedy int

const (
	noHarm remedy = iota
	updateAgain
	createAgain
	noRemedy // only a refresh can record what has to be done
)

func (h harm) remedy() remedy {
	switch {
	case h.action == lifecycle.NoOp || h.alwaysReplaced:
		return noHarm
	case h.canApply && h.action == lifecycle.Update:
		return updateAgain
	case h.canApply && h.keepsID:
		return createAgain
	}
	return noRemedy
}

// repair applies a survivor's inputs again. No call can save the result, so the object must keep its id.
func (s *survivor) repair(
	ctx context.Context, found lifecycle.Instance, deletedID string,
) (_ lifecycle.Instance, wasHarmed bool, _ error) {
	c := s.call
	inputs := c.withWriteOnly(s.Inputs)
	config, err := c.config(inputs)
	if err != nil {
		return found, false, unverified(s.liveObject, c.explain(err))
	}
	ignored := c.ignoredPaths(s.IgnoreChanges)
	plan, err := c.plan(ctx, found, config, ignored)
	if err != nil {
		return found, false, unverified(s.liveObject, c.explain(err))
	}
	facts := harm{
		action: plan.Action, canApply: tf.IsKnown(config),
		keepsID: s.Old.ID == deletedID || c.wouldKeepID(s.Old.ID, config),
	}
	if plan.Action == lifecycle.Replace {
		baseline, err := c.plan(ctx, s.intact, config, ignored)
		facts.alwaysReplaced = err == nil && baseline.Action == lifecycle.Replace
	}

	repaired := found
	switch facts.remedy() {
	case noHarm:
		return found, false, nil
	case noRemedy:
		return found, true, s.lost(found, nil)
	case updateAgain:
		repaired, err = c.terraform.Apply(ctx, plan, 0)
	case createAgain:
		if found.Value != nil {
			err = c.terraform.Delete(ctx, found, 0)
		}
		if err == nil {
			found = lifecycle.Instance{}
			repaired, err = s.createWhole(ctx, inputs)
		}
	}
	if err != nil {
		return found, true, s.lost(found, c.explain(err))
	}
	return repaired, true, nil
}

// createWhole deletes what a failed create leaves. No call could record that as tainted, so it would pass for whole.
func (s *survivor) createWhole(ctx context.Context, inputs prop.Map) (lifecycle.Instance, error) {
	created, err := s.call.createAgain(ctx, s.recorded.Instance, inputs, 0)
	if err == nil || created.Value == nil {
		return created, err
	}
	if deleteErr := s.call.terraform.Delete(ctx, created, 0); deleteErr != nil {
		err = errors.Join(err, fmt.Errorf("a half-made object is left: run `pulumi up --replace` on %s: %w",
			s.URN, s.call.explain(deleteErr)))
	}
	return lifecycle.Instance{}, err
}

func (s *survivor) lost(found lifecycle.Instance, cause error) error {
	state := "is gone"
	if found.Value != nil {
		state = "is damaged"
	}
	return errors.Join(
		fmt.Errorf("the old object was deleted, and now %s %s too, since the two shared a remote object: "+
			"run `pulumi up --refresh` to restore it, and %s", s.URN, state, preventRepair),
		cause,
	)
}

func (s *survivor) warnOfRepair() {
	s.call.warn("deleting an old object harmed this one, since the two shared a remote object, " +
		"so it was applied again; " + preventRepair)
}

func (c *call) propertyName(attribute string) string { return c.member.Object.ByAttr(attribute).Name }

// wouldKeepID reports whether an object made from this config is expected to get this id.
func (c *call) wouldKeepID(id string, config tf.Value) bool {
	return id != convert.MissingID && replacement.IsMadeOfInputs(id, c.member.Schema.Type, config)
}

// createAgain makes an object that the stack already records. If the record does not lead to the
// new object, nothing would ever delete that, so it is deleted at once and the zero Instance is returned.
func (c *call) createAgain(
	ctx context.Context, recorded lifecycle.Instance, inputs prop.Map, timeout time.Duration,
) (lifecycle.Instance, error) {
	plan, err := c.planCreate(ctx, inputs)
	if err != nil {
		return lifecycle.Instance{}, c.explain(err)
	}
	created, applyErr := c.terraform.Apply(ctx, plan, timeout)
	applyErr = c.explain(applyErr)
	if created.Value == nil || c.leadsTo(ctx, recorded, created) {
		return created, applyErr
	}
	problem := errAnotherID
	if err := c.terraform.Delete(ctx, created, timeout); err != nil {
		problem = fmt.Errorf("making the object again gave it the id %q, which the stack cannot record, "+
			"so that object may exist: delete it by hand: %w", tf.Text(tf.Get(created.Value, "id")), c.explain(err))
	}
	return lifecycle.Instance{}, errors.Join(applyErr, problem)
}

// leadsTo reports whether a recorded state stands for a newly created object.
func (c *call) leadsTo(ctx context.Context, recorded, created lifecycle.Instance) bool {
	id := tf.Get(recorded.Value, "id")
	if !tf.Equal(id, tf.Get(created.Value, "id")) ||
		recorded.Identity != nil && !tf.Equal(recorded.Identity, created.Identity) {
		return false
	}
	if id != nil || recorded.Identity != nil {
		return true
	}
	gone, err := c.isGone(ctx, recorded)
	return err == nil && !gone
}
