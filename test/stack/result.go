package stack

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"
)

// Unknown is how a preview's steps show a value that is not known yet.
const Unknown = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"

// A Result is what a preview, update, refresh or destroy reported.
type Result struct {
	Err         error        // How the CLI failed, if it did.
	Steps       []Step       // The steps that finished, in order. A replacement has three.
	Diagnostics []Diagnostic // All but debug messages.
	Output      string       // All that the CLI printed: its events as JSON, then its standard error.

	t      testing.TB
	stderr string
}

// A Step is one thing that the engine did or would do to a resource.
type Step struct {
	Op           string // "same", "create", "update", "replace", "create-replacement", "delete", "import" and so on.
	URN, Type    string
	Old, New     Resource // Secrets are blanked.
	Keys         []string // The properties that cause a replacement.
	Diffs        []string
	DetailedDiff map[string]struct {
		Kind string `json:"diffKind"`
	}
}

// A Diagnostic is a message for the user.
type Diagnostic struct {
	URN, Severity, Message string
}

// Changes gives the operation on each resource, by the resource's name.
type Changes map[string]string

func parseResult(t testing.TB, stdout, stderr string, err error) Result {
	t.Helper()
	result := Result{Err: err, Output: stdout + stderr, t: t, stderr: stderr}
	for line := range strings.Lines(stdout) {
		if !strings.HasPrefix(line, "{") {
			result.stderr += line
			continue
		}
		var event struct {
			ResOutputsEvent *struct{ Metadata Step }
			DiagnosticEvent *Diagnostic
		}
		check(t, json.Unmarshal([]byte(line), &event))
		switch {
		case event.ResOutputsEvent != nil:
			result.Steps = append(result.Steps, event.ResOutputsEvent.Metadata)
		case event.DiagnosticEvent != nil && event.DiagnosticEvent.Severity != "debug":
			result.Diagnostics = append(result.Diagnostics, *event.DiagnosticEvent)
		}
	}
	return result
}

// Messages returns the diagnostics and the CLI's own complaints, as a user would read them.
func (r Result) Messages() string {
	var text strings.Builder
	for _, d := range r.Diagnostics {
		text.WriteString(d.Severity + ": " + nameOf(d.URN) + ": " + strings.TrimSpace(d.Message) + "\n")
	}
	return text.String() + r.stderr
}

// Changes returns what changed, leaving out the stack itself, providers, and the two halves of each replacement.
// In a refresh, "update" is drift and "delete" is a resource that has gone.
func (r Result) Changes() Changes {
	changes := Changes{}
	for _, step := range r.Steps {
		if step.whole() && step.Op != "same" && step.Op != "refresh" && !strings.HasPrefix(step.Type, "pulumi:") {
			changes[nameOf(step.URN)] = step.Op
		}
	}
	return changes
}

func (s Step) whole() bool { return s.Op != "create-replacement" && s.Op != "delete-replaced" }

// Want stops the test unless exactly these resources changed, in these ways. Nil means that none did.
func (r Result) Want(want Changes) Result {
	r.t.Helper()
	got := r.Changes()
	if maps.Equal(got, want) {
		return r
	}
	for name, op := range got {
		if step := r.Step(name); want[name] != op {
			r.t.Logf("%s: %s because of %v %v", name, op, step.Diffs, step.DetailedDiff)
		}
	}
	r.t.Fatalf("changes are %v, want %v\n%s", got, want, r.Messages())
	return r
}

// Step returns the step of the named resource; for a replacement, the "replace" step.
func (r Result) Step(name string) Step {
	r.t.Helper()
	for _, step := range r.Steps {
		if step.whole() && nameOf(step.URN) == name {
			return step
		}
	}
	r.t.Fatalf("no step for %s\n%s", name, r.Messages())
	return Step{}
}

// Ops returns the operations on the named resource in order, which tells how it was replaced.
func (r Result) Ops(name string) []string {
	var ops []string
	for _, step := range r.Steps {
		if nameOf(step.URN) == name {
			ops = append(ops, step.Op)
		}
	}
	return ops
}

func nameOf(urn string) string { return urn[strings.LastIndex(urn, ":")+1:] }
