package trestle_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/test/registry"
)

func TestCompiledProviderRunsOnlyWhatItsLockPins(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("TRESTLE_CACHE_DIR", "cache")
	t.Setenv("TF_CLI_CONFIG_FILE", "cli.tfrc")
	release := filepath.Join("mirror/example.com/acme/shop/2.1.0", registry.Platform)
	noError(t, os.MkdirAll(release, 0o700))
	noError(t, os.WriteFile(filepath.Join(release, "terraform-provider-shop"), []byte("other bytes"), 0o600))
	noError(t, os.WriteFile("cli.tfrc", []byte(`provider_installation { filesystem_mirror { path = "mirror" } }`), 0o600))

	for version, want := range map[string]string{"2.1.0": "matches none of the checksums pinned", "2.2.0": "run `trestle lock`"} {
		_, err := connect(t, trestle.Provider{
			Mapping: []byte("name: shop\nupstream: {source: example.com/acme/shop, version: " + version + "}"),
			Lock: []byte(`{"format": 1, "major": 0, "members": {},
				"upstream": {"source": "example.com/acme/shop", "version": "2.1.0", "hashes": ["h1:released"]}}`),
		}).Schema(t.Context())
		wantError(t, err, want)
	}
}
