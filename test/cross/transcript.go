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
// float64, a null attribute is an absent one, and a flattened block is its first item or absent.
func visible(f Field, v any) any {
	switch v := f.children(v, visible).(type) {
	case []any:
		if !f.is("max1") {
			return inOrder(f, v)
		} else if len(v) > 0 {
			return v[:1]
		}
		return nil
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

// sortSets gives each set in a tree one order.
func sortSets(f Field, v any) any {
	v = f.children(v, sortSets)
	if items, ok := v.([]any); ok {
		return inOrder(f, items)
	}
	return v
}

func inOrder(f Field, items []any) []any {
	if f.kind() == "set" {
		slices.SortFunc(items, func(a, b any) int { return strings.Compare(compact(a), compact(b)) })
	}
	return items
}
