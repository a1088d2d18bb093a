package script

import (
	"context"

	v6 "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

func (s server) ValidateResourceConfig(ctx context.Context, req *v6.ValidateResourceConfigRequest) (*v6.ValidateResourceConfigResponse, error) {
	reply := s.handle(ctx, Call{
		Op: Validate, Type: req.TypeName, Config: s.Resources[req.TypeName].Block.decode(req.Config),
		WriteOnlyAllowed: req.ClientCapabilities != nil && req.ClientCapabilities.WriteOnlyAttributesAllowed,
	}, Reply{})
	return &v6.ValidateResourceConfigResponse{Diagnostics: reply.diagnostics()}, reply.Fail
}

func (s server) UpgradeResourceState(ctx context.Context, req *v6.UpgradeResourceStateRequest) (*v6.UpgradeResourceStateResponse, error) {
	b := s.Resources[req.TypeName].Block
	reply := s.handle(ctx, Call{Op: Upgrade, Type: req.TypeName, Version: req.Version, Stored: string(req.RawState.JSON)}, b.load(req.RawState))
	return &v6.UpgradeResourceStateResponse{UpgradedState: reply.state(b), Diagnostics: reply.diagnostics()}, reply.Fail
}

func (s server) UpgradeResourceIdentity(ctx context.Context, req *v6.UpgradeResourceIdentityRequest) (*v6.UpgradeResourceIdentityResponse, error) {
	r := s.Resources[req.TypeName]
	loaded := r.Identity.load(req.RawIdentity)
	reply := s.handle(ctx, Call{Op: UpgradeIdentity, Type: req.TypeName, Version: req.Version, Stored: string(req.RawIdentity.JSON)},
		Reply{Identity: loaded.State, Error: loaded.Error})
	return &v6.UpgradeResourceIdentityResponse{UpgradedIdentity: r.encodeIdentity(reply), Diagnostics: reply.diagnostics()}, reply.Fail
}

func (s server) MoveResourceState(ctx context.Context, req *v6.MoveResourceStateRequest) (*v6.MoveResourceStateResponse, error) {
	r := s.Resources[req.TargetTypeName]
	reply := s.handle(ctx, Call{
		Op: Move, Type: req.TargetTypeName, From: req.SourceTypeName, Version: req.SourceSchemaVersion,
		Stored: string(req.SourceState.JSON), Private: string(req.SourcePrivate),
	}, Reply{Error: "Unable to Move Resource State"})
	return &v6.MoveResourceStateResponse{
		TargetState: reply.state(r.Block), TargetPrivate: []byte(reply.Private), TargetIdentity: r.encodeIdentity(reply),
		Diagnostics: reply.diagnostics(),
	}, reply.Fail
}

func (s server) ReadResource(ctx context.Context, req *v6.ReadResourceRequest) (*v6.ReadResourceResponse, error) {
	r := s.Resources[req.TypeName]
	call := Call{
		Op: Read, Type: req.TypeName, Prior: r.Block.decode(req.CurrentState),
		Private: string(req.Private), Identity: r.decodeIdentity(req.CurrentIdentity),
	}
	reply := s.handle(ctx, call, Reply{State: call.Prior, Private: call.Private, Identity: call.Identity})
	return &v6.ReadResourceResponse{
		NewState: reply.state(r.Block), Private: []byte(reply.Private), NewIdentity: r.encodeIdentity(reply), Diagnostics: reply.diagnostics(),
	}, reply.Fail
}

func (s server) PlanResourceChange(ctx context.Context, req *v6.PlanResourceChangeRequest) (*v6.PlanResourceChangeResponse, error) {
	r := s.Resources[req.TypeName]
	call := Call{
		Op: Plan, Type: req.TypeName, Config: r.Block.decode(req.Config), Prior: r.Block.decode(req.PriorState),
		Proposed: r.Block.decode(req.ProposedNewState), Private: string(req.PriorPrivate), Identity: r.decodeIdentity(req.PriorIdentity),
	}
	if call.Proposed == nil {
		call.Op = PlanDestroy
	}
	planned, replace := r.Block.plan(call)
	reply := s.handle(ctx, call, Reply{State: planned, Replace: replace, Private: call.Private, Identity: call.Identity})
	resp := &v6.PlanResourceChangeResponse{
		PlannedState: reply.state(r.Block), PlannedPrivate: []byte(reply.Private), PlannedIdentity: r.encodeIdentity(reply),
		Diagnostics: reply.diagnostics(), UnsafeToUseLegacyTypeSystem: s.Legacy,
	}
	for _, path := range reply.Replace {
		resp.RequiresReplace = append(resp.RequiresReplace, path.wire())
	}
	return resp, reply.Fail
}

func (s server) ApplyResourceChange(ctx context.Context, req *v6.ApplyResourceChangeRequest) (*v6.ApplyResourceChangeResponse, error) {
	r := s.Resources[req.TypeName]
	call := Call{
		Op: Update, Type: req.TypeName, Config: r.Block.decode(req.Config), Prior: r.Block.decode(req.PriorState),
		Planned: r.Block.decode(req.PlannedState), Private: string(req.PlannedPrivate), Identity: r.decodeIdentity(req.PlannedIdentity),
	}
	if call.Planned == nil {
		call.Op = Delete
	} else if call.Prior == nil {
		call.Op = Create
	}
	reply := s.handle(ctx, call, Reply{State: s.apply(r.Block, call.Planned), Private: call.Private, Identity: call.Identity})
	return &v6.ApplyResourceChangeResponse{
		NewState: reply.state(r.Block), Private: []byte(reply.Private), NewIdentity: r.encodeIdentity(reply),
		Diagnostics: reply.diagnostics(), UnsafeToUseLegacyTypeSystem: s.Legacy,
	}, reply.Fail
}

func (s server) ImportResourceState(ctx context.Context, req *v6.ImportResourceStateRequest) (*v6.ImportResourceStateResponse, error) {
	r := s.Resources[req.TypeName]
	call := Call{Op: Import, Type: req.TypeName, ID: req.ID, Identity: r.decodeIdentity(req.Identity)}
	reply := s.handle(ctx, call, Reply{State: Object{"id": req.ID}, Identity: call.Identity})
	resp := &v6.ImportResourceStateResponse{Diagnostics: reply.diagnostics()}
	for _, stub := range append([]Reply{reply}, reply.More...) {
		resp.ImportedResources = append(resp.ImportedResources, &v6.ImportedResource{
			TypeName: req.TypeName, State: stub.state(r.Block), Private: []byte(stub.Private), Identity: r.encodeIdentity(stub),
		})
	}
	return resp, reply.Fail
}

func (server) GenerateResourceConfig(context.Context, *v6.GenerateResourceConfigRequest) (*v6.GenerateResourceConfigResponse, error) {
	return nil, errUnimplemented
}

// load reads stored JSON strictly, as a provider does that has no upgrader for it.
func (b Block) load(raw *v6.RawState) Reply {
	value, err := raw.Unmarshal(b.objectType())
	if err != nil {
		return Reply{Error: "cannot read the stored state: " + err.Error()}
	}
	state, _ := fromValue(b.objectType(), value).(Object)
	return Reply{State: state}
}

func (r Resource) decodeIdentity(identity *v6.ResourceIdentityData) Object {
	if identity == nil || identity.IdentityData == nil {
		return nil
	}
	return r.Identity.decode(identity.IdentityData)
}

func (r Resource) encodeIdentity(reply Reply) *v6.ResourceIdentityData {
	if reply.Identity == nil {
		return nil
	}
	return &v6.ResourceIdentityData{IdentityData: r.Identity.encode(reply.Identity)}
}
