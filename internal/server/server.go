// Package server is the plugin's gRPC server. Each of Pulumi's calls has a file, which
// decodes the request, calls the bridge and encodes the answer.
package server

import (
	"context"
	"sync"
	"sync/atomic"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/host"
)

const (
	maxMessage = 400 << 20 // the engine's own limit
	flowWindow = 16 << 20
	workers    = 4
)

// Server answers the engine's calls to one provider instance.
type Server struct {
	pulumirpc.UnimplementedResourceProviderServer
	host *host.Host

	calls atomic.Int64 // in flight
	pages sync.Map     // continuation token to the rest of a listing
}

// New returns a server for the provider that h holds.
func New(h *host.Host) *Server { return &Server{host: h} }

// GRPC returns a gRPC server that serves s.
func (s *Server) GRPC() *grpc.Server {
	g := grpc.NewServer(
		grpc.MaxRecvMsgSize(maxMessage),
		// With fixed flow-control windows, gRPC sends no pings to measure the connection.
		// With a pool of workers, a call does not wait for a new goroutine's stack to grow.
		grpc.StaticStreamWindowSize(flowWindow),
		grpc.StaticConnWindowSize(flowWindow),
		grpc.NumStreamWorkers(workers),
		grpc.UnaryInterceptor(s.guardUnary),
		grpc.StreamInterceptor(s.guardStream),
	)
	pulumirpc.RegisterResourceProviderServer(g, s)
	return g
}

// IsBusy reports whether a call is in flight.
func (s *Server) IsBusy() bool { return s.calls.Load() > 0 }

// provider returns the provider to call, unless the request could not be decoded.
func (s *Server) provider(ctx context.Context, request decoder) (*bridge.Provider, error) {
	if request.err != nil {
		return nil, request.err
	}
	return s.host.Bridge(ctx)
}

// Handshake agrees on features with the engine.
func (s *Server) Handshake(
	_ context.Context, req *pulumirpc.ProviderHandshakeRequest,
) (*pulumirpc.ProviderHandshakeResponse, error) {
	s.host.Display.SetEngineAddress(req.GetEngineAddress())
	return &pulumirpc.ProviderHandshakeResponse{AcceptSecrets: true, SupportsAutonamingConfiguration: true}, nil
}

// Attach tells a plugin that was started by hand where the engine is.
func (s *Server) Attach(_ context.Context, req *pulumirpc.PluginAttach) (*emptypb.Empty, error) {
	s.host.Display.SetEngineAddress(req.GetAddress())
	s.host.Resume()
	return &emptypb.Empty{}, nil
}

// GetPluginInfo gives the plugin's version.
func (s *Server) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: s.host.Plugin.Version}, nil
}

// Cancel comes with Ctrl-C, and at the end of every run. Calls in flight stay open until the
// provider answers them, so what it has made is recorded. Ephemeral resources stay open until
// the plugin ends, since another provider's create may still be using one.
func (s *Server) Cancel(ctx context.Context, _ *emptypb.Empty) (*emptypb.Empty, error) {
	s.host.Stop(ctx)
	return &emptypb.Empty{}, nil
}
