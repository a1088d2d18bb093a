package cross

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// bare is a provider that leaves all it can to the core: it plans what is proposed, and names
// every replace field as a reason for replacement whether it changed or not.
type bare struct {
	tfprotov6.ProviderServer // has no resources; answers the calls about the provider itself

	resources map[string]Field
}

func bareProvider(ctx context.Context, resources map[string]Schema) (tfprotov6.ProviderServer, error) {
	empty, err := frameworkProvider(ctx, nil)
	p := bare{empty, map[string]Field{}}
	for name, fields := range resources {
		p.resources[name] = Field{shape: []string{"block"}, fields: fields}
	}
	return p, err
}

func (p bare) GetMetadata(ctx context.Context, req *tfprotov6.GetMetadataRequest) (*tfprotov6.GetMetadataResponse, error) {
	resp, err := p.ProviderServer.GetMetadata(ctx, req)
	if err != nil {
		return nil, err
	}
	for name := range p.resources {
		resp.Resources = append(resp.Resources, tfprotov6.ResourceMetadata{TypeName: name})
	}
	return resp, nil
}

func (p bare) GetProviderSchema(ctx context.Context, req *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	resp, err := p.ProviderServer.GetProviderSchema(ctx, req)
	if err != nil {
		return nil, err
	}
	for name, root := range p.resources {
		resp.ResourceSchemas[name] = &tfprotov6.Schema{Block: bareBlock(root.fields)}
	}
	return resp, nil
}

func bareBlock(fields Schema) *tfprotov6.SchemaBlock {
	block := &tfprotov6.SchemaBlock{}
	for _, name := range sorted(fields) {
		f := fields[name]
		// Blocks and nested attributes number their nesting modes alike.
		nesting := map[string]int{"block": 1, "nested": 1, "list": 2, "set": 3, "map": 4}[f.kind()]
		if f.isBlock() {
			nested := &tfprotov6.SchemaNestedBlock{
				TypeName: name, Block: bareBlock(f.fields), Nesting: tfprotov6.SchemaNestedBlockNestingMode(nesting),
				MinItems: int64(f.count("min1")), MaxItems: int64(f.count("max1")),
			}
			if f.is("group") {
				nested.Nesting = tfprotov6.SchemaNestedBlockNestingModeGroup
			}
			block.BlockTypes = append(block.BlockTypes, nested)
			continue
		}
		attribute := &tfprotov6.SchemaAttribute{
			Name: name, Required: f.is("required"), Optional: f.optional(), Computed: f.is("computed"), Sensitive: f.is("sensitive"),
			WriteOnly: f.is("writeonly"),
		}
		if f.leaf() == "nested" {
			attribute.NestedType = &tfprotov6.SchemaObject{Attributes: bareBlock(f.fields).Attributes, Nesting: tfprotov6.SchemaObjectNestingMode(nesting)}
		} else {
			attribute.Type = f.typ()
		}
		block.Attributes = append(block.Attributes, attribute)
	}
	return block
}

func (bare) ValidateResourceConfig(context.Context, *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return &tfprotov6.ValidateResourceConfigResponse{}, nil
}

func (p bare) UpgradeResourceState(_ context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	t := p.resources[req.TypeName].typ()
	v, err := req.RawState.Unmarshal(t)
	if err != nil {
		return nil, err
	}
	state, err := tfprotov6.NewDynamicValue(t, v)
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: &state}, err
}

func (bare) ReadResource(_ context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	return &tfprotov6.ReadResourceResponse{NewState: req.CurrentState, Private: []byte("read")}, nil
}

func (p bare) PlanResourceChange(_ context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	root := p.resources[req.TypeName]
	proposed, err := req.ProposedNewState.Unmarshal(root.typ())
	if err != nil {
		return nil, err
	}
	resp := &tfprotov6.PlanResourceChangeResponse{PlannedPrivate: []byte("plan")}
	planned, err := tftypes.Transform(proposed, func(path *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		f := root.at(path)
		if f.is("replace") {
			resp.RequiresReplace = append(resp.RequiresReplace, path)
		}
		if f.is("writeonly") {
			return tftypes.NewValue(f.typ(), nil), nil
		}
		if f.is("computed") && v.IsNull() {
			return tftypes.NewValue(f.typ(), tftypes.UnknownValue), nil
		}
		return v, nil
	})
	if err != nil {
		return nil, err
	}
	state, err := tfprotov6.NewDynamicValue(root.typ(), planned)
	resp.PlannedState = &state
	return resp, err
}

func (p bare) ApplyResourceChange(_ context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	t := p.resources[req.TypeName].typ()
	planned, err := req.PlannedState.Unmarshal(t)
	if err != nil {
		return nil, err
	}
	applied, err := settle(planned, onUpdate)
	if err != nil {
		return nil, err
	}
	state, err := tfprotov6.NewDynamicValue(t, applied)
	return &tfprotov6.ApplyResourceChangeResponse{NewState: &state, Private: []byte("apply")}, err
}

// at finds the field at a path. Inside a tuple or a dynamic value there is none.
func (f Field) at(path *tftypes.AttributePath) Field {
	for _, step := range path.Steps() {
		if name, ok := step.(tftypes.AttributeName); ok {
			f = f.fields[string(name)]
		} else if len(f.shape) > 1 {
			f = f.elem()
		} else {
			return Field{}
		}
	}
	return f
}
