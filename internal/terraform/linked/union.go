package linked

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// union returns a block with all that either declares. Where both declare a name, the first one's
// declaration is used, except that the value is sensitive if either says so, and required only if both do.
func union(first, second *tfprotov6.SchemaBlock) *tfprotov6.SchemaBlock {
	u := *first
	u.Attributes, u.BlockTypes = slices.Clone(u.Attributes), slices.Clone(u.BlockTypes)
	u.Description = cmp.Or(u.Description, second.Description)
	find := func(name string) (attribute, block int) {
		return slices.IndexFunc(u.Attributes, func(a *tfprotov6.SchemaAttribute) bool { return a.Name == name }),
			slices.IndexFunc(u.BlockTypes, func(b *tfprotov6.SchemaNestedBlock) bool { return b.TypeName == name })
	}
	for _, a := range second.Attributes {
		if i, block := find(a.Name); i >= 0 {
			both := *u.Attributes[i]
			both.Sensitive = both.Sensitive || a.Sensitive
			both.Required = both.Required && a.Required
			both.Optional = !both.Required
			both.Description = cmp.Or(both.Description, a.Description)
			u.Attributes[i] = &both
		} else if block < 0 {
			u.Attributes = append(u.Attributes, a)
		}
	}
	for _, b := range second.BlockTypes {
		if attribute, i := find(b.TypeName); i >= 0 {
			both := *u.BlockTypes[i]
			both.Block = union(both.Block, b.Block)
			both.MaxItems = cmp.Or(both.MaxItems, b.MaxItems) // Framework cannot state a limit.
			u.BlockTypes[i] = &both
		} else if attribute < 0 {
			u.BlockTypes = append(u.BlockTypes, b)
		}
	}
	return &u
}

// misfit is a value that cannot be converted to the wanted type.
type misfit struct {
	path       *tftypes.AttributePath
	have, want tftypes.Type
}

// fit converts a value as Terraform would, and drops the attributes that the type lacks.
func fit(v tftypes.Value, want tftypes.Type, path *tftypes.AttributePath) (_ tftypes.Value, bad *misfit) {
	var attributes map[string]tftypes.Value
	var elements []tftypes.Value
	object, isObject := want.(tftypes.Object)
	sequence, isSequence := sequenceElement(want)
	switch {
	case v.IsNull():
		return tftypes.NewValue(want, nil), nil
	case !v.IsKnown():
		return tftypes.NewValue(want, tftypes.UnknownValue), nil
	case v.Type().Equal(want), want.Is(tftypes.DynamicPseudoType):
		return v, nil
	case isObject && v.As(&attributes) == nil:
		fitted := map[string]tftypes.Value{}
		for name, t := range object.AttributeTypes {
			fitted[name], bad = fit(attributes[name], t, path.WithAttributeName(name))
			if bad != nil {
				return v, bad
			}
		}
		return tftypes.NewValue(want, fitted), nil
	case isSequence && v.As(&elements) == nil:
		fitted := make([]tftypes.Value, len(elements))
		for i, element := range elements {
			fitted[i], bad = fit(element, sequence, path.WithElementKeyInt(i))
			if bad != nil {
				return v, bad
			}
		}
		return tftypes.NewValue(want, fitted), nil
	}
	if plain := convertPrimitive(v, want); plain != nil {
		return tftypes.NewValue(want, plain), nil
	}
	return v, &misfit{path, v.Type(), want}
}

func sequenceElement(t tftypes.Type) (tftypes.Type, bool) {
	if set, ok := t.(tftypes.Set); ok {
		return set.ElementType, true
	}
	list, ok := t.(tftypes.List)
	return list.ElementType, ok
}

// convertPrimitive converts between strings, numbers and bools, such as "3" to 3. It returns nil if it cannot.
func convertPrimitive(v tftypes.Value, want tftypes.Type) any {
	var text string
	var flag bool
	var number big.Float
	switch {
	case v.As(&text) == nil:
	case v.As(&flag) == nil:
		text = strconv.FormatBool(flag)
	case v.As(&number) == nil:
		text = number.Text('f', -1)
	default:
		return nil
	}
	const precision = 512 // Terraform's
	parsed, _, err := big.ParseFloat(text, 10, precision, big.ToNearestEven)
	switch {
	case want.Is(tftypes.String):
		return text
	case want.Is(tftypes.Bool) && (text == "true" || text == "false"):
		return text == "true"
	case want.Is(tftypes.Number) && err == nil:
		return parsed
	}
	return nil
}
