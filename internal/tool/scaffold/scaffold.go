// Package scaffold writes the project of a new provider.
package scaffold

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/tool/sdkgen"
)

// Project is the Go module that builds a provider, with all that it takes to publish it.
type Project struct {
	// What the author has asked for. [Project.Name] fills in Dir, Module and Owner if they are empty.
	Dir, Module string
	Owner       sdkgen.Owner
	Languages   []string
	Docs        string // a folder, the URL of an archive, or "release"
	Link        *Link  // nil unless the provider is linked in
	// IsPublished says that the package has users already, so it keeps its names, licence and logo.
	IsPublished bool

	// Written and Derived are the two parts of a large mapping: trestle.yaml, and the text of its derived file.
	Written *mapping.File
	Derived []byte
	// Notes tell the author what is left to do.
	Notes []string

	file    *mapping.File // the whole mapping
	lock    []byte
	config  *mapping.Object
	hasLogo bool
}

// Map records the lock and the config of the provider under the project's mapping. A provider that is linked in
// cannot be asked before the project is built, so its project goes without.
func (p *Project) Map(s *source.Source) error {
	mapped, err := mapping.New(p.file, s.Core.Upstream)
	if err != nil {
		return err
	}
	mapped.Pin = s.Package.Pin
	lock, err := mapped.NewLock()
	if err != nil {
		return err
	}
	provider, err := mapped.Provider()
	if err != nil {
		return err
	}
	p.lock, p.config = lock.Bytes(), provider.Object
	return nil
}

// essential lists the files without which the project would not build, test and release the plugin. If any other
// file is there already, such as a new repository's LICENSE, it is kept.
var essential = []string{
	".github/workflows/ci.yml", ".gitignore", ".goreleaser.yaml", "README.md", "go.mod", "main.go", "main_test.go",
	"trestle.lock", "trestle.yaml", mapping.DerivedName,
}

// Write writes the project's files, or none of them if an essential one is there already. It returns their number.
func (p *Project) Write() (int, error) {
	files, err := p.render()
	if err != nil {
		return 0, err
	}
	var missing, inTheWay []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		switch {
		case !p.has(name):
			missing = append(missing, name)
		case slices.Contains(essential, name):
			inTheWay = append(inTheWay, name)
		default:
			p.note("%s: is there already, and was kept. The workflows may need what init would have put in it.", name)
		}
	}
	if len(inTheWay) > 0 {
		return 0, fmt.Errorf("%s already has %s, so nothing was written: choose another folder with --dir",
			p.Dir, strings.Join(inTheWay, ", "))
	}
	for _, name := range missing {
		if err := disk.Create(filepath.Join(p.Dir, name), files[name]); err != nil {
			return 0, err
		}
	}
	return len(missing), nil
}

func (p *Project) has(name string) bool {
	_, err := os.Lstat(filepath.Join(p.Dir, name))
	return err == nil
}

func (p *Project) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// mappingText returns the text of trestle.yaml.
func (p *Project) mappingText() ([]byte, error) {
	written := *cmp.Or(p.Written, p.file)
	var err error
	written.Docs, err = p.docsSetting()
	if err != nil {
		return nil, err
	}
	text, err := written.YAML()
	if err != nil {
		return nil, err
	}
	// This also checks the name, which the templates put into code and commands without quoting.
	_, err = mapping.Parse("trestle.yaml", text, nil)
	return text, err
}
