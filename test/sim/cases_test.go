package sim

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func fixedCases(t *testing.T, pattern string) map[string]History {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", pattern+".yaml"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("testdata has no case %s: %v", pattern, err)
	}
	cases := map[string]History{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		h, err := Parse(text)
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		cases[strings.TrimSuffix(filepath.Base(path), ".yaml")] = h
	}
	return cases
}

func TestFixedCases(t *testing.T) {
	for name, h := range fixedCases(t, "*") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := play(t, *binary, h)
			if report.Violation != nil {
				t.Errorf("%s\n%s", report.Transcript, report.Violation)
			}
			// Only the case that shows an exception may need it, and that case must.
			for _, e := range exceptions {
				if used := report.Counts["exception: "+e.name] > 0; used != strings.HasPrefix(name, "limit-"+e.name) {
					t.Errorf("%s\nthe exception %s was used: %t", report.Transcript, e.name, used)
				}
			}
		})
	}
}

func TestEveryExceptionIsAnEngineLimitInTheManual(t *testing.T) {
	page, err := os.ReadFile("../../docs/behaviour.md")
	if err != nil {
		t.Fatal(err)
	}
	_, limits, found := strings.Cut(string(page), "These limits are the Pulumi engine's")
	if !found {
		t.Fatal("docs/behaviour.md has no list of the engine's limits")
	}
	limits, _, _ = strings.Cut(limits, "\n#")
	limits = strings.Join(strings.Fields(limits), " ")
	for _, e := range exceptions {
		if !strings.Contains(limits, e.limit) {
			t.Errorf("the list of the engine's limits lacks: %s", e.limit)
		}
		fixedCases(t, "limit-"+e.name+"*")
	}
}

func TestAHistoryReadsBackAsItWasPrinted(t *testing.T) {
	for seed := range uint64(20) {
		printed := Generate(seed).String()
		h, err := Parse([]byte(printed))
		if err != nil || !reflect.DeepEqual(h, Generate(seed)) {
			t.Fatalf("seed %d: %v\n%s", seed, err, printed)
		}
	}
}

func TestShrinkKeepsOnlyWhatFails(t *testing.T) {
	hasSizedVLAN := func(h History) bool {
		return slices.ContainsFunc(h.Runs, func(run Run) bool {
			return slices.ContainsFunc(run.Resources, func(r Resource) bool { return r.Type == "vlan" && r.Size == 2 })
		})
	}
	seed := uint64(0)
	for !hasSizedVLAN(Generate(seed)) {
		seed++
	}
	shrunk := Shrink(Generate(seed), hasSizedVLAN)
	left := Resource{Label: shrunk.labels()[0], Type: "vlan", Size: 2}
	if want := (History{Runs: []Run{{Resources: []Resource{left}}}}); !reflect.DeepEqual(shrunk, want) {
		t.Errorf("it shrinks to:\n%s", shrunk)
	}
}
