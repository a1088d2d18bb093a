package cross

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/test/script"
	"github.com/trestle-dev/trestle/test/stack"
)

// OpenTofu runs the cases under OpenTofu. Starting it costs more than a case does, so each run
// takes the next step of as many cases as it can.
func OpenTofu(t *testing.T, flavor Flavor, cases []Case) []Transcript {
	t.Helper()
	provider := newProvider(t, flavor, cases)
	for _, tape := range provider.tapes {
		tape.hasIdentity = false // OpenTofu has no identities: see identity.go.
	}
	run := tofuRun{tofu: stack.Tool(t, "env/bin/tofu"), env: append(provider.attach(t), "GOGC=400"), tempDir: t.TempDir}
	var lives []*life
	for i, c := range cases {
		name := typeName(i)
		lives = append(lives, &life{
			name:   name,
			root:   c.root(),
			masked: c.maskedInPreview(),
			todo:   c.steps(),
			tape:   provider.tapes[name],
		})
	}
	for act, ready := nextRun(lives); len(ready) > 0; act, ready = nextRun(lives) {
		run.action = act
		check(t, run.do(t.Context(), ready))
	}
	var transcripts []Transcript
	for _, l := range lives {
		transcripts = append(transcripts, l.done)
	}
	return transcripts
}

// A life is a case on its way through OpenTofu.
type life struct {
	name   string
	root   Field
	masked []Path // what is not compared in a preview
	tape   *tape
	todo   []step
	done   Transcript
	stored json.RawMessage // its entry in the state file
}

// nextRun picks the cases whose next step is of the same kind. The kinds that end a case wait for
// the others, which keeps the runs few.
func nextRun(lives []*life) (action, []*life) {
	for _, act := range []action{preview, up, refresh, destroy} {
		ready := slices.DeleteFunc(slices.Clone(lives), func(l *life) bool { return len(l.todo) == 0 || l.todo[0].action != act })
		if len(ready) > 0 {
			return act, ready
		}
	}
	return "", nil
}

// A tofuRun is one command, in a directory that holds only the cases that take part.
type tofuRun struct {
	tofu, dir string
	tempDir   func() string
	env       []string
	action    action
}

var tofuArgs = map[action][]string{
	preview: {"plan", "-refresh=false"},
	up:      {"apply", "-auto-approve", "-refresh=false"},
	refresh: {"apply", "-auto-approve", "-refresh-only"},
	destroy: {"apply", "-auto-approve", "-refresh=false", "-destroy"},
}

// do moves cases on by a step. One error before the apply stops the whole run: then only the cases
// at fault move on, and the rest are left for the next.
func (r tofuRun) do(ctx context.Context, lives []*life) error {
	for _, l := range lives {
		l.tape.newRelease.Store(l.todo[0].newRelease)
	}
	r.dir = r.tempDir()
	if err := r.write(lives); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, r.tofu, append(slices.Clone(tofuArgs[r.action]), "-json", "-lock=false")...)
	cmd.Dir, cmd.Env = r.dir, r.env
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, exit := cmd.Output()
	if strings.Contains(stderr.String(), "OPENTOFU CRASH") {
		return r.isolateCrash(ctx, lives)
	}
	report, err := readReport(stdout)
	if err != nil || exit != nil && len(report.errors) == 0 {
		return fmt.Errorf("tofu %s: %w\n%s", r.action, errors.Join(exit, err), &stderr)
	}
	stored, err := r.readState()
	if err != nil {
		return err
	}
	for _, l := range lives {
		calls, planned := l.tape.playBack()
		o := outcome{action: r.action, verdict: noOp, calls: calls, why: report.errors[l.name]}
		switch {
		case o.why != "":
			o.verdict = failed
		case exit != nil && !report.applied:
			continue
		case report.changes[l.name] != "":
			o.verdict = report.changes[l.name]
		}
		applied := slices.ContainsFunc(calls, func(call string) bool { return strings.HasPrefix(call, "apply ") })
		if r.action == up && o.verdict == "update" && !applied {
			o.verdict = noOp // OpenTofu has only rewritten its own note of which values are sensitive.
		}
		if r.action == refresh || applied {
			l.stored = stored[l.name]
		}
		if r.action != preview {
			o.state, err = l.state()
		} else if o.verdict != failed && o.verdict != noOp {
			o.state, err = l.show([]byte(compact(maskIgnored(planned, l.masked))))
		}
		if err != nil {
			return err
		}
		l.done, l.todo = append(l.done, o), l.todo[1:]
	}
	return nil
}

