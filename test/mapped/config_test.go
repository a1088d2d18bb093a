package mapped

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle"
)

func TestConfig(t *testing.T) {
	t.Setenv("SHOP_URL", "https://shop.example")
	for name, c := range map[string]struct{ mapping, config, schema, sent string }{
		"defaults": {
			mapping: `config: {endpoint: {default: {env: [SHOP_URL]}}, retries: {default: {value: 3}}, login.user: {default: {value: me}}}`,
			schema:  `provider: {inputProperties: {retries: {default: 3}, endpoint: {defaultInfo: {environment: [SHOP_URL]}}}}`,
			config:  `login: '{"account": "a"}'`, sent: `endpoint: "https://shop.example", retries: 3, login: [{account: a, user: me}]`,
		},
		"names": {
			mapping: `config: {endpoint: {name: url, secret: true}}`, schema: `config: {variables: {url: {secret: true, type: string}, endpoint: null}}`,
			config: `url: here`, sent: `endpoint: here`,
		},
		"omit with a default": {mapping: `config: {retries: {omit: true, default: {value: 3}}}`, schema: `config: {variables: {retries: null}}`, sent: `retries: 3`},
		"extra keys": {
			mapping: `extraConfig: {dry_run: {type: boolean}}`, schema: `config: {variables: {dryRun: {type: boolean}}}`,
			config: `dryRun: "true", endpoint: here`, sent: `endpoint: here, dry_run: null`,
		},
		"the engine's keys": {config: `version: 2.0.0, pluginDownloadURL: "https://example.com"`, sent: `endpoint: null`},
	} {
		onBothSDKs(t, name, func(w *world) {
			w.use(c.mapping)
			w.config = c.config
			w.want("schema", w.schema(), c.schema)
			w.up(w.goal(cart, ``))
			w.wantHeard("config", c.sent)
		})
	}
}

func TestConfigThatReplaces(t *testing.T) {
	const mapping = `config: {endpoint: {forceNew: true, default: {env: [SHOP_URL]}}, login.account: {forceNew: true}}
extraConfig: {team: {forceNew: true}}`
	for name, c := range map[string]struct {
		before, after, newURL string
		replaces              []string
	}{
		"a key that does":       {before: `endpoint: a`, after: `endpoint: b`, replaces: []string{"endpoint"}},
		"a key that does not":   {before: `retries: 1`, after: `retries: 2`},
		"a nested key":          {before: `login: {account: a}`, after: `login: {account: b}`, replaces: []string{"login"}},
		"its sibling":           {before: `login: {account: a}`, after: `login: {account: a, user: b}`},
		"an extra key":          {before: `team: a`, after: `team: b`, replaces: []string{"team"}},
		"the default, spelt":    {after: `endpoint: first`},
		"a default that shifts": {newURL: "second", replaces: []string{"endpoint"}},
	} {
		onBothSDKs(t, name, func(w *world) {
			w.Setenv("SHOP_URL", "first")
			w.use(mapping)
			w.config = c.before
			_, err := w.current().Configure(w.Context())
			w.must(err)
			if w.config = c.after; c.newURL != "" {
				w.Setenv("SHOP_URL", c.newURL)
			}
			changed, err := w.current().Configure(w.Context())
			w.must(err)
			if got := changed.ConfigDiff.GetReplaces(); !slices.Equal(got, c.replaces) {
				w.Errorf("%v replace the provider, want %v", got, c.replaces)
			}
		})
	}
}

func TestProviderMeta(t *testing.T) {
	onBothSDKs(t, "", func(w *world) {
		w.use(`providerMeta: {module_name: mine}`)
		w.up(w.goal(cart, ``))
		w.wantHeard("meta", `module_name: mine`)

		w.use(`providerMeta: {module_nam: mine}`)
		_, err := w.current().Plugin.Schema(w.Context())
		w.wantError(err, `trestle.yaml:3: providerMeta.module_nam: is not in the provider's schema; did you mean "module_name"?`)
	})
}

func set(name string, value any) trestle.Hook {
	return func(_ context.Context, p trestle.Properties) (trestle.Properties, error) {
		p[name] = value
		return p, nil
	}
}

func TestHooks(t *testing.T) {
	onBothSDKs(t, "", func(w *world) {
		calls := 0
		count := trestle.Field{Default: func(context.Context, trestle.Properties) (any, error) { calls++; return calls, nil }}
		shout := trestle.Field{Transform: func(_ context.Context, v any) (any, error) { return strings.ToUpper(v.(string)), nil }}
		w.provider.BeforeConfigure = set("retries", 9)
		w.provider.Config = map[string]trestle.Field{"endpoint": shout}
		w.provider.Resources = map[string]trestle.Resource{"shop_cart": {
			BeforeCheck: set("note", "checked"),
			Outputs:     set("etag", "shown"),
			FromState:   set("etag", "stored"),
			ID:          func(_ context.Context, p trestle.Properties) (string, error) { return "id-" + p["note"].(string), nil },
			Fields:      map[string]trestle.Field{"serial": count, "title": shout, "rule.label": shout},
		}}
		w.config = `endpoint: here`
		w.schema()
		w.up(w.goal(cart, `title: {secret: quiet}, rules: [{label: a}]`))
		w.wantHeard("config", `retries: 9, endpoint: HERE`)
		w.wantHeard("inputs", `note: checked, title: QUIET, rule: [{label: A}], serial: 2`) // The preview had the first.
		w.wantHeard("state", `etag: stored`)
		w.want("outputs", w.stack.State.Outputs, `etag: shown, title: {secret: QUIET}, serial: 2`)
		if w.stack.State.ID != "id-checked" {
			w.Errorf("the id is %q", w.stack.State.ID)
		}
	})
	onBothSDKs(t, "that copy a secret", func(w *world) {
		w.provider.Resources = map[string]trestle.Resource{"shop_cart": {Outputs: set("etag", "for hunter2-lives-here")}}
		w.schema()
		planned, err := w.stack.Preview(w.Context(), w.goal(cart, `title: {secret: hunter2-lives-here}`))
		if err != nil {
			w.Fatal(err)
		}
		w.want("planned outputs", planned.State.Outputs, `etag: {secret: for hunter2-lives-here}`)
	})
	onBothSDKs(t, "that fetch a credential", func(w *world) {
		w.use(`config: {endpoint: {secret: true}}`)
		var writers []string
		for _, credential := range []string{"first", "second"} {
			w.provider.BeforeConfigure = set("endpoint", credential)
			w.up(w.goal(cart, `note: `+credential))
			w.wantHeard("config", `endpoint: `+credential)
			writers = append(writers, regexp.MustCompile(`"by":"\w+"`).FindString(fmt.Sprint(w.stack.State.Outputs)))
		}
		if writers[0] == "" || writers[0] != writers[1] {
			w.Errorf("the state holds a hash of the credential: %q", writers)
		}
	})
	onBothSDKs(t, "that fail", func(w *world) {
		refuse := func(context.Context, any) (any, error) { return nil, errors.New("no") }
		w.provider.Resources = map[string]trestle.Resource{"shop_cart": {Fields: map[string]trestle.Field{"rule.label": {Transform: refuse}}}}
		_, err := w.tryUp(w.goal(cart, `rules: [{label: a}]`))
		w.wantError(err, "rules[0].label: no")
	})
}
