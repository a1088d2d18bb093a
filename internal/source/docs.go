package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	regaddr "github.com/opentofu/registry-address/v2"

	"github.com/trestle-dev/trestle/internal/install"
)

// releaseDocs stands, as a place for docs, for the provider's source release.
const releaseDocs = "release"

// docsFrom returns a mapping's place for docs as seen from outside the mapping's folder.
func docsFrom(dir, docs string) string {
	if docs == "" || docs == releaseDocs || strings.Contains(docs, "://") {
		return docs
	}
	return under(dir, docs)
}

// docsLocations returns the places in which to look for the docs, in order.
func docsLocations(docs string, provider install.Provider) ([]string, error) {
	switch docs {
	case "":
		return nil, nil
	case releaseDocs:
		// The public registries list only what is released on GitHub, under these names.
		host, _, _ := strings.Cut(provider.Address, "/")
		if host != regaddr.DefaultProviderRegistryHost.String() && host != regaddr.TransitionalDefaultProviderRegistryHost.String() {
			return nil, errors.New("only a provider from a public registry has a known source release: give its docs as a folder or the URL of an archive")
		}
		tags := repository(provider) + "/archive/refs/tags/"
		return []string{tags + "v" + provider.Version + ".tar.gz", tags + provider.Version + ".tar.gz"}, nil
	}
	return []string{docs}, nil
}

func repository(provider install.Provider) string {
	return "https://github.com/" + provider.Namespace + "/terraform-provider-" + provider.Type
}

// AddDocs takes the JSON of [Source.Schema] and adds the docs, if any were asked for, telling of their coverage on
// report. It has the trestle command do the work, which needs code generators that would slow each start of a plugin.
func (s *Source) AddDocs(ctx context.Context, schema []byte, report io.Writer) ([]byte, error) {
	if s.Docs == nil {
		return schema, nil
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	beside, _ := exec.LookPath(filepath.Join(filepath.Dir(self), "trestle"))
	cmd := exec.CommandContext(ctx, cmp.Or(beside, "trestle"), append([]string{"add-docs", "--"}, s.Docs...)...)
	if cmd.Err != nil {
		return nil, fmt.Errorf("adding docs takes the trestle command: install it on PATH or in %s, or do without docs", filepath.Dir(self))
	}
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(schema), &stderr
	if schema, err = cmd.Output(); err != nil {
		return nil, errors.New(cmp.Or(strings.TrimPrefix(strings.TrimSpace(stderr.String()), "error: "), "trestle add-docs: "+err.Error()))
	}
	_, err = stderr.WriteTo(report)
	return schema, err
}
