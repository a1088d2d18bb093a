package bridge

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/bridge/infer"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Package infer finds the inputs of an existing object. This file gives it the provider, and words its results.

// inference holds the inputs that were found for an object.
type inference struct {
	infer.Result
	inputs prop.Map
}

func (i *inference) isAccepted() bool { return i.Objection == nil && i.Missing == nil }

// inferInputs returns complete inputs for the problem's state. An input is secret if it is in outputs.
func (c *call) inferInputs(ctx context.Context, problem infer.Problem, outputs prop.Map) *inference {
	o, quiet := c.member.Object, c.quiet()
	isTainted := problem.State.Tainted
	problem.Object, problem.Rule, problem.State.Tainted = o, c.member.ImportRule(), false
	defaults, _ := c.provider.defaults.LoadOrStore(c.member.Token, &infer.Defaults{})
	problem.Defaults = defaults.(*infer.Defaults)

	// Each candidate goes the way that a program's inputs would, so the mapping's defaults and hooks count.
	problem.Validate = func(candidate tf.Object) (config tf.Object, warnings, err error) {
		validator := c.quiet()
		validator.terraform.Warn = func(d lifecycle.Diagnostic) { warnings = errors.Join(warnings, d) }
		prepared, err := validator.prepare(ctx, validator.converter.ToPulumi(o, candidate, nil), nil, nil)
		if err == nil {
			config, err = validator.validate(ctx, prepared)
		}
		return config, warnings, err
	}
	problem.Plan = func(prior lifecycle.Instance, config tf.Object) (*lifecycle.Plan, error) {
		return quiet.plan(ctx, prior, config, nil)
	}
	problem.Generate = func() tf.Value {
		// It is a last resort, and few providers have it, so a failure only means that there is no config.
		generated, _ := quiet.terraform.GenerateConfig(ctx, problem.State.Value)
		return generated
	}
	found := infer.Find(problem)
	found.State.Tainted = isTainted
	return &inference{Result: found, inputs: c.inputsOf(found.Config, outputs)}
}

func (c *call) inputsOf(config tf.Object, outputs prop.Map) prop.Map {
	return c.mark(c.converter.Quiet().ToPulumi(c.member.Object, config, outputs), outputs)
}

func (c *call) propertyList(paths ...tf.Path) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = c.member.Object.PulumiPath(path).String()
	}
	return strings.Join(names, ", ")
}

// unavoidable tells the user what the next update would change, whatever the inputs.
func (c *call) unavoidable(found *inference) []string {
	if len(found.Changed) == 0 {
		return nil
	}
	return []string{"no inputs were found that leave this resource as it is: " +
		"a preview will show a change of " + c.propertyList(found.Changed...)}
}

// flaws tell the user where the inputs are incomplete or refused.
func (c *call) flaws(found *inference) (flaws []string) {
	if len(found.Missing) > 0 {
		flaws = append(flaws,
			"the provider does not tell the value of "+c.propertyList(found.Missing...)+": set it in the program")
	}
	if len(found.Blank) > 0 {
		flaws = append(flaws, "an empty "+c.propertyList(found.Blank...)+" stands in for an input that the provider "+
			"needs and does not tell: set the real one before you replace the resource or deploy another stack")
	}
	if found.Objection != nil {
		flaws = append(flaws, "no inputs were found that the provider accepts, so correct them in the program: "+
			c.explain(found.Objection).Error())
	}
	return flaws
}

// unreadNotes tell what an import cannot know, since it has only what the provider reads.
func (c *call) unreadNotes(found *inference) (notes []string) {
	notes = c.overwriteNotes(found.Config)
	for _, attribute := range c.member.ImportRule().Unread {
		if found.Config[attribute] != nil {
			continue
		}
		consequence := "a new object would lack it: set it in the program if the object has one"
		if a := c.member.Schema.Type.Attr(attribute); a != nil && a.Type == tf.Bool {
			consequence = "it is off: set it in the program if it should be on"
		}
		notes = append(notes, "the provider does not read "+c.propertyList(tf.Path{attribute})+", so "+consequence)
	}
	if found.Assumed != nil {
		notes = append(notes,
			"the provider does not read "+c.propertyList(found.Assumed...)+", so the default is assumed")
	}
	return notes
}

// reportImport tells the user of `pulumi import` what to know of the inputs. The marked outputs tell what is secret.
func (c *call) reportImport(found *inference, marked prop.Map) {
	for _, warning := range slices.Concat(c.unavoidable(found), c.flaws(found), c.unreadNotes(found)) {
		c.warn(warning)
	}
	if found.Refusal != nil {
		c.warn("this resource " + c.refusedAnew(found.Refusal).Text)
	}
	for _, d := range c.describeDeviations(found.Deviations, marked) {
		c.warn("in a new object, " + d.Path.String() + " " + d.Text)
	}
	// The engine imports each object by itself, so Trestle cannot see which others come with it.
	for _, shared := range found.Shared() {
		property, manager := c.propertyList(shared.Path), shared.Managers[0].Type
		switch {
		case !shared.InConfig:
			c.warn("the deprecated input " + property + " is left out: import it as " + manager)
		case tf.Items(found.Config[shared.Path[0].(string)]) != nil: // A single value is seldom a resource of its own.
			c.inform("take out the input " + property + " if you manage its items with resources such as " + manager)
		}
	}
}
