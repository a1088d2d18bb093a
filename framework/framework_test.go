package framework

import (
	"context"
	"reflect"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	data "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	res "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

func TestHintsAtAnyDepth(t *testing.T) {
	leaves := map[string]res.Attribute{
		"on":   res.BoolAttribute{Default: booldefault.StaticBool(false)},
		"zone": &res.StringAttribute{Default: stringdefault.StaticString("a"), PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
	}
	root := schemaHint(res.Schema{
		Attributes: map[string]res.Attribute{
			"single": res.SingleNestedAttribute{Attributes: leaves},
			"map":    res.MapNestedAttribute{NestedObject: res.NestedAttributeObject{Attributes: leaves}},
			"object": res.ObjectAttribute{AttributeTypes: map[string]attr.Type{"counts": types.MapType{ElemType: types.Int64Type}}},
			"maybe":  res.StringAttribute{PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplaceIf(nil, "Sometimes.", "")}},
			"any":    res.DynamicAttribute{},
			"either": res.ListAttribute{
				ElementType: types.StringType, Validators: []validator.List{listvalidator.Any(listvalidator.SizeAtMost(1), listvalidator.SizeAtLeast(5))},
			},
		},
		Blocks: map[string]res.Block{"outer": res.SingleNestedBlock{Blocks: map[string]res.Block{"set": res.SetNestedBlock{
			Validators: []validator.Set{setvalidator.SizeBetween(1, 1)}, NestedObject: res.NestedBlockObject{Attributes: leaves},
		}}}},
	})
	for path, want := range map[string]upstream.Hint{
		"single.on": {Default: false}, "map.zone": {Default: "a", ForceNew: true}, "object.counts": {Integer: true},
		"outer.set": {Single: true}, "outer.set.zone": {Default: "a", ForceNew: true},
		"maybe": {}, "any": {}, "either": {}, "absent": {},
	} {
		got := root
		for name := range strings.SplitSeq(path, ".") {
			got = got.Inner(name)
		}
		if got.Inner = nil; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", path, got, want)
		}
	}
}

// A catalog has a data source for each name, and notes those whose schemas are built.
type catalog struct {
	provider.Provider
	names, built []string
}

func (*catalog) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "shop"
}

func (*catalog) Resources(context.Context) []func() resource.Resource { return nil }

func (c *catalog) DataSources(context.Context) (all []func() datasource.DataSource) {
	for _, name := range c.names {
		all = append(all, func() datasource.DataSource { return item{catalog: c, name: name} })
	}
	return all
}

type item struct {
	datasource.DataSource
	catalog *catalog
	name    string
}

func (i item) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + i.name
}

func (i item) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	i.catalog.built = append(i.catalog.built, i.name)
	resp.Schema.Attributes = map[string]data.Attribute{"size": data.Int64Attribute{}}
}

func TestOnlyTheMemberAskedForIsBuilt(t *testing.T) {
	c := &catalog{names: []string{"cart", "till"}}
	part := Provider(func() provider.Provider { return c })()
	if _, found := part.Hint(upstream.Resource, "shop_till"); found {
		t.Error("a data source was taken for a resource")
	}
	if hint, found := part.Hint(upstream.DataSource, "shop_till"); !found || !hint.Inner("size").Integer {
		t.Error("the data source's size is no integer")
	}
	if !reflect.DeepEqual(c.built, []string{"till"}) {
		t.Errorf("built the schemas of %v, want only till", c.built)
	}
}
