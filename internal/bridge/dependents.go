package bridge

import (
	"github.com/trestle-dev/trestle/internal/bridge/references"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Deleting an object can change the objects that refer to it. A role that is deleted and made again is no longer in its
// instance profile, though its name is the same. So those objects are read before their next plan.
//
// The run may fail before it gets to them, or leave them out under --target. The new object's state therefore says that
// it was remade. The engine comes to an object before its dependents, so each later run learns of that in time.
// The mark stays as long as the object does. Even a refresh may be of this object alone, and nothing tells if it is.

// mentions returns the values in which an object may refer to others. The id counts, because it can show a default:
// a Vault role that names no backend has the id "auth/approle/role/web".
func mentions(id string, inputs prop.Map) prop.Map { return prop.Map{"id": id, "inputs": inputs} }

func (c *call) noteDeleted(object tf.Value) { c.noteIn(&c.provider.records.deleted, object) }

func (c *call) noteRemade(object tf.Value) { c.noteIn(&c.provider.records.remade, object) }

func (c *call) noteIn(set *references.Set, object tf.Value) {
	values := references.To(c.member.Schema.Type, object)
	c.provider.records.mu.Lock()
	defer c.provider.records.mu.Unlock()
	set.Add(values)
}

// noteDependencies records whether a stored object refers to one that was deleted or remade.
func (c *call) noteDependencies(old Object) {
	all, mentioned := &c.provider.records, mentions(old.ID, old.Inputs)
	c.updateRecord(func(r *record) {
		r.lostDependency = r.lostDependency || all.deleted.IsIn(mentioned)
		r.remadeDependency = all.remade.IsIn(mentioned)
	})
}
