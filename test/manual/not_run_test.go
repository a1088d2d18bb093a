package manual

import (
	"slices"
	"strings"
	"testing"
)

// notRun lists what is not run from the pages, with why and what covers it instead. A key is the start of a command,
// which leaves out that line, or of any other kind of block.
var notRun = map[string]string{
	"make build":            "CI runs it, and it makes the binaries that these tests use",
	"make bench":            "it takes minutes, and is no test; the linter compiles it",
	"make demo":             "TestMakeDemo runs it",
	"make test":             "CI runs these targets, and one of them runs this test",
	"make generate":         "it may download; TestPublish3InitProjectIsPublished runs it",
	"make check":            "it may download; TestPublish3InitProjectIsPublished runs it",
	"make soak":             "it takes minutes; the other targets run the same tests with fewer cases",
	"go test ./test/":       "it is a part of `make test`",
	"go test -tags live ./": "it is a part of `make test-live`, and -update would write to the checkout",
	"go mod tidy":           "it downloads; a Go workspace points the project at this checkout instead",
	"trestle sdk hashicorp/random 3.9.0 --docs release": "it downloads from GitHub; internal/tool/docs tests that against a loopback server",
	`module "network"`:                     needsHCLHost,
	"trestle install --replace   # before": needsHCLHost,
	"pulumi package add hcl":               needsHCLHost,
	"flowchart":                            "a diagram; the linter holds the imports to it",
}

const needsHCLHost = "it needs Pulumi's HCL host, as its page says; TestHCL in test/cases checks what that host needs"

func isListed(text string) bool {
	for start := range notRun {
		if strings.HasPrefix(text, start) {
			return true
		}
	}
	return false
}

// parts returns what notRun can list of a block.
func (b block) parts() []string {
	if b.language == "sh" {
		return slices.Collect(strings.Lines(b.text))
	}
	return []string{b.text}
}

// toRun returns a block's text, less what is listed.
func (b block) toRun() string { return strings.Join(slices.DeleteFunc(b.parts(), isListed), "") }

func TestWhatIsNotRunIsInTheManual(t *testing.T) {
	var parts []string
	for _, p := range readPages(t) {
		for _, b := range p.blocks {
			parts = append(parts, b.parts()...)
		}
	}
	for start := range notRun {
		if !slices.ContainsFunc(parts, func(part string) bool { return strings.HasPrefix(part, start) }) {
			t.Errorf("no page has %q any more", start)
		}
	}
}
