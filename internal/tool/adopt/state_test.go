package adopt

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/statefile"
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
        [{"type": "get_attr", "value": "set"}, {"type": "index", "value": {"type": ["object", {}], "value": {}}},
         {"type": "get_attr", "value": "x"}]
      ]
    }, {"index_key": 0, "deposed": "00000001", "attributes": {}}]
  }]
}
`

func TestReadState(t *testing.T) {
	want := []*instance{
		{
			address:   `module.net["a].b"].module.inner.shop_cart.main[0]`,
			block:     "module.net.module.inner.shop_cart.main",
			words:     []string{"net", "a", "b", "inner", "main", "0"},
			provider:  providerConfig{"example.com/acme/shop", "net-west"},
			dependsOn: []string{"shop_till.main"},
			stored: bridge.Adoptee{Sensitive: []tf.Path{{"rule", 1, "tags", "k"}, {"set"}}, Stored: lifecycle.Stored{
				Type:            "shop_cart",
				Version:         2,
				State:           tf.JSONObject{"size": json.Number("9007199254740993")},
				Private:         []byte("p"),
				Identity:        tf.JSONObject{"key": "k"},
				IdentityVersion: 1,
				Tainted:         true,
			}},
		},
	}
	fromPowerShell, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(state)
	for _, text := range []string{state, "\ufeff" + strings.ReplaceAll(state, "\n", "\r\n"), fromPowerShell} {
		parsed, err := statefile.Read(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		got, left := instancesOf(parsed)
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(instance{}, providerConfig{})); diff != "" {
			t.Errorf("instances (-want +got):\n%s", diff)
		}
		if len(left) != 1 || !strings.Contains(left[0], "deposed 00000001") {
			t.Errorf("left behind: %q", left)
		}
	}
}
