package derive

import (
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/schemafile"
)

var majorInPath = regexp.MustCompile(`/v([0-9]+)/`)

// header returns a mapping with the published package's name, version and other general facts.
func header(p *schema.PackageSpec, metadata Metadata) mapping.File {
	return mapping.File{
		Name:              p.Name,
		Version:           versionOf(p, metadata),
		DisplayName:       p.DisplayName,
		Description:       p.Description,
		Keywords:          p.Keywords,
		Homepage:          p.Homepage,
		Repository:        p.Repository,
		License:           p.License,
		Publisher:         p.Publisher,
		LogoURL:           p.LogoURL,
		PluginDownloadURL: p.PluginDownloadURL,
	}
}

// versionOf returns the package's version. A schema.json from a repository has none. The lock needs only the major
// version, and that shows in the Go import path (/v4/) or in the metadata.
func versionOf(p *schema.PackageSpec, metadata Metadata) string {
	if version := strings.TrimPrefix(p.Version, "v"); version != "" && version != "0.0.0" {
		return version
	}
	importPath := schemafile.Setting[string](p.Language, "go", "importBasePath")
	if found := majorInPath.FindStringSubmatch(importPath); found != nil {
		return found[1] + ".0.0"
	}
	return strconv.Itoa(max(metadata.major, 1)) + ".0.0"
}

// languages returns the language settings that the mapping must state: the published ones that differ from Trestle's
// defaults, and a zero value to turn off each default that the package was published without.
func languages(published, ours *schema.PackageSpec) map[string]map[string]any {
	all := map[string]map[string]any{}
	for language, defaults := range recast[map[string]map[string]any](ours.Language) {
		settings := map[string]any{}
		maps.Copy(settings, recast[map[string]any](published.Language[language]))
		for key, value := range defaults {
			if settings[key] == nil {
				settings[key] = zeroLike(value)
			}
			// The default import path follows the repository. It is stated anyway, so that a fork does not change it.
			if reflect.DeepEqual(settings[key], value) && key != "importBasePath" {
				delete(settings, key)
			}
		}
		if len(settings) > 0 {
			all[language] = settings
		}
	}
	return all
}

// zeroLike returns false, "" or an empty table, whichever has the type of v.
func zeroLike(v any) any {
	if _, isTable := v.(map[string]any); isTable {
		return map[string]any{}
	}
	return reflect.Zero(reflect.TypeOf(v)).Interface()
}

// recast encodes v as JSON and decodes that as a T. What does not fit a T is left zero.
func recast[T any](v any) (t T) {
	if text, err := json.Marshal(v); err == nil {
		_ = json.Unmarshal(text, &t)
	}
	return t
}
