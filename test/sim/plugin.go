package sim

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/server"
	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/terraform/install"
	"github.com/trestle-dev/trestle/internal/terraform/linked"
	"github.com/trestle-dev/trestle/test/script"
)

// Plugin is the plugin under test. It serves a mapping, and calls start for a provider each time that it starts.
type Plugin func(file *mapping.File, start func() *script.Provider) enginetest.Plugin

// InProcess is this source tree's plugin, served in this process with the provider linked in.
func InProcess(file *mapping.File, start func() *script.Provider) enginetest.Plugin {
	open := func(ctx context.Context, _ source.Host) (*source.Source, error) {
		part := func() linked.Part { return linked.Part{Server: start().Server()} }
		provider := linked.New(file.Name, []func() linked.Part{part})
		return source.Open(ctx, new(*file), install.Provider{Type: file.Name, Version: file.Version}, provider.Dial)
	}
	options := server.Options{Plugin: spec.Plugin{Name: file.Name, Version: file.Version}, Open: open}
	serve := func(ctx context.Context, listener net.Listener) error {
		return server.New(options).Serve(ctx, listener)
	}
	return enginetest.Plugin{Name: file.Name, Version: file.Version, Serve: serve}
}

// Binary is a build of pulumi-resource-trestle. It attaches to providers that last until the test ends.
func Binary(t *testing.T, path string) Plugin {
	return func(file *mapping.File, start func() *script.Provider) enginetest.Plugin {
		parameter, err := json.Marshal(values{
			"remote":  values{"url": script.Source, "version": file.Version},
			"trestle": values{"mapping": file},
		})
		if err != nil {
			t.Fatal(err)
		}
		command := func() *exec.Cmd {
			cmd := exec.Command(path)
			cmd.Env = append(os.Environ(), "TF_REATTACH_PROVIDERS="+script.Attach(t, start().Server()))
			return cmd
		}
		// The plugin takes the provider's version, so that the engine starts each release by its own command.
		return enginetest.Plugin{
			Name: "trestle", Version: file.Version, Command: command,
			Package: &enginetest.Package{Name: file.Name, Version: file.Version, Parameter: parameter},
		}
	}
}
