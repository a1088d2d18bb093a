package server

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Read refreshes a resource, imports one, or gets one that another stack manages.
func (s *Server) Read(ctx context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	var d decoder
	resource, _ := identify(req)
	request := bridge.ReadRequest{
		Resource: resource, Object: d.object(req.GetId(), req.GetInputs(), req.GetProperties()),
		Timeout: seconds(req.GetTimeout()),
	}
	provider, err := s.provider(ctx, d)
	if err != nil {
		return nil, err
	}
	object, err := provider.Read(ctx, request)
	return &pulumirpc.ReadResponse{
		Id: object.ID, Inputs: prop.Encode(object.Inputs), Properties: prop.Encode(object.Outputs),
		RefreshBeforeUpdate: object.RefreshBeforeUpdate,
	}, err
}
