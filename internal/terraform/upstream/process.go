package upstream

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
)

// protection is what keeps other users of the machine from talking to a provider.
type protection int

const (
	privateSocket protection = iota
	mutualTLS
)

var (
	errNeedsTLS      = errors.New("the provider needs TLS")
	errNoCertificate = errors.New("it offers no TLS certificate, so any user of this machine could talk to it")
)

const (
	// killGrace is a little more than the time that go-plugin gives a provider to end by itself.
	killGrace = 3 * time.Second
	// exitWait is how long a provider whose connection broke is given to finish dying.
	exitWait = time.Second
)

// collectLess has a provider that is written in Go collect its garbage half as often.
// That saves the AWS provider 13 to 22% of its CPU time, for up to a third more memory.
const collectLess = "GOGC=200"

// process is one run of a provider's binary.
type process struct {
	config    *plugin.ClientConfig
	client    *plugin.Client
	group     *processGroup
	killGroup func() // may be called more than once
	socketDir string // empty if no private folder could be made
	stderr    crashLog
}

// start runs the binary once, and connects to it.
func (b Binary) start(ctx context.Context, protect protection) (*Conn, error) {
	p := &process{socketDir: makeSocketDir()}
	if p.socketDir == "" {
		protect = mutualTLS
	}
	// The provider is not killed with ctx, which ends as soon as it has started.
	lifetime, abort := context.WithCancel(context.WithoutCancel(ctx))
	cmd := exec.CommandContext(lifetime, b.Path)
	cmd.Env = slices.Concat(LogLevels(b.Name), []string{collectLess}, os.Environ()) // The user's own values win.
	if p.socketDir != "" {
		cmd.Env = append(cmd.Env, plugin.EnvUnixSocketDir+"="+p.socketDir)
	}
	group, err := newProcessGroup(cmd, p.socketDir)
	if err != nil {
		abort()
		_ = os.RemoveAll(p.socketDir)
		return nil, fmt.Errorf("cannot watch over the provider's process: %w", err)
	}
	p.group = group
	p.killGroup = sync.OnceFunc(func() {
		abort()
		group.kill()
	})

	p.config = b.clientConfig(&p.stderr)
	p.config.Cmd = cmd
	p.config.SkipHostEnv = true
	p.config.VersionedPlugins = map[int]plugin.PluginSet{5: providerPlugins, 6: providerPlugins}
	p.config.AutoMTLS = protect == mutualTLS
	// go-plugin puts the provider's certificate here, and panics if there is no place for it.
	p.config.TLSConfig = &tls.Config{}
	p.client = plugin.NewClient(p.config)

	stopWatching := context.AfterFunc(ctx, p.killGroup)
	conn, err := p.handshake(protect)
	if !stopWatching() {
		err = ctx.Err()
	}
	if err != nil {
		p.killGroup()
		p.end()
		return nil, fmt.Errorf("%s did not start as a Terraform provider: %w%s", b.Path, err, p.stderr.String())
	}
	protocol := p.client.NegotiatedVersion()
	return &Conn{GRPC: conn, Protocol: protocol, Close: p.end, Kill: p.killGroup, Crash: p.crash}, nil
}

// handshake starts the process, reads the line in which it says where it listens, and connects there.
func (p *process) handshake(protect protection) (*grpc.ClientConn, error) {
	address, err := p.client.Start()
	if err != nil {
		return nil, startFailure(err, protect)
	}
	hasCertificate := p.config.TLSConfig.RootCAs != nil
	isPrivate := address.Network() == "unix" && p.socketDir != ""
	switch {
	case protect == privateSocket && (hasCertificate || !isPrivate):
		return nil, errNeedsTLS
	case !hasCertificate && !isPrivate:
		return nil, errNoCertificate
	case !hasCertificate:
		p.config.TLSConfig = nil
	}
	if err := p.group.add(p.config.Cmd.Process); err != nil {
		return nil, err
	}
	return grpcConn(p.client)
}

// startFailure cuts go-plugin's page of guesses down to what happened.
func startFailure(err error, protect protection) error {
	firstLine, _, _ := strings.Cut(err.Error(), "\n")
	output, unrecognized := strings.CutPrefix(firstLine, "Unrecognized remote plugin message: ")
	exited := unrecognized && strings.TrimSpace(output) == "" || strings.HasPrefix(firstLine, "plugin exited")
	switch {
	case exited && protect == privateSocket:
		return errNeedsTLS // Core always sends a certificate, so a provider may refuse to start without one.
	case exited:
		return errors.New("it exited without a handshake")
	case unrecognized:
		return errors.New("instead of a handshake it printed: " + output)
	}
	return errors.New(firstLine)
}

// end asks the provider to exit, and kills whatever is left.
func (p *process) end() {
	// Kill waits for the provider's output to close, and a child that it leaves behind may hold that open.
	timer := time.AfterFunc(killGrace, p.killGroup)
	p.client.Kill()
	timer.Stop()
	p.killGroup()
	_ = os.RemoveAll(p.socketDir)
}

// crash tells how the process ended, or returns nil if it still runs.
func (p *process) crash() error {
	// The connection breaks a moment before the last of the standard error has been read.
	for deadline := time.Now().Add(exitWait); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if p.client.Exited() {
			return errors.New(p.config.Cmd.ProcessState.String() + p.stderr.String())
		}
	}
	return nil
}
