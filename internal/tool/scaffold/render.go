package scaffold

import (
	"bytes"
	"embed"
	"fmt"
	"go/format"
	"io/fs"
	"path"
	"slices"
	"strings"
	"text/template"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/version"
)

// templates has each file under its own name with ".tmpl" added, so that Go does not take them for source files.
//
//go:embed all:template
var templates embed.FS

// render returns the contents of the project's files, by slash-separated path.
func (p *Project) render() (map[string][]byte, error) {
	data, err := p.templateData()
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{"trestle.lock": p.lock}
	if p.Derived != nil {
		files[mapping.DerivedName] = p.Derived
	}
	if p.hasLogo {
		files[logoFile], err = logo(p.file.Name)
		if err != nil {
			return nil, err
		}
	}
	err = fs.WalkDir(templates, "template", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := p.execute(name, data)
		if len(bytes.TrimSpace(text)) > 0 { // A template comes out empty where the project has no use for it.
			files[strings.TrimSuffix(strings.TrimPrefix(name, "template/"), ".tmpl")] = text
		}
		return err
	})
	return files, err
}

func (p *Project) execute(name string, data map[string]any) ([]byte, error) {
	functions := template.FuncMap{
		"wants": func(language string) bool { return slices.Contains(p.Languages, language) },
	}
	// The files for goreleaser, GitHub and Pulumi's registry use {{ and }} themselves.
	parsed := template.Must(template.New(path.Base(name)).Delims("<<", ">>").Funcs(functions).ParseFS(templates, name))
	var out bytes.Buffer
	if err := parsed.Execute(&out, data); err != nil {
		return nil, err
	}
	if strings.HasSuffix(name, ".go.tmpl") {
		return format.Source(out.Bytes())
	}
	return out.Bytes(), nil
}

// templateData checks what the author has typed, and returns it in the forms that the templates use.
func (p *Project) templateData() (map[string]any, error) {
	mappingText, err := p.mappingText()
	if err != nil {
		return nil, err
	}
	if err := module.CheckImportPath(p.Module); err != nil {
		return nil, fmt.Errorf("the module's path: %w", err)
	}
	data := map[string]any{
		"Name":      p.file.Name,
		"Version":   p.file.Version,
		"Module":    p.Module,
		"Languages": strings.Join(p.Languages, ","),
		"Link":      p.Link,
		"HasDocs":   p.Docs != "",
		"IsApache":  p.file.License == defaultLicense,
		"Trestle":   version.Version,
		"Mapping":   string(mappingText),
		"Derived":   p.Derived != nil,
		"Page":      p.registryPage(),
	}
	if dir := checkout(); dir != "" {
		data["Checkout"] = modfile.AutoQuote(dir)
		p.note("go.mod: takes Trestle from %s, where this command was built. Remove that line before you publish.", dir)
	}
	return data, nil
}
