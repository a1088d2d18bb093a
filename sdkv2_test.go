package trestle_test

import (
	"testing"

	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/sdkv2"
	"github.com/trestle-dev/trestle/trestletest"
)

// shopWithToken has a token that is required unless SHOP_TOKEN gives it: in the config, in a resource and in a block.
func shopWithToken() *sdk.Provider {
	token := &sdk.Schema{Type: sdk.TypeString, Required: true, DefaultFunc: sdk.EnvDefaultFunc("SHOP_TOKEN", nil)}
	p := sdkShop()
	p.Schema["token"] = token
	p.ResourcesMap["shop_cart"].Schema["token"] = token
	p.ResourcesMap["shop_cart"].Schema["rule"].Elem.(*sdk.Resource).Schema["token"] = token
	return p
}

func TestPublish2SchemaIsTheSameInEveryShell(t *testing.T) {
	for name, parts := range map[string][]trestle.Upstream{
		"alone": {sdkv2.Provider(shopWithToken)},
		"muxed": {sdkv2.Provider(shopWithToken), sdkv2.Provider(func() *sdk.Provider { return &sdk.Provider{} })},
	} {
		t.Run(name, func(t *testing.T) {
			p := shop(parts...)
			t.Setenv("SHOP_TOKEN", "from-the-shell")
			withToken := trestletest.Schema(t, p)
			noError(t, configure(t, p, nil))

			t.Setenv("SHOP_TOKEN", "")
			withoutToken := trestletest.Schema(t, p)
			wantEqual(t, "the schema", withoutToken, withToken)
			wantEqual(t, "the required config", prop.Path{"provider", "requiredInputs"}.Get(parse(t, withoutToken)), nil)

			t.Log("A deployment still needs the token from one place or the other.")
			_, err := newStack(p, nil).Up(t.Context(), goal(props{"token": "given"}))
			wantError(t, err, "token", "required")
			up(t, newStack(p, props{"token": "given"}), goal(props{"token": "given"}))
		})
	}
}
