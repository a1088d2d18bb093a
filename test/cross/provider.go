package cross

import (
	"context"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"
	"github.com/hashicorp/terraform-plugin-mux/tf6to5server"

	"github.com/trestle-dev/trestle/test/script"
	"github.com/trestle-dev/trestle/test/stack"
)

// A Flavor is a way to build a provider: on one SDK or several muxed, and for one protocol.
type Flavor struct {
	Name     string
	protocol int
	sdks     []SDK
}

// Flavors lists the providers that cases run against. The last serves every case.
var Flavors = []Flavor{
	{"sdkv2-5", 5, []SDK{SDKv2}},
	{"framework-6", 6, []SDK{Framework}},
	{"muxed-5", 5, []SDK{SDKv2, Framework, Bare}},
	{"muxed-6", 6, []SDK{SDKv2, Framework, Bare}},
}

// Serves reports whether a provider of this flavor can have the case's resource.
func (f Flavor) Serves(c Case) bool {
	return slices.Contains(f.sdks, c.SDK) && (f.protocol == 6 || !c.root().uses("nested"))
}

// A recordingProvider has a resource type for each case of a batch.
type recordingProvider struct {
	tapes map[string]*tape
	v5    tfprotov5.ProviderServer // nil for protocol 6
	v6    tfprotov6.ProviderServer
}

func newProvider(t *testing.T, flavor Flavor, cases []Case) *recordingProvider {
	t.Helper()
	p := &recordingProvider{tapes: map[string]*tape{}}
	resources := map[SDK]map[string]Schema{SDKv2: {}, Framework: {}, Bare: {}}
	for i, c := range cases {
		resources[c.SDK][typeName(i)] = c.Schema
		p.tapes[typeName(i)] = &tape{root: c.root(), typ: c.root().typ()}
	}
	// Recorders sit behind the mux, so that a case has the same transcript in every flavor.
	var servers []func() tfprotov6.ProviderServer
	for _, sdk := range flavor.sdks {
		server, err := builders[sdk](t.Context(), resources[sdk])
		check(t, err)
		servers = append(servers, func() tfprotov6.ProviderServer { return recorder{server, p.tapes} })
	}
	serve := servers[0]
	if len(servers) > 1 {
		mux, err := tf6muxserver.NewMuxServer(t.Context(), servers...)
		check(t, err)
		serve = mux.ProviderServer
	}
	if p.v6 = serve(); flavor.protocol == 5 {
		v5, err := tf6to5server.DowngradeServer(t.Context(), serve)
		check(t, err)
		p.v5 = downgraded{v5}
	}
	return p
}

// downgraded restores the capabilities that terraform-plugin-mux leaves out of a downgraded schema.
type downgraded struct{ tfprotov5.ProviderServer }

func (d downgraded) GetProviderSchema(ctx context.Context, req *tfprotov5.GetProviderSchemaRequest) (*tfprotov5.GetProviderSchemaResponse, error) {
	resp, err := d.ProviderServer.GetProviderSchema(ctx, req)
	if err != nil {
		return nil, err
	}
	metadata, err := d.GetMetadata(ctx, &tfprotov5.GetMetadataRequest{})
	if err != nil {
		return nil, err
	}
	resp.ServerCapabilities = metadata.ServerCapabilities
	return resp, nil
}

var builders = map[SDK]func(context.Context, map[string]Schema) (tfprotov6.ProviderServer, error){
	SDKv2: sdkv2Provider, Framework: frameworkProvider, Bare: bareProvider,
}

// attach serves the provider from this process until the test ends, and returns an environment in
// which either core finds it.
func (p *recordingProvider) attach(t *testing.T) []string {
	t.Helper()
	env := stack.OfflineEnv(t.TempDir())
	if p.v5 != nil {
		return append(env, "TF_REATTACH_PROVIDERS="+script.Attach5(t, p.v5))
	}
	return append(env, "TF_REATTACH_PROVIDERS="+script.Attach(t, p.v6))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
