package prop

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
)

// maxCandidates bounds the search for one element's partner, which keeps pairing linear.
const maxCandidates = 128

// Pair matches the elements of two sets by content. For each element of as it
// returns the index of its partner in bs, or -1.
//
// Partners need not be equal: the input {port: 80} may have the output {port: 80, id: "r-1", note: ""}.
// So each element is reduced to its facts, which are its non-zero leaves with the keys that lead to them.
// Elements with the same facts pair first, then those where one has all the other's facts, then the most alike.
func Pair(as, bs []any) []int {
	p := pairing{seed: maphash.MakeSeed(), holders: map[uint64][]int{}, taken: make([]bool, len(bs))}
	left, right := p.describe(as), p.describe(bs)
	partners := slices.Repeat([]int{-1}, len(as))

	sameFacts := make(map[uint64][]int, len(bs))
	for j, facts := range right {
		sameFacts[sum(facts)] = append(sameFacts[sum(facts)], j)
	}
	for i, facts := range left {
		if js := sameFacts[sum(facts)]; len(js) > 0 {
			partners[i] = js[0]
			p.taken[js[0]] = true
			sameFacts[sum(facts)] = js[1:]
		}
	}

	for j, facts := range right {
		for _, fact := range facts {
			if !p.taken[j] {
				p.holders[fact] = append(p.holders[fact], j)
			}
		}
	}
	for _, subsetsOnly := range []bool{true, false} {
		for i, facts := range left {
			if partners[i] >= 0 {
				continue
			}
			j, shared := p.closest(facts, right)
			if j >= 0 && (!subsetsOnly || shared == min(len(facts), len(right[j]))) {
				partners[i] = j
				p.taken[j] = true
			}
		}
	}
	return partners
}

type pairing struct {
	seed    maphash.Seed
	holders map[uint64][]int // the elements of bs that have each fact
	taken   []bool
}

// closest finds the free element that shares most facts, trying the holders of rare facts first.
func (p *pairing) closest(facts []uint64, right [][]uint64) (best, shared int) {
	rarest := slices.SortedStableFunc(slices.Values(facts), func(a, b uint64) int {
		return cmp.Compare(len(p.holders[a]), len(p.holders[b]))
	})
	best, tried := -1, 0
	for _, fact := range rarest {
		js := p.holders[fact]
		for len(js) > 0 && p.taken[js[0]] {
			js = js[1:]
		}
		p.holders[fact] = js
		for _, j := range js {
			if p.taken[j] {
				continue
			}
			if n := common(facts, right[j]); n > shared || n == shared && j < best {
				best, shared = j, n
			}
			tried++
			if tried == maxCandidates {
				return best, shared
			}
		}
		if shared == len(facts) {
			break
		}
	}
	return best, shared
}

// describe returns the sorted facts of each item.
func (p *pairing) describe(items []any) [][]uint64 {
	all := make([][]uint64, len(items))
	for i, item := range items {
		facts := p.facts(nil, 0, item)
		slices.Sort(facts)
		all[i] = slices.Compact(facts)
	}
	return all
}

// facts appends a hash for each fact in v. The hash at stands for the keys that lead to v.
func (p *pairing) facts(facts []uint64, at uint64, v any) []uint64 {
	type step struct {
		at   uint64
		text string
	}
	switch v, _ := Unwrap(v); v := v.(type) {
	case Unknown:
	case []any:
		for _, item := range v {
			facts = p.facts(facts, at, item)
		}
	case Map:
		for k, item := range v {
			facts = p.facts(facts, maphash.Comparable(p.seed, step{at, k}), item)
		}
	case Asset:
		return p.facts(facts, at, v.Hash())
	case string:
		if v != "" {
			facts = append(facts, maphash.Comparable(p.seed, step{at, v}))
		}
	default:
		if !IsZero(v) { // As text, since a program may write "80" for 80.
			return p.facts(facts, at, fmt.Sprint(v))
		}
	}
	return facts
}

// sum gives equal lists of facts the same number.
func sum(facts []uint64) (total uint64) {
	for _, fact := range facts {
		total += fact
	}
	return total
}

// common counts the facts that two sorted lists share.
func common(a, b []uint64) (n int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b = a[1:], b[1:]
			n++
		}
	}
	return n
}
