package source

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/install"
)

const parameterFormat = 1

// Parameter is the value that SDKs and stacks keep to name their provider. It is the
// incumbent's, with one more key that the incumbent ignores. docs/formats.md describes it.
type Parameter struct {
	Remote       *Remote   `json:"remote,omitempty"`
	Local        *Local    `json:"local,omitempty"`
	Includes     []string  `json:"includes,omitempty"`
	Excludes     []string  `json:"excludes,omitempty"`
	ProviderName string    `json:"providerName,omitempty"`
	Trestle      Extension `json:"trestle,omitzero"`
}

// Remote is a provider by address and exact version.
type Remote struct {
	URL     string `json:"url"`
	Version string `json:"version"`
}

// Local is a provider by path, as it was typed.
type Local struct {
	Path string `json:"path"`
}

// Extension is what Trestle adds to the parameter.
type Extension struct {
	Format  int               `json:"format,omitempty"` // absent means 1
	Hashes  []string          `json:"hashes,omitempty"` // of the provider, for every platform
	Dir     string            `json:"dir,omitempty"`    // where a relative path was typed; see portableDir
	Refresh bool              `json:"refresh,omitempty"`
	Mapping *mapping.Embedded `json:"mapping,omitempty"`
	// Schema is a checksum of the schemas of a local build. Nothing reads it. Pulumi caches a package's
	// schema under its parameter value, so that value must change when the provider is rebuilt with another schema.
	Schema string `json:"schema,omitempty"`
}

// ParseParameter reads a parameter value.
func ParseParameter(value []byte) (*Parameter, error) {
	const remedy = "run `pulumi package add` again"
	var p Parameter
	switch err := json.Unmarshal(value, &p); {
	case p.Trestle.Format > parameterFormat:
		return nil, fmt.Errorf("the package was added with a newer Trestle (format %d): upgrade the plugin",
			p.Trestle.Format)
	case err != nil:
		return nil, fmt.Errorf("the package's parameter value is damaged (%w): %s", err, remedy)
	case (p.Remote == nil) == (p.Local == nil):
		return nil, errors.New("the package's parameter value must name either a remote or a local provider: " + remedy)
	}
	return &p, nil
}

// Bytes returns the parameter value. Without an extension, it has exactly the bytes that the incumbent writes.
func (p Parameter) Bytes() ([]byte, error) {
	if !reflect.ValueOf(p.Trestle).IsZero() {
		p.Trestle.Format = parameterFormat
	}
	return json.Marshal(p)
}

// Open finds the provider that the parameter names, and maps it.
func (p *Parameter) Open(ctx context.Context, host Host) (*Source, error) {
	var request install.Request
	if p.Remote != nil {
		request = install.Request{Source: p.Remote.URL, Constraint: p.Remote.Version, Hashes: p.Trestle.Hashes}
	} else {
		request.Source = p.localPath()
	}
	provider, err := host.resolve(ctx, request)
	if err != nil {
		return nil, err
	}
	return p.open(ctx, host, provider)
}

func (p *Parameter) open(ctx context.Context, host Host, provider install.Provider) (*Source, error) {
	var file mapping.File
	if p.Trestle.Mapping != nil {
		file = *p.Trestle.Mapping.File
	}
	file.Name = cmp.Or(p.ProviderName, file.Name, provider.Type)
	file.Version = cmp.Or(file.Version, provider.Version)
	file.Include = slices.Concat(file.Include, p.Includes)
	file.Exclude = slices.Concat(file.Exclude, p.Excludes)
	file.Refresh = file.Refresh || p.Trestle.Refresh
	if p.Remote != nil && p.Trestle.Mapping == nil {
		file.Publisher = provider.Namespace
		file.Repository = repository(provider)
	}
	s, err := OpenBinary(ctx, &file, provider, host)
	if err == nil {
		s.Parameter = p
	}
	return s, err
}
