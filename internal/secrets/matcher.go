package secrets

import (
	"iter"

	ahocorasick "github.com/petar-dambovaliev/aho-corasick"
)

// chunkSize is the most bytes of one pattern that an automaton holds in one piece.
//
// An automaton takes a hundred bytes or more for each byte of its patterns, and a secret can be a large file.
// So it holds only the first and the last chunk of a long pattern. The chunks between are looked up in a map.
const chunkSize = 64

// matcher finds many patterns in a text, in time linear in the text. The zero matcher finds none.
// Several goroutines may call find at once, but none while add runs.
type matcher struct {
	// groups are ordered from the largest to the smallest, and each is over twice the size of the next.
	groups []group
	known  map[string]bool // the patterns of all groups
	chunks map[string]bool // the inner chunks of the long patterns
	sieve  sieve           // rules out what none of the texts to be searched holds
}

// group is some of a matcher's patterns, with the automaton that finds them.
type group struct {
	patterns  []string
	automaton ahocorasick.AhoCorasick
}

// span is the place of a match: text[start:end].
type span struct{ start, end int }

// add makes the matcher find these patterns too. None may be empty.
//
// An automaton cannot be extended, and building one for all patterns at each call would take quadratic time.
// So new patterns are joined only with groups of about their size, and each is rebuilt a logarithmic number of times.
func (m *matcher) add(patterns []string) {
	if m.known == nil {
		m.known = map[string]bool{}
		m.chunks = map[string]bool{}
	}
	var fresh []string
	for _, pattern := range patterns {
		for start := chunkSize; start+chunkSize < len(pattern); start += chunkSize {
			if chunk := pattern[start : start+chunkSize]; m.sieve.passes(chunk) {
				m.chunks[chunk] = true
			}
		}
		size := min(len(pattern), chunkSize)
		for _, end := range []string{pattern[:size], pattern[len(pattern)-size:]} {
			if !m.known[end] && m.sieve.passes(end) {
				m.known[end] = true
				fresh = append(fresh, end)
			}
		}
	}
	if len(fresh) == 0 {
		return
	}
	for last := len(m.groups) - 1; last >= 0 && len(m.groups[last].patterns) <= 2*len(fresh); last-- {
		fresh = append(fresh, m.groups[last].patterns...)
		m.groups = m.groups[:last]
	}
	builder := ahocorasick.NewAhoCorasickBuilder(ahocorasick.Opts{MatchKind: ahocorasick.StandardMatch})
	m.groups = append(m.groups, group{patterns: fresh, automaton: builder.Build(fresh)})
}

// find yields the matches in text, in no order. They may overlap.
// A long pattern also matches where the text has only its start, as when a provider shortens a value.
func (m *matcher) find(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		// In a repetitive text a long pattern starts at every byte. followed[i] says how far the chunks
		// at offsets i, i+chunkSize and so on have been followed, so that none is looked up twice.
		var followed [chunkSize]int
		for _, g := range m.groups {
			clear(followed[:])
			matches := g.automaton.IterOverlapping(text)
			for match := matches.Next(); match != nil; match = matches.Next() {
				found := span{match.Start(), match.End()}
				offset := found.end % chunkSize
				if found.end-found.start == chunkSize && found.end > followed[offset] {
					found.end = m.followChunks(text, found.end)
					followed[offset] = found.end
				}
				if !yield(found) {
					return
				}
			}
		}
	}
}

// followChunks returns where the run of known chunks that begins at start ends.
func (m *matcher) followChunks(text string, start int) (end int) {
	end = start
	for end+chunkSize <= len(text) && m.chunks[text[end:end+chunkSize]] {
		end += chunkSize
	}
	return end
}
