// Command terraform-provider-keeper shows whether private state survives. A keeper_box puts its first label in its
// private state, and every update reports what it finds there as first_label.
package main

import (
	"context"
	"encoding/json"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

func main() {
	options := providerserver.ServeOpts{Address: "example.com/trestle/keeper"}
	if err := providerserver.Serve(context.Background(), func() provider.Provider { return keeper{} }, options); err != nil {
		log.Fatal(err)
	}
}

type keeper struct{}

func (keeper) Metadata(context.Context, provider.MetadataRequest, *provider.MetadataResponse)    {}
func (keeper) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)          {}
func (keeper) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}
func (keeper) DataSources(context.Context) []func() datasource.DataSource                        { return nil }

func (keeper) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return box{} }}
}

type box struct {
	Label      string       `tfsdk:"label"`
	FirstLabel types.String `tfsdk:"first_label"`
}

func (box) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "keeper_box"
}

func (box) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"label":       schema.StringAttribute{Required: true},
		"first_label": schema.StringAttribute{Computed: true},
	}
}

func (b box) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics.Append(req.Plan.Get(ctx, &b)...)
	label, _ := json.Marshal(b.Label) // A string always encodes.
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, "label", label)...)
	resp.Diagnostics.Append(resp.State.Set(ctx, box{Label: b.Label})...)
}

func (b box) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics.Append(req.Plan.Get(ctx, &b)...)
	private, diagnostics := req.Private.GetKey(ctx, "label")
	resp.Diagnostics.Append(diagnostics...)
	var first string
	if err := json.Unmarshal(private, &first); err != nil {
		resp.Diagnostics.AddError("The private state is lost", err.Error())
	}
	b.FirstLabel = types.StringValue(first)
	resp.Diagnostics.Append(resp.State.Set(ctx, b)...)
}

func (box) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (box) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
