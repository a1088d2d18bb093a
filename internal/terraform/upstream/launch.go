package upstream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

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

// Dial starts the provider.
//
// Only this user may talk to it. A Unix socket in a private folder ensures that, and spares both sides
// the making of keys. A provider that does not take that offer is started again, with mutual TLS.
func (b Binary) Dial(ctx context.Context) (*Conn, error) {
	if b.Reattach != nil {
		return b.attach()
	}
	if runtime.GOOS == "windows" {
		return b.start(ctx, mutualTLS) // There every provider listens on TCP.
	}
	conn, err := b.start(ctx, privateSocket)
	if errors.Is(err, errNeedsTLS) && ctx.Err() == nil {
		return b.start(ctx, mutualTLS)
	}
	return conn, err
}

func (b Binary) attach() (*Conn, error) {
	config := b.clientConfig(io.Discard)
	config.Reattach = b.Reattach
	config.Plugins = providerPlugins
	conn, err := grpcConn(plugin.NewClient(config))
	if err != nil {
		return nil, fmt.Errorf("cannot attach to the provider at %s: %w", b.Reattach.Addr, err)
	}
	return &Conn{GRPC: conn, Protocol: max(b.Reattach.ProtocolVersion, 5), Close: func() { _ = conn.Close() }}, nil
}

// clientConfig returns what go-plugin needs for any provider. Stderr gets a copy of its standard error.
func (b Binary) clientConfig(stderr io.Writer) *plugin.ClientConfig {
	logger := NewLogger(b.Log)
	printed := logger.StandardWriter(&hclog.StandardLoggerOptions{InferLevels: true})
	return &plugin.ClientConfig{
		HandshakeConfig: plugin.HandshakeConfig{
			MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
			MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithStaticStreamWindowSize(flowWindow),
			grpc.WithStaticConnWindowSize(flowWindow),
		},
		Logger:     logger,
		Stderr:     &wholeLines{to: stderr},
		SyncStdout: &wholeLines{to: printed},
		SyncStderr: &wholeLines{to: io.MultiWriter(stderr, printed)},

		PluginLogBufferSize: logBufferSize(),
	}
}

func grpcConn(client *plugin.Client) (*grpc.ClientConn, error) {
	protocol, err := client.Client()
	if err != nil {
		return nil, err
	}
	return protocol.(*plugin.GRPCClient).Conn, nil
}

// providerPlugins tells go-plugin that a provider speaks gRPC. Calls go over the bare connection.
var providerPlugins = plugin.PluginSet{"provider": grpcPlugin{}}

type grpcPlugin struct {
	plugin.NetRPCUnsupportedPlugin
	plugin.GRPCPlugin
}

// maxSocketDir is the longest path of a folder that can hold a provider's socket. The path of
// a socket has at most 103 bytes on macOS, and go-plugin adds a name such as /plugin4294967295.
const maxSocketDir = 103 - len("/plugin4294967295")

// makeSocketDir makes a private folder for a provider's socket: in TMPDIR, or in /tmp if
// the path would be too long there. It returns "" if neither will do.
func makeSocketDir() string {
	for _, parent := range []string{os.TempDir(), "/tmp"} {
		dir, err := os.MkdirTemp(parent, "trestle")
		if err != nil {
			continue
		}
		if len(dir) <= maxSocketDir {
			return dir
		}
		_ = os.Remove(dir)
	}
	return ""
}
