package hclfile

import (
	"errors"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/disk"
)

func TestInstall13DeepHCLIsRefused(t *testing.T) {
	many := func(text string) string { return strings.Repeat(text, 2*disk.MaxDepth) }
	for name, text := range map[string]string{
		"parentheses.tf":    "a = " + many("("),
		"wrong closers.tf":  "a = " + many("(]"),
		"lists.tf":          "a = " + many("[1, "),
		"blocks.tf":         many("a {\n b = 1\n"),
		"negations.tf":      "a = (" + many("!\n") + "true)",
		"for.tf":            "a = {for b in c : b => " + many("!\n") + "true}",
		"conditions.tf":     "a = " + many("f(1, 2) ? 1 : ") + "1",
		"sums.tf":           "a = " + many("1 + ") + "1",
		"splats.tf":         "a = b" + many("[*]"),
		"indexes.tf":        "a = b" + many("[c]"),
		"interpolations.tf": "a = " + many(`"${`),
		"directives.tf":     `a = "` + many("%{/**/ if true}") + `"`,
		"lists.tf.json":     `{"a": ` + many("["),
		"template.tf.json":  `{"a": "${` + many("(") + `"}`,
	} {
		if _, err := Parse(name, []byte(text)); !errors.Is(err, disk.ErrTooDeep) {
			t.Errorf("%s: got %.200v", name, err)
		}
	}
}

func TestLongFlatHCLIsParsed(t *testing.T) {
	many := func(text string) string { return strings.Repeat(text, 2*disk.MaxDepth) }
	for name, text := range map[string]string{
		"blocks.tf":       many("a {\n b = !c[0] ? -1 : 2\n}\n"),
		"list.tf":         "a = [" + many("[-1], ") + "]",
		"object.tf":       "a = {\n" + many("b = [1]\n") + "}",
		"colons.tf":       "a = {\n" + many("b : [-1]\n") + "}",
		"string.tf":       `a = "` + many("([{") + `"`,
		"comment.tf":      "# " + many("("),
		"heredoc.tf":      "a = <<END\n" + many("%{if b}(${c[0]}%{endif}\n") + "END\n",
		"strings.tf.json": `{"a": "` + many(`\"[`) + `", "b": 1e999}`,
	} {
		if _, err := Parse(name, []byte(text)); err != nil {
			t.Errorf("%s: %.200v", name, err)
		}
	}
}
