// Package server answers Pulumi's provider calls. Each has a file, which reads: decode, call, encode.
package server

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/trestle-dev/trestle/internal/pulumi/spec"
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
	user    user

	opening interrupter

	mu         sync.Mutex
	projectDir string
	source     *source.Source

	config    atomic.Pointer[configured]
	calls     atomic.Int64 // in flight
	checked   sync.Map     // URN to the inputs with write-only values that Check has seen
	refreshed sync.Map     // the URNs that have been read, and not checked since
	preloaded sync.Map     // URN to the state that Check has loaded for the Diff and Update to come
	flawed    sync.Map     // URN to flawedImport
	pages     sync.Map     // continuation token to the rest of a listing
}

// New returns a server. Close it when it is done.
func New(options Options) *Server { return &Server{options: options} }

// Close ends the provider.
func (s *Server) Close() {
	if src := s.opened(); src != nil {
		src.Close()
	}
	s.user.close()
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
		err = errors.New("the " + s.options.Plugin.Name + " plugin serves no provider by itself: add one with `pulumi package add " + s.options.Plugin.Name + " SOURCE`")
	default:
		ctx, done := s.opening.begin(ctx)
		defer done()
		s.source, err = s.options.Open(ctx, s.host())
	}
	return s.source, err
}

func (s *Server) host() source.Host {
	return source.Host{
		ProjectDir: s.projectDir, Log: &providerLog{user: &s.user}, Progress: progress{&s.user},
		Warn: func(text string) { s.user.say(pulumirpc.LogSeverity_WARNING, "", text) },
	}
}

// Handshake agrees on features with the engine.
func (s *Server) Handshake(_ context.Context, req *pulumirpc.ProviderHandshakeRequest) (*pulumirpc.ProviderHandshakeResponse, error) {
	s.user.connect(req.GetEngineAddress())
	s.mu.Lock()
	defer s.mu.Unlock()
	s.projectDir = req.GetRootDirectory()
	return &pulumirpc.ProviderHandshakeResponse{AcceptSecrets: true, SupportsAutonamingConfiguration: true}, nil
}

// Attach tells a plugin that was started by hand where the engine is.
func (s *Server) Attach(_ context.Context, req *pulumirpc.PluginAttach) (*emptypb.Empty, error) {
	s.user.connect(req.GetAddress())
	s.resume()
	return &emptypb.Empty{}, nil
}

// GetPluginInfo gives the plugin's version.
func (s *Server) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: s.options.Plugin.Version}, nil
}

// Cancel comes with Ctrl-C, and at the end of every run. Calls in flight
// stay open until the provider answers them, so what it has made is recorded.
func (s *Server) Cancel(ctx context.Context, _ *emptypb.Empty) (*emptypb.Empty, error) {
	idle := s.calls.Load() <= 1
	s.stop(ctx)
	if src := s.opened(); src != nil && idle {
		src.Core.CloseEphemerals()
	}
	return &emptypb.Empty{}, nil
}
