package trestle_test

import (
	"context"
	"errors"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/internal/enginetest"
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
	stack := newStack(q.Provider, props{
		"insecure": "true", "zones": []any{"a"}, "onlyOld": 1.0, "onlyNew": 2.0, "retry": props{"count": 3.0, "delay": 4.0},
	})
	for _, token := range []string{cart, "shop:index/till:Till", "shop:index/ringAction:RingAction"} {
		stack.State = enginetest.State{}
		up(t, stack, enginetest.Resource{Type: token, Name: "mine"})
	}
	wantEqual(t, "SDKv2's config", q.sdkConfig, props{"insecure": "true", "only_old": 1, "count": 3})
	wantEqual(t, "the other part's config", lastCall(q.scripted.Calls(), script.Configure).Config, script.Object{
		"insecure": true, "zones": []any{"a"}, "only_new": 2.0, "retry": []any{script.Object{"delay": 4.0}},
	})
	schema := parse(t, trestletest.Schema(t, q.Provider))
	wantEqual(t, "whether the token is secret", prop.Path{"config", "variables", "token", "secret"}.Get(schema), true)
}

// refusals returns what the plugin said in its check, or nil if it refused nothing.
func refusals(err error) error {
	if refused, isRefusal := errors.AsType[enginetest.RefusedError](err); isRefusal {
		return errors.New(refused.Refusals)
	}
	return nil
}

func TestDisagreementNamesTheAttributeAndBothParts(t *testing.T) {
	err := configure(t, newQuarrel().Provider, props{"insecure": "maybe"})
	wantError(t, refusals(err), "insecure: ", "part 1 (SDKv2) takes string, but part 2 (protocol 6) takes bool")

	err = connect(t, newQuarrel().Provider).ConfigureWith(t.Context(), props{"insecure": "maybe"})
	wantError(t, err, "insecure: ", "takes bool")

	err = configure(t, newQuarrel().Provider, props{"region": "south"})
	wantError(t, refusals(err), "region: ", "part 1 (SDKv2) refuses what its part 2 (protocol 6) accepts")
}

func TestResourceInTwoParts(t *testing.T) {
	_, err := connect(t, shop(shops["sdkv2"], shops["framework"])).Schema(t.Context())
	wantError(t, err, "multiple implementations", "shop_cart")
}
