// Package derive works out the mapping under which a provider is a package that is already published.
// It writes a rule only where the default rules give something else, and says what it could not tell.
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
	"github.com/trestle-dev/trestle/internal/tool/schemadiff"
)

// Result is a derived mapping, and what is left for a person.
type Result struct {
	File *mapping.File
	// Notes are what the published schema does not settle.
	Notes []string
	// Breaks are the differences that remain and would break the package's users.
	Breaks schemadiff.Report
}

// attempt derives a mapping under one choice of the settings that apply to the whole package.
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

	var best *attempt
	for _, setting := range []func(*mapping.File){
		func(*mapping.File) {},
		func(f *mapping.File) { f.Modules = modules(plain.Prefix, members) },
		func(f *mapping.File) { f.AutoName = &mapping.AutoName{Off: true} },
		func(f *mapping.File) { f.FullObjects = true },
	} {
		candidate := base
		if setting(&candidate); best != nil && reflect.DeepEqual(candidate, base) {
			continue
		}
		a := &attempt{Result: Result{File: new(candidate)}, published: published, metadata: metadata, catalog: catalog}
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

// run adds rules until none is needed. It takes rounds because one rule changes what the defaults
// give for others, as flattening does a name. Each round only adds, so they come to an end.
func (a *attempt) run(members []*member) error {
	for a.changed = true; a.changed; {
		a.changed, a.Notes = false, nil
		p, err := mapping.New(a.File, a.catalog)
		if err != nil {
			return err
		}
		if err := a.config(p); err != nil {
			return err
		}
		entries := map[identity]*mapping.Entry{}
		for _, e := range p.Entries {
			entries[identity{e.Class, e.TFName}] = e
		}
		for _, published := range members {
			m, err := p.Member(entries[published.identity])
			if err != nil {
				return err
			}
			a.member(m, published)
		}
	}
	return nil
}

// size counts the mapping's lines, since that is what a person has to read.
func (a *attempt) size() int {
	text, _ := json.MarshalIndent(a.File, "", "")
	return strings.Count(string(text), "\n")
}

// finish adds what only a comparison of whole schemas shows, and holds the result to the checks that any mapping meets.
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
	_, unreadable := mapping.Parse("trestle.yaml", text, nil)
	for _, mistakes := range []error{unreadable, p.Check()} {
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

func header(p *schema.PackageSpec, metadata Metadata) mapping.File {
	version := strings.TrimPrefix(p.Version, "v")
	if version == "" || version == "0.0.0" { // A schema in a repository has none, but the major version is all that the lock needs.
		major := strconv.Itoa(max(metadata.major, 1))
		if found := majorInPath.FindStringSubmatch(settingsOf[struct{ ImportBasePath string }](p.Language["go"]).ImportBasePath); found != nil {
			major = found[1]
		}
		version = major + ".0.0"
	}
	return mapping.File{
		Name: p.Name, Version: version, DisplayName: p.DisplayName, Description: p.Description, Keywords: p.Keywords, Homepage: p.Homepage,
		Repository: p.Repository, License: p.License, Publisher: p.Publisher, LogoURL: p.LogoURL, PluginDownloadURL: p.PluginDownloadURL,
	}
}

// languages returns the published settings that are not ours already, and turns off ours that were not published.
func languages(published, ours *schema.PackageSpec) map[string]map[string]any {
	all := map[string]map[string]any{}
	for language, defaults := range recast[map[string]map[string]any](ours.Language) {
		settings := maps.Collect(maps.All(settingsOf[map[string]any](published.Language[language])))
		for key, value := range defaults {
			if _, isTable := value.(map[string]any); settings[key] == nil && isTable {
				settings[key] = map[string]any{}
			} else if settings[key] == nil {
				settings[key] = reflect.Zero(reflect.TypeOf(value)).Interface()
			}
			// The default import path follows the repository, but programs must keep theirs in a fork too.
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

// settingsOf reads one language's settings, which most properties and types do not have.
func settingsOf[T any](text schema.RawMessage) (settings T) {
	if len(text) == 0 {
		return settings
	}
	return recast[T](text)
}

// recast reads the JSON of v as a T. What does not fit is left zero.
func recast[T any](v any) (t T) {
	if text, err := json.Marshal(v); err == nil {
		_ = json.Unmarshal(text, &t)
	}
	return t
}

// put sets a table's entry, making the table if need be.
func put[T any](table *map[string]T, key string, value T) {
	if *table == nil {
		*table = map[string]T{}
	}
	(*table)[key] = value
}
