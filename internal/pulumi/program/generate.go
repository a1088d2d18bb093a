package program

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	golang "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/hcl2/syntax"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/pcl"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/pulumi/codegen"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
)

// MainFile returns the name of the file that Pulumi runs in a project of this language.
func (l Language) MainFile() string {
	return map[Language]string{YAML: "Main.yaml", TypeScript: "index.ts", Python: "__main__.py", Go: "main.go"}[l]
}

var generators = map[Language]func(*pcl.Program) (map[string][]byte, hcl.Diagnostics, error){
	TypeScript: nodejs.GenerateProgram,
	Python:     python.GenerateProgram,
	Go:         generateGo,
}

// Generate returns the program in TypeScript, Python or Go, given the schemas of the packages that it uses.
// Even a warning from Pulumi's generator is an error. For YAML there is [Program.GenerateYAML].
func (p *Program) Generate(language Language, packages []*spec.Package) (_ string, err error) {
	defer codegen.Recover(&err)
	var loader codegen.Loader
	for _, pkg := range packages {
		var text bytes.Buffer
		if err := pkg.Write(&text); err != nil {
			return "", err
		}
		var partial schema.PartialPackageSpec
		if err := json.Unmarshal(text.Bytes(), &partial); err != nil {
			return "", err
		}
		imported, err := schema.ImportPartialSpec(partial, nil, codegen.Loader{})
		if err != nil {
			return "", err
		}
		loader = append(loader, imported)
	}
	return p.generate(language, loader)
}

func (p *Program) generate(language Language, packages codegen.Loader) (string, error) {
	generator := generators[language]
	if generator == nil {
		return "", fmt.Errorf("no generator for %s is linked in", language)
	}
	source := p.toPCL(language)
	bound, err := bind(source.String(), packages)
	if err != nil {
		return "", err
	}
	files, diags, err := generator(bound)
	if err != nil {
		return "", err
	}
	if len(diags) > 0 {
		return "", codegen.Error(diags)
	}
	return source.repair(files[language.MainFile()]), nil
}

// bind parses PCL and checks it against the packages' schemas.
func bind(source string, packages codegen.Loader) (*pcl.Program, error) {
	parser := syntax.NewParser()
	if err := parser.ParseFile(strings.NewReader(source), "example.pp"); err != nil {
		return nil, err
	}
	bound, diags, err := pcl.BindProgram(parser.Files, packages)
	diags = append(parser.Diagnostics, diags...)
	if len(diags) > 0 {
		return nil, codegen.Error(diags)
	}
	return bound, err
}

// misnamedCall matches a call such as shop.GetCart(ctx, &shop.LookupCartArgs{.
var misnamedCall = regexp.MustCompile(`\.Get(\w+\(ctx, &\w+\.Lookup\w+Args\{)`)

// generateGo repairs the calls of functions that the Go SDK has renamed. Where a resource Cart takes the name GetCart,
// the function is LookupCart. In the index module the generator knows that of the arguments' type, but not of the call.
func generateGo(bound *pcl.Program) (map[string][]byte, hcl.Diagnostics, error) {
	files, diags, err := golang.GenerateProgram(bound)
	for name, code := range files {
		files[name] = misnamedCall.ReplaceAll(code, []byte(".Lookup$1"))
	}
	return files, diags, err
}
