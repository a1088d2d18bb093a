//go:build live

package manual

import (
	"flag"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/trestle-dev/trestle/test/stack"
)

var update = flag.Bool("update", false, "draw docs/preview.svg again")

const network = `
resources:
  main:
    type: aws:Vpc
    properties: {cidrBlock: 10.1.0.0/16}
  web:
    type: aws:SecurityGroup
    properties:
      vpcId: ${main.id}
      ingresses:
        - {protocol: tcp, fromPort: 22, toPort: 22, cidrBlocks: [%s]}
        - {protocol: tcp, fromPort: 80, toPort: 80, cidrBlocks: [0.0.0.0/0]}
        - {protocol: tcp, fromPort: 443, toPort: 443, cidrBlocks: [0.0.0.0/0]}
  private:
    type: aws:Subnet
    properties: {vpcId: "${main.id}", cidrBlock: %s}
    options: {dependsOn: ["${web}"]} # So that the preview has one order.
`

// checkPicture holds the README's picture to a real preview.
func checkPicture(r *reader) {
	r.moto.Configure(r.Stack, "eu-north-1")
	r.sh("pulumi package add trestle hashicorp/aws -- --include aws_vpc,aws_subnet,aws_security_group")
	r.Program(fmt.Sprintf(network, "10.8.0.0/16", "10.1.1.0/24"))
	r.Up()
	r.Program(fmt.Sprintf(network, "10.9.0.0/16", "10.1.2.0/24"))
	picture := draw("$ pulumi preview --diff\n" + r.sh("pulumi preview --diff --color always"))

	file := filepath.Join(stack.Root(), "docs", "preview.svg")
	if *update {
		noError(r.t, os.WriteFile(file, []byte(picture), 0o644))
	}
	kept, err := os.ReadFile(file)
	noError(r.t, err)
	if diff := cmp.Diff(generated.ReplaceAllString(string(kept), ""), generated.ReplaceAllString(picture, "")); diff != "" {
		r.t.Errorf("the preview is not the one in %s; -update draws it again (-kept +now):\n%s", file, diff)
	}
}

var (
	generated = regexp.MustCompile(`\b[0-9a-f]{7,}(-[0-9a-f]+)*\b`) // Ids, and the ends of names.
	escape    = regexp.MustCompile(`\x1b\[([\d;]*)m`)
	colours   = map[string]string{
		"38;5;1": "#ff7b72", "38;5;2": "#56d364", "38;5;3": "#e3b341", "38;5;5": "#d2a8ff", "38;5;8": "#8b949e",
		"38;5;9": "#ff7b72", "38;5;10": "#56d364", "38;5;11": "#e3b341", "38;5;12": "#79c0ff", "38;5;13": "#d2a8ff",
	}
)

// draw renders a terminal's output as SVG.
func draw(output string) string {
	const plain, margin, lineHeight, charWidth = "#e6edf3", 16, 18, 8
	var body strings.Builder
	colour, width, y := plain, 0, margin
	for line := range strings.SplitSeq(strings.TrimSpace(output), "\n") {
		y += lineHeight
		width = max(width, len(escape.ReplaceAllString(line, "")))
		fmt.Fprintf(&body, `<text x="%d" y="%d" xml:space="preserve">`, margin, y-lineHeight/4)
		codes := escape.FindAllStringSubmatch(line, -1)
		for i, text := range escape.Split(line, -1) {
			if i > 0 {
				if next, ok := colours[codes[i-1][1]]; ok {
					colour = next
				} else if codes[i-1][1] == "0" {
					colour = plain
				}
			}
			if text != "" {
				fmt.Fprintf(&body, `<tspan fill="%s">%s</tspan>`, colour, html.EscapeString(text))
			}
		}
		body.WriteString("</text>\n")
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="13">
<rect width="100%%" height="100%%" rx="8" fill="#0d1117"/>
%s</svg>
`, width*charWidth+2*margin, y+margin, &body)
}
