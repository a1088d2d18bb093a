package sharing

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/trestle-dev/trestle/internal/bridge/references"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Deletion tells of an object that the engine wants deleted, in a form that can be sent to another provider instance.
type Deletion struct {
	URN, Type, ID string
	Keys          []Key
	Traits        Traits
	// IsRemoved says that the program no longer has the resource, so another one may have taken over its work.
	IsRemoved bool
	// Owner is the URN of a resource that has the same remote object, which was therefore not deleted.
	Owner string
	// WasGone says that a read did not find the object, so that there was nothing to delete.
	WasGone bool
	// Address is the deleted object's, unless a read has confirmed that the object is gone. See [AddressOf].
	Address Key
	// Began is when the provider was asked to delete. A repair since then may have hidden the harm of this delete.
	Began time.Time
}

// Candidate is a live object that a delete may harm.
type Candidate struct {
	URN, Type, ID string
	IsNew         bool // this run has created it
	// Ties is a function, because they are costly to work out and only the delete of a removed resource needs them.
	Ties func() Ties
}

// IsLeftOut reports whether the provider was not asked to delete anything.
func (d Deletion) IsLeftOut() bool { return d.WasGone || d.Owner != "" }

// HasFreshCopy reports whether this run has created the candidate with the id of the object to delete.
// That delete is never left out: the user may have asked for a fresh object, and not for the old one overwritten.
func (d Deletion) HasFreshCopy(c Candidate) bool { return c.IsNew && c.Type == d.Type && c.ID == d.ID }

// IsRelative reports whether the candidate has another type than the object to delete, but the same id or enough [Ties]
// to it. It may be the same remote object. More often it only belongs with it, as a bucket does with its policy.
func (d Deletion) IsRelative(c Candidate) bool {
	return c.Type != d.Type && (c.ID == d.ID || d.IsRemoved && c.Ties().agreement(distinct(d.Traits.all())) != nil)
}

// IsDistantRelative reports whether the candidate is a relative with an id of its own.
func (d Deletion) IsDistantRelative(c Candidate) bool { return c.ID != d.ID && d.IsRelative(c) }

// HasSamePath reports whether a distant relative's id is that of the object to delete, but for words that one of the
// two types puts in the middle. The secret "kv/db" is at "kv/data/db" for another type.
func (d Deletion) HasSamePath(c Candidate) bool {
	short, long := strings.Split(d.ID, "/"), strings.Split(c.ID, "/")
	if len(short) > len(long) {
		short, long = long, short
	}
	for cut := 1; cut < len(short); cut++ {
		withoutMiddle := slices.Concat(long[:cut], long[cut+len(long)-len(short):])
		if slices.Equal(withoutMiddle, short) {
			return d.IsDistantRelative(c)
		}
	}
	return false
}

// MayHaveHarmedBefore reports whether an earlier run may have made the candidate to replace the object to delete.
// That run may have tried the same delete, so a read of the candidate cannot be taken to show it intact.
// A relative counts only if the object is gone.
func (d Deletion) MayHaveHarmedBefore(c Candidate) bool {
	if d.IsRelative(c) {
		return !c.IsNew && d.WasGone
	}
	return !c.IsNew && (c.URN == d.URN || c.ID == d.ID)
}

// MayBeOwnedBy reports whether the object to delete, as a read has found it, may be the candidate's.
// It is the candidate's if a read of that gives an equal value. That happens when an object is
// imported under a new name, or when a create has overwritten it under another id.
// Equal values of two types prove nothing: a user and a group may both consist of one name.
func (d Deletion) MayBeOwnedBy(c Candidate, found, recordedOfCandidate tf.Value) bool {
	return c.Type == d.Type && !d.HasFreshCopy(c) && tf.Equal(tf.Get(found, "id"), tf.Get(recordedOfCandidate, "id"))
}

// ReadAlike reports whether two reads show the same object. Where a setting has no value, a provider answers with
// what the state had: null for one resource, and an empty map for another.
func ReadAlike(a, b tf.Value) bool {
	if tf.IsZero(a) || tf.IsZero(b) {
		return tf.IsZero(a) && tf.IsZero(b)
	}
	switch a := a.(type) {
	case tf.List:
		return slices.EqualFunc(a, tf.Items(b), ReadAlike)
	case tf.Object:
		other, _ := b.(tf.Object)
		either := maps.Clone(a)
		maps.Copy(either, other)
		for name := range either {
			if !ReadAlike(a[name], other[name]) {
				return false
			}
		}
		return true
	}
	return tf.Equal(a, b)
}

// OwnerAmong returns the URN of the object of another provider instance, if any, that is the one to delete.
func (d Deletion) OwnerAmong(others map[string]Fingerprint, own Fingerprint) string {
	for _, urn := range slices.Sorted(maps.Keys(others)) {
		if others[urn].matches(own, urn == d.URN) {
			return urn
		}
	}
	return ""
}

// WentTo reports whether the delete went to an object at this address, though no read shows it.
// Some reads cannot: a deleted Vault secret still has its metadata.
func (d Deletion) WentTo(address Key) bool { return d.Address != "" && d.Address == address }

// AddressOf returns a hash of all that tells where an object is: the provider's config, the identity, the id and what
// the provider has made of the id. It is empty if no input is in the id, as with a provider whose ids are all "none".
func AddressOf(of *lifecycle.Client, config Config, object lifecycle.Instance) Key {
	values := references.To(of.Schema.Type, object.Value)
	if len(values.IDParts) == 0 {
		return ""
	}
	identity := ""
	if of.Identity != nil {
		identity = tf.Key(of.Identity.Type, object.Identity)
	}
	return keyOf(of.Name, string(config.Destination), []any{identity, values.Texts})
}
