package framework

import (
	"context"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/defaults"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"

	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// Framework has some eighty kinds of attribute and block, with no public interface in common. They do share the names
// of their exported fields, so those are read by reflection. Its stock validators, plan modifiers and defaults have
// types that are not exported, so those are known by how they describe themselves.
var atMostOne = regexp.MustCompile(`^(list|set) must contain (at least [01] elements and )?at most 1 elements$`)

const (
	requiresReplace = "If the value of this attribute changes, Terraform will destroy and recreate the resource."
	staticDefault   = "value defaults to "
)

type (
	schema    interface{ Type() attr.Type }
	describer interface {
		Description(ctx context.Context) string
	}
)

func schemaHint(s schema) upstream.Hint { return hint(s.Type(), reflect.ValueOf(s)) }

// hint reads a schema, an attribute or a block. Inside a plain object there is only the type, and node is zero.
func hint(t attr.Type, node reflect.Value) upstream.Hint {
	h := upstream.Hint{
		Single:   slices.ContainsFunc(descriptions(field(node, "Validators")), atMostOne.MatchString),
		ForceNew: slices.Contains(descriptions(field(node, "PlanModifiers")), requiresReplace),
	}
	if d := field(node, "Default"); d.IsValid() {
		h.Default = defaultValue(context.Background(), d.Interface())
	}
	if object := field(node, "NestedObject"); object.IsValid() {
		node = object
	}
	switch t := innermost(t).(type) {
	case basetypes.Int64Typable, basetypes.Int32Typable:
		h.Integer = true
	case attr.TypeWithAttributeTypes:
		types := t.AttributeTypes()
		h.Inner = func(name string) upstream.Hint { return hint(types[name], child(node, name)) }
	}
	return h
}

func innermost(t attr.Type) attr.Type {
	if collection, ok := t.(attr.TypeWithElementType); ok {
		return innermost(collection.ElementType())
	}
	return t
}

// field returns an exported field of a struct, or the zero Value if there is none.
func field(node reflect.Value, name string) reflect.Value {
	node = reflect.Indirect(node)
	if node.Kind() != reflect.Struct {
		return reflect.Value{}
	}
	return node.FieldByName(name)
}

// child returns the attribute or block with this name, or the zero Value.
func child(node reflect.Value, name string) reflect.Value {
	for _, table := range []reflect.Value{field(node, "Attributes"), field(node, "Blocks")} {
		if table.Kind() == reflect.Map {
			if found := table.MapIndex(reflect.ValueOf(name)); found.IsValid() {
				return reflect.ValueOf(found.Interface())
			}
		}
	}
	return reflect.Value{}
}

func descriptions(list reflect.Value) (texts []string) {
	if list.Kind() == reflect.Slice {
		for _, item := range list.Seq2() {
			if d, ok := item.Interface().(describer); ok {
				texts = append(texts, d.Description(context.Background()))
			}
		}
	}
	return texts
}

// defaultValue returns a static default. Any other may differ from one build of the schema to the next.
func defaultValue(ctx context.Context, d any) any {
	if d, ok := d.(describer); !ok || !strings.HasPrefix(d.Description(ctx), staticDefault) {
		return nil
	}
	switch d := d.(type) {
	case defaults.String:
		return ask(ctx, d.DefaultString, defaults.StringRequest{}).PlanValue.ValueString()
	case defaults.Bool:
		return ask(ctx, d.DefaultBool, defaults.BoolRequest{}).PlanValue.ValueBool()
	case defaults.Int32:
		return ask(ctx, d.DefaultInt32, defaults.Int32Request{}).PlanValue.ValueInt32()
	case defaults.Int64:
		return ask(ctx, d.DefaultInt64, defaults.Int64Request{}).PlanValue.ValueInt64()
	case defaults.Float64:
		return ask(ctx, d.DefaultFloat64, defaults.Float64Request{}).PlanValue.ValueFloat64()
	}
	return nil
}
