package statefile

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/disk"
)

const state = `{
  "version": 4,
  "lineage": "l",
  "resources": [{
    "module": "module.net[0]",
    "mode": "managed", "type": "shop_cart", "name": "main",
    "provider": "module.net.provider[\"example.com/acme/shop\"].west",
    "instances": [{
      "index_key": "a", "schema_version": 2, "attributes": {"size": 1}
    }]
  }, {"mode": "data", "type": "shop_till", "name": "main"}]
}
`

func TestAddresses(t *testing.T) {
	read, err := Read(strings.NewReader(state))
	if err != nil {
		t.Fatal(err)
	}
	cart, till := read.Resources[0], read.Resources[1]
	provider := cart.Instances[0].Provider
	for _, c := range []struct{ got, want string }{
		{cart.Instances[0].Address, `module.net[0].shop_cart.main["a"]`},
		{cart.Instances[0].Key, "a"},
		{cart.Block(), "module.net.shop_cart.main"},
		{till.Address(), "data.shop_till.main"},
		{provider.Module, "module.net"},
		{provider.Address, "example.com/acme/shop"},
		{provider.Alias, "west"},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}

func TestBadState(t *testing.T) {
	mistyped := strings.Replace(state, `"schema_version": 2`, `"schema_version": "secret"`, 1)
	for text, want := range map[string]string{
		"":                       "is empty",
		state[:200]:              "cut short",
		state + state:            "more follows",
		"{\n\"version\": secret": "line 2 is not valid JSON",
		`{"encrypted_data": "x", "encryption_version": "v0", "lineage": "l"}`: "is encrypted",
		`{"version": 3, "lineage": "l", "modules": []}`:                       "format 3",
		`{"version": 5, "lineage": "l", "resources": {}}`:                     "format 5",
		`{"version": 3, "deployment": {}}`:                                    "no Terraform or OpenTofu state",
		`{"format_version": "1.0", "values": {}}`:                             "no Terraform or OpenTofu state",
		`[]`:     "no Terraform or OpenTofu state",
		mistyped: "line 9: Resources.Instances.schema_version",
		strings.Replace(state, "managed", "Managed", 1):                "unknown mode",
		strings.Replace(state, `"attributes"`, `"attributes_flat"`, 1): "Terraform 0.12 or older",
	} {
		_, err := Read(strings.NewReader(text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestReadLock(t *testing.T) {
	const text = "\ufeff# A comment.\r\nprovider \"example.com/acme/shop\" {\r\n  version = \"2.1.0\"\r\n" +
		"  constraints = \"~> 2\"\r\n  hashes = [\"h1:x\"]\r\n}\r\n"
	lock, err := readLockText(t, text)
	if shop := lock["example.com/acme/shop"]; err != nil || shop.Version != "2.1.0" || len(shop.Hashes) != 1 {
		t.Errorf("got %v, %v", lock, err)
	}
	if _, err := readLockText(t, text[:70]); err == nil || !strings.HasPrefix(err.Error(), "lock:") {
		t.Errorf("a lock file that is cut short gives %v", err)
	}
}

func TestInstall13DeepLockIsRefused(t *testing.T) {
	_, err := readLockText(t, "a = "+strings.Repeat("(", 250_000))
	if !errors.Is(err, disk.ErrTooDeep) {
		t.Errorf("got %.200v", err)
	}
}

func readLockText(t *testing.T, text string) (Lock, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("lock", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return ReadLock("lock")
}
