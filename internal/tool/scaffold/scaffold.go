// Package scaffold writes the project of a new provider.
package scaffold

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"golang.org/x/mod/module"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/version"
)

// templates has each file under its own name with ".tmpl" added, so that Go does not take them for source files.
//
//go:embed all:template
var templates embed.FS

// Files holds the contents of a project by slash-separated path.
type Files map[string][]byte

// Project returns the files of the Go module that builds a mapped provider.
// Its mapping is the file, over the text of a derived file if there is one.
func Project(p *mapping.Package, file *mapping.File, derived []byte, modulePath string) (Files, error) {
	text, err := file.YAML()
	if err != nil {
		return nil, err
	}
	// This also checks the name, which the templates put into code and commands without quoting.
	if _, err := mapping.Parse("trestle.yaml", text, nil); err != nil {
		return nil, err
	}
	if err := module.CheckImportPath(modulePath); err != nil {
		return nil, fmt.Errorf("the module's path: %w", err)
	}
	lock, err := p.NewLock()
	if err != nil {
		return nil, err
	}
	data := map[string]any{
		"Name":    p.Name,
		"Version": p.Version,
		"Module":  modulePath,
		"Trestle": version.Version,
		"Mapping": string(text),
		"Derived": derived != nil,
	}
	files := Files{"trestle.lock": lock.Bytes()}
	if derived != nil {
		files[mapping.DerivedName] = derived
	}
	return files, fs.WalkDir(templates, "template", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		var out bytes.Buffer
		// The files for goreleaser and GitHub use {{ and }} themselves.
		parsed := template.Must(template.New(entry.Name()).Delims("<<", ">>").ParseFS(templates, path))
		err = parsed.Execute(&out, data)
		files[strings.TrimSuffix(strings.TrimPrefix(path, "template/"), ".tmpl")] = out.Bytes()
		return err
	})
}

// Write writes the files under dir, or none of them if one is there already.
func (files Files) Write(dir string) error {
	names := slices.Sorted(maps.Keys(files))
	taken := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err != nil
	})
	if len(taken) > 0 {
		return fmt.Errorf("%s already has %s, so nothing was written: choose another folder with --dir",
			dir, strings.Join(taken, ", "))
	}
	for _, name := range names {
		if err := disk.Create(filepath.Join(dir, name), files[name]); err != nil {
			return err
		}
	}
	return nil
}
