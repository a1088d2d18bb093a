package bridge

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/trestle-dev/trestle/internal/bridge/sharing"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// DeleteRequest holds an object that the stack no longer wants.
type DeleteRequest struct {
	Resource
	Object  Object
	Timeout time.Duration // none if zero
}

var errMayBeGone = errors.New("it is not known whether the object still exists: run `pulumi refresh`")

// Delete destroys an object, and then verifies that this has spared the objects that the program still wants.
func (p *Provider) Delete(ctx context.Context, req DeleteRequest) error {
	c, err := p.resourceCall(req.Resource, req.Object.Outputs, req.Object.Inputs)
	if err != nil || c.isAction() {
		return err
	}
	req.Object.Outputs = c.fromEngine(req.Object.Outputs)
	resourceType := c.member.TFName
	deletion := sharing.Deletion{
		URN: req.URN, Type: resourceType, ID: req.Object.ID, IsRemoved: c.isRemoved(),
		Keys:   append(c.keysOf(req.Object), sharing.CreatedKey(resourceType)),
		Traits: sharing.TraitsOf(c.member.Object, req.Object.Outputs),
	}
	if deletion.IsRemoved {
		deletion.Traits = deletion.Traits.WithTies(c.member.Object, req.Object.ID, req.Object.Inputs)
	}
	sharers, err := p.options.Peers.Sharers(ctx, deletion)
	if err != nil {
		return err
	}
	// Another object of the type, or a relative, may have taken its place. Only a read of this one can show that.
	mayBeOverwritten := len(sharers) > 0 || p.records.live.HasKey(sharing.TypeKey(resourceType)) ||
		p.records.live.HasKey(sharing.AnyTypeKey(p.source.Core.Address, deletion.ID)) ||
		len(p.records.relatives.Of(deletion, p.isLive)) > 0
	old, err := c.loadForDelete(ctx, req.Object, mayBeOverwritten)
	if err != nil {
		return c.explain(err)
	}
	deletion.WasGone = old.isGone()
	if id := tf.Text(tf.Get(old.Value, "id")); id != "" && id != deletion.ID {
		// The read has found another object in this one's place.
		deletion.Keys = append(deletion.Keys, sharing.IDKey(resourceType, id, nil))
	}
	survivors, err := p.observe(ctx, deletion)
	if err != nil {
		return err
	}
	deletion.Owner, err = c.findOwner(ctx, deletion, old, survivors, sharers)
	if err != nil {
		return err
	}

	deletion.Began = time.Now()
	if !deletion.IsLeftOut() {
		if err := c.delete(ctx, old.Instance, req.Timeout); err != nil {
			return errors.Join(err, sharedObjectHint(deletion, survivors))
		}
		deletion.Address = c.addressUnlessGone(ctx, old.Instance, survivors)
		c.noteDeleted(old.Value)
		p.records.logDeletion(deletion)
		late, err := p.latecomers(ctx, deletion, survivors)
		if err != nil {
			return err
		}
		survivors = append(survivors, late...)
	}
	c.updateRecord(func(r *record) { r.deleted, r.prior = true, nil })

	if deletion.WasGone && deletion.IsRemoved {
		if err := p.verifyNoneIsGone(ctx, resourceType); err != nil {
			return err
		}
	}
	err = errors.Join(p.verifyAll(ctx, deletion, survivors), p.options.Peers.Verify(ctx, deletion))
	if err == nil && deletion.Owner != "" {
		c.warn("the object was not deleted, because it is the same remote object as that of " + deletion.Owner)
	}
	return err
}

// addressUnlessGone returns the address of an object that has just been deleted. If a survivor has the
// same one, the provider is asked whether it sees the delete: then a read of the survivor can be believed too.
func (c *call) addressUnlessGone(ctx context.Context, deleted lifecycle.Instance, survivors []*survivor) sharing.Key {
	address := c.address(deleted)
	hasSameAddress := func(s *survivor) bool { return s.call.address(s.recorded.Instance) == address }
	if address == "" || !slices.ContainsFunc(survivors, hasSameAddress) {
		return address
	}
	if gone, _ := c.isGone(ctx, deleted); gone {
		return ""
	}
	return address
}

// sharedObjectHint explains why the delete of a replaced object may be refused: what uses the new one uses it too.
func sharedObjectHint(deletion sharing.Deletion, survivors []*survivor) error {
	hasSameID := func(s *survivor) bool { return deletion.HasFreshCopy(s.candidate()) }
	if deletion.ID == convert.MissingID || !slices.ContainsFunc(survivors, hasSameID) {
		return nil
	}
	return errors.New("the new object has the same id, so the two may be one remote object: run `pulumi up` again " +
		"to keep it, or set the deleteBeforeReplace option to have it made afresh")
}

// loadForDelete also reads a state that cannot be trusted, since it may name the object wrongly.
func (c *call) loadForDelete(ctx context.Context, object Object, mayBeOverwritten bool) (priorState, error) {
	old, err := c.loadOnce(ctx, object.ID, object.Outputs)
	if err != nil || old.isGone() {
		return old, err
	}
	reason := c.doubt(old)
	if reason == "" && !mayBeOverwritten {
		return old, nil
	}
	// The read may find a newer object, whose secrets this process has not seen and a warning could quote.
	read, err := c.quiet().read(ctx, old, 0)
	switch {
	case err == nil:
		return read, nil
	case old.Tainted: // Half of an object may be impossible to read, and it can be deleted all the same.
		return old, nil
	case reason != "":
		return old, reason.explain(err)
	}
	return old, err
}

// isRemoved reports whether the program no longer has this resource, so that another one may be its successor.
func (c *call) isRemoved() bool {
	r := c.record()
	wasDiffed := r.existingID != ""
	return r.existing == nil && !wasDiffed && c.provider.records.live.Get(c.urn) == nil
}

// delete counts a failure as success if the object is gone all the same. The engine records nothing of a failed
// delete, so it would otherwise keep a trusted state of no object, and a program that went back to it would see no
// change.
func (c *call) delete(ctx context.Context, object lifecycle.Instance, timeout time.Duration) error {
	deleteErr := c.terraform.Delete(ctx, object, timeout)
	if deleteErr == nil || errors.Is(deleteErr, lifecycle.ErrStopped) {
		return deleteErr
	}
	gone, err := c.isGone(ctx, object)
	switch {
	case err != nil:
		return errors.Join(c.explain(deleteErr), errMayBeGone)
	case !gone:
		return c.explain(deleteErr)
	}
	c.warn("the object is gone, although its delete failed: " + c.explain(deleteErr).Error())
	return nil
}
