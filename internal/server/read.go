package server

import (
	"context"
	"errors"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Read refreshes a resource, imports one, or gets one that another stack manages.
func (s *Server) Read(ctx context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	var old, inputs prop.Map
	r, err := s.resource(ctx, req, wireField{req.GetProperties(), &old}, wireField{req.GetInputs(), &inputs})
	switch {
	case err != nil:
		return nil, err
	case r.isAction() && req.GetId() != actionID:
		return nil, errors.New("an action leaves nothing behind to import")
	case r.isAction():
		return &pulumirpc.ReadResponse{Id: req.GetId(), Properties: req.GetProperties(), Inputs: req.GetInputs()}, nil
	case len(old) == 0 || prop.Equal(old, inputs) && len(convert.Visible(old)) == len(old):
		return r.find(ctx, req, old)
	}

	s.refreshed.Store(r.urn, true)
	prior, err := r.load(ctx, req.GetId(), old)
	if err != nil {
		return nil, r.explain(err)
	}
	read, err := r.terraform.ReadWithin(ctx, prior.Instance, seconds(req.GetTimeout()))
	if err != nil || read.Value == nil {
		return &pulumirpc.ReadResponse{}, r.explain(err)
	}
	outputs, outputsErr := r.outputs(ctx, read, old, inputs, old)
	id, idErr := r.id(ctx, read.Value, inputs, outputs, req.GetId())
	if f := r.member.Object.ByAttr("id"); req.GetId() == convert.MissingID && f != nil && prop.HasSecret(outputs[f.Name]) {
		id = convert.MissingID // The secret that it was withheld for may be gone from the inputs.
	}
	// Both sides as they would be shown today, so that a change of shape is not taken for drift.
	quiet := r.Converter
	quiet.Warn = nil
	was := quiet.Show(r.member.Object, prior.Value, old)
	now := convert.Conceal(r.member.Object, quiet.Show(r.member.Object, read.Value, old), inputs, old)
	return &pulumirpc.ReadResponse{
		Id: id, Properties: prop.Encode(outputs), RefreshBeforeUpdate: r.member.Refresh,
		Inputs: prop.Encode(r.withhold(convert.Follow(r.member.Object, inputs, was, now))),
	}, errors.Join(outputsErr, idErr)
}
