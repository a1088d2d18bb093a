package spec

import (
	"strings"
	"unicode"
)

var (
	// Pulumi reads {{% as the start of a shortcode, and gofmt makes a build constraint of a comment line with +build.
	proseEscaper = strings.NewReplacer("{{%", "{{ %", "+build", "+ build")
	// The generators paste a deprecation message into comments and string literals as it is.
	deprecationEscaper = strings.NewReplacer("*/", "* /", `"`, "'", `\`, `\\`, "\n", " ")
)

// Prose returns a description without what would break the comments in which the SDKs have it.
func Prose(text string) string {
	return proseEscaper.Replace(strings.Map(func(r rune) rune {
		// Compilers refuse these, or end a comment at them.
		isControl := unicode.IsControl(r) && r != '\n' && r != '\t'
		if isControl || r == '\uFEFF' || r == '\u2028' || r == '\u2029' {
			return -1
		}
		return r
	}, text))
}

// Deprecation returns a deprecation message without what would break the SDKs' code.
func Deprecation(text string) string { return deprecationEscaper.Replace(Prose(text)) }
