// Package engine stands in for Pulumi's engine: it makes the calls that the engine would make to one provider, in the
// same order and with the same arguments, over state that the caller holds. It has no graph and no checkpoint, so a
// step takes a millisecond where the CLI takes a second. Tests and benchmarks are built on it.
package engine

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
	"slices"
	"strings"
	"sync"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
)

// Provider is one running Pulumi provider. Once configured, it may serve steps on many goroutines.
type Provider struct {
	// Client makes the calls that no method here does.
	Client pulumirpc.ResourceProviderClient
	// Name and Version are the package's. Parameterize sets them; set Name yourself for a provider without parameters.
	Name, Version string

	acceptsSecrets bool
	configUnknown  bool
	host           *host
	stop           func() error
}

// Start runs cmd as a plugin and shakes hands with it.
func Start(ctx context.Context, cmd *exec.Cmd) (*Provider, error) {
	host, err := newHost(ctx)
	if err != nil {
		return nil, err
	}
	cmd.Args = append(cmd.Args, host.address)
	port, err := launch(cmd)
	if err != nil {
		host.server.Stop()
		return nil, err
	}
	conn, err := grpc.NewClient("127.0.0.1:"+port, grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err != nil {
		host.server.Stop()
		return nil, errors.Join(err, interrupt(cmd))
	}
	return handshake(ctx, conn, host, func() error { return errors.Join(conn.Close(), interrupt(cmd)) })
}

// Attach shakes hands with a provider that is already being served. Close leaves conn open.
func Attach(ctx context.Context, conn grpc.ClientConnInterface) (*Provider, error) {
	host, err := newHost(ctx)
	if err != nil {
		return nil, err
	}
	return handshake(ctx, conn, host, func() error { return nil })
}

func launch(cmd *exec.Cmd) (port string, err error) {
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return "", err
	}
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		return "", err
	}
	port, err = bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		return "", fmt.Errorf("%s printed no port: %w", cmd.Path, errors.Join(err, cmd.Wait()))
	}
	go func() { _, _ = io.Copy(io.Discard, stdout) }()
	return strings.TrimSpace(port), nil
}

// interrupt ends a plugin as the engine does: politely, then after five seconds by force.
func interrupt(cmd *exec.Cmd) error {
	grace := 5 * time.Second
	if cmd.Process.Signal(os.Interrupt) != nil {
		grace = 0
	}
	defer time.AfterFunc(grace, func() { _ = cmd.Process.Kill() }).Stop()
	err := cmd.Wait()
	if cmd.ProcessState != nil {
		return nil // How it ended is in cmd.ProcessState; the engine does not care.
	}
	return err
}

func handshake(ctx context.Context, conn grpc.ClientConnInterface, host *host, stop func() error) (*Provider, error) {
	p := &Provider{Client: pulumirpc.NewResourceProviderClient(conn), host: host, stop: stop}
	reply, err := p.Client.Handshake(ctx, &pulumirpc.ProviderHandshakeRequest{
		EngineAddress:               host.address,
		ConfigureWithUrn:            true,
		SupportsRefreshBeforeUpdate: true,
		InvokeWithPreview:           true,
		SendsOldOutputsToCheck:      true,
	})
	if status.Code(err) == codes.Unimplemented {
		err = nil
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	p.acceptsSecrets = reply.GetAcceptSecrets()
	return p, nil
}

// Parameterize passes the arguments of `pulumi package add`.
func (p *Provider) Parameterize(ctx context.Context, args ...string) error {
	return p.parameterize(ctx, &pulumirpc.ParameterizeRequest{Parameters: &pulumirpc.ParameterizeRequest_Args{
		Args: &pulumirpc.ParameterizeRequest_ParametersArgs{Args: args},
	}})
}

// ParameterizeValue passes the parameter that an SDK or a checkpoint holds.
func (p *Provider) ParameterizeValue(ctx context.Context, name, version string, value []byte) error {
	return p.parameterize(ctx, &pulumirpc.ParameterizeRequest{Parameters: &pulumirpc.ParameterizeRequest_Value{
		Value: &pulumirpc.ParameterizeRequest_ParametersValue{Name: name, Version: version, Value: value},
	}})
}

func (p *Provider) parameterize(ctx context.Context, request *pulumirpc.ParameterizeRequest) error {
	reply, err := p.Client.Parameterize(ctx, request)
	p.Name, p.Version = reply.GetName(), reply.GetVersion()
	return err
}

// Schema returns the package schema, as JSON.
func (p *Provider) Schema(ctx context.Context) (string, error) {
	request := &pulumirpc.GetSchemaRequest{}
	if p.Version != "" {
		request.SubpackageName, request.SubpackageVersion = p.Name, p.Version
	}
	reply, err := p.Client.GetSchema(ctx, request)
	return reply.GetSchema(), err
}

// Cancel is the first Ctrl-C.
func (p *Provider) Cancel(ctx context.Context) error {
	_, err := p.Client.Cancel(ctx, &emptypb.Empty{})
	return err
}

// Close ends the run, and waits for a plugin that Start ran to exit.
func (p *Provider) Close() error {
	defer p.host.server.Stop()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	_ = p.Cancel(ctx) // Advisory, and the plugin may be dead already.
	return p.stop()
}

// Log is a message that the provider sent for display.
type Log struct {
	Severity     pulumirpc.LogSeverity
	URN, Message string
}

// Logs returns every message so far.
func (p *Provider) Logs() []Log {
	p.host.mu.Lock()
	defer p.host.mu.Unlock()
	return slices.Clone(p.host.logs)
}

// host is the service that a provider calls back.
type host struct {
	pulumirpc.UnimplementedEngineServer
	server  *grpc.Server
	address string

	mu   sync.Mutex
	logs []Log
}

func newHost(ctx context.Context) (*host, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	h := &host{server: grpc.NewServer(), address: listener.Addr().String()}
	pulumirpc.RegisterEngineServer(h.server, h)
	go func() { _ = h.server.Serve(listener) }()
	return h, nil
}

func (h *host) Log(_ context.Context, r *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.logs = append(h.logs, Log{Severity: r.GetSeverity(), URN: r.GetUrn(), Message: r.GetMessage()})
	return &emptypb.Empty{}, nil
}
