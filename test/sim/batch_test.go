package sim

import (
	"flag"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var (
	histories = flag.Int("histories", 90, "how many histories to generate")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first history")
	binary    = flag.String("plugin", "", "a build of pulumi-resource-trestle to test, in place of this source tree")
	shrinks   = flag.Int("shrinks", 2, "how many failing histories of each kind to shrink and print")
)

const progressInterval = 30 * time.Second

// play plays a history against the binary, or in this process if there is none.
func play(t *testing.T, binary string, h History) (report Report) {
	if binary == "" {
		return Play(h, InProcess)
	}
	// The providers that the binary attaches to end with the subtest.
	t.Run("history", func(t *testing.T) { report = Play(h, Binary(t, binary)) })
	return report
}

// batch is the sum of many histories.
type batch struct {
	mu       sync.Mutex
	played   int
	counts   map[string]int
	failures map[Kind][]uint64
}

func (b *batch) add(seed uint64, report Report) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.played++
	for name, count := range report.Counts {
		b.counts[name] += count
	}
	if v := report.Violation; v != nil {
		b.failures[v.Kind] = append(b.failures[v.Kind], seed)
		fmt.Printf("seed %d: %s\n", seed, strings.Join(strings.Fields(v.String()), " "))
	}
}

func (b *batch) printProgress() {
	b.mu.Lock()
	defer b.mu.Unlock()
	failed := len(slices.Concat(slices.Collect(maps.Values(b.failures))...))
	fmt.Printf("%d of %d histories played, %d failed\n", b.played, *histories, failed)
}

func playBatch(t *testing.T) *batch {
	b := &batch{counts: map[string]int{}, failures: map[Kind][]uint64{}}
	seeds := make(chan uint64)
	var players sync.WaitGroup
	for range 2 * runtime.GOMAXPROCS(0) {
		players.Go(func() {
			for seed := range seeds {
				b.add(seed, play(t, *binary, Generate(seed)))
			}
		})
	}
	printed := time.Now()
	for i := range uint64(*histories) {
		seeds <- *firstSeed + i
		if time.Since(printed) > progressInterval {
			b.printProgress()
			printed = time.Now()
		}
	}
	close(seeds)
	players.Wait()
	return b
}

func TestGeneratedHistories(t *testing.T) {
	b := playBatch(t)

	var summary strings.Builder
	for _, name := range slices.Sorted(maps.Keys(b.counts)) {
		fmt.Fprintf(&summary, "%9d  %s\n", b.counts[name], name)
	}
	t.Logf("%d histories from seed %d:\n%s", b.played, *firstSeed, &summary)

	for _, kind := range slices.Sorted(maps.Keys(b.failures)) {
		seeds := slices.Sorted(slices.Values(b.failures[kind]))
		t.Errorf("invariant %s, in %d histories: seeds %v", kind, len(seeds), seeds)
		for _, seed := range seeds[:min(len(seeds), *shrinks)] {
			t.Log(fixedCase(t, seed, kind))
		}
	}
}

// fixedCase shrinks the history of a seed, and tells what happens in it.
func fixedCase(t *testing.T, seed uint64, kind Kind) string {
	var last Report
	fails := func(h History) bool {
		report := play(t, *binary, h)
		if report.Violation == nil || report.Violation.Kind != kind {
			return false
		}
		last = report
		return true
	}
	h := Generate(seed)
	if !fails(h) {
		return fmt.Sprintf("seed %d passed when it was played again, so its failure depends on timing", seed)
	}
	h.Runs = h.Runs[:last.Violation.Run]
	h = Shrink(h, fails)
	return fmt.Sprintf("seed %d shrinks to this case for testdata:\n\n%s\n%s%s\n",
		seed, h, last.Transcript, last.Violation)
}
