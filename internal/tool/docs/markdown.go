package docs

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

var markdown = goldmark.DefaultParser()

// document is the source of a syntax tree. Its methods write parts of the tree as Markdown that can stand elsewhere:
// without code blocks, which are in Terraform's language, and without links into the site that it was made for.
type document []byte

// parse returns the syntax tree of a page, without its front matter.
func parse(content []byte) (document, ast.Node) {
	source := string(content)
	if rest, ok := strings.CutPrefix(strings.TrimLeft(source, "\n"), "---\n"); ok {
		_, source, _ = strings.Cut("\n"+rest, "\n---")
	}
	root := markdown.Parse(text.NewReader([]byte(source)))
	prune(root, maxDepth)
	return document(source), root
}

// prune drops what is nested too deep. Each level copies the text inside it, so the time would grow quadratically.
func prune(n ast.Node, depth int) {
	if depth == 0 {
		n.RemoveChildren(n)
	}
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		prune(child, depth-1)
	}
}

// callout matches the marks with which the Terraform registry starts a note or warning.
var callout = regexp.MustCompile(`^[-~!]> *`)

func (d document) block(n ast.Node) string {
	switch n := n.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		return callout.ReplaceAllString(d.inlines(n), "> ")
	case *ast.Blockquote:
		return "> " + strings.ReplaceAll(d.blocks(n), "\n", "\n> ")
	case *ast.List:
		marker := "* "
		if n.IsOrdered() {
			marker = "1. "
		}
		indent := strings.Repeat(" ", len(marker))
		var items []string
		for item := n.FirstChild(); item != nil; item = item.NextSibling() {
			items = append(items, marker+strings.ReplaceAll(d.blocks(item), "\n", "\n"+indent))
		}
		return strings.Join(items, "\n")
	}
	return ""
}

func (d document) blocks(parent ast.Node) string {
	var parts []string
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		parts = append(parts, d.block(n))
	}
	return paragraphs(parts...)
}

func (d document) inlines(parent ast.Node) string {
	var out strings.Builder
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		out.WriteString(d.inline(n))
	}
	return strings.TrimSpace(out.String())
}

func (d document) inline(n ast.Node) string {
	switch n := n.(type) {
	case *ast.Text:
		if n.SoftLineBreak() || n.HardLineBreak() {
			return string(n.Value(d)) + "\n"
		}
		return string(n.Value(d))
	case *ast.CodeSpan:
		code := strings.ReplaceAll(d.inlines(n), "\n", " ")
		if strings.Contains(code, "`") {
			return "`` " + code + " ``"
		}
		return "`" + code + "`"
	case *ast.Emphasis:
		mark := strings.Repeat("*", n.Level)
		return mark + d.inlines(n) + mark
	case *ast.AutoLink:
		return "<" + string(n.Label(d)) + ">"
	case *ast.Link:
		if address := string(n.Destination); strings.HasPrefix(address, "http") {
			return "[" + d.inlines(n) + "](" + address + ")"
		}
		return d.inlines(n)
	case *ast.RawHTML:
		// All but anchors and comments stay, as most are placeholders such as <name>.
		tag := string(n.Segments.Value(d))
		if !strings.HasPrefix(tag, "<a ") && tag != "</a>" && !strings.HasPrefix(tag, "<!--") {
			return tag
		}
	}
	return ""
}

// paragraphs joins the parts that are not empty.
func paragraphs(parts ...string) string {
	var out strings.Builder
	for _, part := range parts {
		if part != "" && out.Len() > 0 {
			out.WriteString("\n\n")
		}
		out.WriteString(part)
	}
	return out.String()
}
