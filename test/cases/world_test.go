// Package cases holds the plugin to the behaviour that users rely on, one numbered case at a time: run one with
// `go test ./test/cases -run TestLoss/loss-1`. Pulumi's engine runs in the test's process, and drives the built plugin
// against a scripted provider. Some cases also run under the real CLI, with the build tag "live".
package cases

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/enginetest"
	_ "github.com/trestle-dev/trestle/internal/plugin" // So that Go does not reuse a result once the plugin has changed.
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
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
	// Single has the resource's State, the provider's Config and the Options of each command.
	enginetest.Single

	t        *testing.T
	provider *script.Provider
	home     string
	env      []string
	args     []string // Of `pulumi package add`.
	added    []string // The arguments that Plugin was made from.

	goal enginetest.Resource // All but the inputs, which each command brings.
	// ctx is that of each command. To cancel it is to press Ctrl-C.
	ctx context.Context

	// What the last command did.
	calls  []script.Call
	output enginetest.Output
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
	w := &world{t: t, ctx: t.Context(), home: t.TempDir(), provider: &script.Provider{}}
	w.another(boxToken)
	return w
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
	w.State, w.Options = enginetest.State{}, enginetest.Options{}
	w.goal = enginetest.Resource{Type: token, Name: "main"}
}

// forceReplacement gives the following commands the flag --replace.
func (w *world) forceReplacement() {
	w.Options.Replace = []string{enginetest.URN(w.goal.Type, w.goal.Name)}
}

// plugin returns the built plugin with the provider's package added. Give it to an enginetest.Stack for
// a case of several resources.
func (w *world) plugin() enginetest.Plugin {
	w.t.Helper()
	binary := stack.Trestle.Binary(w.t)
	w.Plugin.Command = func() *exec.Cmd {
		cmd := exec.Command(binary)
		cmd.Env, cmd.Dir = append(stack.OfflineEnv(w.home), w.env...), w.home
		return cmd
	}
	if !slices.Equal(w.added, w.args) {
		added, err := w.Plugin.Add(w.t.Context(), w.args...)
		ok(w.t, err)
		w.Plugin, w.added = added, slices.Clone(w.args)
	}
	return w.Plugin
}

// command runs one command, and records what came of it.
func (w *world) command(run func() (enginetest.Outcome, error)) (enginetest.Outcome, error) {
	w.t.Helper()
	w.plugin()
	w.provider.Calls()
	outcome, err := run()
	w.record(outcome.Output)
	return outcome, err
}

// crash matches what Go's runtime prints as it ends the plugin. A provider's own crash is not at the start of a line.
var crash = regexp.MustCompile(`DATA RACE|(?m)^(panic|fatal error): `)

func (w *world) record(output enginetest.Output) {
	w.t.Helper()
	w.calls, w.output = w.provider.Calls(), output
	if crash.MatchString(output.Stderr) {
		w.t.Errorf("the plugin crashed or raced:\n%s", output.Stderr)
	}
}

// direct hands a configured plugin to use, for the calls that no deployment makes.
func (w *world) direct(use func(*enginetest.Client) error) error {
	w.t.Helper()
	client, err := w.plugin().Connect(w.ctx)
	ok(w.t, err)
	defer func() {
		ok(w.t, client.Close())
		w.record(client.Output())
	}()
	w.provider.Calls()
	ok(w.t, client.ConfigureWith(w.ctx, w.Config))
	return use(client)
}

func (w *world) wanting(inputs obj) enginetest.Resource {
	goal := w.goal
	goal.Inputs = inputs
	return goal
}

func (w *world) tryPreview(inputs obj) (enginetest.Outcome, error) {
	w.t.Helper()
	outcome, err := w.command(func() (enginetest.Outcome, error) { return w.Preview(w.ctx, w.wanting(inputs)) })
	w.never(script.Create, script.Update, script.Delete, script.Action)
	return outcome, err
}

func (w *world) tryUp(inputs obj) (enginetest.Outcome, error) {
	w.t.Helper()
	return w.command(func() (enginetest.Outcome, error) { return w.Up(w.ctx, w.wanting(inputs)) })
}

func (w *world) tryRefresh() (enginetest.Outcome, error) {
	w.t.Helper()
	return w.command(func() (enginetest.Outcome, error) { return w.Refresh(w.ctx) })
}

func (w *world) tryDestroy() error {
	w.t.Helper()
	return errOf(w.command(func() (enginetest.Outcome, error) { return w.Destroy(w.ctx) }))
}

// tryImport is stricter than the CLI, which only warns of imported inputs that fail their check.
func (w *world) tryImport(id string) error {
	w.t.Helper()
	outcome, err := w.command(func() (enginetest.Outcome, error) {
		return w.Import(w.ctx, w.goal.Type, w.goal.Name, id)
	})
	if refusals := outcome.Refusals(); err == nil && refusals != "" {
		return errors.New(refusals)
	}
	return err
}

func (w *world) tryInvoke(token string, args obj) (result obj, err error) {
	w.t.Helper()
	_, err = w.command(func() (outcome enginetest.Outcome, err error) {
		result, outcome, err = w.Invoke(w.ctx, token, args)
		return outcome, err
	})
	return result, err
}

// previewInvoke asks the plugin itself, because SDKs hold back a call whose arguments are unknown.
func (w *world) previewInvoke(token string, args obj) obj {
	w.t.Helper()
	var reply *pulumirpc.InvokeResponse
	ok(w.t, w.direct(func(client *enginetest.Client) (err error) {
		reply, err = client.Invoke(w.ctx, &pulumirpc.InvokeRequest{Tok: token, Args: prop.Encode(args), Preview: true})
		return err
	}))
	equal(w.t, w.output.Refusals(), "")
	result, err := prop.Decode(reply.GetReturn())
	ok(w.t, err)
	return result
}

func (w *world) preview(want enginetest.Op, inputs obj) enginetest.Outcome {
	w.t.Helper()
	step, err := w.tryPreview(inputs)
	return w.expect(want, step, err)
}

func (w *world) up(want enginetest.Op, inputs obj) enginetest.Outcome {
	w.t.Helper()
	step, err := w.tryUp(inputs)
	return w.expect(want, step, err)
}

func (w *world) refresh(want enginetest.Op) {
	w.t.Helper()
	step, err := w.tryRefresh()
	w.expect(want, step, err)
}

// clean checks that a preview of these inputs shows no change.
func (w *world) clean(inputs obj) {
	w.t.Helper()
	w.preview(enginetest.Same, inputs)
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
func (w *world) expect(want enginetest.Op, step enginetest.Outcome, err error) enginetest.Outcome {
	w.t.Helper()
	ok(w.t, err)
	if step.Op != want {
		w.t.Fatalf("the step is %q with changes %v, want %q", step.Op, step.Changes, want)
	}
	if step.Diff.GetChanges() != pulumirpc.DiffResponse_DIFF_SOME {
		return step
	}
	if !step.Diff.GetHasDetailedDiff() {
		w.t.Error("the diff is not detailed")
	}
	var roots []string
	for path := range step.Diff.GetDetailedDiff() {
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
	text, err := w.plugin().Schema(w.ctx)
	ok(w.t, err)
	ok(w.t, json.Unmarshal([]byte(text), &schema))
	return schema, text
}
