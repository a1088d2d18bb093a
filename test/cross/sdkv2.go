package cross

import (
	"context"
	"reflect"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// sdkv2Version is the schema version of every resource. One above zero also gives the resource private bytes.
const sdkv2Version = 1

func sdkv2Provider(ctx context.Context, resources map[string]Schema) (tfprotov6.ProviderServer, error) {
	provider := &schema.Provider{ResourcesMap: map[string]*schema.Resource{}}
	for name, fields := range resources {
		resource := sdkv2Block(fields, false)
		resource.SchemaVersion = sdkv2Version
		resource.CreateContext = sdkv2Write(resource, onCreate)
		resource.ReadContext = sdkv2Write(resource, onUpdate)
		resource.DeleteContext = schema.NoopContext
		// The SDK refuses an update function that nothing can call.
		for _, field := range fields {
			if field.settable() && !field.is("replace") {
				resource.UpdateContext = sdkv2Write(resource, onUpdate)
			}
		}
		provider.ResourcesMap[name] = resource
	}
	if err := provider.InternalValidate(); err != nil {
		return nil, err
	}
	return tf5to6server.UpgradeServer(ctx, provider.GRPCProvider)
}

func sdkv2Block(fields Schema, computed bool) *schema.Resource {
	block := &schema.Resource{Schema: map[string]*schema.Schema{}}
	for name, f := range fields {
		s := sdkv2Type(f, computed || !f.settable())
		s.Computed = computed || f.is("computed")
		s.Required = f.is("required") || f.is("min1")
		s.Optional = !computed && f.optional() && !s.Required
		s.ForceNew, s.Sensitive, s.MaxItems = f.is("replace"), f.is("sensitive"), f.count("max1")
		s.WriteOnly = f.is("writeonly")
		if f.is("default") {
			s.Default = sdkv2Sample(s, byDefault)
		}
		block.Schema[name] = s
	}
	return block
}

func sdkv2Type(f Field, computed bool) *schema.Schema {
	s := &schema.Schema{Type: map[string]schema.ValueType{
		"string": schema.TypeString, "number": schema.TypeFloat, "bool": schema.TypeBool,
		"list": schema.TypeList, "set": schema.TypeSet, "map": schema.TypeMap,
	}[f.kind()]}
	switch {
	case len(f.shape) == 1:
	case f.elem().isObject():
		s.Elem = sdkv2Block(f.fields, computed)
		if !f.isBlock() {
			s.ConfigMode = schema.SchemaConfigModeAttr
		}
	default:
		s.Elem = sdkv2Type(f.elem(), computed)
	}
	return s
}

// sdkv2Write sets every field from the SDK's own reading of it, as providers do. That turns nulls
// into zero values, which is the legacy behaviour that a core has to put up with.
func sdkv2Write(resource *schema.Resource, o occasion) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		d.SetId("the-id")
		for _, name := range sorted(resource.Schema) {
			if err := d.Set(name, sdkv2Fill(resource.Schema[name], d.Get(name), o)); err != nil {
				return diag.FromErr(err)
			}
		}
		return nil
	}
}

// sdkv2Fill gives a sample to each computed field in v that has no value.
func sdkv2Fill(s *schema.Schema, v any, o occasion) any {
	if set, ok := v.(*schema.Set); ok {
		v = set.List()
	}
	r := reflect.ValueOf(v)
	if s.Computed && (v == nil || r.IsZero() || (r.Kind() == reflect.Slice || r.Kind() == reflect.Map) && r.Len() == 0) {
		return sdkv2Sample(s, o)
	}
	items, ok := v.([]any)
	if !ok {
		return v
	}
	if block, ok := s.Elem.(*schema.Resource); ok {
		for _, item := range items {
			fields, _ := item.(map[string]any) // an empty block reads as nil
			for name, field := range fields {
				fields[name] = sdkv2Fill(block.Schema[name], field, o)
			}
		}
	}
	return sdkv2Sequence(s, items)
}

func sdkv2Sample(s *schema.Schema, o occasion) any {
	var item any
	switch elem := s.Elem.(type) {
	case *schema.Schema:
		item = sdkv2Sample(elem, o)
	case *schema.Resource:
		fields := map[string]any{}
		for name, field := range elem.Schema {
			fields[name] = sdkv2Sample(field, o)
		}
		item = fields
	}
	switch s.Type {
	case schema.TypeString:
		return o.word()
	case schema.TypeFloat:
		return float64(o) + 0.1
	case schema.TypeBool:
		return true
	case schema.TypeMap:
		return map[string]any{"some_key": item}
	default:
		return sdkv2Sequence(s, []any{item})
	}
}

// sdkv2Sequence makes a list or a set. The SDK takes a slice for a set only at the top level.
func sdkv2Sequence(s *schema.Schema, items []any) any {
	if set, ok := s.ZeroValue().(*schema.Set); ok {
		return schema.NewSet(set.F, items)
	}
	return items
}
