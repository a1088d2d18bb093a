package bridge

import (
	"cmp"
	"context"
	"slices"

	"github.com/trestle-dev/trestle/internal/bridge/infer"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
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
	if !adopted.found.isAccepted() {
		return nil, nil // The provider plans only what it accepts, and the flaws say why it does not.
	}
	if prop.Equal(inputs, adopted.found.inputs) { // The search has made this very plan.
		return c.deviations(adopted, adopted.found.Deviations, adopted.found.Refusal), nil
	}
	quiet := c.quiet()
	prepared, err := quiet.prepare(ctx, inputs, nil, nil)
	if err != nil {
		return nil, p.Redact(err)
	}
	config, err := quiet.validate(ctx, prepared)
	if err != nil {
		return c.deviations(adopted, nil, err), nil
	}
	plan, err := quiet.plan(ctx, lifecycle.Instance{}, config, nil)
	if err != nil {
		return c.deviations(adopted, nil, err), nil
	}
	return c.deviations(adopted, adopted.found.Compare(config, plan.Planned.Value), nil), nil
}

func (c *call) deviations(adopted Adopted, found []infer.Deviation, refusal error) []Deviation {
	if refusal != nil {
		return []Deviation{c.refusedAnew(refusal)}
	}
	return c.describeDeviations(found, adopted.Outputs)
}

func (c *call) refusedAnew(refusal error) Deviation {
	return Deviation{Gravity: Refused, Text: "cannot be made again: " + c.provider.Redact(c.explain(refusal)).Error()}
}

// describeDeviations shows no value of a property that has a secret in marked.
func (c *call) describeDeviations(found []infer.Deviation, marked prop.Map) (deviations []Deviation) {
	described := map[string]bool{} // The elements of a set all have the set's path.
	for _, d := range found {
		path := c.member.Object.PulumiPath(d.Path)
		deviation := Deviation{Path: path, Gravity: Uncertain, Text: "would be left to the server"}
		if d.IsCertain {
			deviation.Gravity, deviation.Text = Differs, "would have another value"
		}
		// A text may be long, and is not shown. A set has no path to tell which of its numbers is meant.
		_, isText := d.Existing.(string)
		isShown := !isText && !prop.HasSecret(path[:1].Get(marked)) && prop.As[[]any](path.Get(marked)) == nil
		if isShown && tf.Text(d.Planned) != "" {
			deviation.Text = "would be " + tf.Text(d.Planned) + ", not " + tf.Text(d.Existing)
		}
		if !described[path.String()] {
			described[path.String()] = true
			deviations = append(deviations, deviation)
		}
	}
	slices.SortStableFunc(deviations, func(a, b Deviation) int { return cmp.Compare(b.Gravity, a.Gravity) })
	return deviations
}
