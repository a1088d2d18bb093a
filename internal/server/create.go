package server

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Create makes an object, or previews it.
func (s *Server) Create(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	var d decoder
	resource, _ := identify(req)
	request := bridge.CreateRequest{
		Resource: resource, Inputs: d.properties(req.GetProperties()),
		Timeout: seconds(req.GetTimeout()), Preview: req.GetPreview(),
	}
	provider, err := s.provider(ctx, d)
	if err != nil {
		return nil, err
	}
	object, err := provider.Create(ctx, request)
	return &pulumirpc.CreateResponse{
		Id: object.ID, Properties: prop.Encode(object.Outputs), RefreshBeforeUpdate: object.RefreshBeforeUpdate,
	}, err
}
