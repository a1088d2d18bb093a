package replacement

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// fate is what becomes of one of the old object's values in the new object.
type fate int

const (
	assigned fate = iota // the provider chooses it, so nothing can be said
	kept                 // the inputs make it the same again
	changed              // the inputs make it another
)

// input is one string, number or boolean that an input attribute holds.
type input struct {
	attribute string
	text      string
	computed  bool // the provider may choose it when the program does not
}

// fateOfText tells what becomes of an id, or of a part of an identity, by the inputs that it is made of.
// Id "42" with vlan = 42 unchanged is kept. Id "vpc-1/rule-9" with only vpc_id = "vpc-1" is assigned.
func (c Change) fateOfText(text string) fate {
	inputs := inputsIn(text, c.Type, c.Prior)
	if c.Tainted {
		inputs = append(inputs, inputsIn(text, c.Type, c.Config)...)
	}
	byFate := map[fate][]string{}
	for _, in := range inputs {
		fate := c.fateOfInput(in)
		byFate[fate] = append(byFate[fate], in.text)
	}
	ofKept := isMadeOf(text, nil, byFate[kept])
	ofChanged := isMadeOf(text, byFate[kept], byFate[changed])
	switch {
	case ofKept && !ofChanged:
		return kept
	case ofChanged && !ofKept:
		return changed
	case ofChanged && isMadeOf(text, byFate[kept], slices.DeleteFunc(slices.Clone(byFate[changed]), c.isName)):
		// Id "blue/web" with parent = "blue" changed and link = "blue" kept: nothing tells which of the two the id
		// comes from. The object may be moving to another parent, so its name is no evidence of a collision.
		return changed
	case !ofKept && c.holdsChanged(text, byFate[kept], byFate[changed]):
		return changed
	}
	// The text is not made of inputs, or the input that changes merely repeats the object's name.
	return assigned
}

// holdsChanged reports whether an input that changes is a word of the text, as the mount "blue" is of "blue/data/db".
// A word of an input that is kept does not count: stage "prod" is not what puts that word in "apps/data/web-prod".
func (c Change) holdsChanged(text string, keptTexts, changedTexts []string) bool {
	return slices.ContainsFunc(changedTexts, func(part string) bool {
		rest := text
		for _, keptText := range keptTexts {
			if keptText != part && hasWord(keptText, part) {
				rest = strings.ReplaceAll(rest, keptText, " ")
			}
		}
		return !c.isName(part) && hasWord(rest, part)
	})
}

func (c Change) isName(text string) bool {
	return slices.ContainsFunc(c.Names, func(name string) bool {
		return slices.Contains(textsAt(c.Type, c.Prior, name).known, text)
	})
}

// fateOfInput tells whether the new object has an input's old value again.
func (c Change) fateOfInput(in input) fate {
	configured := textsAt(c.Type, c.Config, in.attribute)
	planned := textsAt(c.Type, c.Planned, in.attribute)
	successor := textsAt(c.Type, c.Successor, in.attribute)
	isConfigured := len(configured.known) > 0
	switch {
	case slices.Contains(c.Regenerated, in.attribute):
		return changed
	case slices.Contains(successor.known, in.text):
		return kept
	case in.computed && !isConfigured && !configured.unknown && len(successor.known) == 0:
		return assigned
	case slices.Contains(planned.known, in.text) && (isConfigured || c.Successor == nil):
		// The provider takes the new value to mean the same as the old, as "WEB" may for "web".
		return kept
	}
	return changed
}

// keepsAttribute reports whether the new object has the same values at a path as the old one.
// An attribute that is unset in both counts as kept.
func (c Change) keepsAttribute(attribute string) bool {
	prior := textsAt(c.Type, c.Prior, attribute).known
	configured := textsAt(c.Type, c.Config, attribute)
	switch {
	case configured.unknown || slices.Contains(c.Regenerated, attribute):
		return false
	case len(prior) == 0:
		return len(configured.known) == 0 || c.Tainted
	case slices.Equal(prior, configured.known):
		return true
	case len(configured.known) > 0:
		return slices.Equal(prior, textsAt(c.Type, c.Planned, attribute).known)
	}
	// The program leaves it out. Unless the plan says otherwise, the provider is taken to fill in the same value again.
	planned := textsAt(c.Type, c.Planned, attribute)
	successor := textsAt(c.Type, c.Successor, attribute)
	if len(successor.known) > 0 {
		return slices.Equal(prior, successor.known)
	}
	return planned.unknown || slices.Equal(prior, planned.known)
}

// IsMadeOfInputs reports whether an id consists of the values in a config, with only punctuation between them,
// as "admins:alice" does with group = "admins" and user = "alice". The same config then gives the same id again.
func IsMadeOfInputs(id string, t *tf.Type, config tf.Value) bool {
	var texts []string
	for _, in := range inputsIn(id, t, config) {
		texts = append(texts, in.text)
	}
	return isMadeOf(id, nil, texts)
}

// InputsInID returns the values of an object's inputs that stand in its id as whole words.
// In "kv/data/db" those are the mount "kv" and the name "db".
func InputsInID(id string, t *tf.Type, object tf.Value) (texts []string) {
	for _, in := range inputsIn(id, t, object) {
		if hasWord(id, in.text) {
			texts = append(texts, in.text)
		}
	}
	return texts
}

// hasWord reports whether a part stands in a text, other than as a piece of a longer word.
func hasWord(text, part string) bool {
	for start := range text {
		if strings.HasPrefix(text[start:], part) && !splitsWord(text, start) && !splitsWord(text, start+len(part)) {
			return true
		}
	}
	return false
}

// isMadeOf reports whether text consists of the given parts with punctuation between them.
// It may use any of the optional parts, and must use at least one of the needed ones.
func isMadeOf(text string, optional, needed []string) bool {
	// reached[i] is zero unless text[:i] consists of parts. Then it tells whether a needed part can be among them.
	type match int
	const (
		withoutNeeded match = iota + 1
		withNeeded
	)
	reached := make([]match, len(text)+1)
	reached[0] = withoutNeeded
	for i := range text {
		if reached[i] == 0 {
			continue
		}
		extend := func(part string, how match) {
			end := i + len(part)
			if strings.HasPrefix(text[i:], part) && !splitsWord(text, end) {
				reached[end] = max(reached[end], how)
			}
		}
		if r, size := utf8.DecodeRuneInString(text[i:]); !isWordRune(r) {
			extend(text[i:i+size], reached[i])
		}
		for _, part := range optional {
			extend(part, reached[i])
		}
		for _, part := range needed {
			extend(part, withNeeded)
		}
	}
	return reached[len(text)] == withNeeded
}

// splitsWord reports whether position i lies between two letters or digits. Id "k1" is not made of "k" and 1.
func splitsWord(text string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	after, _ := utf8.DecodeRuneInString(text[i:])
	return isWordRune(before) && isWordRune(after)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
