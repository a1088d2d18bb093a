package secrets

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

const (
	// Redacted stands in a message for a secret.
	Redacted = "[secret]"
	// minRedacted is the length of the shortest secret that is redacted. A shorter one occurs in
	// ordinary text, and a reader could guess the secret "1" from "HTTP/[secret].[secret]".
	minRedacted = 4
)

// Redactor takes every secret that it has learned out of messages. The zero Redactor knows none.
type Redactor struct {
	mu      sync.Mutex
	learned map[string]bool
	// pending are the secrets that the matcher does not have yet. Most runs print nothing, and never need it.
	pending []string
	matcher matcher
}

// Learn notes the secrets among the properties of an object, which may be nil if it is not known.
//
// An ordinary word, or an element of a collection that is secret as a whole, is passed over if the properties
// or the config also show it in the clear. To redact the user "postgres" would tell that it is the password too.
func (r *Redactor) Learn(o *mapping.Object, config *Config, properties ...prop.Map) {
	if !slices.ContainsFunc(properties, func(m prop.Map) bool { return prop.HasSecret(m) }) {
		return
	}
	var leaves []leaf
	for _, m := range properties {
		leaves = append(leaves, leavesOf(o, m)...)
	}
	isPublic := map[string]bool{}
	for _, e := range slices.Concat(publicEntries(leaves), config.publicEntries()) {
		isPublic[e.text] = true
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.learned == nil {
		r.learned = map[string]bool{}
	}
	for _, l := range leaves {
		if !r.learned[l.text] && needsRedacting(l, isPublic[l.text]) {
			r.learned[l.text] = true
			r.pending = append(r.pending, l.text)
		}
	}
}

// needsRedacting reports whether a leaf is kept out of messages. isPublic says that its text is also in the clear.
func needsRedacting(l leaf, isPublic bool) bool {
	switch l.role {
	case single:
		return !isPublic || !isWord(l.text)
	case element:
		return !isPublic
	case mapKey:
		return !isPublic && isDistinctive(l.text)
	default:
		return false
	}
}

// Redact returns text with [Redacted] in place of each secret. Secrets that touch or overlap become one.
func (r *Redactor) Redact(text string) string {
	matches := r.find(text)
	slices.SortFunc(matches, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var redacted strings.Builder
	done := 0
	for i, match := range matches {
		if i == 0 || match.start > done {
			redacted.WriteString(text[done:match.start])
			redacted.WriteString(Redacted)
		}
		done = max(done, match.end)
	}
	redacted.WriteString(text[done:])
	return strings.ToValidUTF8(redacted.String(), "\uFFFD")
}

func (r *Redactor) find(text string) (matches []span) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var patterns []string
	for _, secret := range r.pending {
		patterns = append(patterns, encodings(secret, minRedacted)...)
		// A provider's log arrives line by line, so no message holds the whole of a secret that has several.
		patterns = append(patterns, linePatterns(secret, minRedacted)...)
		patterns = append(patterns, partPatterns(secret, documentEntries(secret))...)
	}
	r.matcher.add(patterns)
	r.pending = nil

	for match := range r.matcher.find(text) {
		found := text[match.start:match.end]
		isPartOfOtherWord := isWord(found) && r.learned[found] && isInsideWord(text, match)
		if !isPartOfOtherWord {
			matches = append(matches, match)
		}
	}
	return matches
}

// isInsideWord reports whether a small letter comes next to a match, as it does for "test" in "latest".
// The n of the escape \n does not count.
func isInsideWord(text string, match span) bool {
	isSmallLetter := func(i int) bool { return i >= 0 && i < len(text) && 'a' <= text[i] && text[i] <= 'z' }
	followsEscape := match.start >= 2 && text[match.start-2] == '\\'
	return isSmallLetter(match.end) || isSmallLetter(match.start-1) && !followsEscape
}
