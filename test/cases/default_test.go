package cases

import (
	"context"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	framework "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

// Both SDKs serve the same resource here: defaults of three types at the top, and one in each kind of block.
func TestDefaults(t *testing.T) {
	t.Parallel()
	given, filled := list{obj{"key": "a"}, obj{"key": "b", "port": 22}}, list{obj{"key": "a", "port": 80}, obj{"key": "b", "port": 22}}
	inputs := obj{"lists": given, "sets": given}
	outputs := obj{"mode": "safe", "retries": 2, "enabled": true, "lists": filled, "sets": filled}

	for name, start := range map[string]func(*testing.T, func(config obj)) *world{"Framework": frameworkDefaults, "SDKv2": sdkDefaults} {
		scenario(t, name, func(t *testing.T) {
			configs := make(chan obj, 100)
			w := start(t, func(config obj) { configs <- config })
			everyConfigIs := func(want obj) {
				t.Helper()
				equal(t, len(configs) >= 2, true) // A plan and an apply.
				for len(configs) > 0 {
					equal(t, <-configs, want)
				}
			}
			equal(t, setOutputs(w.preview(enginetest.Create, inputs).State.Outputs), outputs)
			w.up(enginetest.Create, inputs)
			everyConfigIs(inputs)
			equal(t, []obj{w.inputs(), w.outputs()}, []obj{inputs, outputs})
			w.refresh(enginetest.Same)
			equal(t, []obj{w.inputs(), w.outputs()}, []obj{inputs, outputs})
			noted := with(inputs, obj{"note": "n"})
			for len(configs) > 0 {
				<-configs
			}
			equal(t, w.up(enginetest.Update, noted).Changes, paths{"note": "ADD"})
			everyConfigIs(noted)

			w.clean(with(noted, obj{"retries": 2}))
			w.up(enginetest.Update, with(noted, obj{"retries": 0, "enabled": false}))
			equal(t, w.outputs(), with(outputs, obj{"note": "n", "retries": 0, "enabled": false}))
			equal(t, w.up(enginetest.Update, noted).Changes, paths{"retries": "UPDATE", "enabled": "UPDATE"})
			equal(t, w.outputs(), with(outputs, obj{"note": "n"}))

			// The imported object has its default mode and port, and a zero and a false that are not defaults.
			ok(t, w.tryImport("found"))
			one := list{obj{"key": "a"}}
			equal(t, w.inputs(), obj{"retries": 0, "enabled": false, "lists": given, "sets": one})
			w.clean(w.inputs())
		})
	}
}

var foundWithDefaults = obj{
	"id": "found", "mode": "safe", "retries": 0, "enabled": false,
	"lists": list{obj{"key": "a", "port": 80}, obj{"key": "b", "port": 22}}, "sets": list{obj{"key": "a", "port": 80}},
}

// fromCty reads SDKv2's values as a scripted provider does its own, as far as this resource needs.
func fromCty(config cty.Value) obj {
	object := obj{}
	for name, value := range config.AsValueMap() {
		switch {
		case value.IsNull():
		case value.Type() == cty.String:
			object[name] = value.AsString()
		case value.Type() == cty.Bool:
			object[name] = value.True()
		case value.Type() == cty.Number:
			object[name], _ = value.AsBigFloat().Float64()
		default:
			items := list{}
			for _, item := range value.AsValueSlice() {
				items = append(items, fromCty(item))
			}
			object[name] = items
		}
	}
	return object
}

func sdkDefaults(t *testing.T, seen func(config obj)) *world {
	item := &schema.Resource{Schema: map[string]*schema.Schema{
		"key": {Type: schema.TypeString, Required: true}, "port": {Type: schema.TypeInt, Optional: true, Default: 80},
	}}
	box := sdkResource(map[string]*schema.Schema{
		"note":    {Type: schema.TypeString, Optional: true},
		"mode":    {Type: schema.TypeString, Optional: true, DefaultFunc: func() (any, error) { return "safe", nil }},
		"retries": {Type: schema.TypeInt, Optional: true, Default: 2},
		"enabled": {Type: schema.TypeBool, Optional: true, Default: true},
		"lists":   {Type: schema.TypeList, Optional: true, Elem: item},
		"sets":    {Type: schema.TypeSet, Optional: true, Elem: item},
	})
	box.CustomizeDiff = func(_ context.Context, d *schema.ResourceDiff, _ any) error {
		seen(fromCty(d.GetRawConfig()))
		return nil
	}
	box.CreateContext = func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		seen(fromCty(d.GetRawConfig()))
		d.SetId("k1")
		return nil
	}
	box.UpdateContext = schema.UpdateContextFunc(box.CreateContext)
	box.Importer.StateContext = func(_ context.Context, d *schema.ResourceData, _ any) ([]*schema.ResourceData, error) {
		for name, value := range visible(foundWithDefaults) {
			if err := d.Set(name, value); err != nil {
				return nil, err
			}
		}
		return []*schema.ResourceData{d}, nil
	}
	return sdkWorld(t, box)
}

type defaultsResource struct{ seen func(config obj) }

func frameworkDefaults(t *testing.T, seen func(config obj)) *world {
	return frameworkWorld(t, defaultsResource{seen})
}

func (defaultsResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "demo_box"
}

func (defaultsResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	item := framework.NestedBlockObject{Attributes: map[string]framework.Attribute{
		"key":  framework.StringAttribute{Required: true},
		"port": framework.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(80)},
	}}
	resp.Schema.Blocks = map[string]framework.Block{"lists": framework.ListNestedBlock{NestedObject: item}, "sets": framework.SetNestedBlock{NestedObject: item}}
	resp.Schema.Attributes = map[string]framework.Attribute{
		"id":      framework.StringAttribute{Computed: true, Default: stringdefault.StaticString("found")},
		"note":    framework.StringAttribute{Optional: true},
		"mode":    framework.StringAttribute{Optional: true, Computed: true, Default: stringdefault.StaticString("safe")},
		"retries": framework.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(2)},
		"enabled": framework.BoolAttribute{Optional: true, Computed: true, Default: booldefault.StaticBool(true)},
	}
}

func (r defaultsResource) ModifyPlan(_ context.Context, req resource.ModifyPlanRequest, _ *resource.ModifyPlanResponse) {
	r.seen(script.Plain(req.Config.Raw))
}

func (r defaultsResource) Create(_ context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.seen(script.Plain(req.Config.Raw))
	resp.State.Raw = req.Plan.Raw
}

func (r defaultsResource) Update(_ context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.seen(script.Plain(req.Config.Raw))
	resp.State.Raw = req.Plan.Raw
}

func (defaultsResource) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (defaultsResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

func (defaultsResource) ImportState(_ context.Context, _ resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resp.State.Raw = script.Native(resp.State.Raw.Type(), foundWithDefaults)
}
