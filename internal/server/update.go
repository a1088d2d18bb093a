package server

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Update changes an object, or previews the change.
func (s *Server) Update(ctx context.Context, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	var d decoder
	request := bridge.UpdateRequest{
		Change:  d.change(req),
		Timeout: seconds(req.GetTimeout()),
		Preview: req.GetPreview(),
	}
	provider, err := s.provider(ctx, d)
	if err != nil {
		return nil, err
	}
	object, err := provider.Update(ctx, request)
	return &pulumirpc.UpdateResponse{
		Properties:          prop.Encode(object.Outputs),
		RefreshBeforeUpdate: object.RefreshBeforeUpdate,
	}, err
}
