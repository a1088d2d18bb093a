package bridge

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/trestle-dev/trestle/internal/bridge/replacement"
	"github.com/trestle-dev/trestle/internal/bridge/sharing"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// prevention tells how to keep a delete from harming this object again.
func (s *survivor) prevention(deletion sharing.Deletion) string {
	const goal = " to keep this from happening again"
	switch {
	case s.member.TFName != deletion.Type:
		return "remove the old resource from the program before you add one of another type in its place," + goal
	case s.URN != deletion.URN:
		return "give a renamed resource an alias, and set the deleteBeforeReplace option on a replaced one," + goal
	}
	return "set the deleteBeforeReplace option on the replaced resource" + goal
}

var errAnotherID = errors.New("making the object again gave it another id, so it was deleted")

// repair applies a survivor's inputs again. No call can save the result, so the object must keep its id.
func (s *survivor) repair(
	ctx context.Context, found lifecycle.Instance, deletion sharing.Deletion,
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
	facts := sharing.Harm{
		Action: plan.Action, CanApply: tf.IsKnown(config),
		KeepsID: s.Old.ID == deletion.ID || s.sharesID.Load() || deletion.HasSamePath(s.candidate()) ||
			c.wouldKeepID(s.Old.ID, config),
	}
	if plan.Action == lifecycle.Replace || plan.Action == lifecycle.Update {
		baseline, err := c.plan(ctx, s.intact, config, ignored)
		if err == nil && baseline.Action != lifecycle.NoOp {
			facts.AlwaysReplaced = plan.Action == lifecycle.Replace && baseline.Action == lifecycle.Replace
			facts.IsDrift = !sharing.UndoesDelete(c.member.Schema.Type, s.intact.Value, found.Value, plan.Planned.Value)
		}
		isDistant := deletion.IsDistantRelative(s.candidate())
		if isDistant {
			facts.IsDrift = !sharing.LacksWanted(s.intact.Value, found.Value, plan.Planned.Value)
		}
		facts.MustStay = isDistant || s.isLate
	}
	if facts.Remedy() != sharing.NoHarm && deletion.WasGone && deletion.IsRelative(s.candidate()) {
		// Either an earlier attempt at this delete did that, or somebody meant to. The user can tell from a preview.
		return found, false, fmt.Errorf("this object was gone already, and that of %s, which may have shared it, "+
			"is not as the program has it: run `pulumi up --refresh`", s.URN)
	}

	repaired := found
	switch facts.Remedy() {
	case sharing.NoHarm:
		return found, false, nil
	case sharing.NoRemedy:
		return found, true, s.lost(found, deletion, nil)
	case sharing.UpdateAgain:
		repaired, err = c.terraform.Apply(ctx, plan, 0)
	case sharing.CreateAgain:
		if found.Value != nil {
			err = c.terraform.Delete(ctx, found, 0)
		}
		if err == nil {
			found = lifecycle.Instance{}
			repaired, err = s.createWhole(ctx, inputs)
		}
	}
	if err != nil {
		return found, true, s.lost(found, deletion, c.explain(err))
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

func (s *survivor) lost(found lifecycle.Instance, deletion sharing.Deletion, cause error) error {
	state := "is gone"
	if found.Value != nil {
		state = "is damaged"
	}
	return errors.Join(
		fmt.Errorf("%s %s after %s, since the two shared a remote object: "+
			"run `pulumi up --refresh` to restore it, and %s", s.URN, state, culprit(deletion), s.prevention(deletion)),
		cause,
	)
}

func (s *survivor) warnOfRepair(deletion sharing.Deletion) {
	s.call.warn("this object was harmed by " + culprit(deletion) + ", since the two shared a remote object, " +
		"so it was applied again; " + s.prevention(deletion))
}

// culprit names the delete that has done harm. A run that tries a failed delete again may delete nothing itself.
func culprit(deletion sharing.Deletion) string {
	if deletion.IsLeftOut() {
		return "an earlier attempt to delete an old object"
	}
	return "the delete of an old object"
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
