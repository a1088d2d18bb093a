// Package derive works out the mapping with which a provider reproduces a package that is already published.
// It writes a rule only where Trestle's defaults would differ, and leaves a note where it cannot tell.
package derive

import (
	"cmp"
	"fmt"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/mapping/pkgschema"
	"github.com/trestle-dev/trestle/internal/tool/schemadiff"
)

// Request names a published package, and the provider with which to reproduce it.
type Request struct {
	Published *schema.PackageSpec
	Metadata  Metadata
	Catalog   mapping.Catalog

	// Written is the hand-written mapping, if there is one. Its tokens and property names settle what is what.
	Written *mapping.File
	// Previous is what was derived before, if anything was. What it did not hide is new upstream, and is let in.
	Previous *mapping.Derived
}

// Result is a derived mapping, and what is left for a person.
type Result struct {
	File *mapping.File
	// Notes tell a person what to check or add, because the published schema does not show it.
	Notes []string
	// Breaks are the differences that remain and would break the package's users.
	Breaks schemadiff.Report

	members []*mapping.Member // those that the package has
}

// deriver holds one derivation.
type deriver struct {
	Request
	file    *mapping.File
	members []*publishedMember
	notes   notebook
}

// Like returns the smallest mapping it can find that makes the provider the published package.
// The mapping passes its check: a rule that would not is left out, with a note.
func Like(request Request) (*Result, error) {
	d := &deriver{Request: request, file: withEmptyTables(header(request.Published, request.Metadata))}
	d.Written = cmp.Or(d.Written, &mapping.File{})
	for _, step := range []func() error{d.matchMembers, d.deriveMembers, d.deriveConfig, d.deriveFields} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return d.finish()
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

// mapped returns the provider under the rules so far.
func (d *deriver) mapped() (*mapping.Package, error) { return mapping.New(d.file, d.Catalog) }

// finish adds what only a comparison of whole schemas shows: language settings, and types that no property uses.
func (d *deriver) finish() (*Result, error) {
	p, err := d.mapped()
	if err != nil {
		return nil, err
	}
	ours, err := schemaOf(p)
	if err != nil {
		return nil, err
	}
	d.file.Language = languages(d.Published, ours)
	for token := range schemadiff.UnreferencedTypes(d.Published, ours) {
		if _, generated := ours.Types[token]; !generated {
			d.copyType(token)
		}
	}
	if err := p.Check(); err != nil {
		return nil, fmt.Errorf("the derived mapping does not fit the provider; report this to Trestle: %w", err)
	}
	for token := range d.file.Types {
		ours.Types[token] = d.Published.Types[token]
	}
	ours.Language = recast[map[string]schema.RawMessage](pkgschema.Languages(d.file, false))
	result := &Result{File: d.file, Notes: d.notes.lines(), Breaks: schemadiff.Compare(d.Published, ours).Breaking()}
	entries := entriesOf(p)
	for _, published := range d.members {
		m, err := p.Member(entries[upstreamName{published.class, published.key()}])
		if err != nil {
			return nil, err
		}
		result.members = append(result.members, m)
	}
	return result, nil
}

// schemaOf returns a package's schema in the types in which a published one is read.
func schemaOf(p *mapping.Package) (*schema.PackageSpec, error) {
	generated, err := pkgschema.Generate(p, nil)
	if err != nil {
		return nil, err
	}
	for _, resource := range generated.Resources {
		resource.StateInputs = nil // No comparison reads them, and they are a third of a resource's text.
	}
	ours := recast[schema.PackageSpec](generated)
	if ours.Types == nil {
		ours.Types = map[string]schema.ComplexTypeSpec{}
	}
	return &ours, nil
}
