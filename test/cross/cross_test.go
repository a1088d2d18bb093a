package cross_test

import (
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/trestle-dev/trestle/internal/terraform/linked"
	"github.com/trestle-dev/trestle/test/cross"
)

const (
	casesFile      = "testdata/cases.yaml"
	recordingsFile = "testdata/opentofu.txt"
)

func TestMain(m *testing.M) {
	linked.RouteLogs("demo", io.Discard) // The SDKs narrate every call, which costs as much as the call.
	debug.SetGCPercent(400)
	m.Run()
}

func TestFixedCasesMatchRecordings(t *testing.T) {
	recorded := recordings(t)
	for _, flavor := range cross.Flavors {
		t.Run(flavor.Name, func(t *testing.T) {
			t.Parallel()
			cases := fixedCases(t, flavor)
			var want []cross.Transcript
			for _, c := range cases {
				want = append(want, cross.ParseTranscript(recorded[c.Name]))
			}
			matchOpenTofu(t, flavor, cases, want)
		})
	}
}

// The comparison is only worth something if each kind of line in a transcript can fail it.
func TestCompareSeesEveryChange(t *testing.T) {
	recorded := recordings(t)["removed-inputs"]
	want := cross.ParseTranscript(recorded)
	if difference := cross.Compare(cross.Case{}, want, want); difference != "" {
		t.Fatalf("a transcript differs from itself: %s", difference)
	}
	lines := strings.SplitAfter(recorded, "\n")
	for i, line := range lines[:len(lines)-1] {
		changed := slices.Clone(lines)
		changed[i] = strings.Replace(line, "\n", "x\n", 1)
		if cross.Compare(cross.Case{}, want, cross.ParseTranscript(strings.Join(changed, ""))) == "" {
			t.Errorf("a change to this line goes unnoticed: %s", line)
		}
	}
	if len(want) == 0 {
		t.Error("the case is not recorded")
	}
}

func TestGeneratedCasesCoverTheSchemaLanguage(t *testing.T) {
	var all strings.Builder
	for seed := range 300 {
		c := cross.Generate(cross.Flavors[len(cross.Flavors)-1], seed)
		parsed, err := cross.Parse([]byte(c.String()))
		if err != nil || parsed[0].String() != c.String() {
			t.Fatalf("this case does not read back (%v):\n%s", err, c)
		}
		all.WriteString(c.String())
	}
	for _, want := range []string{
		"sdkv2", "framework", "bare", `"dynamic`, `"tuple`, `"object`, `"list object`, `"set tuple`, `"map list `,
		`"block`, `"list block`, `"set block`, `"map block`, " group", " min1", " max1",
		`"nested`, `"list nested`, `"set nested`, `"map nested`,
		" required", " optional computed", " default", " replace", " keep", " sensitive", " writeonly",
		"ignore: [[", "identity: true", "upgradeAfter: ",
		`:null`, `[null`, `[]`, `{}`, `""`, `:"?"`, `["?"`,
	} {
		if !strings.Contains(all.String(), want) {
			t.Errorf("no generated case has %s", want)
		}
	}
}

// matchOpenTofu runs the cases under Trestle in each mode, and reports each that does not go as under OpenTofu.
func matchOpenTofu(t *testing.T, flavor cross.Flavor, cases []cross.Case, want []cross.Transcript) {
	t.Helper()
	for _, mode := range cross.Modes {
		for i, got := range cross.Trestle(t, mode, flavor, cases) {
			if difference := cross.Compare(cases[i], want[i], got); difference != "" {
				t.Errorf("as a %s, %s\n%s", mode.Name, difference, cases[i])
			}
		}
	}
}

func fixedCases(t *testing.T, flavor cross.Flavor) []cross.Case {
	t.Helper()
	text, err := os.ReadFile(casesFile)
	if err != nil {
		t.Fatal(err)
	}
	cases, err := cross.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", casesFile, err)
	}
	return slices.DeleteFunc(cases, func(c cross.Case) bool { return !flavor.Serves(c) })
}

func recordings(t *testing.T) map[string]string {
	t.Helper()
	archive, err := txtar.ParseFile(recordingsFile)
	if err != nil {
		t.Fatal(err)
	}
	recorded := map[string]string{}
	for _, file := range archive.Files {
		recorded[file.Name] = string(file.Data)
	}
	return recorded
}
