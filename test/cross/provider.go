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
	protocol int
	parts    []func() tfprotov6.ProviderServer // one for each SDK
	tapes    map[string]*tape
}

func newProvider(t *testing.T, flavor Flavor, cases []Case) *recordingProvider {
	t.Helper()
	p := &recordingProvider{protocol: flavor.protocol, tapes: map[string]*tape{}}
	resources := map[SDK]map[string]Schema{SDKv2: {}, Framework: {}, Bare: {}}
	tapes := map[SDK]map[string]*tape{SDKv2: {}, Framework: {}, Bare: {}}
	for i, c := range cases {
		caseTape := &tape{root: c.root(), typ: c.root().typ(), ignore: c.Ignore, hasIdentity: c.Identity}
		if c.SDK == SDKv2 {
			caseTape.firstVersion = sdkv2Version
		}
		name := typeName(i)
		resources[c.SDK][name], tapes[c.SDK][name], p.tapes[name] = c.Schema, caseTape, caseTape
	}
	// Recorders sit behind the mux, so that a case has the same transcript in every flavor.
	for _, sdk := range flavor.sdks {
		server, err := builders[sdk](t.Context(), resources[sdk])
		check(t, err)
		p.parts = append(p.parts, func() tfprotov6.ProviderServer { return recorder{server, tapes[sdk]} })
	}
	return p
}

var builders = map[SDK]func(context.Context, map[string]Schema) (tfprotov6.ProviderServer, error){
	SDKv2: sdkv2Provider, Framework: frameworkProvider, Bare: bareProvider,
}

// attach serves the provider from this process until the test ends, and returns an environment in
// which either core finds it.
func (p *recordingProvider) attach(t *testing.T) []string {
	t.Helper()
	server := p.parts[0]
	if len(p.parts) > 1 {
		mux, err := tf6muxserver.NewMuxServer(t.Context(), p.parts...)
		check(t, err)
		server = mux.ProviderServer
	}
	env := stack.OfflineEnv(t.TempDir())
	if p.protocol == 5 {
		return append(env, "TF_REATTACH_PROVIDERS="+script.Attach5(t, downgrade(t, server)))
	}
	return append(env, "TF_REATTACH_PROVIDERS="+script.Attach(t, server()))
}

func downgrade(t *testing.T, server func() tfprotov6.ProviderServer) tfprotov5.ProviderServer {
	t.Helper()
	v5, err := tf6to5server.DowngradeServer(t.Context(), server)
	check(t, err)
	return downgraded{v5}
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

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
