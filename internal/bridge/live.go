package bridge

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
)

// liveObject is an object that the program wants, and that this run has created, updated or found unchanged.
type liveObject struct {
	Change       // Old is the object as the stack now records it
	created bool // by this run

	// intact is the object as the first delete that could harm it found it. It is nil until then.
	intact    atomic.Pointer[lifecycle.Instance]
	verifying sync.Mutex // two deletes that run at once must not both repair it
}

// key is something that two objects of one type have in common when they may be the same remote object.
// It is a hash, because it may be made of a secret and is sent to other processes.
type key = string

func keyOf(resourceType, kind string, value any) key {
	text, _ := json.Marshal([]any{resourceType, kind, prop.Plain(value)})
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

func typeKey(resourceType string) key { return keyOf(resourceType, "type", nil) }

// createdKey is shared by a deleted object and every new object of its type, since nothing need show what an API
// goes by: attaching one policy to one group twice gives two ids.
func createdKey(resourceType string) key { return keyOf(resourceType, "created", nil) }

// keysOf returns the keys of an object: its resource, its id, its name and each of its type's unique keys.
func (c *call) keysOf(object Object) []key {
	keys := []key{keyOf("", "urn", c.urn), c.idKey(object)}
	for _, attributes := range append([]mapping.UniqueKey{{"name"}}, c.member.UniqueKeys...) {
		values := make([]any, len(attributes))
		for i, attribute := range attributes {
			values[i] = c.propertyPath(attribute).Get(object.Outputs)
		}
		if len(values) > 0 && !prop.IsZero(values[0]) {
			keys = append(keys, keyOf(c.member.TFName, attributes[0], values))
		}
	}
	return keys
}

// idKey takes all the outputs for the id of an object that has none.
func (c *call) idKey(object Object) key {
	if object.ID == convert.MissingID {
		return keyOf(c.member.TFName, "outputs", convert.Visible(object.Outputs))
	}
	return keyOf(c.member.TFName, "id", object.ID)
}

// keepLive notes an object that was there before this run. An earlier run may have left its predecessor to be deleted.
func (c *call) keepLive(object *liveObject) {
	c.provider.options.Peers.Join()
	c.provider.records.live.put(object, append(c.keysOf(object.Old), typeKey(c.member.TFName))...)
}

// keepCreated notes a new object. Its predecessor is deleted under another URN if the resource has an alias.
func (c *call) keepCreated(req CreateRequest, object Object, r record) {
	keys := append(c.keysOf(object), typeKey(c.member.TFName), createdKey(c.member.TFName))
	if r.replacing && r.existingID != "" {
		keys = append(keys, c.idKey(Object{ID: r.existingID, Outputs: r.existing}))
	}
	c.provider.options.Peers.Join()
	change := Change{Resource: req.Resource, Old: object, Inputs: req.Inputs}
	c.provider.records.live.put(&liveObject{Change: change, created: true}, keys...)
}

// liveObjects finds live objects by their keys.
type liveObjects struct {
	mu    sync.Mutex
	byURN map[string]*liveObject
	urns  map[key][]string
}

func (l *liveObjects) reset() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.byURN, l.urns = nil, nil
}

func (l *liveObjects) put(object *liveObject, keys ...key) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byURN == nil {
		l.byURN, l.urns = map[string]*liveObject{}, map[key][]string{}
	}
	l.byURN[object.URN] = object
	for _, k := range keys {
		// An update notes its object a second time, right after Diff has.
		if urns := l.urns[k]; len(urns) > maxSharers || !slices.Contains(urns, object.URN) {
			l.urns[k] = append(urns, object.URN)
		}
	}
}

func (l *liveObjects) remove(urn string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.byURN, urn)
}

// maxSharers is how many objects can share a key before it tells nothing, as when a provider gives all objects one id.
const maxSharers = 16

// sharing returns the objects that have any of the keys.
func (l *liveObjects) sharing(keys []key) []*liveObject {
	l.mu.Lock()
	defer l.mu.Unlock()
	var objects []*liveObject
	for _, k := range keys {
		if len(l.urns[k]) > maxSharers {
			continue
		}
		for _, urn := range l.urns[k] {
			if object := l.byURN[urn]; object != nil && !slices.Contains(objects, object) {
				objects = append(objects, object)
			}
		}
	}
	return objects
}

func (l *liveObjects) has(urn string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.byURN[urn] != nil
}

func (l *liveObjects) hasType(resourceType string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.urns[typeKey(resourceType)]) > 0
}

// all returns the objects in the order of their URNs.
func (l *liveObjects) all() []*liveObject {
	l.mu.Lock()
	defer l.mu.Unlock()
	var objects []*liveObject
	for _, urn := range slices.Sorted(maps.Keys(l.byURN)) {
		objects = append(objects, l.byURN[urn])
	}
	return objects
}
