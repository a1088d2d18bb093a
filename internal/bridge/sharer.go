package bridge

import (
	"context"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// An earlier run can leave an old object to be deleted by the provider's former release, while a newer release has
// its replacement. If the two are one remote object, each run would delete it and make it again. The releases'
// schemas may differ, so they compare the attributes that both have.

// Fingerprint has a hash of each attribute of an object, by name, to be sent to another provider instance.
type Fingerprint map[string]string

// fingerprint leaves out what is sensitive, and maps, since a read shows tags differently under another config.
func (c *call) fingerprint(object tf.Value) Fingerprint {
	hashes := Fingerprint{}
	for _, a := range c.member.Schema.Type.Attrs {
		if f := c.member.Object.ByAttr(a.Name); a.Type.Kind != tf.KindMap && (f == nil || !f.Secret) {
			hashes[a.Name] = keyOf(c.member.TFName, a.Name, tf.Key(a.Type, tf.Get(object, a.Name)))
		}
	}
	return hashes
}

func (f Fingerprint) matches(other Fingerprint) bool {
	compared := false
	for name, hash := range f {
		otherHash, inBoth := other[name]
		if inBoth && otherHash != hash {
			return false
		}
		compared = compared || inBoth
	}
	return compared
}

// Sharers reads the objects from earlier runs that may be the one that another
// provider instance is about to delete. It returns their fingerprints by URN.
func (p *Provider) Sharers(ctx context.Context, deletion Deletion) (map[string]Fingerprint, error) {
	sharers := map[string]Fingerprint{}
	for _, object := range p.records.live.sharing(deletion.Keys) {
		if object.created {
			continue
		}
		s, err := p.loadSurvivor(ctx, object)
		if err != nil {
			return nil, err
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

// findOwnerElsewhere returns the URN of another provider instance's resource that has the object to delete, if any.
func (c *call) findOwnerElsewhere(ctx context.Context, deletion Deletion, old priorState) (string, error) {
	sharers, err := c.provider.options.Peers.Sharers(ctx, deletion)
	if err != nil || len(sharers) == 0 || old.isGone() {
		return "", err
	}
	oldNow, err := c.read(ctx, old, 0)
	if err != nil || oldNow.isGone() {
		return "", err
	}
	for urn, sharer := range sharers {
		if sharer.matches(c.fingerprint(oldNow.Value)) {
			return urn, nil
		}
	}
	return "", nil
}
