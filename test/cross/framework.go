package cross

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

func frameworkProvider(_ context.Context, resources map[string]Schema) (tfprotov6.ProviderServer, error) {
	return providerserver.NewProtocol6WithError(frameworkResources(resources))()
}

type frameworkResources map[string]Schema

func (frameworkResources) Metadata(context.Context, provider.MetadataRequest, *provider.MetadataResponse) {
}

func (frameworkResources) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (frameworkResources) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}

func (frameworkResources) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p frameworkResources) Resources(context.Context) []func() resource.Resource {
	var all []func() resource.Resource
	for name, fields := range p {
		all = append(all, func() resource.Resource { return frameworkResource{name, fields} })
	}
	return all
}

// frameworkResource leaves the name of the last call in its private bytes, so that a transcript
// shows which answer each call was given them from.
type frameworkResource struct {
	name   string
	fields Schema
}

func (r frameworkResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.name
}

func (r frameworkResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes, blocks := frameworkFields(r.fields)
	resp.Schema = schema.Schema{Attributes: attributes, Blocks: blocks}
}

func (frameworkResource) ModifyPlan(ctx context.Context, _ resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, "by", []byte(`"plan"`))...)
}

func (frameworkResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var err error
	if resp.State.Raw, err = settle(req.Plan.Raw, onCreate); err != nil {
		resp.Diagnostics.AddError("create", err.Error())
	}
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, "by", []byte(`"create"`))...)
}

func (frameworkResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var err error
	if resp.State.Raw, err = settle(req.Plan.Raw, onUpdate); err != nil {
		resp.Diagnostics.AddError("update", err.Error())
	}
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, "by", []byte(`"update"`))...)
}

func (frameworkResource) Read(ctx context.Context, _ resource.ReadRequest, resp *resource.ReadResponse) {
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, "by", []byte(`"read"`))...)
}

func (frameworkResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
