package mapping

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agext/levenshtein"
)

// Camel spells a Terraform name as a Pulumi property: underscores inside it vanish
// and raise the letter after them. Nothing is lowered.
func Camel(name string) string {
	body := strings.TrimLeft(name, "_")
	b := append(make([]byte, 0, len(name)), name[:len(name)-len(body)]...)
	raise := false
	for _, c := range []byte(body) {
		if c != '_' {
			if raise && 'a' <= c && c <= 'z' {
				c -= 'a' - 'A'
			}
			b = append(b, c)
		}
		raise = c == '_'
	}
	if raise {
		b = append(b, '_')
	}
	return string(b)
}

// Snake undoes Camel, for the names that lost nothing in it.
func Snake(name string) string {
	b := make([]byte, 0, len(name)+4)
	for i, c := range []byte(name) {
		if 'A' <= c && c <= 'Z' {
			if c += 'a' - 'A'; i > 0 {
				b = append(b, '_')
			}
		}
		b = append(b, c)
	}
	return string(b)
}

// Title raises the first letter.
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

// pascal spells a Terraform name as a type name, which cannot start with a digit.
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

// Suggest returns a hint that names the candidate nearest to a misspelt name, or "" if none is near.
func Suggest(name string, candidates []string) string {
	best, least := "", max(2, len(name)/3)+1
	for _, candidate := range candidates {
		if len(name) < len(candidate)+least {
			if d := levenshtein.Distance(strings.ToLower(name), strings.ToLower(candidate), nil); d < least {
				best, least = candidate, d
			}
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + strconv.Quote(best) + "?"
}
