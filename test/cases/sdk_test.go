package cases

import (
	"context"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/trestle-dev/trestle/test/script"
)

// sdkResource is a resource on the real SDKv2 that keeps whatever it is given.
func sdkResource(fields map[string]*schema.Schema) *schema.Resource {
	return &schema.Resource{
		Schema: fields,
		CreateContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			d.SetId("k1")
			return nil
		},
		ReadContext: schema.NoopContext, UpdateContext: schema.NoopContext, DeleteContext: schema.NoopContext,
		Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
	}
}

func sdkProvider(box *schema.Resource) *schema.Provider {
	return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"demo_box": box}}
}

func sdkWorld(t *testing.T, box *schema.Resource) *world {
	return emptyWorld(t).attach(script.Attach5(t, sdkProvider(box).GRPCProvider()), "1.0.0")
}

// frameworkProvider is a provider on the real Plugin Framework, with one resource.
type frameworkProvider struct{ box resource.Resource }

func frameworkWorld(t *testing.T, box resource.Resource) *world {
	return emptyWorld(t).attach(script.Attach(t, providerserver.NewProtocol6(frameworkProvider{box})()), "1.0.0")
}

func (frameworkProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "demo"
}

func (frameworkProvider) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (frameworkProvider) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}

func (frameworkProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p frameworkProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return p.box }}
}
