package source

import (
	"slices"
	"testing"

	regaddr "github.com/opentofu/registry-address/v2"

	"github.com/trestle-dev/trestle/internal/terraform/install"
)

func TestReleaseDocs(t *testing.T) {
	provider := install.Provider{
		Address: regaddr.DefaultProviderRegistryHost.String() + "/acme/shop", Namespace: "acme", Type: "shop", Version: "2.1.0",
	}
	const tags = "https://github.com/acme/terraform-provider-shop/archive/refs/tags/"
	if got, err := docsLocations(ReleaseDocs, provider); !slices.Equal(got, []string{tags + "v2.1.0.tar.gz", tags + "2.1.0.tar.gz"}) {
		t.Errorf("got %q, %v", got, err)
	}
	provider.Address = "registry.example.com/acme/shop"
	if got, err := docsLocations(ReleaseDocs, provider); err == nil {
		t.Errorf("a private provider's docs are looked for at %q", got)
	}
}
