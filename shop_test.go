package trestle_test

import (
	"context"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/framework"
	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/sdkv2"
	"github.com/trestle-dev/trestle/test/script"
)

type props = trestle.Properties

const cart = "shop:index/cart:Cart"

// shops are one provider, written in each SDK. Its carts live in state alone.
var shops = map[string]trestle.Upstream{
	"sdkv2":     sdkv2.Provider(sdkShop),
	"framework": framework.Provider(func() provider.Provider { return frameworkShop{} }),
}

func shop(parts ...trestle.Upstream) trestle.Provider {
	return trestle.Provider{Mapping: []byte("name: shop\nversion: 1.0.0\n"), Upstream: parts}
}

func eachShop(t *testing.T, test func(*testing.T, trestle.Provider)) {
	for name, upstream := range shops {
		t.Run(name, func(t *testing.T) { test(t, shop(upstream)) })
	}
}

func sdkShop() *sdk.Provider {
	nothing := func(context.Context, *sdk.ResourceData, any) diag.Diagnostics { return nil }
	return &sdk.Provider{
		Schema: map[string]*sdk.Schema{"max_retries": {Type: sdk.TypeInt, Optional: true}},
		ResourcesMap: map[string]*sdk.Resource{"shop_cart": {
			SchemaVersion: 1,
			Schema: map[string]*sdk.Schema{
				"name":  {Type: sdk.TypeString, Required: true, ForceNew: true},
				"label": {Type: sdk.TypeString, Optional: true},
				"size":  {Type: sdk.TypeInt, Optional: true, Default: 3},
				"price": {Type: sdk.TypeFloat, Optional: true},
				"port":  {Type: sdk.TypeList, Optional: true, MaxItems: 10, Elem: &sdk.Schema{Type: sdk.TypeInt}},
				"owner": {Type: sdk.TypeList, Optional: true, MaxItems: 1, Elem: &sdk.Schema{Type: sdk.TypeString}},
				"rule": {Type: sdk.TypeList, Optional: true, MaxItems: 1, Elem: &sdk.Resource{
					Schema: map[string]*sdk.Schema{"limit": {Type: sdk.TypeInt, Optional: true}},
				}},
			},
			CreateContext: func(_ context.Context, d *sdk.ResourceData, _ any) diag.Diagnostics {
				d.SetId(d.Get("name").(string))
				return nil
			},
			ReadContext: nothing, UpdateContext: nothing, DeleteContext: nothing,
		}},
	}
}

type frameworkShop struct{}

func (frameworkShop) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "shop"
}

func (frameworkShop) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]providerschema.Attribute{"max_retries": providerschema.Int64Attribute{Optional: true}}
}

func (frameworkShop) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}

func (frameworkShop) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (frameworkShop) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return frameworkCart{} }}
}

type frameworkCart struct{}

func (frameworkCart) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_cart"
}

func (frameworkCart) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Version = 1
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id":    schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
		"name":  schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
		"label": schema.StringAttribute{Optional: true},
		"size":  schema.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(3)},
		"price": schema.Float64Attribute{Optional: true},
		"port":  schema.ListAttribute{Optional: true, ElementType: types.Int32Type, Validators: []validator.List{listvalidator.SizeAtMost(10)}},
		"owner": schema.ListAttribute{Optional: true, ElementType: types.StringType, Validators: []validator.List{listvalidator.SizeAtMost(1)}},
	}
	resp.Schema.Blocks = map[string]schema.Block{"rule": schema.ListNestedBlock{
		Validators:   []validator.List{listvalidator.SizeBetween(0, 1)},
		NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{"limit": schema.Int64Attribute{Optional: true}}},
	}}
}

func (frameworkCart) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var name string
	resp.State.Raw = req.Plan.Raw
	resp.Diagnostics.Append(req.Plan.GetAttribute(ctx, path.Root("name"), &name)...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("id"), name)...)
}

// Update marks the private state, and warns when it finds the mark.
func (frameworkCart) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	if mark, _ := req.Private.GetKey(ctx, "updated"); mark != nil {
		resp.Diagnostics.AddWarning("Updated before", string(mark))
	}
	resp.State.Raw = req.Plan.Raw
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, "updated", []byte("true"))...)
}

func (frameworkCart) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (frameworkCart) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

// newStack returns an empty stack whose package "shop" is the provider.
func newStack(p trestle.Provider, config props) *enginetest.Single {
	return &enginetest.Single{Plugin: enginetest.Compiled("shop", p), Config: config}
}

// connect serves a provider until the test ends, for the calls that no deployment makes.
func connect(t *testing.T, p trestle.Provider) *enginetest.Client {
	t.Helper()
	client, err := enginetest.Compiled("shop", p).Connect(t.Context())
	noError(t, err)
	t.Cleanup(func() { noError(t, client.Close()) })
	return client
}

// configure runs a program that declares only the provider.
func configure(t *testing.T, p trestle.Provider, config props) error {
	_, err := newStack(p, config).Configure(t.Context())
	return err
}

func up(t *testing.T, stack *enginetest.Single, goal enginetest.Resource) enginetest.Outcome {
	t.Helper()
	outcome, err := stack.Up(t.Context(), goal)
	noError(t, err)
	return outcome
}

// lastCall returns the last of a scripted provider's calls of one kind.
func lastCall(calls []script.Call, op script.Op) (last script.Call) {
	for _, call := range calls {
		if call.Op == op {
			last = call
		}
	}
	return last
}

func goal(inputs props) enginetest.Resource {
	return enginetest.Resource{Type: cart, Name: "mine", Inputs: inputs}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("want an error with %q, got %v", part, err)
		}
	}
}

func wantEqual(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
