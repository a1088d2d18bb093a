// Package notes is a small Terraform provider that keeps notes and checklists as files in a folder.
//
// Like many real providers it is written with two SDKs: notes_note with SDKv2, and notes_checklist with the Plugin
// Framework. Nothing in it knows about Pulumi or Trestle.
package notes

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// The halves of a muxed provider must describe their config in the same words.
const folderDescription = "The folder that holds the files. It is created if it does not exist."

// SDKv2 returns the half of the provider that serves notes_note.
func SDKv2() *schema.Provider {
	return &schema.Provider{
		Schema: map[string]*schema.Schema{
			"folder": {Type: schema.TypeString, Required: true, Description: folderDescription},
		},
		ResourcesMap: map[string]*schema.Resource{"notes_note": noteResource()},
		ConfigureContextFunc: func(_ context.Context, config *schema.ResourceData) (any, diag.Diagnostics) {
			return folder(config.Get("folder").(string)), nil
		},
	}
}

// Framework returns the half of the provider that serves notes_checklist.
func Framework() provider.Provider { return frameworkProvider{} }

type frameworkProvider struct{}

func (frameworkProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "notes"
}

func (frameworkProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]providerschema.Attribute{
		"folder": providerschema.StringAttribute{Required: true, Description: folderDescription},
	}
}

func (frameworkProvider) Configure(
	ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse,
) {
	var dir types.String
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("folder"), &dir)...)
	resp.ResourceData = folder(dir.ValueString())
}

func (frameworkProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return &checklistResource{} }}
}

func (frameworkProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }
