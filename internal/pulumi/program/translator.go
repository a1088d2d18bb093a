package program

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/pulumi/codegen"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
)

// Translator generates many small programs that all use one package, such as the examples in its docs.
// Pulumi's generators go through the whole schema for each program, so it gives them only the part that matters.
type Translator struct {
	pkg          schema.PartialPackageSpec
	tokensByStem map[string][]string
}

// NewTranslator returns a Translator for the package with this schema.
func NewTranslator(schemaJSON []byte) (*Translator, error) {
	t := &Translator{tokensByStem: map[string][]string{}}
	if err := json.Unmarshal(schemaJSON, &t.pkg); err != nil {
		return nil, err
	}
	for _, table := range tables(&t.pkg) {
		for token := range table {
			key := stem(token)
			t.tokensByStem[key] = append(t.tokensByStem[key], token)
		}
	}
	return t, nil
}

// Snippet is a program in one language.
type Snippet struct {
	Language Language
	Code     string
}

// Translate returns a program in TypeScript, Python and Go. Even a warning from Pulumi's generators is an error.
func (t *Translator) Translate(p *Program) (snippets []Snippet, err error) {
	defer codegen.Recover(&err)
	pkg, err := schema.ImportPartialSpec(t.excerpt(p), nil, codegen.Loader{})
	if err != nil {
		return nil, err
	}
	for _, language := range []Language{TypeScript, Python, Go} {
		code, err := p.generate(language, codegen.Loader{pkg})
		if err != nil {
			return nil, err
		}
		snippets = append(snippets, Snippet{language, strings.TrimSpace(code)})
	}
	return snippets, nil
}

var (
	tokenPattern = regexp.MustCompile(`[\w-]+:[\w/.-]+:\w+`)
	// goAffixes are what the Go generator adds to a name such as Cart to make GetCart, CartArgs and so on.
	goAffixes = regexp.MustCompile(`^(get|lookup|new)+|(args|array|input|map|output|ptr|result|state|type)+$`)
)

// stem is equal for two tokens whose names may clash in the Go SDK, such as Cart and getCart. The generator renames
// one of them, so it must see both to write either correctly.
func stem(token string) string {
	return goAffixes.ReplaceAllString(strings.ToLower(spec.ParseToken(token).Name), "")
}

func tables(pkg *schema.PartialPackageSpec) [3]map[string]json.RawMessage {
	return [...]map[string]json.RawMessage{pkg.Resources, pkg.Functions, pkg.Types}
}

// excerpt returns the part of the package that decides how p is written: the resources and functions that p uses,
// their types, and whatever shares a stem with any of those.
func (t *Translator) excerpt(p *Program) schema.PartialPackageSpec {
	part := schema.PartialPackageSpec{
		PackageInfoSpec: t.pkg.PackageInfoSpec,
		Resources:       map[string]json.RawMessage{},
		Functions:       map[string]json.RawMessage{},
		Types:           map[string]json.RawMessage{},
	}
	seen := map[string]bool{}
	var includeTokensIn func(text string)
	includeTokensIn = func(text string) {
		for _, mentioned := range tokenPattern.FindAllString(text, -1) {
			key := stem(mentioned)
			if seen[key] {
				continue
			}
			seen[key] = true
			for _, token := range t.tokensByStem[key] {
				for i, table := range tables(&t.pkg) {
					if definition, ok := table[token]; ok {
						tables(&part)[i][token] = definition
						includeTokensIn(string(definition))
					}
				}
			}
		}
	}
	includeTokensIn(p.toPCL(Go).String())
	return part
}
