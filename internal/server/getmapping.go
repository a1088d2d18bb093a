package server

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/mapping/providerinfo"
	"github.com/trestle-dev/trestle/internal/source"
)

// GetMappings names the Terraform provider that this package stands for, to a converter of programs.
func (s *Server) GetMappings(
	ctx context.Context, req *pulumirpc.GetMappingsRequest,
) (*pulumirpc.GetMappingsResponse, error) {
	src, err := s.mapped(ctx, req.GetKey())
	if src == nil {
		return &pulumirpc.GetMappingsResponse{}, err
	}
	return &pulumirpc.GetMappingsResponse{Providers: []string{src.Package.Prefix}}, nil
}

// GetMapping tells a converter how that provider's names become the package's.
func (s *Server) GetMapping(
	ctx context.Context, req *pulumirpc.GetMappingRequest,
) (*pulumirpc.GetMappingResponse, error) {
	src, err := s.mapped(ctx, req.GetKey())
	if src == nil || req.GetProvider() != "" && req.GetProvider() != src.Package.Prefix {
		return &pulumirpc.GetMappingResponse{}, err
	}
	if err := src.Package.Check(); err != nil {
		return nil, err
	}
	data, err := providerinfo.Marshal(src.Package)
	return &pulumirpc.GetMappingResponse{Provider: src.Package.Prefix, Data: data}, err
}

// mapped returns the source to describe to a converter. It returns nil if the key is not Terraform's, or if the
// plugin has no provider yet. Neither is an error, since a converter asks every plugin that is installed.
func (s *Server) mapped(ctx context.Context, key string) (*source.Source, error) {
	if key != "terraform" && key != "tf" || !s.host.HasSource() {
		return nil, nil
	}
	return s.host.Source(ctx)
}
