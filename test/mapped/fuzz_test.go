package mapped

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/framework"
	"github.com/trestle-dev/trestle/internal/host"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/server"
	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/terraform/install"
	"github.com/trestle-dev/trestle/internal/terraform/linked"
)

// FuzzMappingInParameter gives the plugin mappings that nothing has checked. It may refuse them, but not panic.
func FuzzMappingInParameter(f *testing.F) {
	for _, c := range features {
		file, err := mapping.Parse("", []byte(c.mapping), nil)
		if err != nil {
			f.Fatal(err)
		}
		text, _ := json.Marshal(file)
		f.Add(string(text))
	}
	f.Add(`{"resources": {"shop_cart": null}, "config": {"login": null}, "extraConfig": {"": null}, "types": {"a": null}, "language": {"go": null}, "modules": {"": ""}}`)
	f.Add(`{"resources": {"shop_cart": {"token": ":", "legacyTokens": ["", "x"], "aliases": [""], "id": ["", "rule"], "uniqueNames": [""]}}, "prefix": "shop_cart"}`)
	f.Add(`{"lock": {"members": {"resources.shop_cart": {"token": "shop:", "shape": "rule[1]=%:a title[1]=note : billing[]:b"}}, "shapes": {"a": "limit[1]:a"}}}`)
	for _, rule := range []string{
		`null`, `{"flatten": true}`, `{"omit": true, "default": {"value": [{"a": [1]}]}}`, `{"asset": {"as": "?", "archive": "?"}}`, `{"name": "__trestle"}`, `{"name": "title"}`,
		`{"autoName": {"randomLength": 2000000000, "maxLength": -1}}`, `{"type": "a:b"}`, `{"type": "string", "enum": [null, []], "altTypes": [""]}`,
		`{"default": {"config": "?", "env": [""]}, "forceNew": true, "stable": true, "secret": true}`,
	} {
		for _, path := range []string{"id", "title", "size", "tag", "billing", "rule", "rule.limit", "title.x", "login"} {
			f.Add(strings.ReplaceAll(`{"config": RULES, "resources": {"shop_cart": {"fields": RULES}}}`, "RULES", `{"`+path+`": `+rule+`}`))
		}
	}

	upstream := linked.New("shop", []func() linked.Part{framework.Provider(Framework)})
	shop, err := source.Open(context.Background(), &mapping.File{Name: "shop"}, install.Provider{Type: "shop"}, upstream.Dial)
	if err != nil {
		f.Fatal(err)
	}
	defer shop.Close()
	f.Fuzz(func(t *testing.T, text string) {
		parameter, err := source.ParseParameter([]byte(`{"local": {}, "trestle": {"mapping": ` + text + `}}`))
		if err != nil || parameter.Trestle.Mapping == nil {
			return
		}
		parameter.Trestle.Mapping.File.Name = "shop"
		if p, err := mapping.New(parameter.Trestle.Mapping.File, shop.Core.Upstream); err == nil {
			_ = p.Check()
			exercise(t, &source.Source{Package: p, Core: shop.Core, Parameter: parameter})
		}
	})
}

// exercise calls the server directly, where nothing recovers from a panic.
func exercise(t *testing.T, src *source.Source) {
	ctx := t.Context()
	open := func(context.Context, source.Host) (*source.Source, error) { return src, nil }
	s := server.New(host.New(host.Options{Open: open}))
	_, _ = s.GetSchema(ctx, &pulumirpc.GetSchemaRequest{})
	_, _ = s.GetMapping(ctx, &pulumirpc.GetMappingRequest{Key: "terraform"})
	config := prop.Encode(prop.Map{"login": `{"user": "a"}`})
	_, _ = s.CheckConfig(ctx, &pulumirpc.CheckRequest{News: config})
	_, _ = s.DiffConfig(ctx, &pulumirpc.DiffRequest{News: config})
	_, _ = s.Configure(ctx, &pulumirpc.ConfigureRequest{})

	token := cart
	if m, err := src.Package.Resource("shop_cart"); err == nil {
		token = m.Token
	}
	for _, inputs := range []prop.Map{{}, {"title": "a", "size": 1.0, "tags": []any{"a"}, "rules": []any{prop.Map{"limits": []any{1.0}}}}} {
		checked, _ := s.Check(ctx, &pulumirpc.CheckRequest{Type: token, News: prop.Encode(inputs)})
		created, _ := s.Create(ctx, &pulumirpc.CreateRequest{Type: token, Properties: checked.GetInputs()})
		news := prop.Encode(prop.Map{"zone": "b"})
		_, _ = s.Diff(ctx, &pulumirpc.DiffRequest{Type: token, Olds: created.GetProperties(), OldInputs: checked.GetInputs(), News: news})
		_, _ = s.Read(ctx, &pulumirpc.ReadRequest{Type: token, Id: objectID, Properties: created.GetProperties(), Inputs: checked.GetInputs()})
	}
}
