package server

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/bridge/naming"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

var namingModes = map[pulumirpc.CheckRequest_AutonamingOptions_Mode]naming.Mode{
	pulumirpc.CheckRequest_AutonamingOptions_PROPOSE: naming.Propose,
	pulumirpc.CheckRequest_AutonamingOptions_ENFORCE: naming.Enforce,
	pulumirpc.CheckRequest_AutonamingOptions_DISABLE: naming.Disabled,
}

// Check completes a resource's inputs and validates them. What it returns is stored.
func (s *Server) Check(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	var d decoder
	resource, name := identify(req)
	request := bridge.CheckRequest{
		Resource: resource,
		Inputs:   d.properties(req.GetNews()),
		Naming: naming.Resource{
			LogicalName: name,
			Seed:        req.GetRandomSeed(),
			OldInputs:   d.properties(req.GetOlds()),
			OldOutputs:  d.properties(req.GetOldOutputs()),
		},
	}
	if settings := req.GetAutonaming(); settings != nil {
		request.Naming.Mode = namingModes[settings.GetMode()]
		request.Naming.Proposed = settings.GetProposedName()
	}
	provider, err := s.provider(ctx, d)
	if err != nil {
		return nil, err
	}
	return s.encodeChecked(provider.Check(ctx, request))
}

func (s *Server) encodeChecked(checked bridge.Checked, err error) (*pulumirpc.CheckResponse, error) {
	return &pulumirpc.CheckResponse{
		Inputs:   prop.Encode(checked.Inputs),
		Failures: s.encodeFailures(checked.Failures),
	}, err
}
