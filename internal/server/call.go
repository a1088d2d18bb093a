package server

import (
	"context"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/mapping/pkgschema"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Call serves the provider's one method, which returns its config as Terraform would write it.
func (s *Server) Call(ctx context.Context, req *pulumirpc.CallRequest) (*pulumirpc.CallResponse, error) {
	provider, err := s.provider(ctx, decoder{})
	if err != nil {
		return nil, err
	}
	if req.GetTok() != "pulumi:providers:"+provider.PackageName()+"/"+pkgschema.TerraformConfig {
		return nil, fmt.Errorf("the provider has no method %s", req.GetTok())
	}
	config, err := provider.TerraformConfig()
	return &pulumirpc.CallResponse{Return: prop.Encode(prop.Map{mapping.Result: config})}, err
}
