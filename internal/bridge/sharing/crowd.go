package sharing

import (
	"cmp"
	"maps"
	"slices"
)

// Reading all of 1,000 new objects after each of 1,000 deletes would take a million reads. Few are needed.
//
// An API finds an object by some of its settings, though nothing tells which. So a delete harms an object only if
// the two agree on those. Say the deleted attachment has group "admins" and policy "audit". Object A agrees with it
// on the group, and object B on the group and the policy. If the API goes by the group alone, the delete harms both.
// If it goes by anything else, the delete spares A. So whenever A is harmed B is too, and if B is intact so is A.
// If B is harmed, that tells nothing of A, so the search is made again without B.

// crowd finds, among many objects, those that are closest to a deleted one. The objects are numbered as they are added.
type crowd struct {
	size    int
	holders map[Trait][]int
}

func (c *crowd) add(traits []Trait) {
	if c.holders == nil {
		c.holders = map[Trait][]int{}
	}
	for _, trait := range distinct(traits) {
		c.holders[trait] = append(c.holders[trait], c.size)
	}
	c.size++
}

// closest returns each object that agrees with the deleted one in a way that no other object covers. Of objects
// that agree in the same way it returns one. If more than [maxReads] are left, the rest is cut off.
func (c *crowd) closest(deleted []Trait, isCandidate func(object int) bool) (objects []int, isComplete bool) {
	agreements := map[int][]int{} // for each object, the positions in deleted of the traits that it has too
	for position, trait := range distinct(deleted) {
		if len(c.holders[trait]) == c.size {
			continue // What all have in common makes none of them closer.
		}
		for _, object := range c.holders[trait] {
			if isCandidate(object) {
				agreements[object] = append(agreements[object], position)
			}
		}
	}
	if len(agreements) == 0 {
		// The API may have room for a single object, as with an account's alias. Any of them would show that.
		for object := range c.size {
			if isCandidate(object) {
				return []int{object}, true
			}
		}
	}

	closestFirst := slices.SortedFunc(maps.Keys(agreements), func(a, b int) int {
		return cmp.Or(cmp.Compare(len(agreements[b]), len(agreements[a])), cmp.Compare(a, b))
	})
	for _, object := range closestFirst {
		covers := func(other int) bool { return isSubset(agreements[object], agreements[other]) }
		switch {
		case slices.ContainsFunc(objects, covers):
		case len(objects) == maxReads:
			return objects, false
		default:
			objects = append(objects, object)
		}
	}
	return objects, true
}

// distinct leaves out the repeats that a list with two equal items gives.
func distinct(traits []Trait) []Trait { return slices.Compact(slices.Sorted(slices.Values(traits))) }

// isSubset takes two sorted lists.
func isSubset(part, whole []int) bool {
	for _, n := range part {
		if _, found := slices.BinarySearch(whole, n); !found {
			return false
		}
	}
	return true
}
