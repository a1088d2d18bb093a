package adopt

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/trestle-dev/trestle/internal/server"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

const state = `{
  "version": 4,
  "lineage": "l",
  "resources": [{
    "module": "module.net[\"a].b\"].module.inner",
    "mode": "managed", "type": "shop_cart", "name": "main",
    "provider": "module.net.provider[\"example.com/acme/shop\"].west",
    "instances": [{
      "index_key": 0, "status": "tainted", "schema_version": 2, "private": "cA==",
      "attributes": {"size": 9007199254740993},
      "identity": {"key": "k"}, "identity_schema_version": 1,
      "dependencies": ["shop_till.main"],
      "sensitive_attributes": [
        [{"type": "get_attr", "value": "rule"}, {"type": "index", "value": {"type": "number", "value": 1}},
         {"type": "get_attr", "value": "tags"}, {"type": "index", "value": {"type": "string", "value": "k"}}],
        [{"type": "get_attr", "value": "set"}, {"type": "index", "value": {"type": ["object", {}], "value": {}}}, {"type": "get_attr", "value": "x"}]
      ]
    }, {"index_key": 0, "deposed": "00000001", "attributes": {}}]
  }]
}
`

func TestReadState(t *testing.T) {
	want := []*instance{{
		address: `module.net["a].b"].module.inner.shop_cart.main[0]`, block: "module.net.module.inner.shop_cart.main",
		words: []string{"net", "a", "b", "inner", "main", "0"}, provider: providerConfig{"example.com/acme/shop", "net-west"},
		dependsOn: []string{"shop_till.main"},
		stored: server.Adoptee{Sensitive: []tf.Path{{"rule", 1, "tags", "k"}, {"set"}}, Stored: lifecycle.Stored{
			Type: "shop_cart", Version: 2, State: tf.Object{"size": json.Number("9007199254740993")}, Private: []byte("p"),
			Identity: tf.Object{"key": "k"}, IdentityVersion: 1, Tainted: true,
		}},
	}}
	fromPowerShell, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(state)
	for _, text := range []string{state, "\ufeff" + strings.ReplaceAll(state, "\n", "\r\n"), fromPowerShell} {
		got, left, err := readState(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(instance{}, providerConfig{})); diff != "" {
			t.Errorf("instances (-want +got):\n%s", diff)
		}
		if len(left) != 1 || !strings.Contains(left[0], "deposed 00000001") {
			t.Errorf("left behind: %q", left)
		}
	}
}

func TestBadState(t *testing.T) {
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
		`[]`: "no Terraform or OpenTofu state",
		strings.Replace(state, `"schema_version": 2`, `"schema_version": "secret"`, 1): "line 9: Resources.Instances.schema_version",
		strings.Replace(state, "managed", "Managed", 1):                                "unknown mode",
		strings.Replace(state, `"attributes"`, `"attributes_flat"`, 1):                 "Terraform 0.12 or older",
	} {
		if _, _, err := readState(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestReadLock(t *testing.T) {
	const text = "\ufeff# A comment.\r\nprovider \"example.com/acme/shop\" {\r\n  version = \"2.1.0\"\r\n  constraints = \"~> 2\"\r\n  hashes = [\"h1:x\"]\r\n}\r\n"
	lock, err := readLock(strings.NewReader(text), "lock")
	if shop := lock["example.com/acme/shop"]; err != nil || shop.Version != "2.1.0" || len(shop.Hashes) != 1 {
		t.Errorf("got %v, %v", lock, err)
	}
	if _, err := readLock(strings.NewReader(text[:70]), "lock"); err == nil || !strings.HasPrefix(err.Error(), "lock:") {
		t.Errorf("a lock file that is cut short gives %v", err)
	}
}
