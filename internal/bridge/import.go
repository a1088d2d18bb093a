package bridge

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strings"

	"github.com/trestle-dev/trestle/internal/bridge/infer"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// importObject reads an object by its id, and works out inputs for it.
// It also serves a `get` without properties, for which the engine sends the same request.
func (c *call) importObject(ctx context.Context, id string) (Object, error) {
	if id == convert.MissingID {
		return Object{}, errors.New("the id " + placeholderRefusal)
	}
	found, err := c.terraform.Import(ctx, id)
	if err != nil || found.Value == nil {
		return Object{}, c.explain(err)
	}
	state := convert.Record{Instance: found, Provenance: c.trusted()}
	outputs, outputsErr := c.outputs(ctx, state)
	inputs, flaws := c.smallestInputs(ctx, found, outputs, infer.Extras{})
	if prop.HasSecret(inputs) {
		// Outputs that repeat a secret input must be secret from the start, or the first preview would show an update.
		outputs, outputsErr = c.outputs(ctx, state, inputs)
	}
	c.updateRecord(func(r *record) {
		r.wasRead = true
		r.imported = &flawedImport{inputs: c.withoutWriteOnly(inputs), flaws: flaws}
	})
	object, err := c.foundObject(ctx, id, found, inputs, outputs)
	return object, errors.Join(outputsErr, err)
}

// get reads an object by its id and some of its properties, such as the region to look in.
func (c *call) get(ctx context.Context, id string, given prop.Map) (Object, error) {
	stored, _, err := c.converter.State(c.member, id, given)
	if err != nil {
		return Object{}, c.explain(err)
	}
	stored.Version = c.member.Schema.Version // The properties are in today's schema.
	known, err := c.terraform.Load(ctx, stored)
	if err != nil {
		return Object{}, c.explain(err)
	}
	// The importer knows what else a read needs, such as the parts of the id. Not every resource has one.
	stub, importErr := c.terraform.ImportStub(ctx, id)
	if stub.Value != nil {
		stub.Value = c.overlay(stub.Value, known.Value, given)
		known = stub
	}
	found, err := c.terraform.Read(ctx, known)
	if err != nil || found.Value == nil {
		return Object{}, c.explain(cmp.Or(err, importErr))
	}
	outputs, outputsErr := c.outputs(ctx, convert.Record{Instance: found, Provenance: c.trusted()}, given)
	object, err := c.foundObject(ctx, id, found, given, outputs)
	return object, errors.Join(outputsErr, err)
}

// overlay puts into an importer's stub the attributes that the program has given.
func (c *call) overlay(stub, state tf.Value, given prop.Map) tf.Value {
	merged := maps.Clone(stub.(tf.Object))
	for name := range given {
		if f := c.member.Object.ByName(name); f != nil && tf.Get(state, f.Attr.Name) != nil {
			merged[f.Attr.Name] = tf.Get(state, f.Attr.Name)
		}
	}
	return merged
}

func (c *call) foundObject(
	ctx context.Context, givenID string, found lifecycle.Instance, inputs, outputs prop.Map,
) (Object, error) {
	if c.holdsSensitive(givenID, found.Value, inputs) { // Some objects are imported by their sensitive value.
		givenID = ""
	}
	id, err := c.id(ctx, found.Value, inputs, outputs, givenID)
	return Object{
		ID:                  id,
		Inputs:              c.withoutWriteOnly(inputs),
		Outputs:             outputs,
		RefreshBeforeUpdate: c.member.Refresh,
	}, err
}

// flawedImport holds the warnings about an import's inputs until the Check that follows the import.
// Read cannot give them, since it cannot tell an import from a `get`, whose user needs no inputs.
type flawedImport struct {
	inputs prop.Map
	flaws  []string
}

// warn gives the warnings, if inputs are still those that the import found. A nil flawedImport has none.
func (f *flawedImport) warn(c *call, inputs prop.Map) {
	if f == nil || !prop.Equal(inputs, f.inputs) {
		return
	}
	for _, flaw := range f.flaws {
		c.warn(flaw)
	}
}

// smallestInputs returns the fewest inputs with which the provider plans no change to an object.
// An input is secret if its output is. The flaws tell the user where these inputs are not enough.
func (c *call) smallestInputs(
	ctx context.Context, object lifecycle.Instance, outputs prop.Map, extras infer.Extras,
) (inputs prop.Map, flaws []string) {
	o, quiet := c.member.Object, c.quiet()
	object.Tainted = false
	// Each candidate goes the way that a program's inputs would, so the mapping's defaults and hooks count.
	prepare := func(candidate tf.Object) (prop.Map, error) {
		return quiet.prepare(ctx, quiet.converter.ToPulumi(o, candidate, nil), nil, nil)
	}
	found := infer.Find(infer.Problem{
		Object: o, State: object, Extras: extras,
		Validate: func(candidate tf.Object) error {
			prepared, err := prepare(candidate)
			if err == nil {
				_, err = quiet.validate(ctx, prepared)
			}
			return err
		},
		Plan: func(prior lifecycle.Instance, candidate tf.Object) (*lifecycle.Plan, error) {
			prepared, prepareErr := prepare(candidate)
			config, err := quiet.config(prepared)
			if err := errors.Join(prepareErr, err); err != nil {
				return nil, err
			}
			return quiet.plan(ctx, prior, config, nil)
		},
		Generate: func() tf.Value {
			// It is a last resort, and few providers have it, so a failure only means that there is no config.
			generated, _ := quiet.terraform.GenerateConfig(ctx, object.Value)
			return generated
		},
	})

	list := func(paths []tf.Path) string {
		names := make([]string, len(paths))
		for i, path := range paths {
			names[i] = o.PulumiPath(path).String()
		}
		return strings.Join(names, ", ")
	}
	if len(found.Missing) > 0 {
		flaws = append(flaws, "the provider does not tell the value of "+list(found.Missing)+": set it in the program")
	}
	if len(found.Changed) > 0 {
		flaws = append(flaws, "no inputs were found that leave this resource as it is: "+
			"a preview will show a change of "+list(found.Changed))
	}
	if found.Objection != nil {
		flaws = append(flaws, "no inputs were found that the provider accepts, so correct them in the program: "+
			c.explain(found.Objection).Error())
	}
	return c.mark(quiet.converter.ToPulumi(o, found.Config, outputs), outputs), flaws
}
