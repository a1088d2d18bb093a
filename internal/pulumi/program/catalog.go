package program

import (
	"encoding/json"
	"regexp"
	"strings"

	golang "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/pulumi/codegen"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
)

const providerPrefix = "pulumi:providers:"

// catalog is the schema of a package, from which the part that one program needs can be taken.
// Pulumi's libraries would take many seconds over the whole schema of a large package.
type catalog struct {
	*spec.Package
	tokensByStem map[string][]string
}

func newCatalog(pkg *spec.Package) *catalog {
	c := &catalog{Package: pkg, tokensByStem: map[string][]string{}}
	indexTokens(c, pkg.Resources)
	indexTokens(c, pkg.Functions)
	indexTokens(c, pkg.Types)
	return c
}

func indexTokens[T any](c *catalog, table map[string]T) {
	for token := range table {
		key := stem(token)
		c.tokensByStem[key] = append(c.tokensByStem[key], token)
	}
}

var (
	referencePattern = regexp.MustCompile(`"#/(?:types|resources)/([^"]+)"`)
	// goAffixes are what the Go generator adds to a name such as Cart to make GetCart, CartArgs and so on.
	goAffixes = regexp.MustCompile(`^(get|lookup|new)+|(args|array|input|map|output|ptr|result|state|type)+$`)
)

// stem is equal for two tokens whose names may clash in the Go SDK, such as Cart and getCart. The SDK's generator
// renames one of them, so it must see both to tell the name of either.
func stem(token string) string {
	return goAffixes.ReplaceAllString(strings.ToLower(spec.ParseToken(token).Name), "")
}

// excerpt is a part of a package's schema.
type excerpt struct {
	from  *catalog
	part  spec.Package
	stems map[string]bool
}

// bind returns the resources and functions with these tokens, their types, and whatever shares a stem with any of
// those. It passes over the tokens of other packages.
func (c *catalog) bind(tokens []string) (*schema.Package, error) {
	e := excerpt{from: c, part: *c.Package, stems: map[string]bool{}}
	e.part.Config = spec.Config{}
	e.part.Provider = nil
	e.part.Resources = map[string]*spec.Resource{}
	e.part.Functions = map[string]*spec.Function{}
	e.part.Types = map[string]any{}
	for _, token := range tokens {
		switch {
		case token == providerPrefix+c.Name:
			e.includeProvider()
		case spec.ParseToken(token).Package == c.Name:
			e.include(token)
		}
	}

	text, err := json.Marshal(e.part)
	if err != nil {
		return nil, err
	}
	var partial schema.PartialPackageSpec
	if err := json.Unmarshal(text, &partial); err != nil {
		return nil, err
	}
	importers := map[string]schema.Language{"go": golang.Importer, "nodejs": nodejs.Importer, "python": python.Importer}
	imported, err := schema.ImportPartialSpec(partial, importers, codegen.Loader{})
	if err != nil {
		return nil, err
	}
	pkg, err := imported.Definition()
	if err != nil {
		return nil, err
	}
	return pkg, pkg.ImportLanguages(importers)
}

func (e *excerpt) includeProvider() {
	if e.part.Provider != nil || e.from.Provider == nil {
		return
	}
	provider := *e.from.Provider
	provider.Methods = nil
	e.part.Provider = &provider
	e.includeReferences(provider)
}

func (e *excerpt) include(wanted string) {
	key := stem(wanted)
	if e.stems[key] {
		return
	}
	e.stems[key] = true
	for _, token := range e.from.tokensByStem[key] {
		includeFrom(e, token, e.from.Resources, e.part.Resources)
		includeFrom(e, token, e.from.Functions, e.part.Functions)
		includeFrom(e, token, e.from.Types, e.part.Types)
	}
}

func includeFrom[T any](e *excerpt, token string, whole, part map[string]T) {
	if definition, ok := whole[token]; ok {
		part[token] = definition
		e.includeReferences(definition)
	}
}

func (e *excerpt) includeReferences(definition any) {
	text, _ := json.Marshal(definition) // If this fails, so does encoding the whole excerpt.
	for _, match := range referencePattern.FindAllSubmatch(text, -1) {
		e.include(strings.ReplaceAll(string(match[1]), "%2F", "/"))
	}
}
