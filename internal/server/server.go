// Package server is the plugin's gRPC server. Each of Pulumi's calls has a file, which
// decodes the request, calls the bridge and encodes the answer.
package server

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/secrets"
	"github.com/trestle-dev/trestle/internal/source"
)

// Options say which plugin a Server is.
type Options struct {
	Plugin spec.Plugin
	// Open gives a compiled provider its one source. Without it, Parameterize names one.
	Open func(context.Context, source.Host) (*source.Source, error)
	// OnConfigure, if set, is called when a deployment begins.
	OnConfigure func()
}

// Server is one provider instance.
type Server struct {
	pulumirpc.UnimplementedResourceProviderServer
	options Options
	secrets secrets.Redactor
	logger  logger
	opening interrupter
	peers   peers

	mu         sync.Mutex
	projectDir string
	source     *source.Source
	bridge     *bridge.Provider // made from source when the first call needs it

	calls atomic.Int64 // in flight
	pages sync.Map     // continuation token to the rest of a listing
}

// New returns a server. Close it when it is done.
func New(options Options) *Server {
	s := &Server{options: options}
	s.logger.secrets = &s.secrets
	s.peers.engineAddress = s.logger.engineAddress
	return s
}

// Close ends the provider, and removes the files that it was given.
func (s *Server) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.bridge != nil {
		s.bridge.Close()
	}
	if s.source != nil {
		s.source.Close()
	}
	s.peers.leave()
	s.logger.close()
}

// provider returns the provider to call, unless the request could not be decoded.
func (s *Server) provider(ctx context.Context, request decoder) (*bridge.Provider, error) {
	if request.err != nil {
		return nil, request.err
	}
	src, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.bridge == nil {
		s.bridge = bridge.New(src, bridge.Options{Log: s.logger.log, Secrets: &s.secrets, Peers: &s.peers})
	}
	return s.bridge, nil
}

func (s *Server) opened() *source.Source {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.source
}

func (s *Server) open(ctx context.Context) (_ *source.Source, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.source != nil:
	case s.options.Open == nil:
		err = errors.New(
			"the " + s.options.Plugin.Name + " plugin serves no provider by itself: " +
				"add one with `pulumi package add " + s.options.Plugin.Name + " SOURCE`",
		)
	default:
		ctx, done := s.opening.begin(ctx)
		defer done()
		s.source, err = s.options.Open(ctx, s.host())
	}
	return s.source, err
}

func (s *Server) host() source.Host {
	return source.Host{
		ProjectDir: s.projectDir, Log: &providerLog{secrets: &s.secrets}, Progress: progress{&s.logger},
		Warn: func(text string) { s.logger.log(bridge.Warning, "", text) },
	}
}

// Handshake agrees on features with the engine.
func (s *Server) Handshake(
	_ context.Context, req *pulumirpc.ProviderHandshakeRequest,
) (*pulumirpc.ProviderHandshakeResponse, error) {
	s.logger.setEngineAddress(req.GetEngineAddress())
	s.mu.Lock()
	defer s.mu.Unlock()
	s.projectDir = req.GetRootDirectory()
	return &pulumirpc.ProviderHandshakeResponse{AcceptSecrets: true, SupportsAutonamingConfiguration: true}, nil
}

// Attach tells a plugin that was started by hand where the engine is.
func (s *Server) Attach(_ context.Context, req *pulumirpc.PluginAttach) (*emptypb.Empty, error) {
	s.logger.setEngineAddress(req.GetAddress())
	s.resume()
	return &emptypb.Empty{}, nil
}

// GetPluginInfo gives the plugin's version.
func (s *Server) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: s.options.Plugin.Version}, nil
}

// Cancel comes with Ctrl-C, and at the end of every run. Calls in flight stay open until the
// provider answers them, so what it has made is recorded. Ephemeral resources stay open until
// the plugin ends, since another provider's create may still be using one.
func (s *Server) Cancel(ctx context.Context, _ *emptypb.Empty) (*emptypb.Empty, error) {
	s.stop(ctx)
	return &emptypb.Empty{}, nil
}
