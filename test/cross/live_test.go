//go:build live

package cross_test

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/trestle-dev/trestle/test/cross"
)

var (
	update    = flag.Bool("update", false, "record OpenTofu's transcripts of the fixed cases")
	caseCount = flag.Int("cases", 200, "how many cases to generate")
	firstSeed = flag.Int("seed", 0, "the seed of the first generated case")
)

// batchSize weighs OpenTofu's start against its state, which it writes whole after each resource.
const batchSize = 50

func TestRecordingsAreCurrent(t *testing.T) {
	if *update {
		record(t)
	}
	recorded := recordings(t)
	for _, flavor := range cross.Flavors {
		t.Run(flavor.Name, func(t *testing.T) {
			t.Parallel()
			cases := fixedCases(t, flavor)
			for i, got := range cross.OpenTofu(t, flavor, cases) {
				if diff := cmp.Diff(recorded[cases[i].Name], got.String()); diff != "" {
					t.Errorf("%s (-recorded +now); record again with -update:\n%s", cases[i].Name, diff)
				}
			}
		})
	}
}

func record(t *testing.T) {
	t.Helper()
	flavor := cross.Flavors[len(cross.Flavors)-1]
	cases := fixedCases(t, flavor)
	archive := txtar.Archive{Comment: []byte("What OpenTofu does with cases.yaml. Written by TestRecordingsAreCurrent -update.\n")}
	for i, transcript := range cross.OpenTofu(t, flavor, cases) {
		archive.Files = append(archive.Files, txtar.File{Name: cases[i].Name, Data: []byte(transcript.String())})
	}
	if err := os.WriteFile(recordingsFile, txtar.Format(&archive), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestGeneratedCasesMatchOpenTofu(t *testing.T) {
	end := *firstSeed + *caseCount
	for start := *firstSeed; start < end; start += batchSize {
		flavor := cross.Flavors[start/batchSize%len(cross.Flavors)]
		t.Run(fmt.Sprintf("%s-from-%d", flavor.Name, start), func(t *testing.T) {
			t.Parallel()
			var cases []cross.Case
			for seed := start; seed < min(start+batchSize, end); seed++ {
				cases = append(cases, cross.Generate(flavor, seed))
			}
			matchOpenTofu(t, flavor, cases, cross.OpenTofu(t, flavor, cases))
		})
	}
}
