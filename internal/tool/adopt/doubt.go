package adopt

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/configuration"
)

// The fixed text of a secret is shown only as far as it is proven to be structure, such as the postgres://app: before
// a password. The rest is in doubt. This file gives each stretch of that a source, so that it gets a secret key.

func inDoubt(text string) segment {
	return segment{text: text, source: &configuration.Source{Kind: configuration.Computed, Value: text}}
}

func (s segment) isFixed() bool { return s.source == nil && s.target == nil && s.quoted == nil }

// withDoubtsApart splits the fixed segments of a secret into structure and what is in doubt.
func (a *Adoption) withDoubtsApart(segments []segment) (split []segment) {
	for _, s := range segments {
		if s.isFixed() && s.text != "" {
			split = append(split, a.splitFixed(s.text)...)
		} else {
			split = append(split, s)
		}
	}
	return split
}

func (a *Adoption) splitFixed(text string) (segments []segment) {
	if a.guard.finds(text) {
		return []segment{inDoubt(text)}
	}
	shown, end := 0, 0 // The text from shown to end is structure, and is not among the segments yet.
	for _, fragment := range configuration.Fragments(text) {
		start := end
		end += len(fragment)
		isKey := keyEnd.MatchString(text[end:]) && a.files.SpellsKey(strings.TrimRight(fragment, `\`))
		if isKey || a.files.IsTemplateText(fragment) {
			continue
		}
		// The lines of a private key share one config key.
		if last := len(segments) - 1; last >= 0 && !hasWord(text[shown:start]) {
			segments[last] = inDoubt(segments[last].text + text[shown:end])
		} else {
			segments = append(append(segments, literal(text[shown:start])...), inDoubt(fragment))
		}
		shown = end
	}
	return append(segments, literal(text[shown:])...)
}

// keyEnd matches what follows a key in JSON, and in what yamlencode gives.
var keyEnd = regexp.MustCompile(`^"\s*:`)

// spellsKeys reports whether all keys of a document are the files' own. Those of a decoded secret may be secret too.
func (a *Adoption) spellsKeys(document any) bool {
	for node := range prop.Nodes(document) {
		for key := range prop.As[prop.Map](node) {
			if !a.files.SpellsKey(key) && !a.files.IsTemplateText(key) || a.guard.finds(key) {
				return false
			}
		}
	}
	return true
}

// hasKeysInDoubt reports whether a secret map may have keys that were decoded from a file or a data source's answer.
func (a *Adoption) hasKeysInDoubt(v any, at location) bool {
	return at.written.Origin().IsRead() && !a.spellsKeys(v)
}

// jsonValue matches a string, with the colon that makes it a key, or a number.
var jsonValue = regexp.MustCompile(`"((?:[^"\\]|\\.)*)"(\s*:)?|(-?\d[\d.eE+-]*)`)

// withWholeValuesApart puts in doubt each string and number of JSON text that is all fixed. In a template of JSON such
// a value is among the literal parts, but it is no structure.
func withWholeValuesApart(text string, segments []segment) (split []segment) {
	if !json.Valid([]byte(text)) {
		return segments
	}
	values := wholeValues(text)
	end := 0
	for _, s := range segments {
		start := end
		end += len(s.text)
		if !s.isFixed() {
			split = append(split, s)
			continue
		}
		shown := start
		for ; len(values) > 0 && values[0].end <= end; values = values[1:] {
			if v := values[0]; v.start >= start {
				from, to := v.start+v.quotes, v.end-v.quotes
				split = append(append(split, literal(text[shown:from])...), inDoubt(text[from:to]))
				shown = to
			}
		}
		split = append(split, literal(text[shown:end])...)
	}
	return split
}

// span is where a value is in JSON text, with its quotes. It has one on each side, or none.
type span struct{ start, end, quotes int }

func wholeValues(text string) (values []span) {
	for _, match := range jsonValue.FindAllStringSubmatchIndex(text, -1) {
		isKey, isNumber := match[4] >= 0, match[6] >= 0
		switch {
		case isNumber:
			values = append(values, span{match[0], match[1], 0})
		case !isKey && match[3] > match[2]:
			values = append(values, span{match[0], match[1], 1})
		}
	}
	return values
}

// holdsSecretReference reports whether fixed text among some segments stands around a secret from elsewhere.
func holdsSecretReference(segments []segment) bool {
	return slices.ContainsFunc(segments, segment.isSecretReference)
}
