package adopt

import (
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/terraform/configuration"
)

// In "PASSWORD=${jsonencode(var.password)}" and in what yamlencode gives, a value is inside a string with escapes.
// A template would insert the next password as it is, quotes and all. So the program encodes that string as JSON.

// needsEscaping reports whether a segment is in a JSON string, and may have something to escape in another stack.
func (s segment) needsEscaping() bool {
	return s.escapes > 0 && s.source != nil && s.source.MayHoldAnyText()
}

// withQuotedStrings makes one segment of each JSON string in which a value needs escaping.
func withQuotedStrings(segments []segment) (joined []segment) {
	for len(segments) > 0 {
		s, rest := segments[0], segments[1:]
		if s.needsEscaping() {
			if before, quoted, after, found := cutString(joined, s, rest); found {
				joined, s, rest = before, quoted, after
			}
		}
		joined, segments = append(joined, s), rest
	}
	return joined
}

// cutString finds the JSON string around a segment, and returns it with what comes before and after it.
// It fails unless the program's own encoder would write exactly that string.
func cutString(left []segment, s segment, right []segment) (before []segment, _ segment, after []segment, found bool) {
	first := len(left) - 1
	for first >= 0 && left[first].quoted == nil && len(left[first].quotes()) == 0 {
		first--
	}
	last := slices.IndexFunc(right, func(s segment) bool { return len(s.quotes()) > 0 })
	if first < 0 || left[first].quoted != nil || last < 0 {
		return nil, s, nil, false
	}
	opening, closing := left[first].text, right[last].text
	start, end := slices.Max(left[first].quotes()), right[last].quotes()[0]

	content := slices.Concat(
		literal(opening[start+1:]), left[first+1:], []segment{s}, right[:last], literal(closing[:end]),
	)
	var quoted segment
	for _, inner := range content {
		text, isString := inner.decoded(true).(string)
		if !isString || configuration.EscapeJSON(text) != inner.text {
			return nil, s, nil, false
		}
		inner.text, inner.escapes = text, max(inner.escapes-1, 0)
		quoted.quoted = append(quoted.quoted, inner)
	}
	before = slices.Concat(left[:first], literal(opening[:start]))
	after = slices.Concat(literal(closing[end+1:]), right[last+1:])
	return before, quoted, after, true
}

func literal(text string) []segment {
	if text == "" {
		return nil
	}
	return []segment{{text: text}}
}

// quotes returns the positions of the quotation marks that are not escaped, in a segment that the files spell out.
func (s segment) quotes() (positions []int) {
	if s.source != nil || s.target != nil || !strings.Contains(s.text, `"`) {
		return nil
	}
	for i := 0; i < len(s.text); i++ {
		switch s.text[i] {
		case '\\':
			i++
		case '"':
			positions = append(positions, i)
		}
	}
	return positions
}
