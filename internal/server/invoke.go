package server

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/host/peers"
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
	if peers.IsQuestion(req.GetTok()) {
		return s.answerPeer(ctx, provider, req.GetTok(), args)
	}
	result, failures, err := provider.Invoke(ctx, req.GetTok(), args)
	return &pulumirpc.InvokeResponse{Return: prop.Encode(result), Failures: s.encodeFailures(failures)}, err
}

// answerPeer marks every failure, a panic too, so that the other process does not take this one for dead.
func (s *Server) answerPeer(
	ctx context.Context, provider *bridge.Provider, token string, args prop.Map,
) (reply *pulumirpc.InvokeResponse, err error) {
	err = s.guard(func() (err error) {
		reply, err = s.host.Peers.Answer(ctx, provider, token, args)
		return err
	})
	return reply, peers.Failure(err)
}
