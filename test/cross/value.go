package cross

import (
	"encoding/json"
	"fmt"
	"math/big"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// The providers make up values for defaults and computed fields. Each occasion has its own, so
// that a transcript shows where a value came from.
type occasion int

const (
	byDefault occasion = iota
	onCreate
	onUpdate
)

func (o occasion) word() string { return [...]string{"default", "created", "updated"}[o] }

// sample makes up a value with nothing null or empty in it.
func sample(t tftypes.Type, o occasion) tftypes.Value {
	switch t := t.(type) {
	case tftypes.List:
		return tftypes.NewValue(t, []tftypes.Value{sample(t.ElementType, o)})
	case tftypes.Set:
		return tftypes.NewValue(t, []tftypes.Value{sample(t.ElementType, o)})
	case tftypes.Map:
		return tftypes.NewValue(t, map[string]tftypes.Value{"some_key": sample(t.ElementType, o)})
	case tftypes.Tuple:
		var elements []tftypes.Value
		for _, element := range t.ElementTypes {
			elements = append(elements, sample(element, o))
		}
		return tftypes.NewValue(t, elements)
	case tftypes.Object:
		attributes := map[string]tftypes.Value{}
		for name, attribute := range t.AttributeTypes {
			attributes[name] = sample(attribute, o)
		}
		return tftypes.NewValue(t, attributes)
	}
	switch {
	case t.Is(tftypes.String):
		return tftypes.NewValue(t, o.word())
	case t.Is(tftypes.Number):
		// The last has more digits than Pulumi's numbers hold.
		return tftypes.NewValue(t, [...]int64{3, 4, 1<<53 + 1}[o])
	case t.Is(tftypes.Bool):
		return tftypes.NewValue(t, true)
	}
	// A dynamic field gets a type that Pulumi's values cannot tell from others.
	return sample(tftypes.Map{ElementType: tftypes.Set{ElementType: tftypes.String}}, o)
}

// settle replaces each unknown in a plan with a sample.
func settle(planned tftypes.Value, o occasion) (tftypes.Value, error) {
	return tftypes.Transform(planned, func(_ *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		if v.IsKnown() {
			return v, nil
		}
		return sample(v.Type(), o), nil
	})
}

// tree gives a value in the form of Terraform's JSON state, less its typed null attributes. Sets
// keep the order in which they crossed the wire: providers do depend on it.
func tree(declared tftypes.Type, v tftypes.Value) any {
	dynamic := tftypes.DynamicPseudoType
	switch {
	case declared.Is(dynamic) && v.Type() != nil && !v.Type().Is(dynamic):
		return map[string]any{"type": v.Type(), "value": tree(v.Type(), v)}
	case !v.IsKnown():
		return unknown
	case v.IsNull():
		return nil
	}
	switch t := declared.(type) {
	case tftypes.List:
		return elements(v, func(int) tftypes.Type { return t.ElementType })
	case tftypes.Set:
		return elements(v, func(int) tftypes.Type { return t.ElementType })
	case tftypes.Tuple:
		return elements(v, func(i int) tftypes.Type { return t.ElementTypes[i] })
	case tftypes.Map:
		out := map[string]any{}
		for key, e := range as[map[string]tftypes.Value](v) {
			out[key] = tree(t.ElementType, e)
		}
		return out
	case tftypes.Object:
		out := map[string]any{}
		for name, e := range as[map[string]tftypes.Value](v) {
			if e := tree(t.AttributeTypes[name], e); e != nil || t.AttributeTypes[name].Is(dynamic) {
				out[name] = e
			}
		}
		return out
	}
	switch {
	case declared.Is(tftypes.Number):
		// Enough digits to tell one tenth from the float64 nearest to it.
		n := as[big.Float](v)
		return json.Number(n.Text('g', 40))
	case declared.Is(tftypes.Bool):
		return as[bool](v)
	}
	return as[string](v)
}

func elements(v tftypes.Value, typeAt func(int) tftypes.Type) []any {
	out := []any{}
	for i, e := range as[[]tftypes.Value](v) {
		out = append(out, tree(typeAt(i), e))
	}
	return out
}

// as unwraps a value whose type the caller has checked.
func as[T any](v tftypes.Value) T {
	var out T
	if err := v.As(&out); err != nil {
		panic(fmt.Errorf("%s: %w", v, err))
	}
	return out
}
