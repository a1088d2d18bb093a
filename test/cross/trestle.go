package cross

import (
	"context"
	"fmt"
	"maps"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Trestle runs the cases under Trestle.
func Trestle(t *testing.T, mode Mode, flavor Flavor, cases []Case) []Transcript {
	t.Helper()
	provider := newProvider(t, flavor, cases)
	plugin := mode.plugin(t, provider)

	transcripts := make([]Transcript, len(cases))
	for i, c := range cases {
		r := pulumiResource{
			stack:  enginetest.Single{Plugin: plugin},
			root:   c.root(),
			masked: c.maskedInPreview(),
			token:  fmt.Sprintf("demo:index/case%d:Case%[1]d", i),
		}
		for _, path := range c.Ignore {
			r.ignore = append(r.ignore, path.pulumi(r.root))
		}
		tape := provider.tapes[typeName(i)]
		for _, s := range c.steps() {
			tape.newRelease.Store(s.newRelease)
			o := r.do(t.Context(), s)
			o.calls, _ = tape.playBack()
			transcripts[i] = append(transcripts[i], o)
		}
	}
	return transcripts
}

// A pulumiResource is a case on its way through Trestle.
type pulumiResource struct {
	stack  enginetest.Single
	root   Field
	token  string
	ignore []string
	masked []Path // what is not compared in a preview
}

func (r *pulumiResource) do(ctx context.Context, s step) outcome {
	goal := enginetest.Resource{
		Type:                r.token,
		Name:                "it",
		Inputs:              pulumiInputs(r.root, s.input),
		IgnoreChanges:       r.ignore,
		DeleteBeforeReplace: new(true),
	}
	existed := r.exists()
	var result enginetest.Outcome
	var err error
	switch s.action {
	case preview:
		result, err = r.stack.Preview(ctx, goal)
	case up:
		result, err = r.stack.Up(ctx, goal)
	case refresh:
		_, err = r.stack.Refresh(ctx)
		result.Op = enginetest.Same // OpenTofu plans no change in a refresh, whatever it reads.
	case destroy:
		result, err = r.stack.Destroy(ctx)
	}
	// Pulumi keeps a resource that was deleted for a replacement in its state, and OpenTofu does not.
	if !existed && result.Op == enginetest.Replace {
		result = enginetest.Outcome{Op: enginetest.Create, State: result.State}
	}
	if !existed && result.Op == enginetest.Delete {
		result.Op = enginetest.Same
	}
	o := outcome{action: s.action, verdict: verdict(result)}
	if err != nil {
		o.verdict, o.why = failed, err.Error()
	}
	if s.action != preview && r.exists() {
		o.state = r.show(r.stack.State, nil)
	} else if s.action == preview && o.verdict != failed && o.verdict != noOp {
		o.state = r.show(result.State, r.masked)
	}
	return o
}

func (r *pulumiResource) exists() bool {
	return r.stack.State.Exists() && !r.stack.State.PendingReplacement
}

// verdict names a step's operation as OpenTofu does, if its detailed diff bears it out.
func verdict(s enginetest.Outcome) string {
	if s.Op == enginetest.Update && s.Diff.GetChanges() == pulumirpc.DiffResponse_DIFF_NONE {
		s.Op = enginetest.Same // The engine's own doing, after a failure.
	}
	changed := s.Op == enginetest.Update || s.Op == enginetest.Replace
	if s.Diff != nil && (!s.Diff.GetHasDetailedDiff() && changed || changed != (len(s.Changes) > 0) ||
		changed != (s.Diff.GetChanges() == pulumirpc.DiffResponse_DIFF_SOME)) {
		return fmt.Sprintf("%s, with %s and the detailed diff %v", s.Op, s.Diff.GetChanges(), s.Changes)
	}
	if s.Op == enginetest.Same {
		return noOp
	}
	return string(s.Op)
}

func (r *pulumiResource) show(state enginetest.State, masked []Path) string {
	outputs := prop.Map{}
	maps.Copy(outputs, state.Outputs)
	if outputs["id"] = state.ID; state.ID == "" {
		outputs["id"] = prop.Unknown{}
	}
	return compact(visible(r.root, maskIgnored(fromPulumi(r.root, outputs, false), masked)))
}
