//go:build live

package live

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/tool/schemadiff"
	"github.com/trestle-dev/trestle/test/stack"
)

// A knownBreak is one row of the list in docs/migrating.md: regular expressions for a change's path and message.
type knownBreak struct{ token, path, message string }

const (
	// The official types are recursive, so they let statements nest in ways that the provider refuses.
	nestedStatement = `\.statements\[\*\]\.(\S+\.statement\.)?(and|or|not|rateBased)Statement$`
	typeRenamed     = `^type renamed`
)

var awsBreaks = []knownBreak{
	{token: "aws:lex/v2modelsIntent:V2modelsIntent", message: typeRenamed},
	{token: "aws:wafv2/ruleGroup:RuleGroup", message: typeRenamed},
	{token: "aws:wafv2/ruleGroup:RuleGroup", path: nestedStatement, message: "^removed$"},
	{token: "aws:wafv2/webAclRule:WebAclRule", message: typeRenamed},
	{token: "aws:wafv2/webAclRule:WebAclRule", path: nestedStatement, message: "^removed$"},
	{token: "aws:wafv2/webAcl:WebAcl", message: typeRenamed},
	{token: "aws:wafv2/webAcl:WebAcl", path: `^\w+\.rules\[\*\]\.`},
	{token: "aws:s3/bucket:Bucket", path: `^\w+\.(objectLock|serverSideEncryption)Configuration\.rule\b`},
}

var gcpBreaks = []knownBreak{
	{token: "gcp:compute/securityPolicy:SecurityPolicy", path: `^\w+\.rules\[\*\]\.`},
	{token: "gcp:healthcare/fhirStore:FhirStore", path: `^\w+\.notificationConfig$`, message: typeRenamed},
}

func (k knownBreak) covers(c schemadiff.Change) bool {
	return c.Token == k.token && regexp.MustCompile(k.path).MatchString(c.Path) &&
		regexp.MustCompile(k.message).MatchString(c.Message)
}

// wantOnlyKnownBreaks also fails for a known break that is gone, so that the list stays short.
func wantOnlyKnownBreaks(t *testing.T, changes schemadiff.Report, known []knownBreak) {
	t.Helper()
	breaks := changes.Breaking()
	for _, k := range known {
		if !slices.ContainsFunc(changes.Breaking(), k.covers) {
			t.Errorf("this no longer breaks: %v", k)
		}
		breaks = slices.DeleteFunc(breaks, k.covers)
	}
	if len(breaks) > 0 {
		t.Errorf("%d breaks are not known, among them:\n%s", len(breaks), breaks[:min(len(breaks), 20)].Text())
	}
}

// changesFrom returns what `trestle diff` finds between a published schema's file and the text of ours.
func changesFrom(t *testing.T, s *stack.Stack, published, ours string) schemadiff.Report {
	t.Helper()
	s.Write("ours.json", ours)
	diff := exec.CommandContext(t.Context(), stack.Binary(t, "trestle"), "diff", "--json", published, "ours.json")
	diff.Dir = s.Dir
	text, _ := diff.Output() // It fails if there are breaks. Any other failure leaves no JSON.
	var report struct{ Changes schemadiff.Report }
	noError(t, json.Unmarshal(text, &report))
	return report.Changes
}

func TestAWSPackageHasTheOfficialSchema(t *testing.T) {
	t.Parallel()
	s, published := mirroredStack(t), stack.Official(t, "aws", "schema.json")
	mapping := filepath.Join(stack.Root(), "providers", "aws", "trestle.yaml")
	runIn(t, s, stack.Binary(t, "trestle"), "derive", mapping, "--like", published, "--check")

	ours := sdkProject{s, t}.run(s.Env(), stack.Binary(t, "pulumi-resource-aws"), "-schema")
	wantOnlyKnownBreaks(t, changesFrom(t, s, published, ours), awsBreaks)
}

// TestGCPPackageIsReproduced derives the official package, which wraps google-beta, over the plain google provider.
func TestGCPPackageIsReproduced(t *testing.T) {
	t.Parallel()
	s, published := mirroredStack(t), stack.Official(t, "gcp", "schema.json")
	notes := runIn(t, s, stack.Binary(t, "trestle"), "init", "hashicorp/google", "--like", published)
	wantNoText(t, "the notes", notes, "matched by a guess", "cannot apply", "is not published under that name")
	if lines := strings.Count(notes+s.Read("pulumi-gcp/trestle.yaml"), "\n"); lines > 100 {
		t.Errorf("the notes and the mapping have %d lines:\n%s", lines, notes)
	}
	wantText(t, "main.go", s.Read("pulumi-gcp/main.go"), "//go:embed trestle.derived.jsonl", "Derived: derived")

	// If the mapping hides nothing but timeouts and adds nothing, then what is removed is what the provider lacks.
	derived := s.Read("pulumi-gcp/trestle.derived.jsonl")
	wantNoText(t, "the derived rules", strings.ReplaceAll(derived, `"timeouts":{"omit"`, ""), `"omit"`, `"exclude"`)
	s.Write("pulumi-gcp/trestle.yaml", s.Read("pulumi-gcp/trestle.yaml")+gcpRules)
	ours := sdkProject{s, t}.trestle("schema", "pulumi-gcp/trestle.yaml")
	changes := changesFrom(t, s, published, ours)
	for _, c := range changes {
		isClash := slices.ContainsFunc(gcpBreaks, func(k knownBreak) bool { return k.covers(c) })
		// Two keys of the official config are not among its provider's inputs.
		isProperty := c.Path != "" && c.Kind != "provider"
		isNew := isProperty || c.Kind == "resource" && !strings.HasSuffix(c.Token, "Action")
		if strings.HasPrefix(c.Message, "added") && isNew && !isClash {
			t.Errorf("%s %s is not in the official package", c.Token, c.Path)
		}
	}
	changes = slices.DeleteFunc(changes, func(c schemadiff.Change) bool { return c.Message == "removed" })
	wantOnlyKnownBreaks(t, changes, gcpBreaks)

	previewRecordedGCPStacks(t, s, ours)
}