// isolateCrash finds by halving the cases on which OpenTofu itself panics, and ends them there.
func (r tofuRun) isolateCrash(ctx context.Context, lives []*life) error {
	for _, l := range lives {
		l.tape.playBack()
	}
	if half := len(lives) / 2; half > 0 {
		return errors.Join(r.do(ctx, lives[:half]), r.do(ctx, lives[half:]))
	}
	l := lives[0]
	l.done, l.todo = append(l.done, outcome{action: r.action, verdict: crashed}), nil
	return nil
}

const stateFile = "terraform.tfstate"

func (r tofuRun) write(lives []*life) error {
	files := map[string]string{"main.tf": fmt.Sprintf("terraform {\nrequired_providers {\ndemo = {source = %q}\n}\n}\n", script.Source)}
	if r.action == preview {
		files["unknown.tf"] = unknownSource
	}
	stored := []json.RawMessage{}
	for _, l := range lives {
		// Pulumi's refresh and destroy do not run the program.
		if r.action == preview || r.action == up {
			body := hclBody(l.root.fields, l.todo[0].input) + hclLifecycle(l.root, l.tape.ignore)
			files[l.name+".tf"] = fmt.Sprintf("resource %q \"it\" {\n%s}\n", l.name, body)
		}
		if l.stored != nil {
			stored = append(stored, l.stored)
		}
	}
	files[stateFile] = compact(map[string]any{"version": 4, "serial": 1, "lineage": "cross", "resources": stored})
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (r tofuRun) readState() (map[string]json.RawMessage, error) {
	text, err := os.ReadFile(filepath.Join(r.dir, stateFile))
	if err != nil {
		return nil, err
	}
	var state struct{ Resources []json.RawMessage }
	if err := json.Unmarshal(text, &state); err != nil {
		return nil, err
	}
	stored := map[string]json.RawMessage{}
	for _, resource := range state.Resources {
		stored[string(caseName.Find(resource))] = resource
	}
	return stored, nil
}

func (l *life) state() (string, error) {
	if l.stored == nil {
		return "", nil
	}
	var resource struct {
		Instances [1]struct{ Attributes json.RawMessage }
	}
	if err := json.Unmarshal(l.stored, &resource); err != nil {
		return "", err
	}
	return l.show(resource.Instances[0].Attributes)
}

func (l *life) show(attributes []byte) (string, error) {
	var v any
	err := json.Unmarshal(attributes, &v)
	return compact(visible(l.root, untyped(l.root, v))), err
}

// untyped takes the values of dynamic fields out of the wrappers that give their types.
func untyped(f Field, v any) any {
	if wrapper, ok := v.(map[string]any); ok && f.kind() == "dynamic" {
		return wrapper["value"]
	}
	return f.children(v, untyped)
}

// A report is what tofu printed, by resource type.
type report struct {
	changes, errors map[string]string
	applied         bool
}

var caseName = regexp.MustCompile(`demo_case\d+`)

func readReport(stdout []byte) (report, error) {
	r := report{changes: map[string]string{}, errors: map[string]string{}}
	for line := range bytes.Lines(stdout) {
		var event struct {
			Type       string
			Change     struct{ Action string }
			Diagnostic struct{ Severity, Summary, Detail string }
		}
		if err := json.Unmarshal(line, &event); err != nil {
			return r, fmt.Errorf("%w: %s", err, line)
		}
		name := string(caseName.Find(line))
		switch {
		case event.Type == "apply_start":
			r.applied = true
		case event.Type == "planned_change":
			r.changes[name] = event.Change.Action
		case event.Diagnostic.Severity == "error" && name == "":
			return r, fmt.Errorf("an error in no one case: %s", line)
		case event.Diagnostic.Severity == "error":
			r.errors[name] += event.Diagnostic.Summary + ": " + event.Diagnostic.Detail + "\n"
		}
	}
	return r, nil
}
