// Package mapped tests each feature of a mapping. It has one provider, shop, written twice: with SDKv2 and with
// Framework. Both keep their objects in state alone.
package mapped

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// The values that shop computes.
const (
	objectID = "id-1"
	etag     = "etag-1"
)

// SDKv2 returns shop as SDKv2 has it.
func SDKv2() *schema.Provider {
	type attributes = map[string]*schema.Schema
	optional := func(t schema.ValueType) *schema.Schema { return &schema.Schema{Type: t, Optional: true} }
	list := func(maxItems int, elem any) *schema.Schema {
		return &schema.Schema{Type: schema.TypeList, Optional: true, MaxItems: maxItems, Elem: elem}
	}
	write := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		d.SetId(objectID)
		return diag.FromErr(d.Set("etag", etag))
	}
	resource := func(own attributes) *schema.Resource {
		own["etag"] = &schema.Schema{Type: schema.TypeString, Computed: true}
		return &schema.Resource{
			Schema: own, UseJSONNumber: true, CreateContext: write, UpdateContext: write, ReadContext: schema.NoopContext, DeleteContext: schema.NoopContext,
			CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
				if len(d.GetChangedKeysPrefix("")) == 0 {
					return nil
				}
				return d.SetNewComputed("etag")
			},
		}
	}
	return &schema.Provider{
		Schema: attributes{
			"endpoint": optional(schema.TypeString),
			"retries":  optional(schema.TypeInt),
			"login":    list(1, &schema.Resource{Schema: attributes{"account": optional(schema.TypeString), "user": optional(schema.TypeString)}}),
		},
		ProviderMetaSchema: attributes{"module_name": optional(schema.TypeString)},
		ResourcesMap: map[string]*schema.Resource{
			"shop_cart": resource(attributes{
				"title":    optional(schema.TypeString),
				"note":     optional(schema.TypeString),
				"size":     optional(schema.TypeFloat),
				"serial":   optional(schema.TypeInt),
				"gift":     optional(schema.TypeBool),
				"zone":     {Type: schema.TypeString, Optional: true, ForceNew: true},
				"password": {Type: schema.TypeString, Optional: true, Sensitive: true},
				"tag":      list(0, &schema.Schema{Type: schema.TypeString}),
				"billing":  list(1, &schema.Resource{Schema: attributes{"label": optional(schema.TypeString), "city": optional(schema.TypeString)}}),
				"rule": list(0, &schema.Resource{Schema: attributes{
					"label": optional(schema.TypeString), "port": optional(schema.TypeInt), "limit": list(0, &schema.Schema{Type: schema.TypeInt}),
				}}),
			}),
			"shop_order_line": resource(attributes{
				"name": {Type: schema.TypeString, Required: true, ForceNew: true},
				"note": optional(schema.TypeString),
				"zone": {Type: schema.TypeString, Optional: true, ForceNew: true},
			}),
		},
		DataSourcesMap: map[string]*schema.Resource{
			"shop_price": {ReadContext: write, Schema: attributes{
				"item": {Type: schema.TypeString, Required: true}, "etag": {Type: schema.TypeString, Computed: true},
			}},
		},
	}
}
