package mapping

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agext/levenshtein"
)

// Camel converts a Terraform name to a Pulumi property's: max_size becomes maxSize.
// Capitals, leading underscores and a final one stay, so _raw_URL_ becomes _rawURL_.
func Camel(name string) string {
	body := strings.TrimLeft(name, "_")
	b := append(make([]byte, 0, len(name)), name[:len(name)-len(body)]...)
	afterUnderscore := false
	for _, c := range []byte(body) {
		if c != '_' {
			if afterUnderscore && 'a' <= c && c <= 'z' {
				c -= 'a' - 'A'
			}
			b = append(b, c)
		}
		afterUnderscore = c == '_'
	}
	if afterUnderscore {
		b = append(b, '_')
	}
	return string(b)
}

// Snake converts maxSize back to max_size. It cannot restore an underscore before a digit, as in ipv_4.
func Snake(name string) string {
	b := make([]byte, 0, len(name)+4)
	for i, c := range []byte(name) {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
			if i > 0 {
				b = append(b, '_')
			}
		}
		b = append(b, c)
	}
	return string(b)
}

// Title makes the first letter a capital.
func Title(name string) string { return mapFirst(name, unicode.ToUpper) }

func untitle(name string) string { return mapFirst(name, unicode.ToLower) }

func mapFirst(name string, f func(rune) rune) string {
	if name == "" {
		return name
	}
	first, size := utf8.DecodeRuneInString(name)
	return string(f(first)) + name[size:]
}

var digits = []string{"Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"}

// pascal converts a Terraform name to a type's, which cannot start with a digit: 3d_model becomes ThreeDModel.
func pascal(name string) string {
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' || r == '-' }) {
		if b.Len() == 0 && unicode.IsDigit(rune(word[0])) {
			b.WriteString(digits[word[0]-'0'])
			word = word[1:]
		}
		b.WriteString(Title(word))
	}
	return b.String()
}

// Unused returns name, or failing that the first of nameV2, nameV3... that is not taken.
func Unused(name string, taken func(string) bool) string {
	candidate := name
	for n := 2; taken(candidate); n++ {
		candidate = name + "V" + strconv.Itoa(n)
	}
	return candidate
}

// Suggest returns `; did you mean "x"?` for the candidate nearest to a misspelt name, or "" if none is near.
// A candidate is near if two edits lead to it, or one edit for every three letters of a longer name.
func Suggest(name string, candidates []string) string {
	var best string
	maxEdits := max(2, len(name)/3)
	for _, candidate := range candidates {
		if len(name) > len(candidate)+maxEdits { // Comparing a very long name would be slow, and it cannot be near.
			continue
		}
		edits := levenshtein.Distance(strings.ToLower(name), strings.ToLower(candidate), nil)
		if edits <= maxEdits {
			best = candidate
			maxEdits = edits - 1 // Only a nearer one may take its place.
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + strconv.Quote(best) + "?"
}
