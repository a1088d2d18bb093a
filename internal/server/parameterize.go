package server

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/source"
)

// Parameterize names the provider to serve. At `pulumi package add` the engine sends the user's arguments.
// In every later run it sends the parameter value that the SDK has stored.
func (s *Server) Parameterize(
	ctx context.Context, req *pulumirpc.ParameterizeRequest,
) (*pulumirpc.ParameterizeResponse, error) {
	src, err := s.host.Parameterize(ctx, func(ctx context.Context, around source.Host) (*source.Source, error) {
		parameters, err := decodeParameters(req)
		if err != nil {
			return nil, err
		}
		return parameters.Open(ctx, around)
	})
	if err != nil {
		return nil, err
	}
	return &pulumirpc.ParameterizeResponse{Name: src.Package.Name, Version: src.Package.Version}, nil
}

type parameters interface {
	Open(context.Context, source.Host) (*source.Source, error)
}

func decodeParameters(req *pulumirpc.ParameterizeRequest) (parameters, error) {
	if value := req.GetValue(); value != nil {
		return source.ParseParameter(value.GetValue())
	}
	return source.ParseArgs(req.GetArgs().GetArgs())
}
