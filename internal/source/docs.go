package source

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	regaddr "github.com/opentofu/registry-address/v2"

	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/install"
)

// ReleaseDocs is the value of --docs that means the docs in the provider's source release.
const ReleaseDocs = "release"

// docsFrom resolves a mapping's docs setting. A folder is relative to dir, which holds the mapping.
func docsFrom(dir, docs string) string {
	if !IsDocsFolder(docs) {
		return docs
	}
	return under(dir, docs)
}

// IsDocsFolder reports whether a docs setting names a folder.
func IsDocsFolder(docs string) bool {
	return docs != "" && docs != ReleaseDocs && !strings.Contains(docs, "://")
}

// AskForDocs has the schema take docs from a folder, the URL of an archive, or "release". With "" it takes none.
func (s *Source) AskForDocs(docs string) (err error) {
	s.Docs, err = docsLocations(docs, s.provider)
	return err
}

// docsLocations returns the places in which to look for the docs, in order.
func docsLocations(docs string, provider install.Provider) ([]string, error) {
	switch docs {
	case "":
		return nil, nil
	case ReleaseDocs:
		// The public registries list only what is released on GitHub, under these names.
		host, _, _ := strings.Cut(provider.Address, "/")
		isPublic := host == regaddr.DefaultProviderRegistryHost.String() ||
			host == regaddr.TransitionalDefaultProviderRegistryHost.String()
		if !isPublic {
			return nil, errors.New("only a provider from a public registry has a known source release: " +
				"give its docs as a folder or the URL of an archive")
		}
		tags := repository(provider) + "/archive/refs/tags/"
		return []string{tags + "v" + provider.Version + ".tar.gz", tags + provider.Version + ".tar.gz"}, nil
	}
	return []string{docs}, nil
}

func repository(provider install.Provider) string {
	return "https://github.com/" + provider.Namespace + "/terraform-provider-" + provider.Type
}

// WriteWithDocs adds the docs to the result of [Source.Schema] and writes it to w. It returns their coverage.
// It has the trestle command do the work, which needs code generators that would slow each start of a plugin.
func (s *Source) WriteWithDocs(ctx context.Context, schema *spec.Package, w io.Writer) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	beside, _ := exec.LookPath(filepath.Join(filepath.Dir(self), "trestle"))
	cmd := exec.CommandContext(ctx, cmp.Or(beside, "trestle"), append([]string{"add-docs", "--"}, s.Docs...)...)
	if cmd.Err != nil {
		return "", fmt.Errorf("adding docs takes the trestle command: install it on PATH or in %s, or do without docs",
			filepath.Dir(self))
	}
	outline, err := s.Package.Outline()
	if err != nil {
		return "", err
	}
	var stdin, stderr bytes.Buffer
	if err := json.NewEncoder(&stdin).Encode(outline); err != nil {
		return "", err
	}
	if err := schema.Write(&stdin); err != nil {
		return "", err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = &stdin, w, &stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("adding docs with %s: %w\n%s", cmd.Path, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSpace(stderr.String()), nil
}
