package server

import (
	"context"
	"errors"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// errUnknownInputs refuses to write with inputs that are not all there.
var errUnknownInputs = errors.New("an input is not known, which only a preview allows: run `pulumi up` with the program")

// Create plans a new object and, unless it is a preview, makes it.
func (s *Server) Create(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	var stored prop.Map
	r, err := s.resource(ctx, req, wireField{req.GetProperties(), &stored})
	if err != nil {
		return nil, err
	}
	if r.isAction() {
		outputs, err := r.act(ctx, stored, req.GetPreview())
		return &pulumirpc.CreateResponse{Id: actionID, Properties: outputs}, err
	}
	inputs := r.restore(stored)
	config, err := r.Config(r.member.Object, inputs)
	if err != nil {
		return nil, r.explain(err)
	}
	plan, err := r.terraform.Plan(ctx, lifecycle.Instance{}, config, nil)
	if err != nil {
		return nil, r.explain(err)
	}
	if req.GetPreview() {
		outputs, err := r.preview(ctx, plan.Planned.Value, nil, inputs)
		return &pulumirpc.CreateResponse{Properties: prop.Encode(outputs), RefreshBeforeUpdate: r.member.Refresh}, err
	}
	if !tf.IsKnown(config) {
		return nil, errUnknownInputs
	}

	created, applyErr := r.terraform.Apply(ctx, plan, seconds(req.GetTimeout()))
	if created.Value == nil {
		return nil, r.explain(applyErr)
	}
	outputs, outputsErr := r.outputs(ctx, created, nil, inputs)
	id, idErr := r.id(ctx, created.Value, inputs, outputs, "")
	if err := errors.Join(applyErr, outputsErr, idErr); err != nil {
		return nil, r.partial(err, id, stored, outputs)
	}
	return &pulumirpc.CreateResponse{Id: id, Properties: prop.Encode(outputs), RefreshBeforeUpdate: r.member.Refresh}, nil
}
