package trestle_test

import (
	"context"
	"encoding/json"
	"net"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/sdkv2"
	"github.com/trestle-dev/trestle/test/script"
	"github.com/trestle-dev/trestle/trestletest"
)

func parse(t *testing.T, text string) (tree any) {
	t.Helper()
	noError(t, json.Unmarshal([]byte(text), &tree))
	return tree
}

func TestSchemaHasWhatTheWireLacks(t *testing.T) {
	eachShop(t, func(t *testing.T, p trestle.Provider) {
		schema := parse(t, trestletest.Schema(t, p))
		wantEqual(t, "the inputs", prop.Path{"resources", cart, "inputProperties"}.Get(schema), parse(t, `{
			"name":  {"type": "string", "willReplaceOnChanges": true},
			"label": {"type": "string"},
			"size":  {"type": "integer", "description": "Defaults to `+"`3`"+`."},
			"price": {"type": "number"},
			"ports": {"type": "array", "items": {"type": "integer"}},
			"owner": {"type": "string"},
			"rule":  {"$ref": "#/types/shop:index/CartRule:CartRule"}
		}`))
		wantEqual(t, "a nested type", prop.Path{"types", "shop:index/CartRule:CartRule", "properties", "limit", "type"}.Get(schema), "integer")
		wantEqual(t, "a config type", prop.Path{"config", "variables", "maxRetries", "type"}.Get(schema), "integer")
	})
}

func TestResourceMovesBetweenSDKs(t *testing.T) {
	var stack enginetest.Single
	// relabel returns what the user is told.
	relabel := func(sdk, label string, want enginetest.Op) []enginetest.Diagnostic {
		t.Helper()
		stack.Plugin = enginetest.Compiled("shop", shop(shops[sdk]))
		outcome := up(t, &stack, goal(props{"label": label, "owner": "me", "rule": props{"limit": 2.0}}))
		wantEqual(t, "the step to "+label, outcome.Op, want)
		return outcome.Diagnostics
	}
	relabel("sdkv2", "a", enginetest.Create)
	name := stack.State.ID
	if !regexp.MustCompile(`^mine-[0-9a-f]{7}$`).MatchString(name) {
		t.Errorf("%q is no generated name", name)
	}

	said := slices.Concat(relabel("framework", "a", enginetest.Same), relabel("framework", "b", enginetest.Update))
	wantEqual(t, "what was said of SDKv2's private state", len(said), 0)
	said = relabel("framework", "c", enginetest.Update)
	if len(said) != 1 || !strings.Contains(said[0].Message, "Updated before") {
		t.Errorf("Framework did not get its private state back: %v", said)
	}

	relabel("sdkv2", "c", enginetest.Same) // The upgrade is rolled back.
	relabel("sdkv2", "d", enginetest.Update)
	wantEqual(t, "the id and name", []any{stack.State.ID, stack.State.Outputs["name"]}, []any{name, name})
}

func TestAnyServerOrBinary(t *testing.T) {
	scripted := &script.Provider{Resources: map[string]script.Resource{"shop_cart": {Block: script.Block{
		"id": script.String.Computed(), "label": script.String,
	}}}}
	t.Setenv("TF_REATTACH_PROVIDERS", script.Attach(t, scripted.Server()))
	for name, p := range map[string]trestle.Provider{
		"protocol 5": shop(trestle.Protocol5(func() tfprotov5.ProviderServer { return sdkShop().GRPCProvider() })),
		"protocol 6": shop(trestle.Protocol6(scripted.Server)),
		"binary":     {Mapping: []byte("name: shop\nupstream: {source: " + script.Source + "}\n")},
	} {
		t.Run(name, func(t *testing.T) {
			trestletest.Run(t, trestletest.Case{Provider: p, Type: cart, StateOnly: true, Steps: []trestletest.Step{
				{Inputs: props{"label": "a"}, Op: "create"},
				{Inputs: props{"label": "b"}, Op: "update", Outputs: props{"label": "b"}},
			}})
		})
	}
}

func TestProviderThatCannotBeServed(t *testing.T) {
	for mapping, want := range map[string]string{
		"name: shop\n":            "there is no provider to serve",
		"version: 1.0.0\n":        "does not name the package",
		"name: shop\nverion: 1\n": "trestle.yaml:2",
	} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		noError(t, err)
		wantError(t, trestle.Serve(t.Context(), trestle.Provider{Mapping: []byte(mapping)}, listener), want)
	}
}

func TestPanicsAreErrors(t *testing.T) {
	err := configure(t, shop(sdkv2.Provider(func() *sdk.Provider { panic("no shop") })), nil)
	wantError(t, err, "the provider did not start", "no shop", "trestle_test.go")

	stack := newStack(shop(sdkv2.Provider(func() *sdk.Provider {
		p := sdkShop()
		p.ResourcesMap["shop_cart"].UpdateContext = func(_ context.Context, d *sdk.ResourceData, _ any) diag.Diagnostics {
			panic("cannot be " + d.Get("label").(string))
		}
		return p
	})), nil)
	up(t, stack, goal(nil))
	_, err = stack.Up(t.Context(), goal(props{"label": trestle.Secret{Value: "hunter2"}}))
	wantError(t, err, "panicked", "cannot be [secret]", "trestle_test.go")
	wantEqual(t, "whether the cart is still in the state", stack.State.Exists(), true)
	_, err = stack.Destroy(t.Context())
	noError(t, err)
}

func TestTerraformConfig(t *testing.T) {
	eachShop(t, func(t *testing.T, p trestle.Provider) {
		p.Mapping = []byte("name: shop\nextraConfig: {profile: {type: string}}\n")
		client := connect(t, p)
		noError(t, client.ConfigureWith(t.Context(), props{"maxRetries": "4", "profile": "mine"}))
		reply, err := client.Call(t.Context(), &pulumirpc.CallRequest{Tok: "pulumi:providers:shop/terraformConfig"})
		noError(t, err)
		result, err := prop.Decode(reply.GetReturn())
		noError(t, err)
		wantEqual(t, "the result", result, props{"result": props{"max_retries": trestle.Secret{Value: 4.0}}})
	})
}

func TestEachSDKIsLinkedOnlyByItsOwnPackage(t *testing.T) {
	const (
		sdkModule       = "github.com/hashicorp/terraform-plugin-sdk/"
		frameworkModule = "github.com/hashicorp/terraform-plugin-framework/"
		codegenModule   = "github.com/pulumi/pulumi/pkg/"
	)
	for pkg, want := range map[string][]string{
		".":             {},
		"./sdkv2":       {sdkModule},
		"./framework":   {frameworkModule},
		"./trestletest": {codegenModule}, // The engine is in that module.
	} {
		deps, err := exec.Command("go", "list", "-deps", pkg).Output()
		noError(t, err)
		got := slices.DeleteFunc([]string{sdkModule, frameworkModule, codegenModule}, func(module string) bool {
			return !strings.Contains(string(deps), module)
		})
		wantEqual(t, "what "+pkg+" links", got, want)
	}
}
