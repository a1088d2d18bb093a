// Package trestle publishes a Terraform provider as a Pulumi provider.
//
// Names, types and defaults are in trestle.yaml, and Go adds only hooks. A whole main function is:
//
//	trestle.Main(trestle.Provider{
//		Mapping:  mappingYAML, // //go:embed trestle.yaml
//		Upstream: []trestle.Upstream{sdkv2.Provider(shop.SDK), framework.Provider(shop.New)},
//	})
//
// Package trestletest runs the result from go test.
package trestle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/trestle-dev/trestle/internal/host"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/plugin"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/terraform/install"
	"github.com/trestle-dev/trestle/internal/terraform/linked"
)

// Provider is a Pulumi provider over a Terraform provider. Only Mapping is required.
type Provider struct {
	// Mapping is the text of trestle.yaml, and Lock that of trestle.lock.
	Mapping, Lock []byte
	// Derived is the text of trestle.derived.jsonl, whose rules apply where the mapping has none.
	Derived []byte
	// Version overrides the mapping's.
	Version string
	// Upstream is the provider to link in, or its parts if it is muxed.
	// Without any, the binary that the mapping names is installed and run.
	Upstream []Upstream

	// BeforeConfigure rewrites the provider's config, once the defaults are in it.
	BeforeConfigure Hook
	// Config holds code for the provider's config, by Terraform name.
	Config map[string]Field
	// Inputs rewrites the inputs of every resource, just before the resource's own hook of that name.
	Inputs InputsHook
	// Resources holds code for resources, by Terraform name.
	Resources map[string]Resource
}

// Upstream is a linked-in provider, or a part of one. It is built when it is first needed.
// Get one from package sdkv2 or framework, or from [Protocol5] or [Protocol6].
type Upstream func() linked.Part

// Protocol5 links in any server of protocol 5.
func Protocol5(build func() tfprotov5.ProviderServer) Upstream {
	return func() linked.Part { return linked.Part{Kind: "protocol 5", Server: linked.Upgrade(build())} }
}

// Protocol6 links in any server of protocol 6.
func Protocol6(build func() tfprotov6.ProviderServer) Upstream {
	return func() linked.Part { return linked.Part{Kind: "protocol 6", Server: build()} }
}

// Main runs the plugin until Pulumi ends it. With the flag -version, -schema or
// -get-provider-info it prints that instead. It exits with status 1 on an error.
func Main(p Provider) {
	stdout, stderr := os.Stdout, os.Stderr // A linked-in provider's prints will go elsewhere.
	if len(p.Upstream) == 0 {
		plugin.TuneCollector() // A linked-in provider shares the heap and gRPC's buffers, so it keeps Go's defaults.
	}
	if askedForLock() {
		p.Lock, _ = io.ReadAll(os.Stdin) // `trestle lock` has a newer one than this build may hold.
	}
	options, err := p.options(true)
	if err == nil {
		err = plugin.Command(context.Background(), options, os.Args[1:], stdout)
	}
	if err != nil {
		_, _ = fmt.Fprintln(stderr, "error:", err)
		os.Exit(1)
	}
}

func askedForLock() bool { return slices.Equal(os.Args[1:], []string{"-lock"}) }

// Serve answers Pulumi's calls on listener until ctx is done, for a program that does more than be the plugin.
func Serve(ctx context.Context, p Provider, listener net.Listener) error {
	options, err := p.options(false)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	return plugin.Serve(ctx, host.New(options), listener)
}

// options describes the plugin to its host. If the plugin owns the process, it redirects what a linked-in
// provider prints, and caches the provider's schema for as long as the executable is unchanged.
func (p Provider) options(ownsProcess bool) (host.Options, error) {
	file, err := source.ParseCompiled("trestle.yaml", p.Mapping, p.Lock)
	if err != nil {
		return host.Options{}, err
	}
	derived, err := mapping.ParseDerived(mapping.DerivedName, p.Derived)
	file.LayOver(derived)
	switch {
	case err != nil:
		return host.Options{}, err
	case file.Name == "":
		return host.Options{}, errors.New("trestle.yaml does not name the package: add name: NAME")
	case file.Upstream == nil && len(p.Upstream) == 0:
		return host.Options{}, errors.New("there is no provider to serve: " +
			"set Provider.Upstream, or add upstream: {source: NAMESPACE/TYPE} to trestle.yaml")
	}
	file.Version = strings.TrimPrefix(cmp.Or(p.Version, file.Version, "0.0.0"), "v")
	p.addHooks(file)

	open := func(ctx context.Context, around source.Host) (*source.Source, error) {
		if len(p.Upstream) == 0 {
			return source.OpenNamed(ctx, file, around, ownsProcess && askedForLock())
		}
		provider := install.Provider{Type: file.Name, Version: file.Version}
		linked.RouteLogs(file.Name, around.Log)
		if ownsProcess {
			provider.Path, _ = os.Executable() // If this fails, the schema is just not cached.
			if err := linked.RoutePrints(); err != nil {
				return nil, err
			}
		}
		upstream := linked.New(file.Name, p.Upstream)
		file.Hints = upstream.Hint
		return source.Open(ctx, file, provider, upstream.Dial)
	}
	return host.Options{Plugin: spec.Plugin{Name: file.Name, Version: file.Version}, Open: open}, nil
}
