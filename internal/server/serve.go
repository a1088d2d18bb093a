package server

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

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
)

const (
	maxMessage = 400 << 20 // the engine's own limit
	flowWindow = 16 << 20
	workers    = 4
	// grace is how long calls in flight get to answer once the plugin is told to end. The engine waits five seconds.
	grace         = 3 * time.Second
	enginePolling = 2 * time.Second
)

// GRPC returns a gRPC server that serves s.
func (s *Server) GRPC() *grpc.Server {
	g := grpc.NewServer(
		grpc.MaxRecvMsgSize(maxMessage),
		// With fixed flow-control windows, gRPC sends no pings to measure the connection.
		// With a pool of workers, a call does not wait for a new goroutine's stack to grow.
		grpc.StaticStreamWindowSize(flowWindow),
		grpc.StaticConnWindowSize(flowWindow),
		grpc.NumStreamWorkers(workers),
		grpc.UnaryInterceptor(s.guardUnary),
		grpc.StreamInterceptor(s.guardStream),
	)
	pulumirpc.RegisterResourceProviderServer(g, s)
	return g
}

// Run is the life of a plugin process: it prints its port, and serves until it is
// interrupted or the engine is gone. Args are the engine's: flags, then its address.
func Run(ctx context.Context, options Options, args []string, stdout io.Writer) error {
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
	s := New(options)
	if n := len(args); n > 0 && !strings.HasPrefix(args[n-1], "-") {
		s.logger.setEngineAddress(args[n-1])
		go watchEngine(ctx, args[n-1], stop)
	}
	return s.Serve(ctx, listener)
}

// Serve answers calls until ctx is done, and then closes s.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	defer s.Close()
	s.peers.address = listener.Addr()
	g := s.GRPC()
	go func() {
		<-ctx.Done()
		s.drain()
		g.Stop()
	}()
	if err := g.Serve(listener); !errors.Is(err, grpc.ErrServerStopped) {
		return err
	}
	return nil
}

// drain stops the provider's work, and waits for the calls in flight to report what it made.
func (s *Server) drain() {
	if s.calls.Load() == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	go s.stop(ctx)
	// The sleep after the last call has ended gives gRPC time to send its answer.
	busy := true
	for busy && ctx.Err() == nil {
		busy = s.calls.Load() > 0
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

func (s *Server) guardUnary(
	ctx context.Context, req any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler,
) (reply any, err error) {
	err = s.guard(func() (err error) {
		reply, err = handler(ctx, req)
		return err
	})
	return reply, err
}

func (s *Server) guardStream(srv any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, h grpc.StreamHandler) error {
	return s.guard(func() error { return h(srv, stream) })
}
