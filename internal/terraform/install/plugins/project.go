package plugins

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/trestle-dev/trestle/internal/disk"
)

// Project is what a Pulumi project says about plugins.
type Project struct {
	Dir      string              // "" outside a project
	Versions map[string][]string // the pinned versions, by plugin name

	local []pin // plugins that the project file points to
}

type pin struct{ Name, Version, Path string }

// manifest covers each kind of file in which the CLI names a plugin.
type manifest struct {
	Name, Version any // pulumi-plugin.json, Java's plugin.json, and the YAML runtime's files in sdks
	Pulumi        pin // package.json
	Packages      map[string]any
	Plugins       struct{ Providers []pin }

	Resource                  bool
	PackageDeclarationVersion int `yaml:"packageDeclarationVersion"`
}

// maxManifestSize leaves room for the YAML files in sdks, which hold a package's whole mapping.
const maxManifestSize = 64 << 20

var projectFiles = []string{"Pulumi.yaml", "Pulumi.yml", "Pulumi.json"}

// FindProject reads the project that the working directory is in, with its SDKs and dependencies.
func FindProject() (Project, error) {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return Project{}, err
	}
	for !slices.ContainsFunc(projectFiles, func(name string) bool { return exists(filepath.Join(dir, name)) }) {
		if dir == filepath.Dir(dir) {
			return Project{}, nil
		}
		dir = filepath.Dir(dir)
	}
	p := Project{Dir: dir, Versions: map[string][]string{}}
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrPermission) || err == nil && entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case err != nil || entry.IsDir() || !isManifest(name):
			return err
		}
		return p.read(name)
	})
	return p, err
}

func isManifest(name string) bool {
	return slices.Contains(projectFiles, name) || strings.HasPrefix(name, "sdks/") && path.Ext(name) == ".yaml" ||
		slices.Contains([]string{"package.json", "pulumi-plugin.json", "plugin.json"}, path.Base(name))
}

func (p *Project) read(name string) error {
	file := filepath.Join(p.Dir, name)
	text, err := disk.ReadText(file, maxManifestSize)
	if err != nil || !bytes.Contains(text, []byte(Bridge)) && !bytes.Contains(text, []byte(Own)) {
		return err
	}
	var m manifest
	if path.Ext(name) == ".json" {
		err = json.Unmarshal(text, &m)
	} else {
		err = yaml.Unmarshal(text, &m)
	}
	// An unrelated file of the same name may use these keys in its own way.
	if _, foreign := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !foreign {
		return fmt.Errorf("%s: %w", file, err)
	}

	pins := []pin{m.Pulumi}
	if m.Resource || m.PackageDeclarationVersion > 0 {
		pins = append(pins, pin{Name: textOf(m.Name), Version: textOf(m.Version)})
	}
	if slices.Contains(projectFiles, name) {
		p.local = m.Plugins.Providers
		for _, key := range slices.Sorted(maps.Keys(m.Packages)) {
			pins = append(pins, packagePin(m.Packages[key]))
		}
	}
	for _, pin := range pins {
		if pin.Version != "" {
			p.Versions[pin.Name] = append(p.Versions[pin.Name], pin.Version)
		}
	}
	return nil
}

// packagePin reads an entry under "packages": "source@version", or a mapping with those keys.
func packagePin(entry any) pin {
	fields, ok := entry.(map[string]any)
	if !ok {
		fields = map[string]any{"source": entry}
	}
	source, version, _ := strings.Cut(textOf(fields["source"]), "@")
	// The Pulumi registry's full name for a plugin of Pulumi's own.
	return pin{Name: strings.TrimPrefix(source, "pulumi/pulumi/"), Version: cmp.Or(textOf(fields["version"]), version)}
}

func textOf(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}
