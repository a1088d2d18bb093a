// Package plugin is the life of a plugin's process: its flags, its port, its signals and its end.
package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"google.golang.org/grpc"

	"github.com/trestle-dev/trestle/internal/host"
	"github.com/trestle-dev/trestle/internal/server"
)

const (
	// grace is how long calls in flight get to answer once the plugin is told to end. The engine waits five seconds.
	grace         = 3 * time.Second
	enginePolling = 2 * time.Second
)

// Run prints the plugin's port, and serves until the process is interrupted or the engine is gone.
// Args are the engine's: flags, then its address.
func Run(ctx context.Context, options host.Options, args []string, stdout io.Writer) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A write to an engine that has died must not end the plugin before it has ended the provider.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintln(stdout, listener.Addr().(*net.TCPAddr).Port); err != nil {
		return err
	}
	h := host.New(options)
	if n := len(args); n > 0 && !strings.HasPrefix(args[n-1], "-") {
		h.Display.SetEngineAddress(args[n-1])
		go watchEngine(ctx, args[n-1], stop)
	}
	return Serve(ctx, h, listener)
}

// Serve answers calls until ctx is done, and then closes h.
func Serve(ctx context.Context, h *host.Host, listener net.Listener) error {
	defer h.Close()
	h.Peers.Address = listener.Addr()
	s := server.New(h)
	g := s.GRPC()
	go func() {
		<-ctx.Done()
		drain(h, s)
		g.Stop()
	}()
	if err := g.Serve(listener); !errors.Is(err, grpc.ErrServerStopped) {
		return err
	}
	return nil
}

// drain stops the provider's work, and waits for the calls in flight to report what it made.
func drain(h *host.Host, s *server.Server) {
	if !s.IsBusy() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	go h.Stop(ctx)
	// The sleep after the last call has ended gives gRPC time to send its answer.
	busy := true
	for busy && ctx.Err() == nil {
		busy = s.IsBusy()
		time.Sleep(50 * time.Millisecond)
	}
}

// watchEngine calls gone once an engine that was there has closed its port.
func watchEngine(ctx context.Context, address string, gone func()) {
	listening := func() bool {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if failed, ok := errors.AsType[*os.SyscallError](err); ok && failed.Syscall == "socket" {
			return true // This process is out of descriptors, which says nothing of the engine.
		}
		return err == nil && conn.Close() == nil
	}
	if !listening() {
		return
	}
	for range time.Tick(enginePolling) {
		if !listening() {
			gone()
			return
		}
	}
}
