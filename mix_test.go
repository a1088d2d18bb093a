package trestle_test

import (
	"context"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/internal/engine"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/sdkv2"
	"github.com/trestle-dev/trestle/test/script"
	"github.com/trestle-dev/trestle/trestletest"
)

// A quarrel is a provider whose two parts declare their config differently in every way.
type quarrel struct {
	trestle.Provider
	sdkConfig map[string]any
	scripted  *script.Provider
}

func newQuarrel() *quarrel {
	q := &quarrel{scripted: &script.Provider{
		Config: script.Block{
			"insecure": script.Bool, "zones": script.SetOf(script.String), "token": script.String.Sensitive(),
			"region": script.String, "only_new": script.Number,
			"retry": script.InList.Block(script.Block{"delay": script.Number}),
		},
		Resources: map[string]script.Resource{"shop_till": {Block: script.Block{"id": script.String.Computed()}}},
		Actions:   map[string]script.Block{"shop_ring": {}},
	}}
	q.Provider = shop(sdkv2.Provider(func() *sdk.Provider {
		p := sdkShop()
		p.Schema = map[string]*sdk.Schema{
			"insecure": {Type: sdk.TypeString, Optional: true, Description: "True, false or empty."},
			"zones":    {Type: sdk.TypeList, Optional: true, Elem: &sdk.Schema{Type: sdk.TypeString}},
			"token":    {Type: sdk.TypeString, Optional: true},
			"region":   {Type: sdk.TypeString, Optional: true, ValidateFunc: validation.StringInSlice([]string{"north"}, false)},
			"only_old": {Type: sdk.TypeInt, Optional: true},
			"retry": {Type: sdk.TypeList, Optional: true, MaxItems: 1, Elem: &sdk.Resource{
				Schema: map[string]*sdk.Schema{"count": {Type: sdk.TypeInt, Optional: true}},
			}},
		}
		p.ConfigureContextFunc = func(_ context.Context, d *sdk.ResourceData) (any, diag.Diagnostics) {
			q.sdkConfig = props{"insecure": d.Get("insecure"), "only_old": d.Get("only_old"), "count": d.Get("retry.0.count")}
			return nil, nil
		}
		return p
	}), trestle.Protocol6(q.scripted.Server))
	return q
}

func TestPartsThatDisagreeShareOneConfig(t *testing.T) {
	q := newQuarrel()
	plugin := configured(t, q.Provider, props{
		"insecure": "true", "zones": []any{"a"}, "onlyOld": 1.0, "onlyNew": 2.0, "retry": props{"count": 3.0, "delay": 4.0},
	})
	wantEqual(t, "SDKv2's config", q.sdkConfig, props{"insecure": "true", "only_old": 1, "count": 3})
	calls := q.scripted.Calls()
	wantEqual(t, "the other part's config", calls[len(calls)-1].Config, script.Object{
		"insecure": true, "zones": []any{"a"}, "only_new": 2.0, "retry": []any{script.Object{"delay": 4.0}},
	})
	for _, token := range []string{cart, "shop:index/till:Till", "shop:index/ringAction:RingAction"} {
		_, err := plugin.Up(t.Context(), &engine.State{}, engine.Goal{Type: token, Name: "mine"})
		noError(t, err)
	}
	schema := parse(t, trestletest.Schema(t, q.Provider))
	wantEqual(t, "whether the token is secret", prop.Path{"config", "variables", "token", "secret"}.Get(schema), true)
}

func TestDisagreementNamesTheAttributeAndBothParts(t *testing.T) {
	_, err := serve(t, newQuarrel().Provider).Configure(t.Context(), nil, props{"insecure": "maybe"})
	wantError(t, err, "insecure: ", "part 1 (SDKv2) takes string, but part 2 (protocol 6) takes bool")

	wantError(t, serve(t, newQuarrel().Provider).Restore(t.Context(), props{"insecure": "maybe"}), "insecure: ", "takes bool")

	_, err = serve(t, newQuarrel().Provider).Configure(t.Context(), nil, props{"region": "south"})
	wantError(t, err, "region: ", "part 1 (SDKv2) refuses what its part 2 (protocol 6) accepts")
}

func TestResourceInTwoParts(t *testing.T) {
	_, err := serve(t, shop(shops["sdkv2"], shops["framework"])).Schema(t.Context())
	wantError(t, err, "multiple implementations", "shop_cart")
}
