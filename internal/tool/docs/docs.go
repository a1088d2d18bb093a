// Package docs adds a provider's Markdown docs to its package schema: descriptions where the provider's own schema
// has none, examples in the SDK languages, and import commands, all in Pulumi's names. It is for the command line
// alone, as it needs Pulumi's code generators.
package docs

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// Coverage says how much of a package is described, and how many of the pages' examples were converted.
type Coverage struct {
	Resources, Functions, Inputs, Examples Share
}

// Share is a part of a whole.
type Share struct{ Have, Of int }

func (s *Share) count(have bool) {
	s.Of++
	if have {
		s.Have++
	}
}

func (s Share) String() string { return fmt.Sprintf("%d of %d", s.Have, s.Of) }

func (c Coverage) String() string {
	return fmt.Sprintf("Docs: described %s resources, %s functions and %s inputs; converted %s examples.",
		c.Resources, c.Functions, c.Inputs, c.Examples)
}

// Add returns a package's schema with the docs from these pages. The outline must be of the same package.
func Add(
	ctx context.Context, schemaJSON []byte, outline *mapping.Outline, pages Pages,
) (*spec.Package, Coverage, error) {
	s, err := newSchema(schemaJSON, outline)
	if err != nil {
		return nil, Coverage{}, err
	}
	w := writer{schema: s, programs: program.NewWriter(s.pkg), pages: index(pages)}
	w.describeFields(s.config, w.pages[subject{upstream.Config, "index"}])
	for _, m := range s.members {
		if err := ctx.Err(); err != nil {
			return nil, Coverage{}, err
		}
		w.describe(m)
	}
	return s.pkg, w.Coverage, nil
}

// index parses the pages. Not every file is named for its subject, so a page is also found by a name in its title.
func index(pages Pages) map[subject]*page {
	byFile, byTitle := map[subject]*page{}, map[subject]*page{}
	byName := func(a, b subject) int { return cmp.Compare(a.name, b.name) }
	for _, s := range slices.SortedFunc(maps.Keys(pages), byName) {
		byFile[s] = readPage(pages[s])
		for _, name := range fieldName.FindAllString(byFile[s].title, -1) {
			if strings.Contains(name, "_") {
				byTitle[subject{s.class, name}] = byFile[s]
			}
		}
	}
	maps.Copy(byTitle, byFile)
	return byTitle
}

type writer struct {
	*schema
	Coverage
	programs *program.Writer
	pages    map[subject]*page
}

func (w *writer) describe(m *member) {
	_, unprefixed, _ := strings.Cut(m.TFName, "_")
	p := cmp.Or(w.pages[subject{m.Class, m.TFName}], w.pages[subject{m.Class, unprefixed}], &page{})
	names := w.describeFields(m.root, p)
	about := names.reword(cmp.Or(*m.description, paragraphs(p.intro...)))
	*m.description = paragraphs(about, w.examples(p), imports(m, p, names))
	if m.isResource() {
		w.Resources.count(about != "")
	} else {
		w.Functions.count(about != "")
	}
}

// examples writes a page's examples. The {{% %}} marks let each SDK keep only the code in its own language.
func (w *writer) examples(p *page) string {
	var out strings.Builder
	for _, e := range p.examples {
		code := w.fences(e.hcl)
		w.Examples.count(code != "")
		if code == "" {
			continue
		}
		out.WriteString("{{% example %}}\n")
		if e.title != "" {
			out.WriteString("### " + glossary{schema: w.schema}.reword(e.title) + "\n")
		}
		out.WriteString("\n" + code + "{{% /example %}}\n")
	}
	if out.Len() == 0 {
		return ""
	}
	return "{{% examples %}}\n## Example Usage\n" + out.String() + "{{% /examples %}}"
}

// fences returns an example in each language, or nothing if it cannot be shown right.
func (w *writer) fences(hcl string) (fences string) {
	converted, err := convertExample(w.schema, hcl)
	if err != nil {
		return ""
	}
	for _, language := range []program.Language{program.TypeScript, program.Python, program.Go} {
		files, err := w.programs.Write(converted, language)
		if err != nil || len(files) > 1 {
			return ""
		}
		code := strings.TrimSpace(files[0].Code)
		// Code with ``` or */ would end its fence or the comment around it, and escaping would change its meaning.
		if spec.Prose(code) != code || strings.Contains(code, "```") || strings.Contains(code, "*/") {
			return ""
		}
		fences += "```" + string(language) + "\n" + code + "\n```\n"
	}
	return fences
}
