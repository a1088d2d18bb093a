package enginetest

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"
	"google.golang.org/protobuf/types/known/emptypb"
)

// Plugin says how to start a provider plugin. Set either Command or Serve. The engine
// starts the plugin afresh for each provider instance in each run, as the CLI does.
type Plugin struct {
	// Name and Version are the plugin's own. Version may be empty unless there is a Package.
	Name, Version string
	// Package is what a parameterized plugin serves. [Plugin.Add] sets it.
	Package *Package

	// Command returns a process that has not been started.
	Command func() *exec.Cmd
	// Serve answers calls in this process until ctx is done.
	Serve func(ctx context.Context, listener net.Listener) error

	// Intercept, if set, stands between the engine and the plugin in every unary call.
	Intercept grpc.UnaryClientInterceptor
	// OnMessage, if set, is given each of the plugin's messages as it arrives.
	OnMessage func(Diagnostic)
}

// Binary returns the plugin that is the program at path, run with exactly these environment variables.
func Binary(path string, env []string) Plugin {
	return Plugin{Command: func() *exec.Cmd {
		cmd := exec.Command(path)
		cmd.Env = env
		return cmd
	}}
}

// Package is the parameterization that a generated SDK holds.
type Package struct {
	Name, Version string
	Parameter     []byte
}

// packageName is the first part of the plugin's tokens.
func (p Plugin) packageName() string {
	if p.Package != nil {
		return p.Package.Name
	}
	return p.Name
}

func (p Plugin) packageVersion() string {
	if p.Package != nil {
		return p.Package.Version
	}
	return p.Version
}

// release is all that a checkpoint records of a plugin.
type release struct {
	version string
	pkg     *Package
}

func (p Plugin) release() release { return release{p.Version, p.Package} }

const (
	// exitGrace is how long the CLI waits for a plugin to answer Cancel, and then to exit.
	exitGrace = 5 * time.Second
	// pipeSize is the buffer of the in-memory connection to a plugin that is served in this process.
	pipeSize = 64 << 10
)

// instance is one running copy of a plugin.
type instance struct {
	client pulumirpc.ResourceProviderClient
	// dir is the folder of the plugin's binary, which the CLI names in the handshake. It is nil without a binary.
	dir *string
	// stop ends the plugin and waits for it. It may be called again.
	stop func() error
}

func (p Plugin) start(callbacks *callbacks) (*instance, error) {
	interceptors := []grpc.UnaryClientInterceptor{callbacks.record.intercept}
	if p.Intercept != nil {
		interceptors = append(interceptors, p.Intercept)
	}
	options := []grpc.DialOption{grpc.WithChainUnaryInterceptor(interceptors...)}
	if p.Command != nil {
		return startProcess(p.Command(), callbacks, options)
	}
	return startServer(p.Serve, options)
}

func startProcess(cmd *exec.Cmd, callbacks *callbacks, options []grpc.DialOption) (*instance, error) {
	cmd.Args = append(cmd.Args, callbacks.address)
	cmd.Stderr = callbacks.record
	cmd.WaitDelay = time.Second
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	port, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("%s printed no port: %w", cmd.Path, errors.Join(err, cmd.Wait()))
	}
	go func() { _, _ = io.Copy(io.Discard, stdout) }()

	conn, err := dial("127.0.0.1:"+strings.TrimSpace(port), options...)
	if err != nil {
		return nil, errors.Join(err, interrupt(cmd))
	}
	return &instance{
		client: pulumirpc.NewResourceProviderClient(conn),
		dir:    new(filepath.Dir(cmd.Path)),
		stop:   sync.OnceValue(func() error { return errors.Join(conn.Close(), interrupt(cmd)) }),
	}, nil
}

// interrupt ends a plugin as the CLI does: with a signal, and by force if that has no effect.
func interrupt(cmd *exec.Cmd) error {
	grace := exitGrace
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		grace = 0
	}
	kill := time.AfterFunc(grace, func() { _ = cmd.Process.Kill() })
	defer kill.Stop()
	err := cmd.Wait()
	if cmd.ProcessState != nil {
		return nil // The CLI ignores the exit status. A test finds it in cmd.ProcessState.
	}
	return err
}

func startServer(serve func(context.Context, net.Listener) error, options []grpc.DialOption) (*instance, error) {
	listener := bufconn.Listen(pipeSize)
	dialer := func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }
	conn, err := dial("plugin", append(options, grpc.WithContextDialer(dialer))...)
	if err != nil {
		return nil, err
	}

	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() {
		defer listener.Close()
		served <- serve(ctx, listener)
	}()
	return &instance{
		client: pulumirpc.NewResourceProviderClient(conn),
		stop: sync.OnceValue(func() error {
			closed := conn.Close()
			cancel()
			return errors.Join(<-served, closed)
		}),
	}, nil
}

// cancel makes the call that comes with Ctrl-C and at the end of each run.
func (i *instance) cancel() {
	ctx, done := context.WithTimeout(context.Background(), exitGrace)
	defer done()
	_, _ = i.client.Cancel(ctx, &emptypb.Empty{}) // The plugin may have died, which its other calls report.
}

func dial(address string, options ...grpc.DialOption) (*grpc.ClientConn, error) {
	defaults := []grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
		grpc.WithContextDialer(dialWithoutLinger),
	}
	return grpc.NewClient("passthrough:///"+address, append(defaults, options...)...)
}

// dialWithoutLinger makes a connection that frees its port when it is closed. The system
// would otherwise hold each port for a minute, and a long simulation would use them all up.
func dialWithoutLinger(ctx context.Context, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return conn, conn.(*net.TCPConn).SetLinger(0)
}
