package upstream

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

type messages []string

func (m *messages) Write(p []byte) (int, error) {
	*m = append(*m, string(p))
	return len(p), nil
}

func TestOutputIsPassedOnInWholeLines(t *testing.T) {
	t.Parallel()
	var got messages
	w := &wholeLines{to: &got}
	for _, piece := range []string{"one\ntwo\nhun", "te", "r2\n"} {
		fmt.Fprint(w, piece)
	}
	if want := (messages{"one\ntwo\n", "hunter2\n"}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Half of a secret would not be recognised, and so would be printed.
func TestACrashLogIsCutBetweenLines(t *testing.T) {
	t.Parallel()
	const line = "the password is hunter2"
	for _, first := range []string{"panic: " + line, line} {
		var log crashLog
		fmt.Fprintln(&log, first)
		for range maxCrashLog {
			fmt.Fprintln(&log, line)
		}
		kept := strings.TrimSpace(log.String())
		if len(kept) < maxCrashLog/2 || len(kept) > 2*maxCrashLog {
			t.Errorf("kept %d bytes", len(kept))
		}
		for got := range strings.SplitSeq(kept, "\n") {
			if got != first && got != line {
				t.Errorf("kept the line %q", got)
			}
		}
	}
}
