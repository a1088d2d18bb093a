package cases

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

const endpoint = "boxes.test"

// sdkWithEndpoint runs as a child process, because SDKv2 reports the setting as required only while the variable is unset.
func sdkWithEndpoint() *schema.Provider {
	provider := sdkProvider(sdkResource(map[string]*schema.Schema{"note": {Type: schema.TypeString, Optional: true}}))
	provider.Schema = map[string]*schema.Schema{
		"endpoint": {Type: schema.TypeString, Required: true, DefaultFunc: schema.EnvDefaultFunc("DEMO_ENDPOINT", nil)},
	}
	provider.ConfigureContextFunc = func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
		if d.Get("endpoint") != endpoint {
			return nil, diag.FromErr(errors.New("connection refused"))
		}
		return nil, nil
	}
	return provider
}

// largeSDK has a schema that is worth caching. With DEMO_STRICT=true it stands for a later build, which refuses a mode.
func largeSDK() *schema.Provider {
	note := &schema.Schema{Type: schema.TypeString, Optional: true, Description: strings.Repeat("x", 64<<10)}
	provider := sdkProvider(sdkResource(map[string]*schema.Schema{"note": note}))
	validate := func(mode any, _ string) ([]string, []error) {
		if mode == "legacy" && os.Getenv("DEMO_STRICT") == "true" {
			return nil, []error{errors.New("this mode is gone")}
		}
		return []string{"the mode was validated"}, nil
	}
	provider.Schema = map[string]*schema.Schema{"mode": {Type: schema.TypeString, Optional: true, ValidateFunc: validate}}
	return provider
}

func retryingBox() *script.Provider {
	provider := box(nil)
	provider.Config = block{"account": str, "retry": script.InList.Block(block{"count": num, "on": boolean, "key": str.Sensitive()}).Max(1)}
	return provider
}

var retryConfig = obj{"account": "0012", "retry": list{obj{"count": 3, "on": true, "key": planted}}}

