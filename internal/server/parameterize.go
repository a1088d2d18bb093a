package server

import (
	"context"
	"errors"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/source"
)

// Parameterize names the provider to serve. At `pulumi package add` the engine sends the user's arguments.
// In every later run it sends the parameter value that the SDK has stored.
func (s *Server) Parameterize(
	ctx context.Context, req *pulumirpc.ParameterizeRequest,
) (*pulumirpc.ParameterizeResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.source != nil || s.options.Open != nil {
		return nil, errors.New("the plugin already serves a provider, and takes no more parameters")
	}
	var parameters interface {
		Open(context.Context, source.Host) (*source.Source, error)
	}
	var err error
	if value := req.GetValue(); value != nil {
		parameters, err = source.ParseParameter(value.GetValue())
	} else {
		parameters, err = source.ParseArgs(req.GetArgs().GetArgs())
	}
	if err == nil {
		ctx, done := s.opening.begin(ctx)
		defer done()
		s.source, err = parameters.Open(ctx, s.host())
	}
	if err != nil {
		return nil, err
	}
	return &pulumirpc.ParameterizeResponse{Name: s.source.Package.Name, Version: s.source.Package.Version}, nil
}
