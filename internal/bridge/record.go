package bridge

import (
	"sync"

	"github.com/trestle-dev/trestle/internal/bridge/references"
	"github.com/trestle-dev/trestle/internal/bridge/replacement"
	"github.com/trestle-dev/trestle/internal/bridge/sharing"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// record is what one call about a resource leaves for the later ones in the same run.
type record struct {
	// checked holds the inputs as Check returned them, but with their write-only values.
	checked prop.Map
	// existing holds the outputs that Check was given, if it was given any.
	existing prop.Map
	// existingID is the id that goes with existing. Check is not given the id, so Diff sets it.
	existingID string
	// prior is the stored state, loaded once for Check, Diff, Update and Delete.
	prior *priorState

	// wasRead says that the engine has refreshed the resource in this run.
	wasRead bool
	// refreshing says that the next Diff only describes the drift that a refresh has found.
	refreshing bool
	// lostDependency says that an object which this one refers to is deleted in this run, to be made again.
	lostDependency bool
	// remadeDependency says that an object which this one refers to stands in the place of a deleted one.
	remadeDependency bool
	// imported is what an import leaves for the Check that follows it.
	imported *imported

	// order is what Diff has told the engine to do in case of a replacement.
	order replacement.Order
	// successorPlanned says that Diff has planned the object that would replace the existing one.
	successorPlanned bool
	// replacing says that the engine has checked the inputs again, for a replacement.
	replacing bool
	// deleted says that an object of this resource has been deleted in this run.
	deleted bool

	// failed is what the last create or update left behind, if it failed. An error hook may retry the step.
	failed *Object
	// unrecorded is the error of a create that recorded no object. An error hook may retry that too.
	unrecorded error
}

// records holds a record for each URN, and the objects that the program still wants.
type records struct {
	mu    sync.Mutex
	byURN map[string]*record
	// deleted holds the values by which others may refer to each object that this run has deleted.
	deleted references.Set
	// remade holds the same for each object that is [convert.Provenance.Remade], by this run or an earlier one.
	remade references.Set
	// deletions holds this run's deletes, in the order in which they have ended.
	deletions []sharing.Deletion

	live sharing.Index[*liveObject]
	// referrers holds each object that has been live in this run, by its inputs.
	referrers references.Index[*liveObject]
	// relatives holds the same objects, by what they may have in common with one of another type.
	relatives sharing.Relatives[*liveObject]
	// holders holds those of them that the run has finished writing, by the items in their lists.
	holders sharing.Holders[*liveObject]
	sweeps  sync.Map // a *sweep by resource type
}

// reset begins a new run. A plugin that was started by hand serves several.
func (r *records) reset() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.byURN, r.deleted, r.remade, r.deletions = nil, references.Set{}, references.Set{}, nil
	r.live.Reset()
	r.referrers.Reset()
	r.relatives.Reset()
	r.holders.Reset()
	r.sweeps.Clear()
}

// record returns a copy of the resource's record.
func (c *call) record() record {
	var clone record
	c.updateRecord(func(r *record) { clone = *r })
	return clone
}

func (c *call) updateRecord(update func(*record)) {
	all := &c.provider.records
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byURN == nil {
		all.byURN = map[string]*record{}
	}
	if all.byURN[c.urn] == nil {
		all.byURN[c.urn] = &record{}
	}
	update(all.byURN[c.urn])
}
