package server

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Delete destroys an object.
func (s *Server) Delete(ctx context.Context, req *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	var outputs, inputs prop.Map
	r, err := s.resource(ctx, req, wireField{req.GetProperties(), &outputs}, wireField{req.GetOldInputs(), &inputs})
	if err != nil || r.isAction() {
		return &emptypb.Empty{}, err
	}
	prior, err := r.load(ctx, req.GetId(), outputs)
	if err == nil {
		err = r.terraform.Delete(ctx, prior.Instance, seconds(req.GetTimeout()))
	}
	return &emptypb.Empty{}, r.explain(err)
}
