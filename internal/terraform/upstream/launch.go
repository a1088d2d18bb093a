package upstream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
)

// Binary is a provider that runs as a process of its own.
type Binary struct {
	Name     string                 // the provider's type, such as "aws"
	Path     string                 // the executable
	Reattach *plugin.ReattachConfig // instead of Path, a provider that is already running
	Log      io.Writer              // where its logs go if TF_LOG asks for them
}

// flowWindow lets a large schema arrive without waiting for acknowledgements.
const flowWindow = 16 << 20

// killGrace is a little more than the time that go-plugin gives a provider to end by itself.
const killGrace = 3 * time.Second

// Dial starts the provider.
func (b Binary) Dial(ctx context.Context) (*Conn, error) {
	logger := NewLogger(b.Log)
	printed := logger.StandardWriter(&hclog.StandardLoggerOptions{InferLevels: true})
	var words lastWords
	plugins := plugin.PluginSet{"provider": grpcPlugin{}}
	config := &plugin.ClientConfig{
		HandshakeConfig: plugin.HandshakeConfig{
			MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
			MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		GRPCDialOptions:  []grpc.DialOption{grpc.WithStaticStreamWindowSize(flowWindow), grpc.WithStaticConnWindowSize(flowWindow)},
		Logger:           logger,
		Stderr:           &words,
		SyncStdout:       printed,
		SyncStderr:       io.MultiWriter(&words, printed),
	}
	if b.Reattach != nil {
		config.Reattach, config.Plugins = b.Reattach, plugins
		conn, err := handshake(plugin.NewClient(config))
		if err != nil {
			return nil, fmt.Errorf("cannot attach to the provider at %s: %w", b.Reattach.Addr, err)
		}
		return &Conn{GRPC: conn, Protocol: max(b.Reattach.ProtocolVersion, 5), Close: func() { _ = conn.Close() }}, nil
	}

	// A socket in a private folder needs no TLS. Windows has a TCP port instead, open to every local user.
	dir, err := os.MkdirTemp("", "trestle")
	if err != nil {
		return nil, err
	}
	config.AutoMTLS = runtime.GOOS == "windows"
	config.VersionedPlugins = map[int]plugin.PluginSet{5: plugins, 6: plugins}
	config.Cmd = exec.CommandContext(context.Background(), b.Path)
	config.Cmd.Env = append(append(LogLevels(b.Name), os.Environ()...), plugin.EnvUnixSocketDir+"="+dir)
	config.SkipHostEnv = true
	return b.launch(ctx, config, dir, &words)
}

func (b Binary) launch(ctx context.Context, config *plugin.ClientConfig, dir string, words *lastWords) (*Conn, error) {
	bind, release, err := tether(config.Cmd, dir)
	if err != nil {
		return nil, fmt.Errorf("cannot watch over the provider's process: %w", err)
	}
	client := plugin.NewClient(config)
	release = sync.OnceFunc(release)
	end := func() {
		// Kill waits for the provider's output to close, and a child that it leaves behind may hold that open.
		defer time.AfterFunc(killGrace, release).Stop()
		client.Kill()
		release()
		_ = os.RemoveAll(dir)
	}
	keep := context.AfterFunc(ctx, release)
	conn, err := handshake(client)
	keep()
	if err == nil {
		err = bind()
	}
	if err != nil {
		end()
		return nil, fmt.Errorf("%s did not start as a Terraform provider: %s%s", b.Path, startFailure(err), words.String())
	}
	crash := func() error {
		for range 200 { // The connection breaks a moment before the last words have been read.
			if client.Exited() {
				return errors.New(config.Cmd.ProcessState.String() + words.String())
			}
			time.Sleep(5 * time.Millisecond)
		}
		return nil
	}
	return &Conn{GRPC: conn, Protocol: client.NegotiatedVersion(), Close: end, Crash: crash}, nil
}

func handshake(client *plugin.Client) (*grpc.ClientConn, error) {
	protocol, err := client.Client()
	if err != nil {
		return nil, err
	}
	return protocol.(*plugin.GRPCClient).Conn, nil
}

// startFailure cuts go-plugin's page of guesses down to what happened.
func startFailure(err error) string {
	first, _, _ := strings.Cut(err.Error(), "\n")
	output, unrecognized := strings.CutPrefix(first, "Unrecognized remote plugin message: ")
	switch {
	case !unrecognized:
		return first
	case strings.TrimSpace(output) == "":
		return "it exited without a handshake"
	}
	return "instead of a handshake it printed: " + output
}

// grpcPlugin tells go-plugin that the provider speaks gRPC. Calls go over the bare connection.
type grpcPlugin struct {
	plugin.NetRPCUnsupportedPlugin
	plugin.GRPCPlugin
}
