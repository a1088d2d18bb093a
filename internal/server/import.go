package server

import (
	"context"
	"errors"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/lifecycle"
	"github.com/trestle-dev/trestle/internal/prop"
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
		inputs = convert.AsInputs(r.member.Object, outputs)
	}
	id, idErr := r.id(ctx, found.Value, inputs, outputs, req.GetId())
	return &pulumirpc.ReadResponse{
		Id: id, Properties: prop.Encode(outputs), Inputs: prop.Encode(r.withhold(inputs)), RefreshBeforeUpdate: r.member.Refresh,
	}, errors.Join(outputsErr, idErr)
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
