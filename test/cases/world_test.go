// Package cases holds the plugin to the behaviour that users rely on, one numbered case at a time: run one with
// `go test ./test/cases -run TestLoss/loss-1`. Most drive the built plugin with the engine's stand-in against a scripted
// provider. Those about the engine itself also run under the real CLI, with the build tag "live".
package cases

import (
	"bytes"
	"encoding/json"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/engine"
	_ "github.com/trestle-dev/trestle/internal/server" // So that Go does not reuse a result once the plugin has changed.
	"github.com/trestle-dev/trestle/test/script"
	"github.com/trestle-dev/trestle/test/stack"
)

type (
	obj   = map[string]any
	list  = []any
	block = script.Block
	paths = map[string]string
)

var str, num, boolean = script.String, script.Number, script.Bool

const boxToken = "demo:index/box:Box"

// world is a stack with one provider and one resource. As in Pulumi, each command gets a new plugin process.
type world struct {
	t        *testing.T
	provider *script.Provider
	home     string
	env      []string
	args     []string // Of `pulumi package add`.

	config obj
	goal   engine.Goal // All but the inputs, which each command brings.

	stored engine.Config
	state  engine.State

	// What the last command did.
	calls  []script.Call
	logs   []engine.Log
	stderr string

	held *engine.Provider
}

// scenario runs a case beside the others.
func scenario(t *testing.T, name string, test func(*testing.T)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		test(t)
	})
}

// box returns a provider whose one resource, demo_box, has these fields and an id.
func box(fields block) *script.Provider {
	return &script.Provider{Resources: map[string]script.Resource{"demo_box": {Block: withID(fields)}}}
}

func withID(fields block) block {
	all := block{"id": str.Computed()}
	maps.Copy(all, fields)
	return all
}

func boxAtVersion(version int64, fields block) *script.Provider {
	return &script.Provider{Resources: map[string]script.Resource{"demo_box": {Version: version, Block: withID(fields)}}}
}

func emptyWorld(t *testing.T) *world {
	return &world{t: t, home: t.TempDir(), goal: engine.Goal{Type: boxToken, Name: "main"}, provider: &script.Provider{}}
}

func newWorld(t *testing.T, provider *script.Provider) *world {
	w := emptyWorld(t)
	w.use(provider, "1.0.0")
	return w
}

// use switches to another release of the provider.
func (w *world) use(provider *script.Provider, version string) {
	w.provider = provider
	w.attach(script.Attach(w.t, provider.Server()), version)
}

func (w *world) attach(reattach, version string) *world {
	w.env, w.args = []string{"TF_REATTACH_PROVIDERS=" + reattach}, []string{script.Source, version}
	return w
}

// another starts on a second resource.
func (w *world) another(token string) {
	w.state, w.goal = engine.State{}, engine.Goal{Type: token, Name: "main"}
}

// start runs the plugin until stop is called.
func (w *world) start() (plugin *engine.Provider, stop func()) {
	w.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(stack.Trestle.Binary(w.t))
	cmd.Env, cmd.Dir, cmd.Stderr = append(stack.OfflineEnv(w.home), w.env...), w.home, &stderr
	plugin, err := engine.Start(w.t.Context(), cmd)
	ok(w.t, err)
	return plugin, func() {
		w.t.Helper()
		ok(w.t, plugin.Close())
		w.stderr = stderr.String()
		if strings.Contains(w.stderr, "DATA RACE") || cmd.ProcessState.ExitCode() == 2 {
			w.t.Errorf("the plugin crashed or raced:\n%s", w.stderr)
		}
	}
}

// hold has one plugin process serve the rest of the test, which saves time in a long table.
func (w *world) hold() *world {
	w.t.Helper()
	plugin, stop := w.start()
	w.t.Cleanup(stop)
	ok(w.t, plugin.Parameterize(w.t.Context(), w.args...))
	ok(w.t, w.configure(plugin))
	w.held = plugin
	return w
}

// command prepares a plugin, hands it to run, and records what came of that.
func (w *world) command(prepare, run func(*engine.Provider) error) error {
	w.t.Helper()
	w.provider.Calls()
	if w.held != nil {
		seen := len(w.held.Logs())
		defer func() { w.calls, w.logs = w.provider.Calls(), w.held.Logs()[seen:] }()
		return run(w.held)
	}
	plugin, stop := w.start()
	defer func() {
		stop()
		w.calls, w.logs = w.provider.Calls(), plugin.Logs()
	}()
	if err := plugin.Parameterize(w.t.Context(), w.args...); err != nil {
		return err
	}
	if err := prepare(plugin); err != nil {
		return err
	}
	return run(plugin)
}

// program runs a command that has the program at hand, and so its provider configuration.
func (w *world) program(run func(*engine.Provider) error) error {
	w.t.Helper()
	return w.command(w.configure, run)
}

