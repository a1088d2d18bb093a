package bridge

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/trestle-dev/trestle/internal/bridge/references"
	"github.com/trestle-dev/trestle/internal/bridge/sharing"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
)

// liveObject is an object that the program wants, and that this run has created, updated or found unchanged.
type liveObject struct {
	Change       // Old is the object as the stack now records it
	created bool // by this run
	member  *mapping.Member

	tiesOnce sync.Once
	ties     sharing.Ties

	// intact is the object as the first delete that could harm it found it. It is nil until then.
	intact    atomic.Pointer[lifecycle.Instance]
	verifying sync.Mutex // two deletes that run at once must not both repair it
	// repairedAt is when it was last repaired. It is guarded by verifying.
	repairedAt time.Time
	// sharesID says that this run deletes an object with the same id, so creating it again should give that id too.
	sharesID atomic.Bool
}

// Traits makes it a [sharing.Live].
func (o *liveObject) Traits() sharing.Traits { return sharing.TraitsOf(o.member.Object, o.Old.Outputs) }

// Ties makes it a [sharing.Tied].
func (o *liveObject) Ties() sharing.Ties {
	o.tiesOnce.Do(func() {
		o.ties = sharing.TiesOf(o.member.TFName, o.member.Object, o.Old.ID, o.Inputs, o.Old.Outputs)
	})
	return o.ties
}

// Items makes it a [sharing.Holder].
func (o *liveObject) Items() []sharing.Item {
	return sharing.ItemsOf(o.member.TFName, o.member.Object, o.Inputs)
}

func (o *liveObject) candidate() sharing.Candidate {
	return sharing.Candidate{URN: o.URN, Type: o.member.TFName, ID: o.Old.ID, IsNew: o.created, Ties: o.Ties}
}

func (c *call) keysOf(object Object) []sharing.Key {
	return sharing.Stored{
		URN: c.urn, Provider: c.provider.source.Core.Address, Type: c.member.TFName,
		ID: object.ID, Outputs: object.Outputs, UniqueKeys: c.member.UniqueKeys,
		Attribute: func(name string) any { return c.propertyPath(name).Get(object.Outputs) },
	}.Keys()
}

// keepLive notes an object. One from before this run counts too, since its predecessor may still have to be deleted.
func (c *call) keepLive(object *liveObject, moreKeys ...sharing.Key) {
	object.member = c.member
	keys := append(c.keysOf(object.Old), sharing.TypeKey(c.member.TFName))
	c.provider.options.Peers.Join()
	c.provider.records.live.Put(object.URN, object, append(keys, moreKeys...)...)
	c.provider.records.referrers.Add(object, mentions(object.Old.ID, object.Inputs))
	c.provider.records.relatives.Add(object)
}

// keepCreated notes a new object. Its predecessor is deleted under another URN if the resource has an alias.
func (c *call) keepCreated(req CreateRequest, object Object, r record) {
	keys := []sharing.Key{sharing.CreatedKey(c.member.TFName)}
	if r.replacing && r.existingID != "" {
		keys = append(keys, sharing.IDKey(c.member.TFName, r.existingID, r.existing))
	}
	change := Change{Resource: req.Resource, Old: object, Inputs: req.Inputs}
	c.keepLive(&liveObject{Change: change, created: true}, keys...)
}

// isLive reports whether an object is still the latest that this run knows of its resource.
func (p *Provider) isLive(o *liveObject) bool { return p.records.live.Get(o.URN) == o }

// dependents returns the live objects that refer to an object.
func (p *Provider) dependents(of references.Values) []*liveObject {
	isOutdated := func(o *liveObject) bool { return !p.isLive(o) }
	objects := slices.DeleteFunc(p.records.referrers.Dependents(of), isOutdated)
	slices.SortFunc(objects, func(a, b *liveObject) int { return strings.Compare(a.URN, b.URN) })
	return objects
}

// atRisk returns the live objects that are read first for a delete.
func (p *Provider) atRisk(deletion sharing.Deletion) []*liveObject {
	objects := p.withSameKey(deletion)
	// Relatives come last, since their repair may need one of the others to be repaired first.
	for _, relative := range p.records.relatives.Of(deletion, p.isLive) {
		if !slices.Contains(objects, relative) {
			objects = append(objects, relative)
		}
	}
	return objects
}

// withSameKey returns the live objects that have one of a deletion's keys.
func (p *Provider) withSameKey(deletion sharing.Deletion) []*liveObject {
	objects, _ := p.records.live.Sharing(deletion, nil) // [Provider.verifyAll] warns if some are left unread.
	for _, object := range objects {
		// Deletes run side by side, so the verification of another one may be the first to find this one's harm.
		if object.Old.ID == deletion.ID {
			object.sharesID.Store(true)
		}
	}
	return objects
}
