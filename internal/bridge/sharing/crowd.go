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
	all     []int // 0, 1, 2 and so on
	holders map[Trait][]int
}

func (c *crowd) add(traits []Trait) {
	if c.holders == nil {
		c.holders = map[Trait][]int{}
	}
	for _, trait := range distinct(traits) {
		c.holders[trait] = append(c.holders[trait], len(c.all))
	}
	c.all = append(c.all, len(c.all))
}

// closest returns each object that agrees with the deleted one in a way that no other object covers. Of objects
// that agree in the same way it returns one. If more than [maxReads] are left, the rest is cut off.
// If they are fewer than atLeast, the next closest are added.
func (c *crowd) closest(
	deleted []Trait, isCandidate func(object int) bool, atLeast int,
) (objects []int, isComplete bool) {
	telling := c.tellingTraits(deleted, isCandidate)
	// One object mostly covers all others: the successor of the deleted one. If no trait tells,
	// any object does, and the API may have room for a single one, as with an account's alias.
	if object, found := c.firstWithAll(telling, isCandidate); found && atLeast <= 1 {
		return []int{object}, true
	}

	agreements := map[int][]int{} // for each object, the positions in telling of the traits that it has too
	for position, trait := range telling {
		for _, object := range c.holders[trait] {
			if isCandidate(object) {
				agreements[object] = append(agreements[object], position)
			}
		}
	}
	ranked := closestFirst(agreements)
	for object := 0; object < len(c.all) && len(ranked) < atLeast; object++ {
		if isCandidate(object) && agreements[object] == nil {
			ranked = append(ranked, object)
		}
	}

	var rest []int
	isComplete = true
	for _, object := range ranked {
		covers := func(other int) bool { return isSubset(agreements[object], agreements[other]) }
		switch {
		case slices.ContainsFunc(objects, covers):
			rest = append(rest, object)
		case len(objects) == maxReads:
			rest, isComplete = append(rest, object), false
		default:
			objects = append(objects, object)
		}
	}
	lacking := max(atLeast-len(objects), 0)
	return append(objects, rest[:min(lacking, len(rest))]...), isComplete
}

// closestFirst orders objects by how many traits they have in common with the deleted one.
func closestFirst(agreements map[int][]int) []int {
	return slices.SortedFunc(maps.Keys(agreements), func(a, b int) int {
		return cmp.Or(cmp.Compare(len(agreements[b]), len(agreements[a])), cmp.Compare(a, b))
	})
}

// tellingTraits returns the traits that can make one candidate closer than another, the rarest first.
func (c *crowd) tellingTraits(deleted []Trait, isCandidate func(object int) bool) []Trait {
	telling := slices.DeleteFunc(distinct(deleted), func(trait Trait) bool {
		return len(c.holders[trait]) == len(c.all) || !slices.ContainsFunc(c.holders[trait], isCandidate)
	})
	slices.SortStableFunc(telling, func(a, b Trait) int { return len(c.holders[a]) - len(c.holders[b]) })
	return telling
}

// firstWithAll returns the first candidate that has all the traits. It is quick if the first trait is rare.
func (c *crowd) firstWithAll(traits []Trait, isCandidate func(object int) bool) (object int, found bool) {
	holders := c.all
	if len(traits) > 0 {
		holders = c.holders[traits[0]]
	}
	for _, object := range holders {
		lacks := func(trait Trait) bool {
			_, has := slices.BinarySearch(c.holders[trait], object)
			return !has
		}
		if isCandidate(object) && !slices.ContainsFunc(traits, lacks) {
			return object, true
		}
	}
	return 0, false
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
