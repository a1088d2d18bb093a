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

// String spells the path as Pulumi does.
func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		switch key, isKey := step.(string); {
		case !isKey:
			b.WriteString("[" + strconv.Itoa(step.(int)) + "]")
		case !isIdentifier(key):
			b.WriteString(`["` + strings.ReplaceAll(key, `"`, `\"`) + `"]`)
		case i > 0:
			b.WriteString("." + key)
		default:
			b.WriteString(key)
		}
	}
	return b.String()
}

func isIdentifier(key string) bool {
	for i, r := range key {
		if r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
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
