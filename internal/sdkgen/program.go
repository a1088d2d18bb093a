package sdkgen

import (
	"encoding/json"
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

var programGenerators = []struct {
	language, file string
	generate       func(*pcl.Program) (map[string][]byte, hcl.Diagnostics, error)
}{
	{"typescript", "index.ts", nodejs.GenerateProgram},
	{"python", "__main__.py", python.GenerateProgram},
	{"go", "main.go", golang.GenerateProgram},
}

// Translate takes a program in PCL, Pulumi's intermediate language. Even a warning about it is an error.
func (t *Translator) Translate(source string) (snippets []Snippet, err error) {
	defer recoverTo(&err)
	pkg, err := schema.ImportPartialSpec(t.excerpt(source), nil, loader{})
	if err != nil {
		return nil, err
	}
	for _, g := range programGenerators {
		// Generators rewrite the program that they are given.
		program, err := bind(pkg, source)
		if err != nil {
			return nil, err
		}
		files, diags, err := g.generate(program)
		if err != nil {
			return nil, err
		}
		if len(diags) > 0 {
			return nil, explain(diags)
		}
		snippets = append(snippets, Snippet{g.language, strings.TrimSpace(string(files[g.file]))})
	}
	return snippets, nil
}

func bind(pkg schema.PackageReference, source string) (*pcl.Program, error) {
	parser := syntax.NewParser()
	if err := parser.ParseFile(strings.NewReader(source), "example.pp"); err != nil {
		return nil, err
	}
	program, diags, err := pcl.BindProgram(parser.Files, loader{pkg})
	if diags = append(parser.Diagnostics, diags...); len(diags) > 0 {
		return nil, explain(diags)
	}
	return program, err
}
