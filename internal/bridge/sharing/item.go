package sharing

import (
	"slices"
	"sync"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Several resources of one type can add to one remote list. Two memberships may each put a user in some groups.
// When a program moves a group from the one to the other, the update that drops it may come last, and then the user is
// not in that group at all. So an update that drops an item is a small delete, and whatever else holds the item
// is read.

// Item is a text in one of a resource's lists, such as "admins" among the groups of the user "ann".
type Item struct {
	// parent is a hash of the resource's type and of its required texts, which say whose list this is.
	parent         Trait
	property, text string
}

// ItemsOf returns the items in a resource's inputs. A resource without a required text has none, since nothing
// suggests that its lists belong to another object.
func ItemsOf(resourceType string, o *mapping.Object, inputs prop.Map) (items []Item) {
	parent, hasParent := hashOf(0, resourceType), false
	for _, f := range o.Fields {
		if text := prop.As[string](inputs[f.Name]); text != "" && f.Attr.Required {
			parent, hasParent = hashOf(parent, text), true
		}
	}
	if !hasParent {
		return nil
	}
	for _, f := range o.Fields {
		for _, element := range prop.As[[]any](inputs[f.Name]) {
			if text := prop.As[string](element); text != "" {
				items = append(items, Item{parent, f.Name, text})
			}
		}
	}
	return items
}

// Without returns those of the items that are not among the others.
func Without(items, others []Item) []Item {
	isOther := map[Item]bool{}
	for _, item := range others {
		isOther[item] = true
	}
	return slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return isOther[item] })
}

// LostProperty returns the name of a list that lacks one of the items in the outputs that a read has found.
// It is empty if there is none. Whatever else differs is drift, which no update in this run has caused.
func LostProperty(items []Item, found prop.Map) string {
	isFound := map[Item]bool{}
	for property, value := range found {
		for _, element := range prop.As[[]any](value) {
			isFound[Item{property: property, text: prop.As[string](element)}] = true
		}
	}
	for _, item := range items {
		if !isFound[Item{property: item.property, text: item.text}] {
			return item.property
		}
	}
	return ""
}

// Holder is a live object. Its items are only asked for once an update has dropped one.
type Holder interface {
	comparable
	Items() []Item
}

// Holders matches the items that a run drops with the objects that hold them. Whichever of the two comes second is told
// of the other, so their order does not matter. The zero Holders is empty, and it is safe for concurrent use.
type Holders[T Holder] struct {
	mu        sync.Mutex
	unindexed []T
	byItem    map[Item][]T
	dropped   map[Item]bool
}

// Add adds an object that the run has finished writing. It returns those of its items that have been dropped so far.
func (x *Holders[T]) Add(object T) (dropped []Item) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.unindexed = append(x.unindexed, object)
	if len(x.dropped) == 0 {
		return nil
	}
	return slices.DeleteFunc(object.Items(), func(item Item) bool { return !x.dropped[item] })
}

// Drop notes the items that an update has dropped, and returns them by the objects that hold them so far.
// It leaves out an item that more than [maxReads] objects hold. Nobody puts a user in one group that often,
// so each of those objects has a list of its own, as the grants for many tables each have "SELECT".
func (x *Holders[T]) Drop(items []Item) (held map[T][]Item) {
	if len(items) == 0 {
		return nil
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.catchUp()
	held = map[T][]Item{}
	for _, item := range items {
		x.dropped[item] = true
		if len(x.byItem[item]) > maxReads {
			continue
		}
		for _, object := range x.byItem[item] {
			held[object] = append(held[object], item)
		}
	}
	return held
}

// Reset empties the index.
func (x *Holders[T]) Reset() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.unindexed, x.byItem, x.dropped = nil, nil, nil
}

func (x *Holders[T]) catchUp() {
	if x.byItem == nil {
		x.byItem, x.dropped = map[Item][]T{}, map[Item]bool{}
	}
	for _, object := range x.unindexed {
		for _, item := range object.Items() {
			x.byItem[item] = append(x.byItem[item], object)
		}
	}
	x.unindexed = nil
}
