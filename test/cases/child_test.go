package cases

import (
	"fmt"
	"log"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

// Where a provider's process matters, the test binary is the provider, and these variables direct it.
const (
	faultVariable  = "DEMO_FAULT"  // "kill", "panic", "hang" or "blurt", a colon, and the call to do it in; or "sdk" or "large sdk".
	reportVariable = "DEMO_REPORT" // Where a hanging provider connects, to say who its parent is.
)

func TestMain(m *testing.M) {
	switch {
	case os.Getenv("TF_PLUGIN_MAGIC_COOKIE") == "":
		m.Run()
	case os.Getenv(faultVariable) == "sdk":
		plugin.Serve(&plugin.ServeOpts{ProviderFunc: sdkWithEndpoint})
	case os.Getenv(faultVariable) == "large sdk":
		plugin.Serve(&plugin.ServeOpts{ProviderFunc: largeSDK})
	default:
		if err := faultyProvider().Serve(); err != nil {
			log.Fatal(err)
		}
	}
}

const debugLine = "dialling the box service"

func faultyProvider() *script.Provider {
	// With a dynamic type, each load of a state is an upgrade, so the provider can die in that call too.
	provider := box(block{"size": num, "key": str, "body": script.Dynamic, "rule": script.InList.Block(block{"port": num})})
	provider.PlansDestroy = true
	logger := log.New(os.Stderr, "", log.LstdFlags)
	provider.On(script.Validate, func(c script.Call, r *script.Reply) {
		logger.Println("[DEBUG]", debugLine)
		if prop.Item(c.Config["rule"], 1) != nil {
			r.Warning, r.At = "this port is unusual", script.Path{"rule", 1, "port"}
		}
	})
	if fault, op, found := strings.Cut(os.Getenv(faultVariable), ":"); found {
		provider.On(script.Op(op), map[string]script.Hook{"kill": die, "panic": explode, "hang": hang, "blurt": blurt}[fault])
	}
	return provider
}

func die(script.Call, *script.Reply) {
	self, _ := os.FindProcess(os.Getpid())
	_ = self.Kill()
	time.Sleep(time.Minute)
}

func explode(script.Call, *script.Reply) { panic("the box fell over") }

// hang holds a connection to the test for as long as the process lives, up to a minute.
func hang(script.Call, *script.Reply) {
	conn, err := net.Dial("tcp", os.Getenv(reportVariable))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Fprintln(conn, os.Getppid())
	time.Sleep(time.Minute)
	conn.Close()
	os.Exit(1)
}

// childBinary returns the test binary under a provider's name.
func childBinary(t *testing.T) string {
	t.Helper()
	self, err := os.Executable()
	ok(t, err)
	binary := filepath.Join(t.TempDir(), "terraform-provider-demo"+filepath.Ext(strings.TrimSuffix(self, ".test")))
	ok(t, os.Symlink(self, binary))
	return binary
}

// childWorld is a world whose provider the plugin starts for itself. Its calls are not recorded.
func childWorld(t *testing.T) *world {
	w := emptyWorld(t)
	w.args = []string{childBinary(t)}
	return w
}

// hangingCreate returns the environment for a provider that hangs in create. Once it does, killPlugin kills the
// plugin that started it and waits for the provider to follow.
func hangingCreate(t *testing.T) (env map[string]string, killPlugin func()) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	ok(t, err)
	t.Cleanup(func() { listener.Close() })
	return map[string]string{faultVariable: "hang:create", reportVariable: listener.Addr().String()}, func() {
		ok(t, listener.SetDeadline(time.Now().Add(time.Minute)))
		conn, err := listener.Accept()
		ok(t, err)
		defer conn.Close()
		var parent int
		ok(t, errOf(fmt.Fscanln(conn, &parent)))
		process, err := os.FindProcess(parent)
		ok(t, err)
		ok(t, process.Kill())

		ok(t, conn.SetReadDeadline(time.Now().Add(20*time.Second)))
		if _, err := conn.Read(make([]byte, 1)); os.IsTimeout(err) {
			t.Error("the provider outlived the plugin")
		}
	}
}
