// Package shop is the provider acme/shop of the manual's examples.
package shop

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

type attributes = map[string]*schema.Schema

// SDK returns the part that is written with SDKv2. Its objects live in this process's memory, whatever the endpoint.
func SDK() *schema.Provider {
	return &schema.Provider{
		Schema:       attributes{"endpoint": text()},
		ResourcesMap: map[string]*schema.Resource{"shop_cart": container("carts/"), "shop_basket": container("baskets/")},
	}
}

func text() *schema.Schema { return &schema.Schema{Type: schema.TypeString, Optional: true} }

func list(element any) *schema.Schema {
	return &schema.Schema{Type: schema.TypeList, Optional: true, Elem: element}
}

func positive(size any, _ string) (warnings []string, errs []error) {
	if size.(int) <= 0 {
		errs = append(errs, errors.New("the size must be positive"))
	}
	return nil, errs
}

// sizes holds the size of each object, by its id.
var sizes sync.Map

func container(prefix string) *schema.Resource {
	write := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		d.SetId(prefix + d.Get("name").(string))
		sizes.Store(d.Id(), d.Get("size"))
		return nil
	}
	return &schema.Resource{
		Schema: attributes{
			"name":  {Type: schema.TypeString, Required: true, ForceNew: true},
			"size":  {Type: schema.TypeInt, Optional: true, ValidateFunc: positive},
			"rule":  list(&schema.Resource{Schema: attributes{"limit": list(&schema.Schema{Type: schema.TypeInt})}}),
			"title": text(), "owner": text(), "policy": text(), "tier": text(), "bundle": text(),
		},
		Importer:      &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		CreateContext: write,
		UpdateContext: write,
		ReadContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			size, found := sizes.Load(d.Id())
			if !found {
				d.SetId("")
				return nil
			}
			return diag.FromErr(errors.Join(d.Set("name", strings.TrimPrefix(d.Id(), prefix)), d.Set("size", size)))
		},
		DeleteContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			sizes.Delete(d.Id())
			return nil
		},
	}
}

// New returns the part that is written with the Plugin Framework. Nothing has moved to it yet.
func New() provider.Provider { return empty{} }

type empty struct{}

func (empty) Metadata(context.Context, provider.MetadataRequest, *provider.MetadataResponse)    {}
func (empty) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)          {}
func (empty) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}
func (empty) DataSources(context.Context) []func() datasource.DataSource                        { return nil }
func (empty) Resources(context.Context) []func() resource.Resource                              { return nil }