func TestConfig(t *testing.T) {
	t.Parallel()

	scenario(t, "a large provider validates a config once for each release, with nothing cached", func(t *testing.T) {
		provider := retryingBox()
		provider.DataSources = map[string]block{"demo_large": {strings.Repeat("x", 64<<10): str}}
		w := newWorld(t, provider)
		for _, run := range []struct {
			version, account string
			validations      int
		}{{"1.0.0", "a", 1}, {"1.0.0", "a", 0}, {"1.0.0", "b", 1}, {"1.0.1", "b", 1}, {"1.0.1", "b", 0}} {
			w.use(provider, run.version)
			w.Config = obj{"account": run.account}
			ok(t, errOf(w.tryUp(obj{})))
			if got := len(callsOf(w.calls, script.ValidateProvider)); got != run.validations {
				t.Errorf("%v: %d validations", run, got)
			}
		}
	})

	scenario(t, "a new build's verdict on one stack's config does not pass another's", func(t *testing.T) {
		w := childWorld(t)
		w.env = []string{faultVariable + "=large sdk"}
		stacks := map[string]enginetest.Single{}
		up := func(mode string) (wasValidated bool, err error) {
			plugin := w.plugin()
			w.Single = stacks[mode]
			w.Plugin, w.Config = plugin, obj{"mode": mode}
			_, err = w.tryUp(obj{})
			stacks[mode] = w.Single
			return strings.Contains(w.warnings(), "was validated"), err
		}
		for _, want := range []bool{true, false} {
			for _, mode := range []string{"modern", "legacy"} {
				wasValidated, err := up(mode)
				ok(t, err)
				equal(t, wasValidated, want)
			}
		}
		w.env = append(w.env, "DEMO_STRICT=true")
		for range 2 {
			ok(t, errOf(up("modern")))
			failed(t, errOf(up("legacy")), "this mode is gone")
		}
	})

	scenario(t, "a setting that the stack does not store is validated", func(t *testing.T) {
		provider := retryingBox()
		provider.DataSources = map[string]block{"demo_large": {strings.Repeat("x", 64<<10): str}}
		provider.On(script.ValidateProvider, func(c script.Call, r *script.Reply) {
			if c.Config["account"] == "none" {
				r.Error = "no such account"
			}
		})
		w := newWorld(t, provider)
		file := filepath.Join(t.TempDir(), "trestle.yaml")
		text := "upstream: {source: " + script.Source + ", version: 1.0.0}\n" +
			"config: {account: {default: {env: [DEMO_ACCOUNT]}}}\n"
		ok(t, os.WriteFile(file, []byte(text), 0o600))
		w.args = []string{file}
		w.env = append(w.env, "DEMO_ACCOUNT=12")
		w.up(enginetest.Create, obj{})
		w.env = append(w.env, "DEMO_ACCOUNT=none")
		failed(t, errOf(w.tryUp(obj{})), "no such account")
	})

	scenario(t, "config-1", func(t *testing.T) {
		w := childWorld(t)
		unset := []string{faultVariable + "=sdk"}
		w.env = unset
		w.schema()

		w.env = []string{unset[0], "DEMO_ENDPOINT=" + endpoint}
		w.up(enginetest.Create, obj{})
		lacks(t, fmt.Sprint(w.Provider.Inputs, w.State), endpoint)

		w.env = unset
		failed(t, errOf(w.tryUp(obj{})), "endpoint")
		w.Single = enginetest.Single{Plugin: w.Plugin} // A new stack.
		failed(t, errOf(w.tryUp(obj{})), "endpoint")
	})

	scenario(t, "config-2", func(t *testing.T) {
		for name, retry := range (obj{
			"stack config":         secret(`{"count":"3","on":"true","key":"` + planted + `"}`),
			"explicit":             obj{"count": 3, "on": true, "key": secret(planted)},
			"explicit, as strings": obj{"count": "3", "on": "true", "key": planted},
			"explicit, as JSON":    jsonOf(prop.Encode(obj{"count": 3, "on": true, "key": secret(planted)})),
		}) {
			scenario(t, name, func(t *testing.T) {
				w := newWorld(t, retryingBox())
				w.Config = obj{"account": "0012", "retry": retry}
				w.up(enginetest.Create, obj{})
				equal(t, w.last(script.Configure).Config, retryConfig)
				w.discreet()
				w.refresh(enginetest.Same)
				equal(t, w.last(script.Configure).Config, retryConfig)
			})
		}
	})

	scenario(t, "config-3", func(t *testing.T) {
		w := newWorld(t, box(nil))
		w.up(enginetest.Create, obj{})
		claimed, err := version.NewSemver(w.last(script.Configure).TerraformVersion)
		ok(t, err)
		if claimed.LessThan(version.Must(version.NewSemver("1.13.0"))) {
			t.Errorf("the plugin claims to be version %s", claimed)
		}
	})

	scenario(t, "config-4", func(t *testing.T) {
		w, inputs := newWorld(t, labellingBox()), obj{"labels": obj{"app": "a"}}
		up := func(want enginetest.Op, token, team string) {
			t.Helper()
			w.Config = obj{"token": token, "defaultLabels": obj{"team": team}}
			diff := w.up(want, inputs).ConfigDiff
			equal(t, w.last(script.Configure).Config, obj{"token": token, "default_labels": obj{"team": team}})
			equal(t, len(diff.GetReplaces()), 0)
			lacks(t, fmt.Sprint(diff.GetDetailedDiff()), "REPLACE")
			equal(t, w.outputs()["allLabels"], any(obj{"app": "a", "team": team}))
		}
		up(enginetest.Create, "first", "red")
		up(enginetest.Same, "second", "red")
		w.use(labellingBox(), "2.0.0")
		up(enginetest.Same, "second", "red")
		up(enginetest.Update, "second", "blue")
	})

	scenario(t, "bad settings are named", func(t *testing.T) {
		w := newWorld(t, retryingBox())
		for path, config := range map[string]obj{"acount": {"acount": "1"}, "retry.count": {"retry": `{"count":"many"}`}, "retry": {"retry": `{"key":"` + planted}} {
			w.Config = config
			err := errOf(w.tryUp(obj{}))
			refusedInCheck(t, err, path)
			lacks(t, err.Error(), planted)
		}
	})
}
