package trestle_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/test/script"
	"github.com/trestle-dev/trestle/trestletest"
)

func TestResourceHooks(t *testing.T) {
	eachShop(t, func(t *testing.T, p trestle.Provider) {
		serial := 0
		relabel := func(edit func(label, prefix string) string) trestle.Hook {
			return func(_ context.Context, outputs props) (props, error) {
				outputs["label"] = edit(outputs["label"].(string), "shown ")
				return outputs, nil
			}
		}
		p.Resources = map[string]trestle.Resource{"shop_cart": {
			BeforeCheck: func(_ context.Context, inputs props) (props, error) {
				inputs["ports"] = []int{80, 443}
				return inputs, nil
			},
			Outputs:   relabel(func(label, prefix string) string { return prefix + label }),
			FromState: relabel(strings.TrimPrefix),
			ID: func(_ context.Context, outputs props) (string, error) {
				return fmt.Sprint("carts/", outputs["name"]), nil
			},
			Fields: map[string]trestle.Field{
				"label":      {Transform: func(_ context.Context, v any) (any, error) { return strings.ToUpper(v.(string)), nil }},
				"rule.limit": {Default: func(context.Context, props) (any, error) { serial++; return serial, nil }},
			},
		}}
		trestletest.Run(t, trestletest.Case{Provider: p, Type: cart, StateOnly: true, Steps: []trestletest.Step{
			{
				Inputs: props{"name": "mine", "label": "a", "rule": props{}},
				// The preview took the first serial.
				Outputs: props{"id": "carts/mine", "label": "shown A", "ports": []int{80, 443}, "rule": props{"limit": 2}},
			},
			{Inputs: props{"name": "mine", "label": "b", "rule": props{}}, Op: "update", Outputs: props{"label": "shown B", "rule": props{"limit": 2}}},
		}})
	})
}

func TestConfigHooks(t *testing.T) {
	scripted := &script.Provider{Config: script.Block{"region": script.String, "url": script.String}}
	p := shop(trestle.Protocol6(scripted.Server))
	p.Mapping = []byte("name: shop\nextraConfig: {profile: {type: string}}\n")
	p.Config = map[string]trestle.Field{
		"region":  {Default: func(context.Context, props) (any, error) { return "north", nil }},
		"profile": {Transform: func(_ context.Context, v any) (any, error) { return strings.ToLower(v.(string)), nil }},
	}
	p.BeforeConfigure = func(_ context.Context, config props) (props, error) {
		config["url"] = fmt.Sprint(config["region"], "/", config["profile"])
		return config, nil
	}
	noError(t, configure(t, p, props{"profile": "Mine"}))
	wantEqual(t, "the config", lastCall(scripted.Calls(), script.Configure).Config, script.Object{"region": "north", "url": "north/mine"})
}

func TestHookThatNamesNothing(t *testing.T) {
	field := trestle.Field{Transform: func(_ context.Context, v any) (any, error) { return v, nil }}
	p := shop(shops["sdkv2"])
	p.Config = map[string]trestle.Field{"max_retry": field}
	p.Resources = map[string]trestle.Resource{"shop_card": {}, "shop_cart": {Fields: map[string]trestle.Field{"rule.limits": field}}}
	_, err := connect(t, p).Schema(t.Context())
	wantError(t, err, "max_retry", "max_retries", "shop_card", "limits")
}

func TestHookThatFails(t *testing.T) {
	for want, hook := range map[string]trestle.Hook{
		"closed today":               func(context.Context, props) (props, error) { return nil, errors.New("closed today") },
		"BeforeCheck hook panicked":  func(context.Context, props) (props, error) { panic("oops") },
		"what is not a Pulumi value": func(context.Context, props) (props, error) { return props{"label": func() {}}, nil },
	} {
		p := shop(shops["sdkv2"])
		p.Resources = map[string]trestle.Resource{"shop_cart": {BeforeCheck: hook}}
		_, err := newStack(p, nil).Preview(t.Context(), goal(nil))
		wantError(t, err, want)
	}
}
