package cross

import (
	"net"
	"os/exec"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/internal/engine"
	"github.com/trestle-dev/trestle/test/script"
	"github.com/trestle-dev/trestle/test/stack"
)

// A Mode is a way to put Trestle in front of a provider.
type Mode struct {
	Name  string
	start func(*testing.T, *recordingProvider) *engine.Provider
}

// Modes lists the ways that cases run under Trestle.
var Modes = []Mode{{"plugin", startPlugin}, {"linked-in provider", startLinked}}

func startPlugin(t *testing.T, provider *recordingProvider) *engine.Provider {
	t.Helper()
	cmd := exec.Command(stack.Binary(t, "pulumi-resource-trestle"))
	cmd.Env, cmd.Stderr = provider.attach(t), t.Output()
	plugin, err := engine.Start(t.Context(), cmd)
	check(t, err)
	t.Cleanup(func() { check(t, plugin.Close()) })
	check(t, plugin.Parameterize(t.Context(), script.Source))
	return plugin
}

// startLinked leaves the muxing to Trestle.
func startLinked(t *testing.T, provider *recordingProvider) *engine.Provider {
	t.Helper()
	linked := trestle.Provider{Mapping: []byte("name: demo")}
	for _, part := range provider.parts {
		upstream := trestle.Protocol6(part)
		if provider.protocol == 5 {
			v5 := downgrade(t, part)
			upstream = trestle.Protocol5(func() tfprotov5.ProviderServer { return v5 })
		}
		linked.Upstream = append(linked.Upstream, upstream)
	}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	check(t, err)
	served := make(chan error, 1)
	go func() { served <- trestle.Serve(t.Context(), linked, listener) }()
	t.Cleanup(func() { check(t, <-served) })

	conn, err := grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	check(t, err)
	t.Cleanup(func() { check(t, conn.Close()) })
	plugin, err := engine.Attach(t.Context(), conn)
	check(t, err)
	t.Cleanup(func() { _ = plugin.Close() })
	plugin.Name = "demo"
	return plugin
}
