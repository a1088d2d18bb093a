package sdkgen

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	golang "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/hcl2/syntax"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/pcl"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// Translator writes programs that use one package in the SDK languages.
type Translator struct {
	spec   schema.PartialPackageSpec
	byStem map[string][]string // tokens
}

// NewTranslator returns a Translator for the package with this schema.
func NewTranslator(schemaJSON []byte) (*Translator, error) {
	t := &Translator{byStem: map[string][]string{}}
	if err := json.Unmarshal(schemaJSON, &t.spec); err != nil {
		return nil, err
	}
	for _, table := range tables(&t.spec) {
		for token := range table {
			t.byStem[stem(token)] = append(t.byStem[stem(token)], token)
		}
	}
	return t, nil
}

// Snippet is a program in one language, named as a Markdown code fence names it.
type Snippet struct{ Language, Code string }

type programGenerator struct {
	language, file string
	generate       func(*pcl.Program) (map[string][]byte, hcl.Diagnostics, error)
}

var programGenerators = []programGenerator{
	{"typescript", "index.ts", nodejs.GenerateProgram},
	{"python", "__main__.py", python.GenerateProgram},
	{"go", "main.go", generateGo},
}

// lookupCall matches a call that takes the arguments of a function which the Go SDK has renamed from Get to Lookup.
var lookupCall = regexp.MustCompile(`\.Get(\w+\(ctx, &\w+\.Lookup\w+Args\{)`)

// generateGo mends calls: in the index module, the generator renames the arguments' type but not the function.
func generateGo(program *pcl.Program) (map[string][]byte, hcl.Diagnostics, error) {
	files, diags, err := golang.GenerateProgram(program)
	for name, code := range files {
		files[name] = lookupCall.ReplaceAll(code, []byte(".Lookup$1"))
	}
	return files, diags, err
}

// Translate takes a program in PCL, Pulumi's intermediate language. Even a warning about it is an error.
func (t *Translator) Translate(source string) (snippets []Snippet, err error) {
	defer recoverTo(&err)
	pkg, err := schema.ImportPartialSpec(t.excerpt(source), nil, loader{})
	if err != nil {
		return nil, err
	}
	for _, g := range programGenerators {
		code, err := g.write(loader{pkg}, source)
		if err != nil {
			return nil, err
		}
		snippets = append(snippets, Snippet{g.language, strings.TrimSpace(string(code))})
	}
	return snippets, nil
}

// Program translates PCL that uses the packages with these schemas into one language, named as in a Snippet.
func Program(language, source string, schemas [][]byte) (_ []byte, err error) {
	defer recoverTo(&err)
	packages := make(loader, len(schemas))
	for i, text := range schemas {
		var spec schema.PartialPackageSpec
		if err := json.Unmarshal(text, &spec); err != nil {
			return nil, err
		}
		if packages[i], err = schema.ImportPartialSpec(spec, nil, loader{}); err != nil {
			return nil, err
		}
	}
	i := slices.IndexFunc(programGenerators, func(g programGenerator) bool { return g.language == language })
	return programGenerators[i].write(packages, source)
}

// write binds the source anew, as generators rewrite the program that they are given.
func (g programGenerator) write(packages loader, source string) ([]byte, error) {
	program, err := bind(packages, source)
	if err != nil {
		return nil, err
	}
	files, diags, err := g.generate(program)
	if err == nil && len(diags) > 0 {
		err = explain(diags)
	}
	return files[g.file], err
}

func bind(packages loader, source string) (*pcl.Program, error) {
	parser := syntax.NewParser()
	if err := parser.ParseFile(strings.NewReader(source), "example.pp"); err != nil {
		return nil, err
	}
	program, diags, err := pcl.BindProgram(parser.Files, packages)
	if diags = append(parser.Diagnostics, diags...); len(diags) > 0 {
		return nil, explain(diags)
	}
	return program, err
}
