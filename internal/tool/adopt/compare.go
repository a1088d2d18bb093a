package adopt

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/pulumi/program"
)

// passage is a paragraph of a program. That of a resource starts with a comment that gives its address.
type passage struct {
	title  string   // the comment; for a paragraph without an address, the name of its file
	lines  []string // without indentation
	isFile bool     // It is all that has no address in a file, such as the config.
}

// addressComment tells the address of a resource or a module from a comment on a config key.
var addressComment = regexp.MustCompile(`^\w[\w-]*\.[\w-]+($|[.\[]| \(part )`)

// passagesOf splits a program into passages. Those that have the same title are joined.
func passagesOf(files []program.File) (passages []*passage, byTitle map[string]*passage) {
	byTitle = map[string]*passage{}
	for _, file := range files {
		for paragraph := range strings.SplitSeq(file.Code, "\n\n") {
			title := ""
			var lines []string
			for line := range strings.Lines(paragraph) {
				line = strings.Join(strings.Fields(line), " ")
				comment, isComment := commentIn(line)
				if !isComment {
					lines = append(lines, strings.TrimSuffix(line, ","))
				} else if title == "" && addressComment.MatchString(comment) {
					title = comment
				}
			}
			isFile := title == ""
			if isFile {
				title = filepath.Base(file.Name)
			}
			if byTitle[title] == nil {
				byTitle[title] = &passage{title: title, isFile: isFile}
				passages = append(passages, byTitle[title])
			}
			byTitle[title].lines = append(byTitle[title].lines, lines...)
		}
	}
	return passages, byTitle
}

func commentIn(line string) (string, bool) {
	if comment, found := strings.CutPrefix(line, "# "); found {
		return comment, true
	}
	return strings.CutPrefix(line, "// ")
}

// isDeclaredIn reports whether a program has one of the resources that are to be adopted, as that of another workspace
// does. It knows them by their comments.
func (a *Adoption) isDeclaredIn(files []program.File) bool {
	_, byTitle := passagesOf(files)
	return slices.ContainsFunc(a.missing, func(r *resource) bool {
		title, _, _ := strings.Cut(a.declarations[r.identifier].Comment, "\n")
		return byTitle[title] != nil
	})
}

func (a *Adoption) explainDifferences(present, wanted []program.File) error {
	return fmt.Errorf("the project's program declares these resources already, but not as stack %s needs them:\n%s"+
		"Adopt into another project. Or write this stack's program to another place with --out, "+
		"and merge the two before you run `pulumi up`",
		a.project.stack, indented(limited(differences(present, wanted))))
}

// differences returns a line for each passage in which two programs differ, those about resources first.
func differences(present, wanted []program.File) []string {
	presentPassages, presentByTitle := passagesOf(present)
	wantedPassages, wantedByTitle := passagesOf(wanted)
	var alone, changed, others []string
	for _, p := range presentPassages {
		if wantedByTitle[p.title] == nil && len(p.lines) > 0 {
			alone = append(alone, p.title+": only the program has it")
		}
	}
	for _, w := range wantedPassages {
		p := presentByTitle[w.title]
		if p == nil {
			alone = append(alone, w.title+": the program does not have it")
			continue
		}
		has, needs := firstNotIn(p.lines, w.lines), firstNotIn(w.lines, p.lines)
		line := w.title + ": the program has " + has + " where this stack needs " + needs
		switch {
		case has == needs:
		case w.isFile:
			others = append(others, line)
		default:
			changed = append(changed, line)
		}
	}
	return slices.Concat(alone, changed, others)
}

// firstNotIn quotes the first of the lines that the others do not have as often.
func firstNotIn(lines, others []string) string {
	const maxLength = 100
	counts := map[string]int{}
	for _, line := range others {
		counts[line]++
	}
	for _, line := range lines {
		counts[line]--
		if counts[line] < 0 {
			return fmt.Sprintf("`%.*s`", maxLength, line)
		}
	}
	return "nothing"
}
