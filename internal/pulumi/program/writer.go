package program

import (
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/pulumi/codegen"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
)

// File is one file of a program. Its name is a path from the program's folder, with slashes.
type File struct{ Name, Code string }

// ModulesDir is the folder that has the file of each module, in TypeScript and Python.
const ModulesDir = "modules"

// MainFile returns the name of the file that Pulumi runs in a project of this language.
func (l Language) MainFile() string {
	return map[Language]string{YAML: "Main.yaml", TypeScript: "index.ts", Python: "__main__.py", Go: "main.go"}[l]
}

// Writer writes programs that use certain packages.
type Writer struct{ packages []*catalog }

// NewWriter returns a Writer for the packages with these schemas.
func NewWriter(packages ...*spec.Package) *Writer {
	w := &Writer{}
	for _, pkg := range packages {
		w.packages = append(w.packages, newCatalog(pkg))
	}
	return w
}

var languages = map[Language]func(*layout) []File{
	YAML:       writeYAML,
	TypeScript: writeTypeScript,
	Python:     writePython,
	Go:         writeGo,
}

// Write returns the files of a program, the main one first. Equal programs get equal files.
func (w *Writer) Write(p *Program, language Language) (_ []File, err error) {
	defer codegen.Recover(&err)
	write := languages[language]
	if write == nil {
		return nil, fmt.Errorf("no program can be written in %s", language)
	}
	packages := map[string]*schema.Package{}
	for _, c := range w.packages {
		packages[c.Name], err = c.bind(p.tokens())
		if err != nil {
			return nil, fmt.Errorf("the schema of %s: %w", c.Name, err)
		}
	}
	l, err := layOut(p, packages)
	if err != nil {
		return nil, err
	}
	files := write(l)
	if len(l.errs) > 0 {
		return nil, errors.Join(l.errs...)
	}
	return files, nil
}

func (p *Program) tokens() (tokens []string) {
	for _, declaration := range p.Declarations {
		switch d := declaration.(type) {
		case Resource:
			tokens = append(tokens, d.Token)
		case Invoke:
			tokens = append(tokens, d.Token)
		}
	}
	return tokens
}
