package mapped

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	dataschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/metaschema"
	configschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Framework returns shop as Framework has it.
func Framework() provider.Provider { return shop{} }

type shop struct{}

var atMostOne = []validator.List{listvalidator.SizeAtMost(1)}

func (shop) Metadata(_ context.Context, _ provider.MetadataRequest, r *provider.MetadataResponse) {
	r.TypeName = "shop"
}

func (shop) Schema(_ context.Context, _ provider.SchemaRequest, r *provider.SchemaResponse) {
	text := configschema.StringAttribute{Optional: true}
	r.Schema.Attributes = map[string]configschema.Attribute{"endpoint": text, "retries": configschema.Int64Attribute{Optional: true}}
	r.Schema.Blocks = map[string]configschema.Block{"login": configschema.ListNestedBlock{
		Validators:   atMostOne,
		NestedObject: configschema.NestedBlockObject{Attributes: map[string]configschema.Attribute{"account": text, "user": text}},
	}}
}

func (shop) MetaSchema(_ context.Context, _ provider.MetaSchemaRequest, r *provider.MetaSchemaResponse) {
	r.Schema.Attributes = map[string]metaschema.Attribute{"module_name": metaschema.StringAttribute{Optional: true}}
}

func (shop) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}

func (shop) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{func() datasource.DataSource { return price{} }}
}

func (shop) Resources(context.Context) []func() resource.Resource {
	type attributes = map[string]schema.Attribute
	text, computed := schema.StringAttribute{Optional: true}, schema.StringAttribute{Computed: true}
	replaces := []planmodifier.String{stringplanmodifier.RequiresReplace()}
	zone := schema.StringAttribute{Optional: true, PlanModifiers: replaces}
	cart := object{"shop_cart", schema.Schema{
		Attributes: attributes{
			"id": computed, "etag": computed, "title": text, "note": text, "zone": zone,
			"size":     schema.Float64Attribute{Optional: true},
			"serial":   schema.Int64Attribute{Optional: true},
			"gift":     schema.BoolAttribute{Optional: true},
			"password": schema.StringAttribute{Optional: true, Sensitive: true},
			"tag":      schema.ListAttribute{Optional: true, ElementType: types.StringType},
		},
		Blocks: map[string]schema.Block{
			"billing": schema.ListNestedBlock{Validators: atMostOne, NestedObject: schema.NestedBlockObject{Attributes: attributes{"label": text, "city": text}}},
			"rule": schema.ListNestedBlock{NestedObject: schema.NestedBlockObject{Attributes: attributes{
				"label": text, "port": schema.Int64Attribute{Optional: true}, "limit": schema.ListAttribute{Optional: true, ElementType: types.Int64Type},
			}}},
		},
	}}
	line := object{"shop_order_line", schema.Schema{Attributes: attributes{
		"id": computed, "etag": computed, "note": text, "zone": zone, "name": schema.StringAttribute{Required: true, PlanModifiers: replaces},
	}}}
	return []func() resource.Resource{func() resource.Resource { return cart }, func() resource.Resource { return line }}
}

type object struct {
	name   string
	schema schema.Schema
}

func (o object) Metadata(_ context.Context, _ resource.MetadataRequest, r *resource.MetadataResponse) {
	r.TypeName = o.name
}

func (o object) Schema(_ context.Context, _ resource.SchemaRequest, r *resource.SchemaResponse) {
	r.Schema = o.schema
}

func (object) Create(ctx context.Context, req resource.CreateRequest, r *resource.CreateResponse) {
	r.State.Raw = req.Plan.Raw
	r.Diagnostics = append(r.State.SetAttribute(ctx, path.Root("id"), objectID), r.State.SetAttribute(ctx, path.Root("etag"), etag)...)
}

func (object) Update(ctx context.Context, req resource.UpdateRequest, r *resource.UpdateResponse) {
	r.State.Raw = req.Plan.Raw
	r.Diagnostics = append(r.State.SetAttribute(ctx, path.Root("id"), objectID), r.State.SetAttribute(ctx, path.Root("etag"), etag)...)
}

func (object) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (object) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

type price struct{}

func (price) Metadata(_ context.Context, _ datasource.MetadataRequest, r *datasource.MetadataResponse) {
	r.TypeName = "shop_price"
}

func (price) Schema(_ context.Context, _ datasource.SchemaRequest, r *datasource.SchemaResponse) {
	r.Schema.Attributes = map[string]dataschema.Attribute{"item": dataschema.StringAttribute{Required: true}, "etag": dataschema.StringAttribute{Computed: true}}
}

func (price) Read(ctx context.Context, req datasource.ReadRequest, r *datasource.ReadResponse) {
	r.State.Raw = req.Config.Raw
	r.Diagnostics = r.State.SetAttribute(ctx, path.Root("etag"), etag)
}
