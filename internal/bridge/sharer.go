package bridge

import (
	"context"

	"github.com/trestle-dev/trestle/internal/bridge/sharing"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// This file finds out, before a delete, whether the object is one that the program still wants.

// Sharers reads the live objects that may be the one that another
// provider instance is about to delete. It returns their fingerprints by URN.
func (p *Provider) Sharers(ctx context.Context, deletion sharing.Deletion) (map[string]sharing.Fingerprint, error) {
	sharers := map[string]sharing.Fingerprint{}
	for _, object := range p.atRisk(deletion) {
		if deletion.HasFreshCopy(object.candidate()) {
			continue
		}
		s, err := p.loadSurvivor(ctx, object)
		if err != nil {
			return nil, err
		}
		if deletion.IsRelative(object.candidate()) {
			s.observe(ctx, deletion) // It cannot be the owner, but [Provider.Verify] must know how it was.
			continue
		}
		found, err := s.read(ctx)
		if err != nil {
			return nil, err
		}
		if found.Value != nil {
			sharers[object.URN] = s.call.fingerprint(found.Value)
		}
	}
	return sharers, nil
}

// findOwner returns the URN of the live object, if any, that the provider cannot tell from the object to delete.
func (c *call) findOwner(
	ctx context.Context, deletion sharing.Deletion, old priorState,
	survivors []*survivor, sharers map[string]sharing.Fingerprint,
) (string, error) {
	if old.isGone() {
		return "", nil
	}
	for _, s := range survivors {
		if !deletion.MayBeOwnedBy(s.candidate(), old.Value, s.recorded.Value) {
			continue
		}
		found, err := s.readBeforeDelete(ctx)
		if err != nil {
			return "", err
		}
		// The old state may know nothing of the survivor's assets, whose files are in another folder in each run.
		if found.Value != nil && sharing.ReadAlike(s.call.relocateAssets(old.Instance).Value, found.Value) {
			return s.URN, nil
		}
	}
	if len(sharers) == 0 {
		return "", nil
	}
	return deletion.OwnerAmong(sharers, c.fingerprint(old.Value)), nil
}

func (c *call) fingerprint(object tf.Value) sharing.Fingerprint {
	return sharing.FingerprintOf(c.member.TFName, c.member.Object, c.provider.config.Load().sharing, object)
}
