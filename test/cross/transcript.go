package cross

import (
	"fmt"
	"slices"
	"strings"
)

// A Transcript is what came of each step of a case.
type Transcript []outcome

type outcome struct {
	action  action
	verdict string   // no-op, create, update, replace, delete or error
	calls   []string // what the provider was asked
	state   string   // what the user is shown afterwards; for a preview, what is planned
	why     string   // the error's text, which is each core's own and is not compared
}

const (
	noOp    = "no-op"
	failed  = "error"
	crashed = "crash" // of OpenTofu itself, which then has no more to say on the case
)

// String gives the transcript as it is recorded.
func (t Transcript) String() string {
	var b strings.Builder
	for _, o := range t {
		fmt.Fprintf(&b, "%s: %s\n", o.action, o.verdict)
		for _, call := range o.calls {
			fmt.Fprintf(&b, "  %s\n", call)
		}
		if o.state != "" {
			fmt.Fprintf(&b, "  = %s\n", o.state)
		}
	}
	return b.String()
}

// ParseTranscript reads what String writes.
func ParseTranscript(text string) Transcript {
	var t Transcript
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		if state, ok := strings.CutPrefix(line, "  = "); ok {
			t[len(t)-1].state = state
		} else if call, ok := strings.CutPrefix(line, "  "); ok {
			t[len(t)-1].calls = append(t[len(t)-1].calls, call)
		} else {
			name, verdict, _ := strings.Cut(line, ": ")
			t = append(t, outcome{action: action(name), verdict: verdict})
		}
	}
	return t
}

// visible reduces a state to what a Pulumi program can see of it: sets have no order, numbers are
// float64, and a null attribute is an absent one.
func visible(f Field, v any) any {
	switch v := f.children(v, visible).(type) {
	case []any:
		if f.kind() == "set" {
			slices.SortFunc(v, func(a, b any) int { return strings.Compare(compact(a), compact(b)) })
		}
		return v
	case map[string]any:
		for name, e := range v {
			if e == nil && f.kind() != "map" {
				delete(v, name)
			}
		}
		return v
	default:
		return v
	}
}
