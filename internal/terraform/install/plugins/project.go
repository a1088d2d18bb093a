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
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/trestle-dev/trestle/internal/disk"
)

// Project is what a Pulumi project says about plugins.
type Project struct {
	Dir      string              // "" outside a project
	Versions map[string][]string // the versions that the project uses, by plugin name

	local []pluginRef // plugins that the project file points to
}

// pluginRef is a mention of a plugin in one of the project's files.
type pluginRef struct{ Name, Version, Path string }

// manifest covers each kind of file in which the CLI names a plugin.
type manifest struct {
	Name, Version any       // pulumi-plugin.json, Java's plugin.json, and YAML's and HCL's files in sdks
	Pulumi        pluginRef // package.json
	Packages      map[string]any
	Plugins       struct{ Providers []pluginRef }
	Resources     any // of a YAML program
	Runtime       any // a name, or an object with one
	Main          any

	Resource                  bool
	PackageDeclarationVersion int `yaml:"packageDeclarationVersion"`
}

// maxManifestSize leaves room for the YAML files in sdks, which hold a package's whole mapping.
const maxManifestSize = 64 << 20

// FindProject reads the project that the working directory is in, with its SDKs and dependencies.
func FindProject() (Project, error) {
	dir := ProjectDir()
	if dir == "" {
		return Project{}, nil
	}
	p := Project{Dir: dir, Versions: map[string][]string{}}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrPermission) || err == nil && entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case err != nil || entry.IsDir() || !isManifest(name):
			return err
		}
		return p.read(name)
	})
	if err != nil {
		return p, err
	}
	return p, p.readAWSDependencies()
}

func isManifest(name string) bool {
	isYAMLSDK := strings.HasPrefix(name, "sdks/") && path.Ext(name) == ".yaml"
	isOtherSDK := slices.Contains([]string{"package.json", "pulumi-plugin.json", "plugin.json"}, path.Base(name))
	return isYAMLSDK || isHCLSDK(name) || isOtherSDK || name == "Main.yaml" || slices.Contains(projectFiles, name)
}

func isHCLSDK(name string) bool {
	matches, _ := path.Match("sdks/*/hcl.sdk.json", name) // The pattern is valid.
	return matches
}

func (p *Project) read(name string) error {
	file := filepath.Join(p.Dir, name)
	text, err := disk.ReadText(file, maxManifestSize)
	if err != nil {
		return err
	}
	// node_modules has thousands of manifests, and only those that name one of the three plugins are worth parsing.
	isMentioned := func(plugin string) bool {
		if plugin == AWS && path.Ext(name) == ".json" {
			plugin = strconv.Quote(plugin) // Many other packages have these letters in their names.
		}
		return bytes.Contains(text, []byte(plugin))
	}
	if !slices.ContainsFunc([]string{Own, Bridge, AWS}, isMentioned) {
		return nil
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

	refs := append(resourceRefs(m.Resources), m.Pulumi)
	if m.Resource || m.PackageDeclarationVersion > 0 || isHCLSDK(name) {
		refs = append(refs, pluginRef{Name: textOf(m.Name), Version: textOf(m.Version)})
	}
	if slices.Contains(projectFiles, name) {
		p.local = m.Plugins.Providers
		for _, key := range slices.Sorted(maps.Keys(m.Packages)) {
			refs = append(refs, packageRef(m.Packages[key]))
		}
	}
	for _, ref := range refs {
		if ref.Version != "" {
			p.Versions[ref.Name] = append(p.Versions[ref.Name], ref.Version)
		}
	}
	return nil
}

// resourceRefs reads the option "version" of each resource in a YAML program.
func resourceRefs(resources any) []pluginRef {
	var refs []pluginRef
	byName, _ := resources.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		resource, _ := byName[name].(map[string]any)
		options, _ := resource["options"].(map[string]any)
		token := strings.TrimPrefix(textOf(resource["type"]), providerPrefix)
		plugin, _, _ := strings.Cut(token, ":")
		// The version of a package that Own or Bridge serves is not the version of the plugin.
		if plugin == AWS {
			refs = append(refs, pluginRef{Name: AWS, Version: textOf(options["version"])})
		}
	}
	return refs
}

// packageRef reads an entry under "packages": "source@version", or a mapping with those keys.
func packageRef(entry any) pluginRef {
	fields, ok := entry.(map[string]any)
	if !ok {
		fields = map[string]any{"source": entry}
	}
	source, version, _ := strings.Cut(textOf(fields["source"]), "@")
	return pluginRef{
		// Pulumi's registry gives Pulumi's own plugins this prefix.
		Name:    strings.TrimPrefix(source, "pulumi/pulumi/"),
		Version: cmp.Or(textOf(fields["version"]), version),
	}
}

func textOf(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}
