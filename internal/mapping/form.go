package mapping

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// form is what a string in a mapping must look like. The struct tag `form:"token"` says that a field's strings must be
// tokens, and `keys:"token"` says the same of its keys. The published JSON Schema is made from these tags too.
type form struct {
	words   []string // allowed as they are
	pattern string   // allowed as well
	example string   // the pattern, in words
}

const (
	namePattern       = `[A-Za-z][A-Za-z0-9_]*`
	dashedPattern     = `[A-Za-z][A-Za-z0-9_-]*`
	modulePattern     = dashedPattern + `(/[A-Za-z0-9_-]+)*`
	tokenPattern      = dashedPattern + `:` + dashedPattern + `(/[A-Za-z0-9_-]+)+:` + namePattern
	numberPattern     = `(0|[1-9][0-9]*)`
	labelPattern      = `(` + numberPattern + `|[0-9]*[A-Za-z-][0-9A-Za-z-]*)`
	prereleasePattern = `-` + labelPattern + `(\.` + labelPattern + `)*`
	buildPattern      = `\+[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*`

	tokenExample = "a token such as shop:index/cart:Cart"
)

var forms = map[string]form{
	"name": {
		pattern: namePattern,
		example: "a name of letters, digits and underscores that starts with a letter",
	},
	"package": {
		pattern: dashedPattern,
		example: "a name of letters, digits, dashes and underscores that starts with a letter",
	},
	"module": {pattern: modulePattern, example: "a module's name, such as index or ec2"},
	"token":  {pattern: tokenPattern, example: tokenExample},
	"alias":  {pattern: dashedPattern + `:` + modulePattern + `:` + namePattern, example: tokenExample},
	"type": {
		words:   []string{"string", "number", "integer", "boolean", "any"},
		pattern: tokenPattern,
		example: "the token of one of the mapping's types",
	},
	"scalar":   {words: []string{"string", "number", "integer", "boolean"}},
	"order":    {words: []string{string(DeleteFirst), string(CreateFirst)}},
	"asset":    {words: []string{"file", "text", "base64"}},
	"archive":  {words: []string{"zip", "tar", "tgz"}},
	"case":     {words: []string{"lower", "upper", "alphanumeric"}},
	"language": {words: []string{"csharp", "go", "java", "nodejs", "python"}},
	"version": {
		pattern: numberPattern + `(\.` + numberPattern + `){2}(` + prereleasePattern + `)?(` + buildPattern + `)?`,
		example: "a version of three numbers, such as 2.0.0",
	},
}

// matchers compiles the patterns on first use. A plugin that only deploys reads no mapping file, and is spared that.
var matchers = sync.OnceValue(func() map[string]*regexp.Regexp {
	compiled := map[string]*regexp.Regexp{}
	for _, f := range forms {
		if f.pattern != "" && compiled[f.pattern] == nil {
			compiled[f.pattern] = regexp.MustCompile(f.anchored())
		}
	}
	return compiled
})

func (f form) anchored() string { return "^" + f.pattern + "$" }

// allows reports whether text has the form. The zero form allows anything.
func (f form) allows(text string) bool {
	if f.pattern == "" {
		return f.words == nil || slices.Contains(f.words, text)
	}
	return slices.Contains(f.words, text) || matchers()[f.pattern].MatchString(text)
}

func (f form) String() string {
	choices := slices.Clone(f.words)
	if f.example != "" {
		choices = append(choices, f.example)
	}
	return alternatives(choices)
}

// alternatives joins choices as in "a, b or c".
func alternatives(choices []string) string {
	last := len(choices) - 1
	if last == 0 {
		return choices[0]
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}
