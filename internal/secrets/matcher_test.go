package secrets

import (
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMatcherAgreesWithPlainSearch(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		// A few letters make many overlaps. The library has shortcuts for patterns with few or rare bytes.
		letters := rapid.SampledFrom([]rune("abzQ é"))
		var m matcher
		want := map[span]bool{}
		text := rapid.StringOfN(letters, 0, 60, -1).Draw(t, "text")
		for _, pattern := range rapid.SliceOf(rapid.StringOfN(letters, 1, 4, -1)).Draw(t, "patterns") {
			m.add([]string{pattern})
			for i := range len(text) {
				if strings.HasPrefix(text[i:], pattern) {
					want[span{i, i + len(pattern)}] = true
				}
			}
		}
		for match := range m.find(text) {
			if !want[match] {
				t.Fatalf("found %v falsely or twice", match)
			}
			delete(want, match)
		}
		if len(want) > 0 {
			t.Fatalf("missed %v", want)
		}
	})
}

func TestALongSecretIsRedactedWhole(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		piece := rapid.StringMatching(`[0-2]{1,300}`).Draw(t, "piece")
		secret := strings.Repeat(piece, rapid.IntRange(4, 200).Draw(t, "repeats"))
		before := strings.Repeat("-", rapid.IntRange(0, chunkSize).Draw(t, "offset"))
		got := redactorOf(secret).Redact(before + secret + " and " + secret + ".")
		if want := before + "[secret] and [secret]."; got != want {
			t.Fatalf("got %q", got)
		}
	})
}

func allocatedBytes(work func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}
