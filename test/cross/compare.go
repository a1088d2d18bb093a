package cross

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Compare describes the first step at which Trestle departs from OpenTofu, or returns "".
func Compare(c Case, openTofu, trestle Transcript) string {
	if last := len(openTofu) - 1; last >= 0 && last < len(trestle) && openTofu[last].verdict == crashed {
		openTofu, trestle = openTofu[:last], trestle[:last]
	}
	if len(openTofu) != len(trestle) {
		return fmt.Sprintf("OpenTofu took %d steps and Trestle %d", len(openTofu), len(trestle))
	}
	for i, want := range openTofu {
		got := trestle[i]
		if refusedOnlyByOpenTofu(c, want, got) {
			break
		}
		var b strings.Builder
		if want.verdict != got.verdict {
			fmt.Fprintf(&b, "OpenTofu: %s %s\nTrestle:  %s %s\n", want.verdict, want.why, got.verdict, got.why)
		}
		want.calls, got.calls = withoutAccidents(c, want.action, want.calls), withoutAccidents(c, got.action, got.calls)
		for _, call := range want.calls {
			if !slices.Contains(got.calls, call) && !maySkip(want, got, call) {
				fmt.Fprintf(&b, "only OpenTofu: %s\n", call)
			}
		}
		for _, call := range got.calls {
			if !slices.Contains(want.calls, call) && !mayAdd(c, want, call) {
				fmt.Fprintf(&b, "only Trestle:  %s\n", call)
			}
		}
		if want.state != got.state {
			fmt.Fprintf(&b, "OpenTofu shows %s\nTrestle shows  %s\n", cmp.Or(want.state, "nothing"), cmp.Or(got.state, "nothing"))
		}
		if b.Len() > 0 {
			return fmt.Sprintf("step %d (%s: %s)\n%s", i+1, want.action, want.verdict, &b)
		}
		if leavesDoubt(c, want) {
			break
		}
	}
	return ""
}
