package server

import (
	"context"
	"errors"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Update plans a change and, unless it is a preview, applies it.
func (s *Server) Update(ctx context.Context, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	c := change{id: req.GetId(), ignoreChanges: req.GetIgnoreChanges()}
	r, err := s.resource(ctx, req, wireField{req.GetOlds(), &c.outputs}, wireField{req.GetOldInputs(), &c.oldInputs}, wireField{req.GetNews(), &c.news})
	if err != nil {
		return nil, err
	}
	if r.isAction() {
		outputs, err := r.act(ctx, c.news, req.GetPreview() || prop.Equal(c.oldInputs, c.news))
		return &pulumirpc.UpdateResponse{Properties: outputs}, err
	}
	plan, _, err := r.plan(ctx, c)
	s.preloaded.Delete(r.urn)
	if err != nil {
		return nil, r.explain(err)
	}
	inputs := r.restore(c.news)
	if req.GetPreview() {
		outputs, err := r.preview(ctx, plan.Planned.Value, c.outputs, inputs, r.lasting(c, plan.Planned.Value))
		outputs = convert.Rewrite(r.member.Object, outputs, func(s convert.Slot) any {
			if old := s.Path.Get(c.outputs); s.Field.Rule.Stable && s.Value == (prop.Unknown{}) && old != nil {
				return old
			}
			return s.Value
		})
		return &pulumirpc.UpdateResponse{Properties: prop.Encode(outputs), RefreshBeforeUpdate: r.member.Refresh}, err
	}

	updated, applyErr := plan.Prior, error(nil)
	switch {
	case !tf.IsKnown(plan.Config):
		return nil, errUnknownInputs
	case plan.Action == lifecycle.Replace:
		return nil, errors.New("the provider now wants to replace this resource, though it planned an update a moment ago; nothing was changed: run `pulumi up` again")
	case plan.Action == lifecycle.Update:
		updated, applyErr = r.terraform.Apply(ctx, plan, seconds(req.GetTimeout()))
	}
	if updated.Value == nil {
		return nil, r.explain(applyErr)
	}
	sources := []prop.Map{inputs, r.lasting(c, updated.Value)}
	if applyErr != nil { // Old values may still be in place.
		sources = append(sources, c.outputs)
	}
	outputs, err := r.outputs(ctx, updated, c.outputs, sources...)
	if err = errors.Join(applyErr, err); err != nil {
		return nil, r.partial(err, c.id, c.news, outputs)
	}
	return &pulumirpc.UpdateResponse{Properties: prop.Encode(outputs), RefreshBeforeUpdate: r.member.Refresh}, nil
}
