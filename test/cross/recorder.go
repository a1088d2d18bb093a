package cross

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// A tape holds what the resource of one case has been asked since it was last played back.
type tape struct {
	root   Field
	typ    tftypes.Type
	ignore []Path

	firstVersion int64 // of the schema, in the provider's first release
	newRelease   atomic.Bool

	hasIdentity bool
	created     atomic.Int64 // how many objects the case has had

	mu      sync.Mutex
	calls   []string
	planned any // the answer to the last plan
}

// record notes a call. How often a call is repeated is a core's own affair, so it is noted once.
func (t *tape) record(format string, args ...any) {
	call := fmt.Sprintf(format, args...)
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Contains(t.calls, call) {
		t.calls = append(t.calls, call)
	}
}

// playBack empties the tape.
func (t *tape) playBack() (calls []string, planned any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	calls, planned = t.calls, t.planned
	t.calls, t.planned = nil, nil
	return calls, planned
}

func (t *tape) decode(wire *tfprotov6.DynamicValue) any {
	if wire == nil {
		return "not sent"
	}
	v, err := wire.Unmarshal(t.typ)
	if err != nil {
		return "unreadable: " + err.Error()
	}
	return tree(t.typ, v)
}

func (t *tape) show(wire *tfprotov6.DynamicValue) string { return compact(t.decode(wire)) }

func (t *tape) showUnignored(config *tfprotov6.DynamicValue) string {
	return compact(maskIgnored(t.decode(config), t.ignore))
}

// A recorder stands in front of a provider of any SDK and writes each resource's calls to its tape.
type recorder struct {
	tfprotov6.ProviderServer

	tapes map[string]*tape
}

func (r recorder) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	t := r.tapes[req.TypeName]
	t.record("validate config=%s", t.showUnignored(req.Config))
	return survive(ctx, req.TypeName, req, r.ProviderServer.ValidateResourceConfig)
}

func (r recorder) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	decoder := json.NewDecoder(bytes.NewReader(req.RawState.JSON))
	decoder.UseNumber()
	var raw any
	if err := decoder.Decode(&raw); err != nil {
		raw = "unreadable: " + err.Error()
	}
	t := r.tapes[req.TypeName]
	t.record("upgrade version=%d raw=%s", req.Version, compact(sortSets(t.root, raw)))
	return survive(ctx, req.TypeName, req, r.upgrade)
}

func (r recorder) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	t := r.tapes[req.TypeName]
	t.record("read prior=%s private=%s", t.show(req.CurrentState), req.Private)
	t.checkIdentity("read", req.CurrentState, req.CurrentIdentity)
	req.CurrentIdentity = nil
	resp, err := survive(ctx, req.TypeName, req, r.ProviderServer.ReadResource)
	if err == nil {
		resp.NewIdentity = t.identityOf(resp.NewState)
	}
	return resp, err
}

func (r recorder) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	t := r.tapes[req.TypeName]
	t.record("plan prior=%s config=%s proposed=%s private=%s", t.show(req.PriorState), t.show(req.Config), t.show(req.ProposedNewState), req.PriorPrivate)
	t.checkIdentity("plan", req.PriorState, req.PriorIdentity)
	req.PriorIdentity = nil
	resp, err := survive(ctx, req.TypeName, req, r.ProviderServer.PlanResourceChange)
	if err == nil {
		resp.PlannedIdentity = t.identityOf(req.PriorState)
		t.mu.Lock()
		defer t.mu.Unlock()
		t.planned = t.decode(resp.PlannedState)
	}
	return resp, err
}

func (r recorder) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	t := r.tapes[req.TypeName]
	t.record("apply prior=%s config=%s planned=%s private=%s",
		t.show(req.PriorState), t.showUnignored(req.Config), t.show(req.PlannedState), req.PlannedPrivate)
	t.checkIdentity("apply", req.PriorState, req.PlannedIdentity)
	req.PlannedIdentity = nil
	resp, err := survive(ctx, req.TypeName, req, r.ProviderServer.ApplyResourceChange)
	if err != nil {
		return nil, err
	}
	if t.decode(req.PriorState) == nil {
		t.created.Add(1)
	}
	resp.NewIdentity = t.identityOf(resp.NewState)
	if holds(maskIgnored(t.decode(req.Config), t.ignore), fail) {
		resp.Diagnostics = append(resp.Diagnostics, &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: "failed on demand"})
	}
	return resp, err
}

// survive turns a panic into an error. The SDKs panic on some odd values, and the other cases of
// a batch share the process.
func survive[Req, Resp any](ctx context.Context, typeName string, req Req, call func(context.Context, Req) (*Resp, error)) (resp *Resp, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%s panicked: %v", typeName, p)
		}
	}()
	return call(ctx, req)
}
