package cross

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/boolplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/dynamicdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/dynamicplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/numberdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/numberplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/objectdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/objectplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

func frameworkFields(fields Schema) (map[string]schema.Attribute, map[string]schema.Block) {
	attributes, blocks := map[string]schema.Attribute{}, map[string]schema.Block{}
	for name, f := range fields {
		if f.isBlock() {
			blocks[name] = frameworkBlock(f)
		} else {
			attributes[name] = frameworkAttribute(f)
		}
	}
	return attributes, blocks
}

func frameworkBlock(f Field) schema.Block {
	attributes, blocks := frameworkFields(f.fields)
	item := schema.NestedBlockObject{Attributes: attributes, Blocks: blocks}
	switch f.kind() {
	case "list":
		return schema.ListNestedBlock{
			NestedObject:  item,
			PlanModifiers: modifiers(f, listplanmodifier.RequiresReplace, listplanmodifier.UseStateForUnknown),
		}
	case "set":
		return schema.SetNestedBlock{
			NestedObject:  item,
			PlanModifiers: modifiers(f, setplanmodifier.RequiresReplace, setplanmodifier.UseStateForUnknown),
		}
	}
	return schema.SingleNestedBlock{
		Attributes: attributes, Blocks: blocks,
		PlanModifiers: modifiers(f, objectplanmodifier.RequiresReplace, objectplanmodifier.UseStateForUnknown),
	}
}

func frameworkAttribute(f Field) schema.Attribute {
	required, optional, computed, sensitive := f.is("required"), f.optional(), f.is("computed") || f.is("default"), f.is("sensitive")
	var item schema.NestedAttributeObject
	kind := f.kind()
	if f.leaf() == "nested" {
		item.Attributes, _ = frameworkFields(f.fields)
		kind = strings.Join(f.shape, " ")
	}
	switch kind {
	case "string":
		return schema.StringAttribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive,
			WriteOnly:     f.is("writeonly"),
			Default:       defaultOf(f, stringdefault.StaticString),
			PlanModifiers: modifiers(f, stringplanmodifier.RequiresReplace, stringplanmodifier.UseStateForUnknown),
		}
	case "number":
		return schema.NumberAttribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive,
			WriteOnly:     f.is("writeonly"),
			Default:       defaultOf(f, numberdefault.StaticBigFloat),
			PlanModifiers: modifiers(f, numberplanmodifier.RequiresReplace, numberplanmodifier.UseStateForUnknown),
		}
	case "bool":
		return schema.BoolAttribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive,
			WriteOnly:     f.is("writeonly"),
			Default:       defaultOf(f, booldefault.StaticBool),
			PlanModifiers: modifiers(f, boolplanmodifier.RequiresReplace, boolplanmodifier.UseStateForUnknown),
		}
	case "dynamic":
		return schema.DynamicAttribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive,
			Default:       defaultOf(f, dynamicdefault.StaticValue),
			PlanModifiers: modifiers(f, dynamicplanmodifier.RequiresReplace, dynamicplanmodifier.UseStateForUnknown),
		}
	case "list":
		return schema.ListAttribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive,
			ElementType:   frameworkType(f.elem()),
			Default:       defaultOf(f, listdefault.StaticValue),
			PlanModifiers: modifiers(f, listplanmodifier.RequiresReplace, listplanmodifier.UseStateForUnknown),
		}
	case "set":
		return schema.SetAttribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive,
			ElementType:   frameworkType(f.elem()),
			Default:       defaultOf(f, setdefault.StaticValue),
			PlanModifiers: modifiers(f, setplanmodifier.RequiresReplace, setplanmodifier.UseStateForUnknown),
		}
	case "map":
		return schema.MapAttribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive,
			ElementType:   frameworkType(f.elem()),
			Default:       defaultOf(f, mapdefault.StaticValue),
			PlanModifiers: modifiers(f, mapplanmodifier.RequiresReplace, mapplanmodifier.UseStateForUnknown),
		}
	case "list nested":
		return schema.ListNestedAttribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive,
			NestedObject:  item,
			Default:       defaultOf(f, listdefault.StaticValue),
			PlanModifiers: modifiers(f, listplanmodifier.RequiresReplace, listplanmodifier.UseStateForUnknown),
		}
	case "set nested":
		return schema.SetNestedAttribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive,
			NestedObject:  item,
			Default:       defaultOf(f, setdefault.StaticValue),
			PlanModifiers: modifiers(f, setplanmodifier.RequiresReplace, setplanmodifier.UseStateForUnknown),
		}
	case "map nested":
		return schema.MapNestedAttribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive,
			NestedObject:  item,
			Default:       defaultOf(f, mapdefault.StaticValue),
			PlanModifiers: modifiers(f, mapplanmodifier.RequiresReplace, mapplanmodifier.UseStateForUnknown),
		}
	case "nested":
		return schema.SingleNestedAttribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive,
			Attributes:    item.Attributes,
			Default:       defaultOf(f, objectdefault.StaticValue),
			PlanModifiers: modifiers(f, objectplanmodifier.RequiresReplace, objectplanmodifier.UseStateForUnknown),
		}
	default:
		return schema.ObjectAttribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive,
			AttributeTypes: frameworkTypes(f.fields),
			Default:        defaultOf(f, objectdefault.StaticValue),
			PlanModifiers:  modifiers(f, objectplanmodifier.RequiresReplace, objectplanmodifier.UseStateForUnknown),
		}
	}
}

func frameworkType(f Field) attr.Type {
	switch f.kind() {
	case "string":
		return types.StringType
	case "number":
		return types.NumberType
	case "bool":
		return types.BoolType
	case "dynamic":
		return types.DynamicType
	case "list":
		return types.ListType{ElemType: frameworkType(f.elem())}
	case "set":
		return types.SetType{ElemType: frameworkType(f.elem())}
	case "map":
		return types.MapType{ElemType: frameworkType(f.elem())}
	case "tuple":
		var tuple types.TupleType
		for _, name := range sorted(f.fields) {
			tuple.ElemTypes = append(tuple.ElemTypes, frameworkType(f.fields[name]))
		}
		return tuple
	}
	return types.ObjectType{AttrTypes: frameworkTypes(f.fields)}
}

func frameworkTypes(fields Schema) map[string]attr.Type {
	out := map[string]attr.Type{}
	for name, f := range fields {
		out[name] = frameworkType(f)
	}
	return out
}

func modifiers[M any](f Field, replace, keep func() M) []M {
	var out []M
	if f.is("keep") {
		out = append(out, keep())
	}
	if f.is("replace") {
		out = append(out, replace())
	}
	return out
}

// defaultOf makes a field's default, if it has one. The Framework's constructors take its own
// values for collections, and Go's for the rest.
func defaultOf[V, D any](f Field, static func(V) D) (none D) {
	if !f.is("default") {
		return none
	}
	raw := sample(f.typ(), byDefault)
	v, err := frameworkType(f).ValueFromTerraform(context.Background(), raw)
	if err != nil {
		panic(err)
	}
	if v, ok := v.(V); ok {
		return static(v)
	}
	return static(as[V](raw))
}
