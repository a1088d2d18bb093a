package adopt

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
)

// giveNames gives a resource its name in the stack, and its variable in the program. Its member must be known.
func (a *Adoption) giveNames(r *resource) {
	token := r.member.Token
	r.name = mapping.Unused(strings.Join(r.words, "-"), func(name string) bool { return a.takenNames[token+name] })
	a.takenNames[token+r.name] = true
	// Modules call their one resource of a type "this", which adds nothing to the type's name.
	words := slices.DeleteFunc(slices.Clone(r.words), func(word string) bool { return word == "this" })
	r.identifier = a.identifier(append([]string{spec.ParseToken(token).Name}, words...)...)
}

var identifierWord = regexp.MustCompile(`[A-Za-z0-9]+`)

// identifier returns a new name for a variable of the program: cartMain for the words Cart and main.
func (a *Adoption) identifier(words ...string) string {
	words = identifierWord.FindAllString(strings.Join(words, " "), -1)
	if len(words) == 0 || unicode.IsDigit(rune(words[0][0])) {
		words = append([]string{"value"}, words...)
	}
	name := mapping.Camel(strings.Join(words, "_"))
	name = strings.ToLower(name[:1]) + name[1:]
	name = mapping.Unused(name, func(name string) bool { return a.takenIdentifiers[strings.ToLower(name)] })
	a.takenIdentifiers[strings.ToLower(name)] = true
	return name
}
