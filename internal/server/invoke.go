package server

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Invoke reads a data source, opens an ephemeral resource or calls a function.
func (s *Server) Invoke(ctx context.Context, req *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	var d decoder
	args := d.properties(req.GetArgs())
	provider, err := s.provider(ctx, d)
	if err != nil {
		return nil, err
	}
	if req.GetTok() == sharersToken || req.GetTok() == verifyToken {
		return s.answerPeer(ctx, provider, req.GetTok(), args)
	}
	result, failures, err := provider.Invoke(ctx, req.GetTok(), args)
	return &pulumirpc.InvokeResponse{Return: prop.Encode(result), Failures: s.encodeFailures(failures)}, err
}
