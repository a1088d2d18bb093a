// Package linked runs a provider that is part of this program. It is served over a connection in
// memory by terraform-plugin-go's own server, so the rest of Trestle cannot tell it from a binary.
package linked

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"runtime/debug"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"

	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// Part is a provider, or one of those that are mixed into one.
type Part struct {
	Kind   string // such as "SDKv2", for errors
	Server tfprotov6.ProviderServer
	// ConfigOnly, if set, has the same config and no members, so it gives its schema quickly.
	ConfigOnly tfprotov6.ProviderServer
	// Hint, if set, tells what the part knows of a member, and whether it has that member.
	Hint func(class upstream.Class, name string) (upstream.Hint, bool)
}

// fullServer includes the optional calls, for lists and actions. The server finds
// them by a type assertion, which a wrapper of ProviderServer alone would fail.
type fullServer interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
	tfprotov6.ActionServer
}

// Provider is a provider whose parts are built when they are first needed.
type Provider struct {
	name  string
	parts func() ([]Part, error)
}

// New returns the provider of this name and these parts.
func New[Builder ~func() Part](name string, builders []Builder) *Provider {
	return &Provider{name: name, parts: sync.OnceValues(func() (parts []Part, err error) {
		defer catch(&err)
		for _, build := range builders {
			parts = append(parts, build())
		}
		return parts, nil
	})}
}

// Hint returns what is known of a member by the first part that has it.
func (p *Provider) Hint(class upstream.Class, name string) upstream.Hint {
	parts, _ := p.parts() // Dial reports the error.
	for _, part := range parts {
		if part.Hint != nil {
			if hint, found := part.Hint(class, name); found {
				return hint
			}
		}
	}
	return upstream.Hint{}
}

const bufferSize = 256 << 10

// Dial starts the provider.
func (p *Provider) Dial(context.Context) (*upstream.Conn, error) {
	provider, err := p.server()
	if err != nil {
		return nil, fmt.Errorf("the provider did not start: %w", err)
	}
	server := grpc.NewServer(
		grpc.MaxRecvMsgSize(math.MaxInt32),
		grpc.UnaryInterceptor(catchInCall),
		grpc.StreamInterceptor(catchInStream),
	)
	plugin := tf6server.GRPCProviderPlugin{
		Name: p.name, GRPCProvider: func() tfprotov6.ProviderServer { return provider },
		Opts: []tf6server.ServeOpt{tf6server.WithoutLogStderrOverride()},
	}
	listener := bufconn.Listen(bufferSize)
	dial := func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }
	conn, err := grpc.NewClient("passthrough:///linked",
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(dial),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
	)
	if err := errors.Join(err, plugin.GRPCServer(nil, server)); err != nil {
		return nil, err
	}
	go func() { _ = server.Serve(listener) }()
	return &upstream.Conn{GRPC: conn, Protocol: 6, Close: func() {
		_ = conn.Close()
		server.Stop()
	}}, nil
}

func (p *Provider) server() (_ tfprotov6.ProviderServer, err error) {
	defer catch(&err)
	parts, err := p.parts()
	switch {
	case err != nil:
		return nil, err
	case len(parts) == 1:
		return parts[0].Server, nil
	default:
		return newMix(context.Background(), parts)
	}
}

func catchInCall(ctx context.Context, req any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (_ any, err error) {
	defer catch(&err)
	return handler(ctx, req)
}

func catchInStream(srv any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) (err error) {
	defer catch(&err)
	return handle(srv, stream)
}

// catch turns the provider's panic into an error. It must be deferred.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("it panicked; report this to its maintainers: %v\n%s", cause, debug.Stack())
	}
}
