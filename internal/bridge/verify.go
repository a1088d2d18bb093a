package bridge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/trestle-dev/trestle/internal/bridge/references"
	"github.com/trestle-dev/trestle/internal/bridge/sharing"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// After a delete, each live object that may be the same remote object is read. If it is gone or damaged, it is
// repaired, or else the delete fails and says what to run. Package sharing has the rules, and this file the reads.
//
// A failed delete stays in the stack, so every later run verifies again, and none is green over a missing object.

// survivor is a live object that a delete may harm.
type survivor struct {
	*liveObject
	call     *call
	recorded priorState
	// intact is the object before the delete. It tells the delete's damage from what a read always shows.
	// It is the zero Instance for a relative that was gone by then.
	intact lifecycle.Instance
	// before is what a read has found just ahead of this delete, if there was one.
	before *lifecycle.Instance
	// isLate says that it became live during the delete. It may then have come after the deleted object was gone.
	isLate bool
}

// Verify checks the objects that a delete by another provider instance may have harmed.
func (p *Provider) Verify(ctx context.Context, deletion sharing.Deletion) error {
	var survivors []*survivor
	for _, object := range p.atRisk(deletion) {
		s, err := p.loadSurvivor(ctx, object)
		if err != nil {
			return unverified(object, err)
		}
		s.recallIntact(deletion)
		survivors = append(survivors, s)
	}
	return p.verifyAll(ctx, deletion, survivors)
}

// observe returns the objects that a delete may harm, as they are before it.
func (p *Provider) observe(ctx context.Context, deletion sharing.Deletion) (survivors []*survivor, _ error) {
	for _, object := range p.atRisk(deletion) {
		s, err := p.loadSurvivor(ctx, object)
		if err != nil {
			return nil, err
		}
		s.observe(ctx, deletion)
		survivors = append(survivors, s)
	}
	return survivors, nil
}

// observe notes how the object is before a delete. Only the first delete finds it intact for certain.
// Where no read can, the record has to serve.
func (s *survivor) observe(ctx context.Context, deletion sharing.Deletion) {
	if s.liveObject.intact.Load() == nil && !deletion.MayHaveHarmedBefore(s.candidate()) {
		intact := s.recorded.Instance
		read, err := s.readBeforeDelete(ctx)
		if err == nil && (read.Value != nil || deletion.IsRelative(s.candidate())) {
			intact = read
		}
		s.liveObject.intact.CompareAndSwap(nil, &intact)
	}
	s.recallIntact(deletion)
}

