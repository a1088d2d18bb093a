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
// The sides may describe one thing unequally, as an input and its output do, so
// an element is reduced to its facts: the non-zero leaves and the keys above them.
// Equal facts pair first, then those where one side only adds facts, then the most alike.
func Pair(as, bs []any) []int {
	p := pairing{seed: maphash.MakeSeed(), holders: map[uint64][]int{}, taken: make([]bool, len(bs))}
	left, right := p.describe(as), p.describe(bs)
	partners := slices.Repeat([]int{-1}, len(as))

	twins := make(map[uint64][]int, len(bs))
	for j, facts := range right {
		twins[sum(facts)] = append(twins[sum(facts)], j)
	}
	for i, facts := range left {
		if js := twins[sum(facts)]; len(js) > 0 {
			partners[i], p.taken[js[0]], twins[sum(facts)] = js[0], true, js[1:]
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
				partners[i], p.taken[j] = j, true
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
			if tried++; tried == maxCandidates {
				return best, shared
			}
		}
		if shared == len(facts) {
			break
		}
	}
	return best, shared
}

func (p *pairing) describe(items []any) [][]uint64 {
	all := make([][]uint64, len(items))
	for i, item := range items {
		facts := p.facts(nil, 0, item)
		slices.Sort(facts)
		all[i] = slices.Compact(facts)
	}
	return all
}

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

func sum(facts []uint64) (total uint64) {
	for _, fact := range facts {
		total += fact
	}
	return total
}

// common counts the members that two sorted lists share.
func common(a, b []uint64) (n int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, n = a[1:], b[1:], n+1
		}
	}
	return n
}
