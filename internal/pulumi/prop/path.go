package prop

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// Path leads into a value: a string step is a key and an int step an index.
type Path []any

// Wildcard is the step that matches every key or index in an ignoreChanges path.
const Wildcard = "*"

// ParsePath reads a path such as rules[2].tags["a.b"].
func ParsePath(text string) (Path, error) {
	path, err := resource.ParsePropertyPath(text)
	if err != nil {
		return nil, fmt.Errorf("%q is not a property path: %w", text, err)
	}
	return Path(path), nil
}

// With returns p with one more step, leaving p as it is.
func (p Path) With(step any) Path {
	return append(p[:len(p):len(p)], step)
}

// String formats the path so that the engine parses it back, if it is [Path.Parsable].
//
// A key that is no identifier goes in quotes: tags["a.b"]. The engine's syntax has no escape for a backslash,
// so one at the end of a key would hide the closing quote. Such a key goes without quotes: tags.C:\
func (p Path) String() string {
	return p.format(func(key string) bool {
		return isIdentifier(key) || strings.HasSuffix(key, `\`) && IsParsableKey(key)
	})
}

// StoredKey formats the path as a key of the bookkeeping in a stack's state.
// Nothing parses such a key, and stored state depends on its form staying as it is.
func (p Path) StoredKey() string { return p.format(isIdentifier) }

func (p Path) format(needsNoQuotes func(key string) bool) string {
	var b strings.Builder
	for i, step := range p {
		key, isKey := step.(string)
		switch {
		case !isKey:
			b.WriteString("[" + strconv.Itoa(step.(int)) + "]")
		case !needsNoQuotes(key):
			b.WriteString(`["` + strings.ReplaceAll(key, `"`, `\"`) + `"]`)
		case i > 0:
			b.WriteString("." + key)
		default:
			b.WriteString(key)
		}
	}
	return b.String()
}

// IsParsableKey reports whether the engine's syntax can express a key. It cannot express a.b\
// because the dot needs quotes and the final backslash forbids them.
func IsParsableKey(key string) bool {
	return !strings.HasSuffix(key, `\`) || !strings.ContainsAny(key, ".[")
}

// Parsable returns p up to the first key that the engine's syntax cannot express.
func (p Path) Parsable() Path {
	for i, step := range p {
		if key, isKey := step.(string); isKey && !IsParsableKey(key) {
			return p[:i]
		}
	}
	return p
}

func isIdentifier(key string) bool {
	for i, r := range key {
		allowed := r == '_' || unicode.IsLetter(r) || i > 0 && unicode.IsDigit(r)
		if !allowed || r > unicode.MaxASCII {
			return false
		}
	}
	return key != ""
}

// Get returns the value at p inside v, or nil.
func (p Path) Get(v any) any {
	for _, step := range p {
		if key, isKey := step.(string); isKey {
			v = As[Map](v)[key]
		} else {
			v = Item(v, step.(int))
		}
	}
	return v
}
