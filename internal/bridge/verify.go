package bridge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/bridge/replacement"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Some APIs overwrite on create. A replacement that creates first then makes no second object, and deleting
// the old one deletes the new one. So after a delete, each live object that may be the same remote object
// is read. If it is gone or damaged, it is repaired, or else the delete fails and says what to run.
//
// A failed delete stays in the stack, so every later run verifies again, and none is green over a missing object.

// Deletion tells of a deleted object, in a form that can be sent to another provider instance.
type Deletion struct {
	ID   string
	Keys []string
	// Owner is the URN of a resource that has the same remote object, which was therefore not deleted.
	Owner string
	// Address is the deleted object's, unless a read has confirmed that the object is gone. See [call.address].
	Address string
}

// survivor is a live object that a delete may harm.
type survivor struct {
	*liveObject
	call     *call
	recorded priorState
	// intact is the object before the delete. It tells the delete's damage from what a read always shows.
	intact lifecycle.Instance
	// isShared says that the delete was left out, because the object to delete turned out to be this one.
	isShared bool
}

// Verify checks the objects that a delete by another provider instance may have harmed.
func (p *Provider) Verify(ctx context.Context, deletion Deletion) error {
	var survivors []*survivor
	for _, object := range p.records.live.sharing(deletion.Keys) {
		s, err := p.loadSurvivor(ctx, object)
		if err != nil {
			return unverified(object, err)
		}
		s.isShared = object.URN == deletion.Owner
		survivors = append(survivors, s)
	}
	return p.verifyAll(ctx, deletion, survivors)
}

// observe returns the objects that a delete may harm, as they are before it.
func (p *Provider) observe(ctx context.Context, urn string, deletion Deletion) (survivors []*survivor, _ error) {
	for _, object := range p.records.live.sharing(deletion.Keys) {
		s, err := p.loadSurvivor(ctx, object)
		if err != nil {
			return nil, err
		}
		// Only the first delete finds the object intact for certain. If an earlier run has made the
		// object to replace this one, the record has to serve, since that run may have done the damage.
		isEarlierSuccessor := !object.created && (object.URN == urn || object.Old.ID == deletion.ID)
		if !isEarlierSuccessor && object.intact.Load() == nil {
			intact := s.recorded.Instance
			if read, err := s.read(ctx); err == nil && read.Value != nil {
				intact = read
			}
			object.intact.CompareAndSwap(nil, &intact)
		}
		if intact := object.intact.Load(); intact != nil {
			s.intact = *intact
		}
		survivors = append(survivors, s)
	}
	return survivors, nil
}

func (p *Provider) loadSurvivor(ctx context.Context, object *liveObject) (*survivor, error) {
	c, err := p.resourceCall(object.Resource)
	if err != nil {
		return nil, err
	}
	recorded, err := c.load(ctx, object.Old.ID, object.Old.Outputs)
	return &survivor{liveObject: object, call: c, recorded: recorded, intact: recorded.Instance}, c.explain(err)
}

func (s *survivor) read(ctx context.Context) (lifecycle.Instance, error) {
	found, err := s.call.terraform.Read(ctx, s.recorded.Instance)
	return s.call.relocateAssets(found), s.call.explain(err)
}

// findOwner returns the URN of the live object, if any, that the provider cannot tell from the object to delete.
// That happens when an object is imported under a new name, or when a create has overwritten it.
func (c *call) findOwner(
	ctx context.Context, deletion Deletion, old priorState, survivors []*survivor, sharers map[string]Fingerprint,
) (string, error) {
	if old.isGone() {
		return "", nil
	}
	for _, s := range survivors {
		if s.isFreshCopyOf(deletion) || !tf.Equal(tf.Get(old.Value, "id"), tf.Get(s.recorded.Value, "id")) {
			continue
		}
		found, err := s.read(ctx)
		if err != nil {
			return "", err
		}
		// The old state may know nothing of the survivor's assets, whose files are in another folder in each run.
		if tf.Equal(s.call.relocateAssets(old.Instance).Value, found.Value) {
			s.isShared = true
			return s.URN, nil
		}
	}
	for urn, sharer := range sharers {
		if sharer.matches(c.fingerprint(old.Value), urn == c.urn) {
			return urn, nil
		}
	}
	return "", nil
}

// isFreshCopyOf reports whether this run has created the object with the id of the one to delete.
// That delete is never left out: the user may have asked for a fresh object, and not for the old one overwritten.
func (o *liveObject) isFreshCopyOf(deletion Deletion) bool {
	return o.created && o.Old.ID == deletion.ID
}