func (w *world) configure(plugin *engine.Provider) error {
	inputs := obj{"version": plugin.Version}
	maps.Copy(inputs, w.config)
	config, err := plugin.Configure(w.t.Context(), w.stored.Inputs, inputs)
	if err == nil {
		w.stored = config
	}
	return err
}

func (w *world) restore(plugin *engine.Provider) error {
	return plugin.Restore(w.t.Context(), w.stored.Inputs)
}

func (w *world) wanting(inputs obj) engine.Goal {
	goal := w.goal
	goal.Inputs = inputs
	return goal
}

func (w *world) tryPreview(inputs obj) (step engine.Step, err error) {
	w.t.Helper()
	defer func(stored engine.Config) { w.stored = stored }(w.stored)
	err = w.program(func(plugin *engine.Provider) error {
		step, err = plugin.Preview(w.t.Context(), w.state, w.wanting(inputs))
		return err
	})
	w.never(script.Create, script.Update, script.Delete, script.Action)
	return step, err
}

func (w *world) tryUp(inputs obj) (step engine.Step, err error) {
	w.t.Helper()
	err = w.program(func(plugin *engine.Provider) error {
		step, err = plugin.Up(w.t.Context(), &w.state, w.wanting(inputs))
		return err
	})
	return step, err
}

func (w *world) tryRefresh() (step engine.Step, err error) {
	w.t.Helper()
	err = w.command(w.restore, func(plugin *engine.Provider) error {
		step, err = plugin.Refresh(w.t.Context(), &w.state)
		return err
	})
	return step, err
}

func (w *world) tryDestroy() error {
	w.t.Helper()
	return w.command(w.restore, func(plugin *engine.Provider) error { return plugin.Delete(w.t.Context(), &w.state) })
}

func (w *world) tryImport(id string) error {
	w.t.Helper()
	return w.program(func(plugin *engine.Provider) (err error) {
		w.state, err = plugin.Import(w.t.Context(), w.goal.Type, w.goal.Name, id)
		return err
	})
}

func (w *world) tryInvoke(token string, args obj) (result obj, err error) {
	w.t.Helper()
	err = w.program(func(plugin *engine.Provider) error {
		result, err = plugin.Invoke(w.t.Context(), token, args)
		return err
	})
	return result, err
}

func (w *world) preview(want engine.Op, inputs obj) engine.Step {
	w.t.Helper()
	step, err := w.tryPreview(inputs)
	return w.expect(want, step, err)
}

func (w *world) up(want engine.Op, inputs obj) engine.Step {
	w.t.Helper()
	step, err := w.tryUp(inputs)
	return w.expect(want, step, err)
}

func (w *world) refresh(want engine.Op) {
	w.t.Helper()
	step, err := w.tryRefresh()
	w.expect(want, step, err)
}

// clean checks that a preview of these inputs shows no change.
func (w *world) clean(inputs obj) {
	w.t.Helper()
	w.preview(engine.Same, inputs)
}

func (w *world) destroy() {
	w.t.Helper()
	ok(w.t, w.tryDestroy())
}

func (w *world) invoke(token string, args obj) obj {
	w.t.Helper()
	result, err := w.tryInvoke(token, args)
	ok(w.t, err)
	return result
}

// expect also holds every diff to the form that the engine needs in order to draw it.
func (w *world) expect(want engine.Op, step engine.Step, err error) engine.Step {
	w.t.Helper()
	ok(w.t, err)
	if step.Op != want {
		w.t.Fatalf("the step is %q with changes %v, want %q", step.Op, step.Changes(), want)
	}
	if step.Diff.GetChanges() != pulumirpc.DiffResponse_DIFF_SOME {
		return step
	}
	if !step.Diff.GetHasDetailedDiff() {
		w.t.Error("the diff is not detailed")
	}
	var roots []string
	for path := range step.Changes() {
		roots = append(roots, parsePath(w.t, path)[0].(string))
	}
	equal(w.t, slices.Sorted(slices.Values(step.Diff.GetDiffs())), slices.Compact(slices.Sorted(slices.Values(roots))))
	return step
}

// packageSchema is the part of a Pulumi schema that cases look at.
type packageSchema struct {
	Resources, Types map[string]struct {
		Properties, InputProperties map[string]property
		RequiredInputs              []string
	}
	Functions map[string]any
}

type property struct {
	Type  string
	Ref   string `json:"$ref"`
	Items *property
}

func (w *world) schema() (schema packageSchema, text string) {
	w.t.Helper()
	ok(w.t, w.command(func(*engine.Provider) error { return nil }, func(plugin *engine.Provider) (err error) {
		text, err = plugin.Schema(w.t.Context())
		return err
	}))
	ok(w.t, json.Unmarshal([]byte(text), &schema))
	return schema, text
}
