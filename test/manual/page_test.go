package manual

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/trestle-dev/trestle/test/stack"
)

var repository = os.DirFS(stack.Root())

type page struct {
	blocks         []block
	links, anchors []string
}

// A block is a fenced one.
type block struct{ language, text string }

// readPages returns the Markdown files at the top of the repository and in docs, by their paths.
func readPages(t *testing.T) map[string]page {
	t.Helper()
	pages := map[string]page{}
	for _, pattern := range []string{"*.md", "docs/*.md"} {
		names, err := fs.Glob(repository, pattern)
		noError(t, err)
		for _, name := range names {
			source, err := fs.ReadFile(repository, name)
			noError(t, err)
			pages[name] = parse(source)
		}
	}
	return pages
}

func parse(source []byte) (p page) {
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // It has no error to return.
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			p.blocks = append(p.blocks, block{string(node.Language(source)), string(node.Lines().Value(source))})
		case *ast.Heading:
			p.anchors = append(p.anchors, anchor(string(node.Lines().Value(source))))
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		}
		return ast.WalkContinue, nil
	})
	return p
}

var punctuation = regexp.MustCompile(`[^\w -]`)

// anchor names a heading as GitHub does.
func anchor(heading string) string {
	return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