func (p *Provider) verifyAll(ctx context.Context, deletion Deletion, survivors []*survivor) error {
	var errs []error
	seen := map[*liveObject]bool{}
	for _, s := range survivors {
		seen[s.liveObject] = true
	}
	// The list grows, since deleting an object can take with it what was attached to it.
	for i := 0; i < len(survivors); i++ {
		s := survivors[i]
		now, wasHarmed, err := s.verify(ctx, deletion)
		if err != nil || !wasHarmed && !s.isShared {
			errs = append(errs, err)
			continue
		}
		outputs := compareOutputs(s.call.member.Schema.Type, s.recorded.Value, now.Value)
		errs = append(errs, s.outdated(outputs.stale))
		for _, object := range p.records.live.all() {
			// An object that holds an outdated value is left for the refresh, after which it gets the new one.
			if !seen[object] && outputs.areIn(object.Inputs) && !outputs.isStaleIn(object.Inputs) {
				seen[object] = true
				dependent, err := p.loadSurvivor(ctx, object)
				if err != nil {
					return unverified(object, err)
				}
				survivors = append(survivors, dependent)
			}
		}
		if wasHarmed {
			s.warnOfRepair()
		}
	}
	return errors.Join(errs...)
}

// verify reads the object, repairs it if need be, and returns it as it then is.
func (s *survivor) verify(ctx context.Context, deletion Deletion) (now lifecycle.Instance, wasHarmed bool, err error) {
	s.verifying.Lock()
	defer s.verifying.Unlock()
	found, err := s.read(ctx)
	switch {
	case err != nil:
		return found, false, unverified(s.liveObject, err)
	case found.Value == nil || !tf.Equal(found.Value, s.intact.Value):
		now, wasHarmed, err = s.repair(ctx, found, deletion.ID)
		if wasHarmed || err != nil {
			return now, wasHarmed, err
		}
	}
	if deletion.Address == "" || deletion.Address != s.call.address(s.recorded.Instance) {
		return found, false, nil
	}
	// The delete went to this very object, and the read shows no sign of it. Some reads cannot:
	// a deleted Vault secret still has its metadata. The create overwrote once, so it can again.
	now, wasHarmed, err = s.repair(ctx, lifecycle.Instance{}, deletion.ID)
	if errors.Is(err, errAnotherID) {
		return found, false, nil // The two ids were equal by chance, as two random numbers may be.
	}
	return now, wasHarmed, err
}

// address returns a hash of all that tells where an object is: the provider's config, the identity, the id and what
// the provider has made of the id. It is empty if no input is in the id, as with a provider whose ids are all "none".
func (c *call) address(object lifecycle.Instance) string {
	t, id := c.member.Schema.Type, tf.Text(tf.Get(object.Value, "id"))
	if len(replacement.InputsInID(id, t, withoutAttr(object.Value, "id"))) == 0 {
		return ""
	}
	references := compareOutputs(t, object.Value, object.Value).texts
	identity := ""
	if c.terraform.Identity != nil {
		identity = tf.Key(c.terraform.Identity.Type, object.Identity)
	}
	return keyOf(c.member.TFName, c.provider.config.Load().destination, []any{identity, references})
}

// verifyNoneIsGone looks for the object that an earlier run's delete took along, when the resource has been renamed
// since and nothing leads to it. It repairs nothing, since the objects that it reads may be unrelated.
func (p *Provider) verifyNoneIsGone(ctx context.Context, resourceType string) error {
	for _, object := range p.records.live.sharing([]key{typeKey(resourceType)}) {
		s, err := p.loadSurvivor(ctx, object)
		if err != nil {
			return unverified(object, err)
		}
		found, err := s.read(ctx)
		switch {
		case err != nil:
			return unverified(object, err)
		case found.Value == nil:
			return fmt.Errorf("this object was gone already, and so is that of %s: run `pulumi up --refresh`", s.URN)
		}
	}
	return nil
}

func unverified(object *liveObject, err error) error {
	return errors.Join(fmt.Errorf("the old object was deleted, but it is not known whether that spared %s: "+
		"run `pulumi up --refresh`", object.URN), err)
}

// outdated fails the delete while the stack has outputs that the object no longer has. Any resource of any provider
// may have been given those, or may be given them in a later run.
func (s *survivor) outdated(stale map[string]string) error {
	var names []string
	for _, attribute := range slices.Sorted(maps.Keys(stale)) {
		names = append(names, s.call.propertyName(attribute))
	}
	if len(names) == 0 {
		return nil
	}
	return fmt.Errorf("%s shared a remote object with this one, and now has another %s than the stack records: "+
		"run `pulumi up --refresh`, and %s", s.URN, strings.Join(names, " and "), preventRepair)
}
