package stack

import (
	"os"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"
)

// An Import names an existing object to take into the stack.
type Import struct {
	Type     string // The whole token, such as "random:index/uuid:Uuid".
	Name, ID string
}

// Import runs `pulumi import` with default providers and no protection, and returns the YAML program that it wrote.
func (s *Stack) Import(imports ...Import) string {
	s.t.Helper()
	var entries []map[string]any
	for _, resource := range imports {
		// The command does not look at the project's packages, so each entry must spell out its own.
		name, _, _ := strings.Cut(resource.Type, ":")
		pkg := s.Package(name)
		entries = append(entries, map[string]any{
			"type": resource.Type, "name": resource.Name, "id": resource.ID, "version": pkg.Parameterization.Version,
			"parameterization": map[string]string{
				"pluginName": pkg.Name, "pluginVersion": pkg.Version, "value": pkg.Parameterization.Value,
			},
		})
	}
	file := s.tempJSON(map[string]any{"resources": entries})
	s.Pulumi("import", "--yes", "--skip-preview", "--protect=false", "--file", file, "--out", "imported.txt")
	return s.Read("imported.txt")
}

// A Package is what `pulumi package add` recorded: the plugin, and the package that it serves.
type Package struct {
	Name, Version    string
	Parameterization struct {
		Name, Version string
		Value         string // Base64.
	}
}

// Package returns the record of a package that was added to the project.
func (s *Stack) Package(name string) Package {
	s.t.Helper()
	files, err := filepath.Glob(filepath.Join(s.Dir, "sdks", name, "*.yaml"))
	if err != nil || len(files) != 1 {
		s.t.Fatalf("want one record of the package %s, found %v", name, files)
	}
	content, err := os.ReadFile(files[0])
	check(s.t, err)
	var pkg Package
	check(s.t, yaml.Unmarshal(content, &pkg))
	return pkg
}
