package server

import (
	"cmp"
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// CheckConfig validates the provider's config.
func (s *Server) CheckConfig(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	var d decoder
	oldInputs, inputs := d.properties(req.GetOlds()), d.properties(req.GetNews())
	provider, err := s.provider(ctx, d)
	if err != nil {
		return nil, err
	}
	return s.encodeChecked(provider.CheckConfig(ctx, req.GetUrn(), oldInputs, inputs))
}

// DiffConfig compares two configs.
func (s *Server) DiffConfig(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	var d decoder
	// Older engines send only the outputs, which for a provider are its inputs.
	old := d.object(req.GetId(), cmp.Or(req.GetOldInputs(), req.GetOlds()), req.GetOlds())
	inputs := d.properties(req.GetNews())
	provider, err := s.provider(ctx, d)
	if err != nil {
		return nil, err
	}
	return encodeDifference(provider.DiffConfig(ctx, req.GetUrn(), old, inputs))
}

// Configure configures the provider.
func (s *Server) Configure(ctx context.Context, req *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	var d decoder
	inputs := d.properties(req.GetArgs())
	provider, err := s.provider(ctx, d)
	if err != nil {
		return nil, err
	}
	if err := provider.Configure(ctx, req.GetUrn(), inputs); err != nil {
		return nil, err
	}
	if s.host.OnConfigure != nil {
		s.host.OnConfigure()
	}
	return &pulumirpc.ConfigureResponse{
		AcceptSecrets:                   true,
		SupportsPreview:                 true,
		SupportsAutonamingConfiguration: true,
	}, nil
}
