package script

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6to5server"
)

// Source is the address of an attached provider. Its package is called "demo".
const Source = "demo/demo"

// Attach serves a provider from the test's own process until the test ends. It returns the value of
// TF_REATTACH_PROVIDERS under which Source is that provider.
func Attach(t *testing.T, provider tfprotov6.ProviderServer) string {
	t.Helper()
	return attach(t, func(ctx context.Context, ready chan *plugin.ReattachConfig) error {
		return tf6server.Serve(Source, func() tfprotov6.ProviderServer { return provider }, tf6server.WithDebug(ctx, ready, nil),
			tf6server.WithGoPluginLogger(hclog.NewNullLogger()), tf6server.WithLoggingSink(t), tf6server.WithoutLogStderrOverride())
	})
}

// Attach5 is Attach for protocol 5.
func Attach5(t *testing.T, provider tfprotov5.ProviderServer) string {
	t.Helper()
	return attach(t, func(ctx context.Context, ready chan *plugin.ReattachConfig) error {
		return tf5server.Serve(Source, func() tfprotov5.ProviderServer { return provider }, tf5server.WithDebug(ctx, ready, nil),
			tf5server.WithGoPluginLogger(hclog.NewNullLogger()), tf5server.WithLoggingSink(t), tf5server.WithoutLogStderrOverride())
	})
}

// Server5 returns the provider as a protocol 5 server. Its schema must have no nested attributes.
func (p *Provider) Server5() tfprotov5.ProviderServer {
	return must(tf6to5server.DowngradeServer(context.Background(), p.Server))
}

// Serve serves the provider as a plugin's main function does.
func (p *Provider) Serve() error { return tf6server.Serve(Source, p.Server) }

func attach(t *testing.T, serve func(context.Context, chan *plugin.ReattachConfig) error) string {
	t.Helper()
	ready, ended := make(chan *plugin.ReattachConfig, 1), make(chan error, 1)
	go func() { ended <- serve(t.Context(), ready) }()
	select {
	case err := <-ended:
		t.Fatalf("the provider did not start: %v", err)
		return ""
	case config := <-ready:
		t.Cleanup(func() { <-ended })
		return string(must(json.Marshal(Object{Source: Object{
			"Protocol": config.Protocol, "ProtocolVersion": config.ProtocolVersion, "Pid": config.Pid, "Test": true,
			"Addr": Object{"Network": config.Addr.Network(), "String": config.Addr.String()},
		}})))
	}
}
