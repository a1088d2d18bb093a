package docs

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// glossary knows Pulumi's names for the package's members, and for the fields of one of them.
type glossary struct {
	*schema
	fields map[string]string
}

var (
	commands = strings.NewReplacer(
		"terraform apply", "pulumi up", "terraform plan", "pulumi preview", "terraform destroy", "pulumi destroy",
		"terraform refresh", "pulumi refresh", "terraform import", "pulumi import", "Terraform state", "Pulumi state")

	// phrase matches a stretch that must stay as it is, or else a word, which may be a name.
	phrase = regexp.MustCompile(strings.Join([]string{
		"(?s:```.*?```)", // a code block
		`"[^"\n]*"`,      // a quotation
		`\]\([^)]*\)`,    // a link's address
		// a sentence that lists values
		`(?i:\b(?:(?:valid|possible|allowed|accepted|supported) values|defaults to|(?:be|is) one of)\b(?:[^.]|\.\S)*)`,
		"`\\w+`\\s+(?:block|argument|attribute)", // a field, even if its name has no underscore
		`[\w/:=#$-]+(?:(?:\.|\\_)[\w/:=#$-]+)*`,  // a word
	}, "|"))
)

// reword puts prose in Pulumi's terms: "set max_size" becomes "set maxSize". It leaves alone a word without an
// underscore, such as "rule", which may be plain English, and the values in "valid values are max_size".
func (g glossary) reword(prose string) string {
	return spec.Prose(phrase.ReplaceAllStringFunc(commands.Replace(prose), func(word string) string {
		if strings.HasPrefix(word, "`") {
			name, rest, _ := strings.Cut(word[1:], "`")
			return "`" + cmp.Or(g.fields[name], name) + "`" + rest
		}
		name := strings.TrimRight(word, ":")
		if !strings.Contains(name, "_") {
			return word
		}
		return cmp.Or(g.translate(strings.ReplaceAll(name, `\_`, "_")), name) + word[len(name):]
	}))
}

// translate returns Pulumi's name for a member, a field or a path: shop.Cart.maxSize for shop_cart.max_size.
// It returns "" for anything else.
func (g glossary) translate(name string) string {
	name, isData := strings.CutPrefix(name, "data.")
	steps := strings.Split(name, ".")
	m := g.bySubject[subject{upstream.DataSource, steps[0]}]
	if !isData {
		m = cmp.Or(g.bySubject[subject{upstream.Resource, steps[0]}], m)
	}
	for i, step := range steps {
		switch {
		case i == 0 && m != nil && g.fields[step] == "":
			steps[i] = m.sdkName()
		case i == 1 && m != nil && m.root.fields[step] != nil:
			steps[i] = m.root.fields[step].name
		case g.fields[step] != "":
			steps[i] = g.fields[step]
		default:
			return ""
		}
	}
	return strings.Join(steps, ".")
}

var (
	quoted    = regexp.MustCompile(`^'([^']*)'$|^"([^"\\]*)"$|^([^\s'"\\]+)$`)
	shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)
)

// imports rewrites a page's import section, if it shows a command for this resource.
func imports(m *member, p *page, names glossary) string {
	var commands string
	for _, word := range p.importIDs[m.TFName] {
		match := quoted.FindStringSubmatch(word)
		if match == nil || strings.Contains(word, "```") || spec.Prose(word) != word {
			continue
		}
		id := match[1] + match[2] + match[3]
		if !shellSafe.MatchString(id) {
			id = "'" + strings.ReplaceAll(id, "'", `'\''`) + "'"
		}
		commands += "$ pulumi import " + m.Token + " example " + id + "\n"
	}
	if commands == "" || m.Class != upstream.Resource {
		return ""
	}
	section := []string{"## Import"}
	for _, prose := range p.importProse {
		// A paragraph that still mentions Terraform after rewording is about its import blocks, which Pulumi lacks.
		prose = names.reword(prose)
		lower := strings.ToLower(prose)
		if !strings.Contains(lower, "terraform") && !strings.Contains(lower, "`import`") {
			section = append(section, prose)
		}
	}
	return paragraphs(append(section, "```sh\n"+commands+"```")...)
}
