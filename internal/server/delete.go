package server

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/trestle-dev/trestle/internal/bridge"
)

// Delete destroys an object.
func (s *Server) Delete(ctx context.Context, req *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	var d decoder
	resource, _ := identify(req)
	request := bridge.DeleteRequest{
		Resource: resource, Object: d.object(req.GetId(), req.GetOldInputs(), req.GetProperties()),
		Timeout: seconds(req.GetTimeout()),
	}
	provider, err := s.provider(ctx, d)
	if err != nil {
		return nil, err
	}
	return &emptypb.Empty{}, provider.Delete(ctx, request)
}
