// Package host holds the one provider that a plugin serves. It opens that provider
// when the first call needs it, stops it when the run is cancelled, and closes it at the end.
package host

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/host/display"
	"github.com/trestle-dev/trestle/internal/host/peers"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/secrets"
	"github.com/trestle-dev/trestle/internal/source"
)

// Opener finds a provider, connects to it and maps it.
type Opener func(context.Context, source.Host) (*source.Source, error)

// Options say which plugin a Host is.
type Options struct {
	Plugin spec.Plugin
	// Open gives a compiled provider its one source. Without it, [Host.Parameterize] names one.
	Open Opener
	// OnConfigure, if set, is called when a deployment begins.
	OnConfigure func()
}

// Host is one provider instance, with its ways to reach the user and the other instances.
type Host struct {
	Options
	Secrets *secrets.Redactor
	Display *display.Display
	Peers   *peers.Peers

	opening interrupter

	mu     sync.Mutex
	source *source.Source
	bridge *bridge.Provider // made from source when the first call needs it
}

// New returns a host that has opened nothing yet. Close it when it is done.
func New(options Options) *Host {
	h := &Host{Options: options, Secrets: new(secrets.Redactor)}
	h.Display = display.New(h.Secrets)
	h.Peers = peers.New(h.Display.EngineAddress)
	return h
}

// Close ends the provider, and removes the files that it was given.
func (h *Host) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.bridge != nil {
		h.bridge.Close()
	}
	if h.source != nil {
		h.source.Close()
	}
	h.Peers.Leave()
	h.Display.Close()
}

// HasSource reports whether the plugin has a provider to serve, whether or not that is open yet.
func (h *Host) HasSource() bool { return h.Open != nil || h.opened() != nil }

// Parameterize opens the source that a plugin without one is to serve.
func (h *Host) Parameterize(ctx context.Context, open Opener) (*source.Source, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.source != nil || h.Open != nil {
		return nil, errors.New("the plugin already serves a provider, and takes no more parameters")
	}
	return h.openLocked(ctx, open)
}

// Source returns the source. It opens that of a compiled provider on the first call.
func (h *Host) Source(ctx context.Context) (*source.Source, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case h.source != nil:
		return h.source, nil
	case h.Open == nil:
		return nil, fmt.Errorf("the %[1]s plugin serves no provider by itself: "+
			"add one with `pulumi package add %[1]s SOURCE`", h.Plugin.Name)
	}
	return h.openLocked(ctx, h.Open)
}

// Bridge returns the source as a Pulumi provider.
func (h *Host) Bridge(ctx context.Context) (*bridge.Provider, error) {
	src, err := h.Source(ctx)
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.bridge == nil {
		h.bridge = bridge.New(src, bridge.Options{Log: h.Display.Log, Secrets: h.Secrets, Peers: h.Peers})
	}
	return h.bridge, nil
}

// opened returns nil until a source is open.
func (h *Host) opened() *source.Source {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.source
}

func (h *Host) openLocked(ctx context.Context, open Opener) (_ *source.Source, err error) {
	ctx, done := h.opening.begin(ctx)
	defer done()
	h.source, err = open(ctx, source.Host{
		Plugin:   h.Plugin,
		Log:      h.Display.ProviderLog(),
		Progress: h.Display.Progress(),
		Warn:     func(text string) { h.Display.Log(bridge.Warning, "", text) },
	})
	return h.source, err
}
