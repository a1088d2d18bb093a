package secrets

import "github.com/trestle-dev/trestle/internal/pulumi/prop"

// sieveRatio is how many times longer than the searched texts the secrets must be for a sieve to save work.
const sieveRatio = 16

// sieve holds every run of minTraced bytes in the texts that are going to be searched. A nil sieve passes everything.
//
// A secret file has a pattern for each line, and the texts beside it are mostly a few names and hashes.
// To rule a pattern out costs far less than to build it into an automaton.
type sieve map[string]bool

// sieveFor returns a sieve for a search of outputs and public entries, or nil if the secrets are too short to need one.
func sieveFor(secrets []string, outputs prop.Map, public []entry) sieve {
	searched := appendClearTexts(nil, outputs)
	for _, e := range public {
		searched = append(searched, e.text)
	}
	if totalLength(secrets) <= sieveRatio*totalLength(searched) {
		return nil
	}
	s := sieve{}
	for _, text := range searched {
		for end := minTraced; end <= len(text); end++ {
			s[text[end-minTraced:end]] = true
		}
	}
	return s
}

// passes reports whether a pattern may occur in the texts. It is false only if the pattern occurs in none.
func (s sieve) passes(pattern string) bool {
	if s == nil {
		return true
	}
	for end := minTraced; end <= len(pattern); end++ {
		if !s[pattern[end-minTraced:end]] {
			return false
		}
	}
	return true
}

// appendClearTexts appends the keys and the values that are not inside a secret.
func appendClearTexts(texts []string, v any) []string {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			texts = appendClearTexts(texts, item)
		}
	case prop.Map:
		for key, item := range v {
			texts = appendClearTexts(append(texts, key), item)
		}
	default:
		texts = append(texts, textOf(v))
	}
	return texts
}

func totalLength(texts []string) (total int) {
	for _, text := range texts {
		total += len(text)
	}
	return total
}