// recallIntact takes the object as it was observed. That it was gone does not hold for the delete of an old
// object of its own, whose earlier attempt may be the cause.
func (s *survivor) recallIntact(deletion sharing.Deletion) {
	intact := s.liveObject.intact.Load()
	if intact != nil && (intact.Value != nil || deletion.IsRelative(s.candidate())) {
		s.intact = *intact
	}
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

// readBeforeDelete is read, unless the object has been read for this delete already.
func (s *survivor) readBeforeDelete(ctx context.Context) (lifecycle.Instance, error) {
	if s.before != nil {
		return *s.before, nil
	}
	found, err := s.read(ctx)
	if err == nil {
		s.before = &found
	}
	return found, err
}

// verifyAll verifies the survivors. Harm to one leads to more: to what refers to it, since deleting an object can take
// with it what was attached to it, and to the objects that it stood in for.
func (p *Provider) verifyAll(ctx context.Context, deletion sharing.Deletion, survivors []*survivor) error {
	var errs []error
	seen, harmed := map[*liveObject]bool{}, map[*liveObject]bool{}
	for _, s := range survivors {
		seen[s.liveObject] = true
	}
	isComplete := true
	for len(survivors) > 0 {
		var next []*liveObject
		for _, s := range survivors {
			dependents, err := p.verifyOne(ctx, deletion, s)
			errs = append(errs, err)
			next = append(next, dependents...)
			// Another delete that runs at the same time may have repaired what this one did.
			if s.isRepairedSince(deletion.Began) {
				harmed[s.liveObject] = true
			}
		}
		var closest []*liveObject
		closest, isComplete = p.records.live.Sharing(deletion, harmed)
		if len(harmed) > 0 {
			next = append(next, closest...)
		}

		survivors = nil
		for _, object := range next {
			if seen[object] {
				continue
			}
			seen[object] = true
			s, err := p.loadSurvivor(ctx, object)
			if err != nil {
				return unverified(object, err)
			}
			survivors = append(survivors, s)
		}
	}
	if !isComplete {
		p.logOnce(Warning, "", "so many objects resemble one that is deleted in this run that not all of them "+
			"were read afterwards: run `pulumi refresh` to be sure that the delete has spared them")
	}
	return errors.Join(errs...)
}

// verifyOne verifies a survivor. If that was harmed, it returns the objects that refer to it.
func (p *Provider) verifyOne(
	ctx context.Context, deletion sharing.Deletion, s *survivor,
) (dependents []*liveObject, _ error) {
	now, wasHarmed, err := s.verify(ctx, deletion)
	// The owner may have been repaired by an earlier run, which then failed over its stale outputs.
	if err != nil || !wasHarmed && s.URN != deletion.Owner {
		return nil, err
	}
	values := references.ToChanged(s.call.member.Schema.Type, s.recorded.Value, now.Value)
	if wasHarmed {
		s.warnOfRepair(deletion)
	}
	return p.dependents(values), s.outdated(deletion, values.Stale)
}

func (o *liveObject) isRepairedSince(moment time.Time) bool {
	o.verifying.Lock()
	defer o.verifying.Unlock()
	return !o.repairedAt.IsZero() && !o.repairedAt.Before(moment)
}

// verify reads the object, repairs it if need be, and returns it as it then is.
func (s *survivor) verify(
	ctx context.Context, deletion sharing.Deletion,
) (now lifecycle.Instance, wasHarmed bool, err error) {
	s.verifying.Lock()
	defer s.verifying.Unlock()
	defer func() {
		if wasHarmed && err == nil {
			s.repairedAt = time.Now()
		}
	}()
	found, err := s.read(ctx)
	switch {
	case err != nil:
		return found, false, unverified(s.liveObject, err)
	case s.intact.Value == nil:
		return found, false, nil
	}
	hasChanged := found.Value == nil || !tf.Equal(found.Value, s.intact.Value)
	if hasChanged {
		now, wasHarmed, err = s.repair(ctx, found, deletion)
		if wasHarmed || err != nil {
			return now, wasHarmed, err
		}
	}
	// A read need not show that an object is gone, so one that the delete is known to have hit is made again.
	wasHit := deletion.WentTo(s.call.address(s.recorded.Instance)) || hasChanged && deletion.HasSamePath(s.candidate())
	if !wasHit || s.isLate {
		return found, false, nil
	}
	// The create overwrote once, so it can again.
	now, wasHarmed, err = s.repair(ctx, lifecycle.Instance{}, deletion)
	if errors.Is(err, errAnotherID) {
		return found, false, nil // The two ids were equal by chance, as two random numbers may be.
	}
	return now, wasHarmed, err
}

func (c *call) address(object lifecycle.Instance) sharing.Key {
	return sharing.AddressOf(c.terraform, c.provider.config.Load().sharing, object)
}

// sweep is how far [Provider.verifyNoneIsGone] has got among the live objects of one type.
type sweep struct {
	mu   sync.Mutex
	mark int
}

// verifyNoneIsGone looks for the object that an earlier run's delete took along, when the resource has been renamed
// since and nothing leads to it. It repairs nothing, since the objects that it reads may be unrelated.
// One look at each object is enough for all the deletes of a run, so the cost does not grow with their number.
func (p *Provider) verifyNoneIsGone(ctx context.Context, resourceType string) error {
	stored, _ := p.records.sweeps.LoadOrStore(resourceType, new(sweep))
	swept := stored.(*sweep)
	swept.mu.Lock()
	defer swept.mu.Unlock()
	objects, next := p.records.live.Since(sharing.TypeKey(resourceType), swept.mark)
	for _, object := range objects {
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
	swept.mark = next
	return nil
}

func unverified(object *liveObject, err error) error {
	return errors.Join(fmt.Errorf("%s may share a remote object with this one, "+
		"and it is not known whether it is intact: run `pulumi up --refresh`", object.URN), err)
}

// outdated fails the delete while the stack has outputs that the object no longer has. Any resource of any provider
// may have been given those, or may be given them in a later run.
func (s *survivor) outdated(deletion sharing.Deletion, stale map[string]string) error {
	var names []string
	for _, attribute := range slices.Sorted(maps.Keys(stale)) {
		names = append(names, s.call.propertyName(attribute))
	}
	if len(names) == 0 {
		return nil
	}
	remedy := "run `pulumi up --refresh`"
	if deletion.IsRelative(s.candidate()) {
		// The delete would be repeated otherwise, since nothing shows that two types have one object.
		remedy = "take this resource out of the stack with `pulumi state delete`, " + remedy
	}
	return fmt.Errorf("%s shared a remote object with this one, and now has another %s than the stack records: "+
		"%s, and %s", s.URN, strings.Join(names, " and "), remedy, s.prevention(deletion))
}
