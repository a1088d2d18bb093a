package sim

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"os/exec"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/host"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/plugin"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/server"
	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/terraform/install"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
	"github.com/trestle-dev/trestle/test/script"
)

// Plugin is the plugin under test. It serves a mapping, and calls start for a provider each time that it starts.
type Plugin func(file *mapping.File, start func() *script.Provider) enginetest.Plugin

// InProcess is this source tree's plugin, served in this process with the provider linked in.
func InProcess(file *mapping.File, start func() *script.Provider) enginetest.Plugin {
	open := func(ctx context.Context, _ source.Host) (*source.Source, error) {
		dial := func(context.Context) (*upstream.Conn, error) { return connect(start()) }
		return source.Open(ctx, new(*file), install.Provider{Type: file.Name, Version: file.Version}, dial)
	}
	options := host.Options{Plugin: spec.Plugin{Name: file.Name, Version: file.Version}, Open: open}
	serveNew := func(ctx context.Context, listener net.Listener) error {
		return serve(ctx, host.New(options), listener)
	}
	return enginetest.Plugin{Name: file.Name, Version: file.Version, Serve: serveNew}
}

// serve answers the engine in memory. It also listens on a port, since the plugins of one run call one another.
func serve(ctx context.Context, h *host.Host, engine net.Listener) error {
	port, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	forPeers := server.New(h).GRPC()
	defer forPeers.Stop()
	go func() { _ = forPeers.Serve(port) }()
	return plugin.Serve(ctx, h, reachableAt{Listener: engine, address: port.Addr()})
}

type reachableAt struct {
	net.Listener
	address net.Addr
}

func (r reachableAt) Addr() net.Addr { return r.address }

// The connection to a provider is sized for a dozen small calls. That of a linked-in provider is sized for
// the largest schemas, and making one for each run would take a fifth of the simulation's time.
const (
	pipeSize   = 4 << 10
	flowWindow = 1 << 20
)

func connect(provider *script.Provider) (*upstream.Conn, error) {
	listener := bufconn.Listen(pipeSize)
	conn, err := grpc.NewClient("passthrough:///provider",
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
			return listener.DialContext(ctx)
		}),
		grpc.WithReadBufferSize(0), grpc.WithStaticStreamWindowSize(flowWindow),
	)
	served := grpc.NewServer(grpc.ReadBufferSize(0), grpc.StaticStreamWindowSize(flowWindow), grpc.NumStreamWorkers(1))
	adapter := tf6server.GRPCProviderPlugin{
		Name: packageName, GRPCProvider: provider.Server,
		Opts: []tf6server.ServeOpt{tf6server.WithoutLogStderrOverride()},
	}
	if err := errors.Join(err, adapter.GRPCServer(nil, served)); err != nil {
		return nil, err
	}
	go func() { _ = served.Serve(listener) }()
	return &upstream.Conn{GRPC: conn, Protocol: 6, Close: func() {
		_ = conn.Close()
		served.Stop()
	}}, nil
}

// Binary is a build of pulumi-resource-trestle. It attaches to providers that last until the test ends.
func Binary(t *testing.T, path string) Plugin {
	return func(file *mapping.File, start func() *script.Provider) enginetest.Plugin {
		parameter, err := json.Marshal(values{
			"remote":  values{"url": script.Source, "version": file.Version},
			"trestle": values{"mapping": file},
		})
		if err != nil {
			t.Fatal(err)
		}
		command := func() *exec.Cmd {
			cmd := exec.Command(path)
			cmd.Env = append(os.Environ(), "TF_REATTACH_PROVIDERS="+script.Attach(t, start().Server()))
			return cmd
		}
		// The plugin takes the provider's version, so that the engine starts each release by its own command.
		return enginetest.Plugin{
			Name: "trestle", Version: file.Version, Command: command,
			Package: &enginetest.Package{Name: file.Name, Version: file.Version, Parameter: parameter},
		}
	}
}
