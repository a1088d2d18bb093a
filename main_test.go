package trestle_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/sdkv2"
)

// TestMain lets the test binary be a plugin too, with the mapping in a variable.
func TestMain(m *testing.M) {
	if mapping := os.Getenv("SHOP_MAPPING"); mapping != "" {
		trestle.Main(trestle.Provider{Mapping: []byte(mapping), Version: "v2.1.0", Upstream: []trestle.Upstream{sdkv2.Provider(noisyShop)}})
		return
	}
	m.Run()
}

func noisyShop() *sdk.Provider {
	if os.Getenv("SHOP_MUST_NOT_BUILD") != "" {
		os.Exit(3)
	}
	if os.Getenv("SHOP_LOGS_TO_STDERR") != "" {
		log.SetOutput(os.Stderr)
	}
	fmt.Println("building")
	p := sdkShop()
	create := p.ResourcesMap["shop_cart"].CreateContext
	p.ResourcesMap["shop_cart"].CreateContext = func(ctx context.Context, d *sdk.ResourceData, meta any) diag.Diagnostics {
		fmt.Fprintln(os.Stderr, "printed")
		log.Print("[DEBUG] logged ", d.Get("label"))
		log.Print("[TRACE] traced")
		tflog.Debug(ctx, "structured", props{"label": d.Get("label")})
		tflog.Trace(ctx, "traced")
		return create(ctx, d, meta)
	}
	return p
}

func pluginCommand(t *testing.T, mapping string, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	noError(t, err)
	cmd := exec.Command(self, args...)
	cmd.Env = []string{"SHOP_MAPPING=" + mapping, "TRESTLE_CACHE_DIR=" + t.TempDir()}
	return cmd
}

func TestVersionFlagBuildsNoProvider(t *testing.T) {
	cmd := pluginCommand(t, "name: shop", "-version")
	cmd.Env = append(cmd.Env, "SHOP_MUST_NOT_BUILD=1")
	output, err := cmd.CombinedOutput()
	noError(t, err)
	wantEqual(t, "the version", string(output), "2.1.0\n")
}

func TestSchemaFlag(t *testing.T) {
	output, err := pluginCommand(t, "name: shop", "-schema").CombinedOutput()
	noError(t, err)
	wantEqual(t, "the version", prop.Path{"version"}.Get(parse(t, string(output))), "2.1.0")

	for _, flag := range []string{"-schema", "-get-provider-info"} {
		output, err = pluginCommand(t, "name: shop\nresources: {shop_card: {refresh: true}}", flag).CombinedOutput()
		wantError(t, fmt.Errorf("%w: %s", err, output), "exit status 1", "trestle.yaml:2", "shop_cart")
	}
}

func TestProviderInfoFlag(t *testing.T) {
	output, err := pluginCommand(t, `
name: shop
config:
  max_retries: {default: {env: [SHOP_RETRIES], value: 2}}
resources:
  shop_cart:
    id: [name]
    fields:
      label: {name: title, secret: true, asset: {archive: tgz}}
      port: {flatten: true}
      rule.limit: {name: cap}
`, "-get-provider-info").CombinedOutput()
	noError(t, err)
	wantEqual(t, "the info", parse(t, string(output)), parse(t, `{
		"name": "shop", "version": "2.1.0",
		"config": {"max_retries": {"typeomitempty": "", "default": {"envvars": ["SHOP_RETRIES"], "value": 2}}},
		"resources": {"shop_cart": {"tok": "shop:index/cart:Cart", "idFields": ["name"], "fields": {
			"name":  {"typeomitempty": "", "name": "name", "default": {"autonamed": true, "isFunc": true}},
			"label": {"typeomitempty": "", "name": "title", "secret": true, "asset": {"Kind": 2, "Format": 2, "HashField": ""}},
			"port":  {"typeomitempty": "", "maxItemsOne": true},
			"rule":  {"typeomitempty": "", "element": {"typeomitempty": "", "fields": {"limit": {"typeomitempty": "", "name": "cap"}}}}
		}}},
		"provider": {
			"schema": {"max_retries": {"type": 2, "optional": true}},
			"resources": {"shop_cart": {
				"id":    {"type": 4, "optional": true, "computed": true},
				"name":  {"type": 4, "required": true, "forceNew": true},
				"label": {"type": 4, "optional": true},
				"size":  {"type": 2, "optional": true},
				"price": {"type": 3, "optional": true},
				"port":  {"type": 5, "optional": true, "element": {"schema": {"type": 2}}},
				"owner": {"type": 5, "optional": true, "maxItems": 1, "element": {"schema": {"type": 4}}},
				"rule":  {"type": 5, "optional": true, "maxItems": 1, "element": {"resource": {"limit": {"type": 2, "optional": true}}}}
			}}
		}
	}`))
}

// screen returns what the plugin writes to its standard error while it makes a cart with a secret label.
func screen(t *testing.T, env ...string) string {
	t.Helper()
	stack := enginetest.Single{Plugin: enginetest.Plugin{Name: "shop", Command: func() *exec.Cmd {
		cmd := pluginCommand(t, "name: shop")
		cmd.Env = append(cmd.Env, env...)
		return cmd
	}}}
	return up(t, &stack, goal(props{"label": trestle.Secret{Value: "hunter2"}})).Stderr
}

func TestLogsShowOnlyWhenAskedFor(t *testing.T) {
	wantEqual(t, "the screen", screen(t), "")

	file := filepath.Join(t.TempDir(), "log")
	wantEqual(t, "the screen, when logs go to a file", screen(t, "TF_LOG=debug", "TF_LOG_PATH="+file), "")
	logs, err := os.ReadFile(file)
	noError(t, err)
	for _, logs := range []string{string(logs), screen(t, "TF_LOG=debug")} {
		for text, want := range map[string]bool{
			"building": true, "printed": true, "logged [secret]": true, "structured": true, "traced": false, "hunter2": false,
		} {
			wantEqual(t, "whether the logs have "+text, strings.Contains(logs, text), want)
		}
	}
}

func TestProviderThatSendsItsLogToStderr(t *testing.T) {
	wantEqual(t, "the screen", screen(t, "SHOP_LOGS_TO_STDERR=1"), "")
	logs := screen(t, "SHOP_LOGS_TO_STDERR=1", "TF_LOG=debug")
	wantEqual(t, "how often a line is logged", strings.Count(logs, "logged [secret]"), 1)
}
