package adopt

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/bridge"
)

// gravity is a section of the report. The worst comes first.
type gravity int

const (
	changesNow gravity = iota
	differsAnew
	needsALook
	mayDifferAnew
	notBrought
)

var gravityTitles = [...]string{
	changesNow:    "The next update would change these",
	differsAnew:   "In a new stack, or after a replacement, these would come out differently",
	needsALook:    "To look at afterwards",
	mayDifferAnew: "In a new stack the server would choose these, and may choose otherwise",
	notBrought:    "Not brought",
}

// finding is something that the user should know about a resource, or about another subject.
type finding struct {
	gravity       gravity
	subject, text string
}

func (a *Adoption) find(g gravity, r *resource, text string) {
	a.findings = append(a.findings, finding{g, r.address, text})
}

func (a *Adoption) findDeviations(r *resource, deviations []bridge.Deviation) {
	var uncertain []string
	for _, d := range deviations {
		if d.Gravity == bridge.Uncertain {
			uncertain = append(uncertain, d.Path.String())
		} else {
			a.find(differsAnew, r, strings.TrimSpace(d.Path.String()+" "+d.Text))
		}
	}
	if len(uncertain) > 0 {
		a.find(mayDifferAnew, r, strings.Join(uncertain, ", "))
	}
}

// findingsIn reads lines, each of which is "address: text" or else a whole sentence.
func findingsIn(g gravity, lines []string) (findings []finding) {
	for _, line := range lines {
		subject, text, found := strings.Cut(line, ": ")
		if !found || strings.Contains(subject, " ") {
			subject, text = "", line
		}
		findings = append(findings, finding{g, subject, text})
	}
	return findings
}

// Describe tells the user what is wrong, the worst first, and then what Apply would do.
func (a *Adoption) Describe(w io.Writer) {
	writeFindings(w, slices.Concat(a.findings, findingsIn(needsALook, a.warnings), findingsIn(notBrought, a.left)))
	if a.IsDone() {
		fmt.Fprintf(w, "There is nothing to adopt that stack %s does not hold.\n", a.project.stack)
		return
	}
	steps := []string{"take " + count(len(a.missing), "resource") + " into stack " + a.project.stack + a.namesIfFew()}
	for _, p := range a.packages {
		if p.add != nil {
			steps = append(steps, "add the package "+p.name+" "+p.Package.Version+", from "+p.add[0])
		}
	}
	if len(a.settings) > 0 {
		steps = append(steps, a.describeSettings())
	}
	switch {
	case len(a.code.files) == 0:
		steps = append(steps, "use the program that is in "+a.code.main+" already")
	case a.growing.replaced(a.code.main) != nil:
		steps = append(steps, "write "+a.code.main+" again, with the earlier imports as the stack has them now")
	default:
		steps = append(steps, "write the program to "+a.code.main+", in "+count(len(a.code.files), "file"))
	}
	fmt.Fprint(w, "This will:\n", indented(steps))
	if !a.code.runs {
		fmt.Fprintln(w, "Pulumi does not run that file: merge it into your program. "+
			"Until then the resources are protected from deletion.")
	}
}

// namesIfFew lists the resources, unless they are many. The program has each one's address in any case.
func (a *Adoption) namesIfFew() (lines string) {
	if len(a.missing) > maxLines {
		return ""
	}
	for _, r := range a.missing {
		lines += "\n    " + r.address + " as " + r.name
	}
	return lines
}

func (a *Adoption) describeSettings() string {
	var keys []string
	for _, s := range a.settings {
		key := strings.TrimPrefix(s.key, a.project.fullKey(""))
		if s.secret {
			key += " (secret)"
		}
		keys = append(keys, key)
	}
	return "set in the stack's config: " + strings.Join(limited(keys), ", ")
}

// writeFindings writes a section for each gravity. Subjects of which the same is to be said share a line.
func writeFindings(w io.Writer, findings []finding) {
	for g, title := range gravityTitles {
		var texts []string
		subjects := map[string][]string{}
		for _, f := range findings {
			if f.gravity != gravity(g) {
				continue
			}
			if subjects[f.text] == nil {
				texts = append(texts, f.text)
			}
			subjects[f.text] = append(subjects[f.text], f.subject)
		}
		var lines []string
		for _, text := range texts {
			lines = append(lines, describe(joinAddresses(subjects[text]), text)...)
		}
		if len(lines) > 0 {
			fmt.Fprint(w, title, ":\n", indented(lines), "\n")
		}
	}
}

// describe returns one line, or for many subjects the text with the subjects on lines below it.
func describe(subjects []string, text string) []string {
	const width = 100
	switch joined := strings.Join(subjects, ", "); {
	case joined == "":
		return []string{text}
	case len(subjects) == 1 || len(joined) <= width/2:
		return []string{joined + ": " + text}
	}
	lines := []string{"each of these: " + text}
	for _, subject := range subjects {
		if last := len(lines) - 1; last > 0 && len(lines[last])+len(subject) < width {
			lines[last] += ", " + subject
		} else {
			lines = append(lines, "  "+subject)
		}
	}
	return lines
}

// joinAddresses names a block only once for all its instances: a[0] and a[1] become a[0, 1].
func joinAddresses(addresses []string) (blocks []string) {
	keys := map[string][]string{}
	for _, address := range addresses {
		block, key := address, ""
		if at := strings.LastIndex(address, "["); at > 0 && strings.HasSuffix(address, "]") {
			block, key = address[:at], address[at+1:len(address)-1]
		}
		if keys[block] == nil {
			blocks = append(blocks, block)
		}
		keys[block] = append(keys[block], key)
	}
	for i, block := range blocks {
		if cmp.Or(keys[block]...) != "" {
			blocks[i] += "[" + strings.Join(limited(keys[block]), ", ") + "]"
		}
	}
	return blocks
}

// maxLines is the length to which a list for the user is cut.
const maxLines = 20

func limited(items []string) []string {
	if len(items) <= maxLines {
		return items
	}
	return append(items[:maxLines:maxLines], fmt.Sprintf("and %d more", len(items)-maxLines))
}

func indented(lines []string) string { return "  " + strings.Join(lines, "\n  ") + "\n" }

// count returns a phrase such as "1 file" or "2 files".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
