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
	// Modules call their one resource of a type "this", which adds nothing to the module's name.
	words := slices.DeleteFunc(slices.Clone(r.words), func(word string) bool { return word == "this" })
	name := strings.Join(words, "-")
	// Release 0.1.0 kept that word. Under a second name, an object that it has adopted would be in the stack twice.
	if whole := strings.Join(r.words, "-"); name == "" || a.isInStack(r, whole) {
		name = whole
	}
	if r.name == "" { // An import has chosen the name already, among those that the stack has free.
		r.name = mapping.Unused(name, func(name string) bool { return a.takenNames[token+name] })
	}
	a.takenNames[token+r.name] = true
	r.identifier = a.identifier(append([]string{spec.ParseToken(token).Name}, words...)...)
}

func (a *Adoption) isInStack(r *resource, name string) bool {
	return a.stack != nil && a.stack.byURN[a.project.urn(r.member.Token, name)] != nil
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
