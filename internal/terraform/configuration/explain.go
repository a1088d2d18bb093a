package configuration

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Explain splits a text that the state holds for this value into what the files spell out and what came from elsewhere.
// The parts always join to exactly that text. A number or a bool is given as its text too.
//
// The split is exact if the files give just this text. If they do not, as when a provider has reordered a policy, it
// has the sources that can be recognized, and its other parts are the state's.
func (v *Value) Explain(text string) (parts []Part, isExact bool) {
	if !v.isScalar() {
		return []Part{{Text: text}}, false
	}
	written := v.parts()
	// The files are read with \n between lines, but Terraform keeps the \r\n of a file that was saved on Windows.
	for _, parts := range [][]Part{written, withWindowsLines(written)} {
		if i := slices.IndexFunc(parts, Part.isOpaque); i >= 0 {
			if solved, isSolved := solve(parts, i, text); isSolved {
				parts = slices.Clone(parts)
				parts[i].Text = solved
				return parts, true
			}
		} else if joinParts(parts) == text {
			return parts, true
		}
	}
	known := v.recipes()
	labelled := known.recognize(text)
	if isDocument(text) {
		labelled = known.inDocument(text)
	}
	if parts = v.labels.parts(labelled); joinParts(parts) != text {
		parts = []Part{{Text: text}}
	}
	return parts, false
}

func withWindowsLines(parts []Part) []Part {
	parts = slices.Clone(parts)
	for i, part := range parts {
		if part.Source == nil || part.Source.Kind == Computed {
			parts[i].Text = strings.ReplaceAll(part.Text, "\n", "\r\n")
		}
	}
	return parts
}

// solve returns what part i must be for the parts to join to a text.
func solve(parts []Part, i int, text string) (string, bool) {
	before, after := parts[:i], parts[i+1:]
	if slices.ContainsFunc(before, Part.isOpaque) || slices.ContainsFunc(after, Part.isOpaque) {
		return "", false
	}
	text, hasStart := strings.CutPrefix(text, joinParts(before))
	text, hasEnd := strings.CutSuffix(text, joinParts(after))
	return text, hasStart && hasEnd
}

// IsDistinctive reports whether a text is unlikely to be inside another by chance. "vpc-0a1b2c" is distinctive.
// A short value such as "80", or a plain word such as "available", is not.
func IsDistinctive(text string) bool {
	const minLength = 6
	return len(text) >= minLength && strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsLetter(c) })
}

func isDocument(text string) bool {
	start := strings.TrimSpace(text)
	return (strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[")) && json.Valid([]byte(text))
}

// recipes tell how the files make each of some texts. A recipe is the text with its labels.
type recipes struct {
	labels *labels
	byText map[string]string
	// byKey is for the values in JSON text, by their key and their text. It tells the "dev" of a variable from a "dev"
	// that is spelled out under another key.
	byKey    map[[2]string]string
	replacer *strings.Replacer // labels the distinctive values
}

// recipes returns the recipes for the strings in v, and for those in the JSON documents among them.
func (v *Value) recipes() *recipes {
	r := &recipes{labels: v.labels, byText: map[string]string{}, byKey: map[[2]string]string{}}
	distinctive := map[string]string{}
	unknown := v.UnknownOrigin()
	for _, scalar := range v.scalars() {
		r.add("", scalar.text)
		if start := strings.TrimSpace(scalar.text); strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") {
			replaceValues(scalar.text, func(key, value string, kind tokenKind) string {
				if kind != keyToken || strings.Contains(value, labelStart) {
					r.add(key, value)
				}
				return value
			})
		}
		for _, label := range labelPattern.FindAllString(scalar.text, -1) {
			// Beside urlencode(var.password), the password's text may be that function's result.
			part := v.labels.parts(label)[0]
			isInDoubt := part.Source != nil && part.Source.MayHoldAnyText() && part.Source.overlaps(unknown)
			if IsDistinctive(part.Text) && !isInDoubt {
				distinctive[part.Text] = label
			}
		}
	}
	var pairs []string
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }
	for _, text := range slices.SortedFunc(maps.Keys(distinctive), longestFirst) {
		pairs = append(pairs, text, distinctive[text])
	}
	r.replacer = strings.NewReplacer(pairs...)
	return r
}

func (r *recipes) add(key, recipe string) {
	parts := r.labels.parts(recipe)
	if slices.ContainsFunc(parts, Part.isOpaque) {
		return
	}
	text := joinParts(parts)
	// If the files both spell a text out and get it from elsewhere, only a distinctive one is taken to be the latter.
	wins := func(earlier string, found bool) bool {
		return !found || (earlier == text) == IsDistinctive(text) && (recipe == text) != (earlier == text)
	}
	if earlier, found := r.byText[text]; wins(earlier, found) {
		r.byText[text] = recipe
	}
	if earlier, found := r.byKey[[2]string{key, text}]; wins(earlier, found) {
		r.byKey[[2]string{key, text}] = recipe
	}
}

// recognize labels a text by its recipe, or else the distinctive values in it.
func (r *recipes) recognize(text string) string {
	if recipe, found := r.byText[text]; found {
		return recipe
	}
	return r.replacer.Replace(text)
}

// inDocument labels the values in JSON text, and the keys that the files make in just that way.
func (r *recipes) inDocument(text string) string {
	return replaceValues(text, func(key, value string, kind tokenKind) string {
		if kind == keyToken {
			if recipe, found := r.byText[value]; found && IsDistinctive(value) {
				return inString(recipe)
			}
			return value
		}
		if recipe, found := r.byKey[[2]string{key, value}]; found && key != "" {
			if kind == otherToken {
				return recipe
			}
			return inString(recipe)
		}
		if kind == otherToken {
			return value // 1 and true are everywhere.
		}
		return inString(r.recognize(value))
	})
}

// inString returns a recipe for a JSON string. Whoever wrote the document has escaped its values, even if the files
// have not, as when they give them to a data source.
func inString(recipe string) string {
	if strings.Contains(recipe, labelEscaped) {
		return recipe
	}
	return escaped(recipe)
}

// jsonToken matches a string with the colon that makes it a key, or any other value of JSON text, even under a label.
var jsonToken = regexp.MustCompile(`("(?:[^"\\]|\\.)*")(\s*:)?|[^\s"\[\]{},:]+`)

type tokenKind int

const (
	keyToken tokenKind = iota
	stringToken
	otherToken // a number, a bool or null
)

// replaceValues passes each key, string, number and bool of JSON text through f, with the last key before it.
// A string is passed as it is written, with its escapes, so that the text around a new label stays the same.
func replaceValues(text string, f func(key, value string, kind tokenKind) string) string {
	key := ""
	return jsonToken.ReplaceAllStringFunc(text, func(token string) string {
		if !strings.HasPrefix(token, `"`) {
			return f(key, token, otherToken)
		}
		end := strings.LastIndex(token, `"`)
		if !strings.HasSuffix(token, ":") {
			return `"` + f(key, token[1:end], stringToken) + `"`
		}
		replaced := f("", token[1:end], keyToken)
		key = labelPattern.ReplaceAllString(token[1:end], "$1")
		return `"` + replaced + token[end:]
	})
}
