package server

import (
	"context"
	"maps"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
)

// Check completes a resource's inputs and validates them. What it returns is stored.
func (s *Server) Check(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	var olds, oldOutputs, news prop.Map
	r, err := s.resource(ctx, req, wireField{req.GetOlds(), &olds}, wireField{req.GetOldOutputs(), &oldOutputs}, wireField{req.GetNews(), &news})
	if err != nil {
		return nil, err
	}
	s.refreshed.Delete(r.urn)
	defer r.preload(ctx, oldOutputs)()
	r.warnOfImport(news)
	names := &namer{req: req, olds: olds, oldOutputs: oldOutputs}
	inputs, err := r.validate(ctx, news, olds, names)
	if err != nil && names.optional {
		// The name may be in conflict with another input, and only the provider knows.
		fewer := &namer{req: req, olds: olds, oldOutputs: oldOutputs, requiredOnly: true}
		if without, errWithout := r.validate(ctx, news, olds, fewer); len(lifecycle.Split(errWithout)) < len(lifecycle.Split(err)) {
			inputs, err, names = without, errWithout, fewer
		}
	}
	if err == nil {
		err = names.refused
	}
	delete(inputs, convert.DefaultsKey)
	if names.fresh != nil {
		inputs[convert.DefaultsKey] = names.fresh
	}
	return r.checkResponse(r.setAside(inputs), err)
}

// validate prepares inputs and has them checked, by core's rules and then by the provider.
func (r *request) validate(ctx context.Context, inputs, olds prop.Map, names *namer) (prop.Map, error) {
	inputs, err := r.prepare(ctx, inputs, olds, names)
	if err != nil {
		return inputs, err
	}
	config, err := r.Config(r.member.Object, inputs)
	if err != nil {
		return inputs, err
	}
	return inputs, r.terraform.Validate(ctx, config)
}

func (r *request) checkResponse(inputs prop.Map, err error) (*pulumirpc.CheckResponse, error) {
	failures, err := r.failures(err)
	if err != nil {
		return nil, err
	}
	if len(failures) > 0 { // The engine prints the input that a failure names.
		inputs = maps.Clone(inputs)
		maps.DeleteFunc(inputs, func(_ string, v any) bool { return prop.HasSecret(v) })
	}
	return &pulumirpc.CheckResponse{Inputs: prop.Encode(inputs), Failures: failures}, nil
}
