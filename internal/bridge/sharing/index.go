package sharing

import (
	"maps"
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
func (x *Index[T]) Sharing(deletion Deletion, harmed map[T]bool) (objects []T, isComplete bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	isComplete = true
	for _, key := range deletion.Keys {
		some, areAll := x.groups[key].toVerify(deletion.Traits, harmed)
		isComplete = isComplete && areAll
		for _, object := range some {
			if !slices.Contains(objects, object) {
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
	for _, v := range g.versions[g.crowd.size:] {
		g.crowd.add(v.object.Traits().all())
	}
	isCandidate := func(i int) bool {
		v := g.versions[i]
		return v.of.object == v.object && !harmed[v.object]
	}
	closest, isComplete := g.crowd.closest(deleted.all(), isCandidate)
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

// Has reports whether a resource has a live object.
func (x *Index[T]) Has(urn string) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.byURN[urn] != nil && x.byURN[urn].isLive()
}

// HasKey reports whether any object was put with a key, even one that has been removed since.
func (x *Index[T]) HasKey(key Key) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.groups[key] != nil
}

// All returns the objects in the order of their URNs.
func (x *Index[T]) All() []T {
	x.mu.Lock()
	defer x.mu.Unlock()
	var resources []*resource[T]
	for _, urn := range slices.Sorted(maps.Keys(x.byURN)) {
		resources = append(resources, x.byURN[urn])
	}
	return liveObjects(resources)
}

func liveObjects[T Live](resources []*resource[T]) (objects []T) {
	for _, r := range resources {
		if r.isLive() {
			objects = append(objects, r.object)
		}
	}
	return objects
}
