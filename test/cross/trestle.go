package cross

import (
	"context"
	"fmt"
	"maps"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/engine"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Trestle runs the cases under Trestle.
func Trestle(t *testing.T, mode Mode, flavor Flavor, cases []Case) []Transcript {
	t.Helper()
	provider := newProvider(t, flavor, cases)
	plugin := mode.start(t, provider)
	_, err := plugin.Configure(t.Context(), nil, prop.Map{})
	check(t, err)

	transcripts := make([]Transcript, len(cases))
	for i, c := range cases {
		r := pulumiResource{plugin: plugin, root: c.root(), token: fmt.Sprintf("demo:index/case%d:Case%[1]d", i)}
		for _, s := range c.steps() {
			o := r.do(t.Context(), s)
			o.calls, _ = provider.tapes[typeName(i)].playBack()
			transcripts[i] = append(transcripts[i], o)
		}
	}
	return transcripts
}

// A pulumiResource is a case on its way through Trestle.
type pulumiResource struct {
	plugin *engine.Provider
	root   Field
	token  string
	state  engine.State
}

func (r *pulumiResource) do(ctx context.Context, s step) outcome {
	goal := engine.Goal{Type: r.token, Name: "it", Inputs: pulumiInputs(r.root, s.input), DeleteBeforeReplace: new(true)}
	result := engine.Step{Op: engine.Same}
	var err error
	switch s.action {
	case preview:
		result, err = r.plugin.Preview(ctx, r.state, goal)
	case up:
		result, err = r.plugin.Up(ctx, &r.state, goal)
	case refresh:
		_, err = r.plugin.Refresh(ctx, &r.state)
	case destroy:
		if r.exists() {
			result.Op = engine.Delete
		}
		err = r.plugin.Delete(ctx, &r.state)
	}
	o := outcome{action: s.action, verdict: verdict(result)}
	if err != nil {
		o.verdict, o.why = failed, err.Error()
	}
	if s.action != preview && r.exists() {
		o.state = r.show(r.state)
	} else if s.action == preview && o.verdict != failed && o.verdict != noOp {
		o.state = r.show(result.State)
	}
	return o
}

func (r *pulumiResource) exists() bool { return r.state.Exists() && !r.state.PendingReplacement }

// verdict names a step's operation as OpenTofu does, if its detailed diff bears it out.
func verdict(s engine.Step) string {
	if s.Op == engine.Update && s.Diff.GetChanges() == pulumirpc.DiffResponse_DIFF_NONE {
		s.Op = engine.Same // The engine's own doing, after a failure.
	}
	changed := s.Op == engine.Update || s.Op == engine.Replace
	if s.Diff != nil && (!s.Diff.GetHasDetailedDiff() && changed || changed != (len(s.Changes()) > 0) ||
		changed != (s.Diff.GetChanges() == pulumirpc.DiffResponse_DIFF_SOME)) {
		return fmt.Sprintf("%s, with %s and the detailed diff %v", s.Op, s.Diff.GetChanges(), s.Changes())
	}
	if s.Op == engine.Same {
		return noOp
	}
	return string(s.Op)
}

func (r *pulumiResource) show(state engine.State) string {
	outputs := prop.Map{}
	maps.Copy(outputs, state.Outputs)
	if outputs["id"] = state.ID; state.ID == "" {
		outputs["id"] = prop.Unknown{}
	}
	return compact(visible(r.root, fromPulumi(r.root, outputs, false)))
}
