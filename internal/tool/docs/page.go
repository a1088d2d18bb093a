package docs

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// page is what a Markdown file says about one resource, data source or provider, still in Terraform's terms.
type page struct {
	title       string
	intro       []string
	examples    []example
	lists       []fieldList
	importProse []string
	importIDs   map[string][]string // By resource type, as the shell words that follow the address.
}

type example struct{ title, hcl string }

// fieldList is a list of entries such as "`name` - (Required) The name."
type fieldList struct {
	about   []string // The blocks that the text before the list names, as dotted paths.
	opens   bool     // It is the first list of its section.
	entries []entry
}

type entry struct {
	path   []string
	text   string
	nested []entry
}

type section int

const (
	introSection section = iota
	examplesSection
	fieldsSection
	importSection
	otherSection
)

var fieldsHeading = regexp.MustCompile(`argument|attribute|schema|configuration|nested|block`)

func sectionOf(heading string) section {
	switch heading = strings.ToLower(heading); {
	case strings.HasPrefix(heading, "example"):
		return examplesSection
	case strings.HasPrefix(heading, "import"):
		return importSection
	case fieldsHeading.MatchString(heading):
		return fieldsSection
	}
	return otherSection
}

func readPage(content []byte) *page {
	d, root := parse(content)
	r := pageReader{document: d, page: page{importIDs: map[string][]string{}}}
	for n := root.FirstChild(); n != nil; n = n.NextSibling() {
		r.read(n)
	}
	return &r.page
}

type pageReader struct {
	document
	page
	section section
	heading string    // The last heading, if it says more than which section this is.
	next    fieldList // What is known of the list to come.
}

func (r *pageReader) read(n ast.Node) {
	switch n := n.(type) {
	case *ast.Heading:
		r.readHeading(n)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		r.readCode(string(n.Lines().Value(r.document)))
	default:
		switch r.section {
		case introSection:
			r.intro = append(r.intro, r.block(n))
		case importSection:
			r.importProse = append(r.importProse, r.block(n))
		case fieldsSection:
			r.readFields(n)
		}
	}
}

func (r *pageReader) readHeading(n *ast.Heading) {
	r.heading = strings.ReplaceAll(r.inlines(n), `\_`, "_")
	switch {
	case n.Level == 1 && r.title == "":
		r.title = r.heading
	case n.Level <= 2 || r.section == introSection:
		r.section = sectionOf(r.heading)
		r.next = fieldList{opens: true}
		_, r.heading, _ = strings.Cut(r.heading, " - ") // As in "Example Usage - Basic".
	default:
		r.next.about = blockNames(r.heading)
		if r.next.about == nil { // As in "CORS Rule Configuration Block".
			words := strings.Fields(filler.ReplaceAllString(strings.ToLower(r.heading), ""))
			r.next.about = []string{strings.Join(words, "_")}
		}
	}
}

var (
	filler        = regexp.MustCompile(`\b(the|configuration block|blocks?|arguments?|attributes?|reference)\b`)
	importCommand = regexp.MustCompile(`(?m)^[$% ]*(?:terraform|tofu) import +['"]?(\w+)\.\S+ +(\S.*)$`)
)

func (r *pageReader) readCode(code string) {
	switch r.section {
	case examplesSection:
		r.examples = append(r.examples, example{r.heading, code})
	case importSection:
		for _, match := range importCommand.FindAllStringSubmatch(strings.ReplaceAll(code, "\\\n", " "), -1) {
			r.importIDs[match[1]] = append(r.importIDs[match[1]], strings.TrimSpace(match[2]))
		}
	}
}

func (r *pageReader) readFields(n ast.Node) {
	entries := r.entries(n)
	if len(entries) > 0 {
		r.next.entries = entries
		r.lists = append(r.lists, r.next)
		r.next = fieldList{}
	} else if prose := r.block(n); !strings.HasPrefix(prose, ">") {
		r.next.about = append(r.next.about, blockNames(prose)...)
	}
}

// entryStart matches the name that starts an entry, and the dash and the "(Optional)" or "(String)" after it.
var entryStart = regexp.MustCompile("^\\**`([\\w./#*\\[\\]]+)`\\**[\\s:–—-]*" +
	`(?:\((?i:optional|required|computed|string|number|bool|list|set|map|block|attributes|object|dynamic)[^)]*\)` +
	`[\s:.–—-]*)?`)

func (r *pageReader) entries(list ast.Node) (entries []entry) {
	if list.Kind() != ast.KindList {
		return nil
	}
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		var e entry
		var parts []string
		for n := item.FirstChild(); n != nil; n = n.NextSibling() {
			// A list inside an entry may be of fields or of values. Only the schema can tell, so it is kept as both.
			e.nested = append(e.nested, r.entries(n)...)
			parts = append(parts, r.block(n))
		}
		text := paragraphs(parts...)
		if match := entryStart.FindStringSubmatch(text); match != nil {
			e.path = fieldName.FindAllString(match[1], -1)
			e.text = text[len(match[0]):]
			entries = append(entries, e)
		}
	}
	return entries
}

var (
	fieldName = regexp.MustCompile(`[A-Za-z_]\w*`)
	blockName = regexp.MustCompile("(?:`|\\*\\*)([\\w.]+(?:` `[\\w.]+)*)(?:`|\\*\\*)")
)

// blockNames returns the names in code or bold type. Two in a row, as in "the `a` `b` block", make one path.
func blockNames(prose string) (names []string) {
	for _, match := range blockName.FindAllStringSubmatch(prose, -1) {
		names = append(names, strings.Join(fieldName.FindAllString(match[1], -1), "."))
	}
	return names
}
