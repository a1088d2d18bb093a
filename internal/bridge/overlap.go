package bridge

import (
	"context"
	"slices"

	"github.com/trestle-dev/trestle/internal/bridge/sharing"
)

// The engine runs other steps while a replacement deletes first, so an object can become live too late to be observed
// for that delete. The delete is logged when it ends, and then looks for such latecomers of its own type. A create that
// is still under way by then finds the delete in the log. One of the two always sees the other.

// logDeletion records a delete that has just ended.
func (r *records) logDeletion(deletion sharing.Deletion) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.deletions = append(r.deletions, deletion)
}

// deletionsSince returns the deletes that have ended since the call that returned mark, and a mark for the next call.
func (r *records) deletionsSince(mark int) (deletions []sharing.Deletion, next int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.deletions[mark:], len(r.deletions)
}

// latecomers returns the objects of its type that a delete may have harmed, and that were not observed before it.
func (p *Provider) latecomers(
	ctx context.Context, deletion sharing.Deletion, observed []*survivor,
) (late []*survivor, _ error) {
	for _, object := range p.withSameKey(deletion) {
		isObserved := slices.ContainsFunc(observed, func(s *survivor) bool { return s.liveObject == object })
		if isObserved || object.member.TFName != deletion.Type {
			continue
		}
		s, err := p.loadLatecomer(ctx, object)
		if err != nil {
			return nil, err
		}
		late = append(late, s)
	}
	return late, nil
}

func (p *Provider) loadLatecomer(ctx context.Context, object *liveObject) (*survivor, error) {
	s, err := p.loadSurvivor(ctx, object)
	if err != nil {
		return nil, unverified(object, err)
	}
	s.isLate = true
	return s, nil
}

// verifyCreated verifies a new object against the deletes of its type that have ended while it was being created.
// One read serves for them all.
func (c *call) verifyCreated(ctx context.Context, mark int) error {
	p := c.provider
	object := p.records.live.Get(c.urn)
	deletions, _ := p.records.deletionsSince(mark)
	var suspect *sharing.Deletion
	for _, deletion := range deletions {
		if deletion.Type == c.member.TFName && (suspect == nil || deletion.ID == object.Old.ID) {
			suspect = &deletion
		}
	}
	if suspect == nil {
		return nil
	}
	s, err := p.loadLatecomer(ctx, object)
	if err != nil {
		return err
	}
	_, err = p.verifyOne(ctx, *suspect, s)
	return err
}
