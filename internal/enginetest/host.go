package enginetest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/env"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// host starts and ends the plugins of one run. The engine's own host is no use here: it finds plugins
// on disk or through environment variables, which tests that run side by side would have to share.
type host struct {
	// Host is nil. The engine needs its other methods only for policies, debuggers and plugin downloads.
	plugin.Host

	installed []Plugin
	callbacks *callbacks
	language  *language

	mu        sync.Mutex
	instances []*instance
}

// Provider starts a plugin, and returns the engine's own client for it.
func (h *host) Provider(ctx *plugin.Context, wanted workspace.PluginDescriptor, _ env.Env) (plugin.Provider, error) {
	installed, err := h.find(wanted)
	if err != nil {
		return nil, err
	}
	started, err := installed.start(h.callbacks)
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	h.instances = append(h.instances, started)
	h.mu.Unlock()

	client := plugin.NewProviderWithClient(ctx, started.client, false)
	if err := started.handshake(client, h.callbacks.address); err != nil {
		return nil, err
	}
	return provider{Provider: client, instance: started}, nil
}

// find prefers the plugin that was installed last.
func (h *host) find(wanted workspace.PluginDescriptor) (Plugin, error) {
	for _, installed := range slices.Backward(h.installed) {
		sameVersion := wanted.Version == nil || wanted.Version.String() == installed.Version
		if installed.Name == wanted.Name && sameVersion {
			return installed, nil
		}
	}
	return Plugin{}, fmt.Errorf("the stack has never run with the plugin %s", wanted)
}

// handshake offers what the CLI offers. If it fails, it ends the plugin.
func (i *instance) handshake(client plugin.Provider, engineAddress string) error {
	_, err := client.Handshake(context.Background(), plugin.ProviderHandshakeRequest{
		EngineAddress:               engineAddress,
		RootDirectory:               i.dir,
		ProgramDirectory:            i.dir,
		ConfigureWithUrn:            true,
		SupportsViews:               true,
		SupportsRefreshBeforeUpdate: true,
		InvokeWithPreview:           true,
		AcceptsByteString:           true,
		SendsOldOutputsToCheck:      true,
		AcceptsOutputsInInvoke:      true,
		AcceptsOutputsInCall:        true,
	})
	if err != nil && status.Code(err) != codes.Unimplemented { // Older plugins agree on features in Configure.
		return errors.Join(i.stop(), err) // A server that could not start says why when it is stopped.
	}
	return nil
}

// provider ends its plugin when the engine closes it.
type provider struct {
	plugin.Provider
	instance *instance
}

func (p provider) Close() error { return p.instance.stop() }

func (h *host) started() []*instance {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.instances)
}

// SignalCancellation passes Ctrl-C on to every plugin.
func (h *host) SignalCancellation() error {
	var calls sync.WaitGroup
	for _, started := range h.started() {
		calls.Go(started.cancel)
	}
	calls.Wait()
	return nil
}

// shutDown ends the plugins. The engine calls Close in the background, which is too late for a test to wait for.
func (h *host) shutDown() (err error) {
	for _, started := range h.started() {
		started.cancel()
		err = errors.Join(err, started.stop())
	}
	return err
}

func (h *host) Log(severity diag.Severity, urn resource.URN, message string, _ int32) {
	h.callbacks.record.diagnose(Diagnostic{Severity: severities[severity], URN: string(urn), Message: message})
}

func (h *host) LogStatus(severity diag.Severity, urn resource.URN, message string, stream int32) {
	h.Log(severity, urn, message, stream)
}

func (h *host) LanguageRuntime(*plugin.Context, string) (plugin.LanguageRuntime, error) {
	return h.language, nil
}

func (h *host) ServerAddr() string                                   { return h.callbacks.address }
func (h *host) Loader(*plugin.Context) (*plugin.GrpcServer, error)   { return nil, nil }
func (h *host) Mapper(*plugin.Context) (*plugin.GrpcServer, error)   { return nil, nil }
func (h *host) Resolver(*plugin.Context) (*plugin.GrpcServer, error) { return nil, nil }
func (h *host) AttachDebugger(plugin.DebugSpec) bool                 { return false }
func (h *host) ReleaseContext(*plugin.Context) error                 { return nil }
func (h *host) Close() error                                         { return nil }
