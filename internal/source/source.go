// Package source opens what users call a SOURCE: it finds the provider that arguments or
// a parameter value name, connects to it and maps it.
package source

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"

	regaddr "github.com/opentofu/registry-address/v2"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/mapping/pkgschema"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/install"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// Source is a provider that is ready for use as a Pulumi package.
type Source struct {
	Package   *mapping.Package
	Core      *lifecycle.Core
	Parameter *Parameter // nil for a compiled provider
	// Release tells this build of the provider from others. It is the version, or else the binary's size.
	Release string
	// Docs lists where to look for the provider's docs. It is nil unless they were asked for.
	Docs []string

	provider install.Provider
}

// Host is what the program around a source gives it. The zero Host is silent.
type Host struct {
	Plugin   spec.Plugin // the plugin that is running, if it is one
	Log      io.Writer   // for the provider's logs
	Progress io.Writer   // for downloads
	Warn     func(string)
}

func (h Host) resolve(ctx context.Context, request install.Request) (install.Provider, error) {
	request.Progress, request.Warn = h.Progress, h.Warn
	return install.Resolve(ctx, request)
}

func (h Host) inform(format string, args ...any) {
	if h.Progress != nil {
		fmt.Fprintf(h.Progress, format+"\n", args...)
	}
}

// OpenBinary maps an installed provider.
func OpenBinary(ctx context.Context, file *mapping.File, provider install.Provider, host Host) (*Source, error) {
	binary := upstream.Binary{Name: provider.Type, Path: provider.Path, Reattach: provider.Reattach, Log: host.Log}
	return Open(ctx, file, provider, binary.Dial)
}

// Open maps the provider that dial starts. If provider has a path, that file is
// taken to hold its code, and its schema is cached for as long as the file is unchanged.
func Open(ctx context.Context, file *mapping.File, provider install.Provider, dial upstream.Dialer) (*Source, error) {
	var cache *upstream.Cache
	if dir, err := schemasDir(); err == nil && provider.Path != "" {
		if stamp, err := install.Stamp(provider.Path); err == nil {
			cache = upstream.NewCache(dir, stamp)
		}
	}
	connection, err := upstream.Open(ctx, dial, cache)
	if err != nil {
		return nil, err
	}
	// Core takes a provider without an address to be HashiCorp's, and so do providers that move state from it.
	address := cmp.Or(provider.Address, regaddr.DefaultProviderRegistryHost.String()+"/hashicorp/"+provider.Type)
	s := &Source{
		Core:     &lifecycle.Core{Upstream: connection, Address: address},
		Release:  provider.Version,
		provider: provider,
	}
	if info, err := os.Stat(provider.Path); err == nil && (provider.Version == "" || provider.Version == "0.0.0") {
		s.Release = fmt.Sprint(info.Size())
	}
	s.Package, err = mapping.New(file, connection)
	if err == nil {
		err = s.setProviderMeta(file.ProviderMeta)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Source) setProviderMeta(meta map[string]any) error {
	if meta == nil {
		return nil
	}
	schema, err := s.Core.Upstream.Schema(upstream.Meta, "")
	if schema == nil {
		return cmp.Or(err, s.Package.Mistake([]string{"providerMeta"}, "the provider takes none"))
	}
	var known []string
	for _, a := range schema.Type.Attrs {
		known = append(known, a.Name)
	}
	for name := range meta {
		if !slices.Contains(known, name) {
			return s.Package.Mistake([]string{"providerMeta", name},
				"is not in the provider's schema%s", mapping.Suggest(name, known))
		}
	}
	text, _ := json.Marshal(meta)
	tree, _ := tf.ParseJSON(text)
	s.Core.Meta, err = tf.FromJSON(schema.Type, tree)
	if err != nil {
		return s.Package.Mistake([]string{"providerMeta"}, "does not fit the provider's schema: %v", err)
	}
	return nil
}

// Schema returns the package schema. A parameterized package names plugin as the one that serves it.
func (s *Source) Schema(plugin spec.Plugin) (*spec.Package, error) {
	if s.Parameter == nil {
		// Any other source was checked when it was added.
		if err := s.Package.Check(); err != nil {
			return nil, err
		}
		return pkgschema.Generate(s.Package, nil)
	}
	value, err := s.Parameter.Bytes()
	if err != nil {
		return nil, err
	}
	return pkgschema.Generate(s.Package, &spec.Parameterization{BaseProvider: plugin, Parameter: value})
}

// Close closes the ephemeral resources that are open, and ends the provider.
func (s *Source) Close() {
	s.Core.CloseEphemerals()
	s.Core.Upstream.Close()
}
