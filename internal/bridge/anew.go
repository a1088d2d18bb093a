package bridge

import (
	"cmp"
	"context"
	"slices"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Gravity says how much a [Deviation] matters. The worse has the greater value.
type Gravity int

// The gravities, from the least.
const (
	// Uncertain says that the inputs leave the value to the server, which may or may not choose the same again.
	Uncertain Gravity = iota
	// Differs says that a new object would have another value, or none.
	Differs
	// Refused says that the provider would not make a new object from the inputs.
	Refused
)

// Deviation is one way in which a new object, made from a resource's inputs, would not be like the existing one.
type Deviation struct {
	Path    prop.Path // empty if it is about the whole resource
	Gravity Gravity
	// Text completes a sentence that starts with the path: "would be 0, not 30". It holds no secret value.
	Text string
}

// PlanAnew plans a resource from nothing, and returns how the result would differ from the adopted object,
// the worst first. It passes over what the server assigns, such as an id, and changes nothing.
// The inputs are adopted.Inputs, or what the caller has made of them. They may have unknowns.
func (p *Provider) PlanAnew(ctx context.Context, adopted Adopted, inputs prop.Map) ([]Deviation, error) {
	c, err := p.resourceCall(Resource{Token: adopted.token}, inputs, adopted.Outputs)
	if err != nil {
		return nil, err
	}
	quiet := c.quiet()
	prepared, err := quiet.prepare(ctx, inputs, nil, nil)
	if err != nil {
		return nil, p.Redact(err)
	}
	plan, err := quiet.planCreate(ctx, prepared)
	if err != nil {
		return []Deviation{{Gravity: Refused, Text: "cannot be made again: " + p.Redact(c.explain(err)).Error()}}, nil
	}
	var deviations []Deviation
	for _, f := range c.member.Object.Fields {
		planned := tf.Get(plan.Planned.Value, f.Attr.Name)
		if f.IsInput() && tf.IsKnown(planned) && planned != nil && !tf.Equal(planned, tf.Get(adopted.value, f.Attr.Name)) {
			deviations = append(deviations, Deviation{prop.Path{f.Name}, Differs, "would have another value"})
		}
	}
	slices.SortStableFunc(deviations, func(a, b Deviation) int { return cmp.Compare(b.Gravity, a.Gravity) })
	return deviations, nil
}
