package stack

import (
	"bufio"
	"fmt"
	"math"
	"net"
	"os"
	"os/exec"
	"path"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// EchoReads runs a real provider behind a proxy that answers each ReadResource with the state that it was given, as if
// the object were still as recorded. Every other call reaches the provider. This lets a test plan against state whose
// objects exist nowhere. It returns the value of TF_REATTACH_PROVIDERS under which source is the proxy.
func EchoReads(t testing.TB, source, binary string, env []string) string {
	t.Helper()
	provider, protocol := dialProvider(t, binary, env)
	proxy := grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		method, _ := grpc.MethodFromServerStream(stream)
		switch {
		case !strings.HasPrefix(method, "/tfplugin"):
			return status.Error(codes.Unimplemented, "the proxy serves only the provider protocol")
		case path.Base(method) == "ReadResource":
			return echoRead(stream)
		}
		var request, reply emptypb.Empty // A message keeps the fields that it does not know.
		if err := stream.RecvMsg(&request); err != nil {
			return err
		}
		if err := provider.Invoke(stream.Context(), method, &request, &reply); err != nil {
			return err
		}
		return stream.SendMsg(&reply)
	}))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	go func() { _ = proxy.Serve(listener) }() // If it fails, so do the calls.
	t.Cleanup(proxy.Stop)
	return fmt.Sprintf(
		`{%q: {"Protocol": "grpc", "ProtocolVersion": %s, "Pid": %d, "Test": true, "Addr": {"Network": "tcp", "String": %q}}}`,
		source, protocol, os.Getpid(), listener.Addr())
}

func echoRead(stream grpc.ServerStream) error {
	var request wire.ReadRequest
	if err := stream.RecvMsg(&request); err != nil {
		return err
	}
	return stream.SendMsg(&wire.ReadReply{
		State: request.GetState(), Private: request.GetPrivate(), Identity: request.GetIdentity(),
	})
}

// dialProvider runs a provider until the test ends.
func dialProvider(t testing.TB, binary string, env []string) (conn *grpc.ClientConn, protocol string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), binary)
	cmd.Env = append([]string{
		"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		"PLUGIN_PROTOCOL_VERSIONS=5,6",
		"PLUGIN_UNIX_SOCKET_DIR=" + t.TempDir(),
		"TF_LOG_SDK=off",
		"TF_LOG_PROVIDER=off",
	}, env...)
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // It reports that the end of the test killed the provider.

	// The provider's first line is like "1|5|unix|/tmp/plugin123|grpc|".
	line, err := bufio.NewReader(stdout).ReadString('\n')
	check(t, err)
	handshake := strings.Split(line, "|")
	conn, err = grpc.NewClient("unix:"+handshake[3],
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	check(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn, handshake[1]
}
