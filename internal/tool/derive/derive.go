// Package derive works out the mapping with which a provider reproduces a package that is already published.
// It writes a rule only where Trestle's defaults would differ, and leaves a note where it cannot tell.
package derive

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/mapping/pkgschema"
	"github.com/trestle-dev/trestle/internal/pulumi/schemafile"
	"github.com/trestle-dev/trestle/internal/tool/schemadiff"
)

// Result is a derived mapping, and what is left for a person.
type Result struct {
	File *mapping.File
	// Notes tell a person what to check or add, because the published schema does not show it.
	Notes []string
	// Breaks are the differences that remain and would break the package's users.
	Breaks schemadiff.Report
}

// attempt derives a mapping under one choice of the settings that apply to the whole package, such as modules.
type attempt struct {
	Result
	published *schema.PackageSpec
	metadata  Metadata
	catalog   mapping.Catalog
	changed   bool // a rule was added since the provider was last mapped
}

// Like returns the smallest mapping it can find that makes the provider the published package.
func Like(published *schema.PackageSpec, metadata Metadata, catalog mapping.Catalog) (*Result, error) {
	base := header(published, metadata)
	plain, err := mapping.New(&base, catalog)
	if err != nil {
		return nil, err
	}
	members, notes, err := match(plain, published, metadata)
	if err != nil {
		return nil, err
	}
	base.Exclude = unpublished(plain, members)

	// Each setting is tried in turn, and is kept if it makes the mapping shorter.
	var best *attempt
	for _, setting := range []func(*mapping.File){
		func(*mapping.File) {},
		func(f *mapping.File) { f.Modules = modules(plain.Prefix, members) },
		func(f *mapping.File) { f.AutoName = &mapping.AutoName{Off: true} },
		func(f *mapping.File) { f.FullObjects = true },
	} {
		candidate := base
		setting(&candidate)
		if best != nil && reflect.DeepEqual(candidate, base) {
			continue
		}
		a := &attempt{published: published, metadata: metadata, catalog: catalog}
		a.File = withEmptyTables(candidate)
		if err := a.run(members); err != nil {
			return nil, err
		}
		if best == nil || a.size() < best.size() {
			best, base = a, candidate
		}
	}
	if base.Exclude != nil {
		notes = append(notes, "exclude: the package does not have these. If they are only new upstream, let them in.")
	}
	best.Notes = slices.Concat(notes, best.Notes)
	return &best.Result, best.finish()
}

// withEmptyTables returns a copy of a file to which rules can be added.
func withEmptyTables(file mapping.File) *mapping.File {
	file.Config = map[string]*mapping.FieldRule{}
	file.ExtraConfig = map[string]*mapping.FieldRule{}
	file.Types = map[string]map[string]any{}
	for _, class := range mapping.Classes {
		table, _ := file.Section(class)
		*table = map[string]*mapping.Rule{}
	}
	return &file
}

// run adds rules until none is needed. It takes several rounds, because one rule changes the defaults for others:
// flattening the list rules also renames it to rule. A round only ever adds rules, so the rounds come to an end.
func (a *attempt) run(members []*publishedMember) error {
	for a.changed = true; a.changed; {
		a.changed = false
		a.Notes = nil
		p, err := mapping.New(a.File, a.catalog)
		if err != nil {
			return err
		}
		if err := a.deriveConfig(p); err != nil {
			return err
		}
		entries := map[upstreamName]*mapping.Entry{}
		for _, e := range p.Entries {
			entries[upstreamName{e.Class, e.TFName}] = e
		}
		for _, published := range members {
			m, err := p.Member(entries[published.upstreamName])
			if err != nil {
				return err
			}
			a.deriveMember(m, published)
		}
	}
	return nil
}

// size counts the mapping's lines, since that is what a person has to read.
func (a *attempt) size() int {
	text, _ := json.MarshalIndent(a.File, "", "")
	return strings.Count(string(text), "\n")
}

// finish adds what only a comparison of whole schemas shows: language settings, and types that no property uses.
// It then checks the mapping as if a person had written it, and turns each mistake into a note.
func (a *attempt) finish() error {
	ours, _, err := a.generate()
	if err != nil {
		return err
	}
	a.File.Language = languages(a.published, ours)
	for _, change := range schemadiff.Compare(a.published, ours).Breaking() {
		if _, generated := ours.Types[change.Token]; change.Kind == "type" && !generated {
			a.copyType(change.Token)
		}
	}
	ours, p, err := a.generate()
	if err != nil {
		return err
	}
	a.Breaks = schemadiff.Compare(a.published, ours).Breaking()
	text, err := a.File.YAML()
	if err != nil {
		return err
	}
	_, parseErr := mapping.Parse("trestle.yaml", text, nil)
	for _, mistakes := range []error{parseErr, p.Check()} {
		if mistakes != nil {
			a.Notes = append(a.Notes, strings.Split(mistakes.Error(), "\n")...)
		}
	}
	return nil
}

func (a *attempt) generate() (*schema.PackageSpec, *mapping.Package, error) {
	p, err := mapping.New(a.File, a.catalog)
	if err != nil {
		return nil, nil, err
	}
	generated, err := pkgschema.Generate(p, nil)
	if err != nil {
		return nil, nil, err
	}
	return new(recast[schema.PackageSpec](generated)), p, nil
}

func (a *attempt) note(place, format string, args ...any) {
	a.Notes = append(a.Notes, place+": "+fmt.Sprintf(format, args...))
}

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
