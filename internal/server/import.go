package server

import (
	"context"
	"errors"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/bridge/minimal"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// find reads an object that the stack has no state for. A `get` may give properties to find it by.
func (r *request) find(ctx context.Context, req *pulumirpc.ReadRequest, given prop.Map) (*pulumirpc.ReadResponse, error) {
	var found lifecycle.Instance
	var err error
	if len(given) > 0 {
		found, err = r.readGiven(ctx, req.GetId(), given)
	} else {
		found, err = r.terraform.Import(ctx, req.GetId())
	}
	if err != nil || found.Value == nil {
		return &pulumirpc.ReadResponse{}, r.explain(err)
	}
	outputs, outputsErr := r.outputs(ctx, found, nil, given)
	inputs := given
	if len(given) == 0 {
		var flaws []string
		inputs, flaws = r.smallestInputs(ctx, found, outputs, minimal.Extras{})
		if flaws != nil {
			r.flawed.Store(r.urn, flawedImport{r.withhold(inputs), flaws})
		}
	}
	known := req.GetId()
	if r.givesAway(known, found.Value, inputs, outputs) { // Some objects are imported by their sensitive value.
		known = ""
	}
	id, idErr := r.id(ctx, found.Value, inputs, outputs, known)
	return &pulumirpc.ReadResponse{
		Id: id, Properties: prop.Encode(outputs), Inputs: prop.Encode(r.withhold(inputs)), RefreshBeforeUpdate: r.member.Refresh,
	}, errors.Join(outputsErr, idErr)
}

// flawedImport waits for the Check that follows an import. A `get` looks the same until then, and has no use for inputs.
type flawedImport struct {
	inputs prop.Map
	flaws  []string
}

// warnOfImport says what is wrong with inputs, if they are those that an import found.
func (r *request) warnOfImport(inputs prop.Map) {
	if found, ok := r.flawed.LoadAndDelete(r.urn); ok && prop.Equal(inputs, found.(flawedImport).inputs) {
		for _, flaw := range found.(flawedImport).flaws {
			r.warn(flaw)
		}
	}
}

// readGiven takes the properties of a `get`, which are in today's schema, for the object's state.
func (r *request) readGiven(ctx context.Context, id string, given prop.Map) (lifecycle.Instance, error) {
	stored, _, err := r.State(r.member, id, given)
	if err != nil {
		return lifecycle.Instance{}, err
	}
	stored.Version = r.member.Schema.Version
	prior, err := r.terraform.Load(ctx, stored)
	if err != nil {
		return lifecycle.Instance{}, err
	}
	return r.terraform.Read(ctx, prior)
}

// smallestInputs returns the least that a program must say of an object for it to stay as it is,
// as secret as the outputs are, and what keeps those inputs from being enough.
func (r *request) smallestInputs(ctx context.Context, object lifecycle.Instance, outputs prop.Map, extras minimal.Extras) (inputs prop.Map, flaws []string) {
	o, quiet := r.member.Object, *r
	quiet.Warn, quiet.terraform, object.Tainted = nil, r.terraform.Quiet(), false
	// Each candidate goes the way that a program's inputs would, so the mapping's defaults and hooks count.
	found := minimal.Find(minimal.Problem{
		Object: o, State: object, Extras: extras,
		Validate: func(candidate tf.Object) error {
			_, err := quiet.validate(ctx, quiet.Show(o, candidate, nil), nil, nil)
			return err
		},
		Plan: func(prior lifecycle.Instance, candidate tf.Object) (*lifecycle.Plan, error) {
			prepared, prepareErr := quiet.prepare(ctx, quiet.Show(o, candidate, nil), nil, nil)
			config, err := quiet.Config(o, prepared)
			if err := errors.Join(prepareErr, err); err != nil {
				return nil, err
			}
			return quiet.terraform.Plan(ctx, prior, config, nil)
		},
		Generate: func() tf.Value {
			generated, _ := quiet.terraform.GenerateConfig(ctx, object.Value) // It is a last resort, and few providers have it.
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
		flaws = append(flaws, "no inputs were found that leave this resource as it is: a preview will show a change of "+list(found.Changed))
	}
	if found.Objection != nil {
		flaws = append(flaws, "no inputs were found that the provider accepts, so correct them in the program: "+r.explain(found.Objection).Error())
	}
	return convert.Conceal(o, quiet.Show(o, found.Config, outputs), outputs), flaws
}
