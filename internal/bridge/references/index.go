package references

import (
	"hash/maphash"
	"slices"
	"sync"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Index finds, among many resources, those that refer to an object, without going through the inputs of all.
// The zero Index is empty, and it is safe for concurrent use.
type Index[T any] struct {
	mu        sync.Mutex
	resources []resource[T]
	// holders numbers the resources that have each piece, among the first indexed ones. The
	// rest are indexed by the next search, so a run that never searches pays nothing.
	holders map[piece][]int32
	indexed int
}

type resource[T any] struct {
	item   T
	inputs prop.Map
}

// piece is a short hash of [minEmbedded] bytes in a row, or of a whole text that is shorter. Inputs that hold a text
// have all its pieces. There are few hashes, so a very long input takes little room.
type piece uint16

var pieceSeed = maphash.MakeSeed()

func forEachPiece(text string, use func(piece)) {
	size := min(len(text), minEmbedded)
	for end := size; end <= len(text); end++ {
		use(piece(maphash.String(pieceSeed, text[end-size:end])))
	}
}

// Add adds a resource with these inputs.
func (x *Index[T]) Add(item T, inputs prop.Map) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.resources = append(x.resources, resource[T]{item, inputs})
}

// Reset empties the index.
func (x *Index[T]) Reset() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.resources, x.holders, x.indexed = nil, nil, 0
}

// Dependents returns the resources that are verified after an object has been repaired, in the order of their adding.
// One that holds a stale value is left for the refresh that the user is told to run, after which it gets the new value.
func (x *Index[T]) Dependents(of Values) (items []T) {
	isDependent := of.dependents()
	for _, r := range x.candidates(of) {
		if isDependent(r.inputs) {
			items = append(items, r.item)
		}
	}
	return items
}

// candidates returns each resource that may hold one of the texts, or all the parts of the id.
func (x *Index[T]) candidates(of Values) (candidates []resource[T]) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.catchUp()
	numbers := slices.Clone(x.mayHoldAll(of.IDParts...))
	for _, text := range of.Texts {
		numbers = append(numbers, x.mayHoldAll(text)...)
	}
	slices.Sort(numbers)
	for _, n := range slices.Compact(numbers) {
		candidates = append(candidates, x.resources[n])
	}
	return candidates
}

// mayHoldAll returns the holders of the rarest piece of some texts.
func (x *Index[T]) mayHoldAll(texts ...string) (numbers []int32) {
	isFirst := true
	for _, text := range texts {
		forEachPiece(text, func(p piece) {
			if isFirst || len(x.holders[p]) < len(numbers) {
				numbers, isFirst = x.holders[p], false
			}
		})
	}
	return numbers
}

func (x *Index[T]) catchUp() {
	if x.holders == nil {
		x.holders = map[piece][]int32{}
	}
	for ; x.indexed < len(x.resources); x.indexed++ {
		n := int32(x.indexed)
		for input := range textsIn(x.resources[n].inputs) {
			forEachPiece(input, func(p piece) {
				if holders := x.holders[p]; len(holders) == 0 || holders[len(holders)-1] != n {
					x.holders[p] = append(holders, n)
				}
			})
		}
	}
}
