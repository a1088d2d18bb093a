package cross

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// A case may change to a new release of its provider part of the way through. The recorder plays that release
// for every SDK alike: it raises the resource's schema version by one, and rewrites state of the old version.

func (r recorder) GetProviderSchema(
	ctx context.Context, req *tfprotov6.GetProviderSchemaRequest,
) (*tfprotov6.GetProviderSchemaResponse, error) {
	resp, err := r.ProviderServer.GetProviderSchema(ctx, req)
	if err != nil {
		return nil, err
	}
	released := *resp
	released.ResourceSchemas = maps.Clone(resp.ResourceSchemas)
	for name, schema := range resp.ResourceSchemas {
		if r.tapes[name].newRelease.Load() {
			released.ResourceSchemas[name] = &tfprotov6.Schema{Version: schema.Version + 1, Block: schema.Block}
		}
	}
	return &released, nil
}

// upgrade has the SDK read the stored state. If that is from the old release, it
// sets each string that only the provider can set to "upgraded", but for the id.
func (r recorder) upgrade(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	t := r.tapes[req.TypeName]
	asSDKHasIt := *req
	asSDKHasIt.Version = t.firstVersion
	resp, err := r.ProviderServer.UpgradeResourceState(ctx, &asSDKHasIt)
	if err != nil || resp.UpgradedState == nil || !t.newRelease.Load() || req.Version > t.firstVersion {
		return resp, err
	}

	state, err := resp.UpgradedState.Unmarshal(t.typ)
	if err != nil {
		return nil, err
	}
	attributes := as[map[string]tftypes.Value](state)
	for name, f := range t.root.fields {
		if f.kind() == "string" && !f.settable() && name != "id" {
			attributes[name] = tftypes.NewValue(tftypes.String, "upgraded")
		}
	}
	upgraded, err := tfprotov6.NewDynamicValue(t.typ, tftypes.NewValue(t.typ, attributes))
	resp.UpgradedState = &upgraded
	return resp, err
}
