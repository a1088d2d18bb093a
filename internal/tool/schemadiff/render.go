package schemadiff

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
)

func (r Report) summary() string {
	if len(r) == 0 {
		return "No changes."
	}
	breaking := len(r.Breaking())
	return fmt.Sprintf("Changes: %d breaking, %d compatible.", breaking, len(r)-breaking)
}

// Text renders the report for a terminal or a log.
func (r Report) Text() string {
	text := layout{heading: "%s\n", breaking: "  BREAKING  %s\n", compatible: "  ok        %s\n"}
	return r.render(text, printable)
}

// Markdown renders the report for a pull request or release notes.
func (r Report) Markdown() string {
	return r.render(layout{heading: "### %s\n\n", breaking: "- **Breaking:** %s\n", compatible: "- %s\n"},
		func(s string) string { return markdownEscaper.Replace(printable(s)) })
}

// JSON renders the report for a program.
func (r Report) JSON() string {
	data, _ := json.MarshalIndent(struct { // Strings and numbers always encode.
		Breaking int    `json:"breaking"`
		Changes  Report `json:"changes"`
	}{len(r.Breaking()), append(Report{}, r...)}, "", "  ")
	return string(data) + "\n"
}

// layout holds the format of each kind of line.
type layout struct{ heading, breaking, compatible string }

func (r Report) render(l layout, escape func(string) string) string {
	var out strings.Builder
	for i, c := range r {
		if i == 0 || !sameHeading(c, r[i-1]) {
			fmt.Fprintf(&out, l.heading, escape(strings.TrimSpace(c.Kind+" "+c.Token)))
		}
		line, format := c.Message, l.compatible
		if c.Path != "" {
			line = c.Path + ": " + line
		}
		if c.Breaking {
			format = l.breaking
		}
		fmt.Fprintf(&out, format, escape(line))
		if i == len(r)-1 || !sameHeading(c, r[i+1]) {
			out.WriteString("\n")
		}
	}
	return out.String() + r.summary() + "\n"
}

func sameHeading(a, b Change) bool { return a.Kind == b.Kind && a.Token == b.Token }

var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, "&", `\&`, "~", `\~`, "$", `\$`)

// printable replaces control characters, with which a name in a schema could fake a line of the report.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}
