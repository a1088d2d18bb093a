package sharing

import (
	"slices"
	"sync"
)

// maxReads is how many objects are read for one key of one delete. If more have the key, a [crowd] chooses among them.
const maxReads = 16

// Live is a live object. Its traits are only asked for if many objects have one of its keys.
type Live interface {
	comparable
	Traits() Traits
}

// Index finds live objects by their keys. The zero Index is empty, and it is safe for concurrent use.
type Index[T Live] struct {
	mu     sync.Mutex
	byURN  map[string]*resource[T]
	groups map[Key]*group[T]
}

// resource is what the index knows of one URN.
type resource[T Live] struct {
	object T // the zero T once it has been removed
	keys   []Key
}

func (r *resource[T]) isLive() bool { return r.object != *new(T) }

// group holds the resources that have, or have had, one key.
type group[T Live] struct {
	resources []*resource[T]
	// versions holds each object that was put with the key. The crowd numbers them alike, and may lack the last ones.
	versions []version[T]
	crowd    crowd
}

type version[T Live] struct {
	of     *resource[T]
	object T
}

// Put makes an object the live one of its resource. The keys of the resource's earlier objects still lead to it.
func (x *Index[T]) Put(urn string, object T, keys ...Key) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.byURN == nil {
		x.byURN, x.groups = map[string]*resource[T]{}, map[Key]*group[T]{}
	}
	r := x.byURN[urn]
	if r == nil {
		r = &resource[T]{}
		x.byURN[urn] = r
	}
	r.object = object
	for _, key := range keys {
		if x.groups[key] == nil {
			x.groups[key] = &group[T]{}
		}
		if !slices.Contains(r.keys, key) {
			r.keys = append(r.keys, key)
			x.groups[key].resources = append(x.groups[key].resources, r)
		}
	}
	for _, key := range r.keys {
		x.groups[key].versions = append(x.groups[key].versions, version[T]{r, object})
	}
}

// Remove says that a resource has no live object for now.
func (x *Index[T]) Remove(urn string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if r := x.byURN[urn]; r != nil {
		r.object = *new(T)
	}
}

// Reset empties the index.
func (x *Index[T]) Reset() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.byURN, x.groups = nil, nil
}

// Sharing returns the objects to verify for a delete. It is complete unless too many are equally close to the deleted.
// The objects that are known to be harmed do not stand in for others, so those that are next closest are returned.
// Those are at least as many as the harmed, so that harm to all of 1,000 objects takes ten searches and not 1,000.
func (x *Index[T]) Sharing(deletion Deletion, harmed map[T]bool) (objects []T, isComplete bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	isComplete = true
	isListed := map[T]bool{}
	for _, key := range deletion.Keys {
		some, areAll := x.groups[key].toVerify(deletion.Traits, harmed)
		isComplete = isComplete && areAll
		for _, object := range some {
			if !isListed[object] {
				isListed[object] = true
				objects = append(objects, object)
			}
		}
	}
	return objects, isComplete
}

func (g *group[T]) toVerify(deleted Traits, harmed map[T]bool) (objects []T, isComplete bool) {
	if g == nil {
		return nil, true
	}
	if len(g.resources) <= maxReads {
		return liveObjects(g.resources), true
	}
	for _, v := range g.versions[len(g.crowd.all):] {
		g.crowd.add(v.object.Traits().all())
	}
	isCandidate := func(i int) bool {
		v := g.versions[i]
		return v.of.object == v.object && !harmed[v.object]
	}
	closest, isComplete := g.crowd.closest(deleted.all(), isCandidate, len(harmed))
	for _, i := range closest {
		objects = append(objects, g.versions[i].object)
	}
	return objects, isComplete
}

// Since returns the objects that have got a key since the call that returned mark, and a mark for the next call.
// The first mark is zero. If only a few objects have the key, it returns them all each time.
func (x *Index[T]) Since(key Key, mark int) (objects []T, next int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	g := x.groups[key]
	if g == nil {
		return nil, 0
	}
	if len(g.resources) <= maxReads {
		mark = 0
	}
	return liveObjects(g.resources[mark:]), len(g.resources)
}

// Get returns the live object of a resource, or the zero T.
func (x *Index[T]) Get(urn string) (object T) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if r := x.byURN[urn]; r != nil {
		object = r.object
	}
	return object
}

// HasKey reports whether any object was put with a key, even one that has been removed since.
func (x *Index[T]) HasKey(key Key) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.groups[key] != nil
}

func liveObjects[T Live](resources []*resource[T]) (objects []T) {
	for _, r := range resources {
		if r.isLive() {
			objects = append(objects, r.object)
		}
	}
	return objects
}
