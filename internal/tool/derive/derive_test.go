package derive

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/test/mapped/catalog"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func parse(text string) *mapping.File {
	return must(mapping.Parse("t.yaml", []byte("name: shop\nversion: 2.0.0\n"+text), nil))
}

func publish(t *testing.T, upstream, text string) *schema.PackageSpec {
	t.Helper()
	p := must(mapping.New(parse(text), catalog.New(t, upstream)))
	if err := p.Check(); err != nil {
		t.Fatal(err)
	}
	spec := must(schemaOf(p))
	spec.Description = ""
	return spec
}

// TestLike publishes a package from a mapping, and wants that mapping back.
func TestLike(t *testing.T) {
	const tier = `types: {"shop:index/Tier:Tier": {type: string, enum: [{value: gold}]}}` + "\n"
	for name, c := range map[string]struct {
		upstream, mapping string
		metadata          Metadata
		later             string // the upstream to derive for, if it is another
		notes             []string
		breaks            int
	}{
		"the defaults": {
			upstream: `{config: {url: string}, resources: {shop_cart: {id: string computed, name: string required,
				rule: {is: list, port: number}}},
				dataSources: {shop_cart: {key: string}}, functions: {parse_sku: {sku: string, result: string}},
					ephemerals: {shop_token: {value: string}}}`,
		},
		"modules": {
			upstream: `{resources: {shop_buy_cart: &r {id: string computed}, ` +
				`shop_buy_order: *r, shop_ship_box: *r, shop_ship_van: *r, shop_user: *r}, ` +
				`dataSources: {shop_buy_cart: *r}}`,
			mapping: `modules: {buy: buy, ship: ship}`,
		},
		"one module": {
			upstream: `resources: {shop_cart: &r {id: string computed}, shop_order: *r}`,
			mapping:  `modules: store`,
		},
		"tokens": {
			upstream: `resources: {shop_cart: &r {id: string computed}, shop_gpgkey: *r}`,
			mapping: `resources:
  shop_cart: {token: "shop:index/shopCart:ShopCart", aliases: ["shop:index/a:A"], legacyTokens: ["shop:index/b:B"],
   deprecated: Going.}
  shop_gpgkey: {token: "shop:index/gpgKey:GpgKey"}`,
		},
		"a token known by its properties": {
			upstream: `resources: {shop_cart: {id: string computed, size: bool, owner: bool}, ` +
				`shop_order: {id: string computed, total: bool}}`,
			mapping: `resources: {shop_cart: {token: "shop:index/basket:Basket"}}`,
			notes:   []string{"(as shop_cart): matched by a guess"},
		},
		"left out": {
			upstream: `{resources: {shop_cart: {id: string computed, a: bool, timeouts: {create: string}}, ` +
				`shop_ad: {}}, dataSources: {shop_cart: {id: string optional computed}}}`,
			mapping: `{exclude: [shop_ad], resources: {shop_cart: {fields: {timeouts: {omit: true}}}}, ` +
				`dataSources: {shop_cart: {fields: {id: {outputOnly: true}}}}}`,
			notes: []string{"exclude.shop_ad:"},
		},
		"shapes": {
			upstream: `resources: {shop_cart: {id: string computed, url_path: string, tag: list string, ` +
				`one: list string max=1, rule: {is: list, limit: {is: set, n: number}}}}`,
			mapping: `resources: {shop_cart: {fields: {url_path: {name: URLPath, csharpName: Path},
				tag: {name: tag}, one: {flatten: false},
				rule: {typeName: Policy}, rule.limit: {flatten: true, alwaysSet: true},
					rule.limit.n: {type: integer, secret: true, required: true}}}}`,
		},
		"a shared type": {
			upstream: `resources: {shop_cart: {id: string computed, from: &a {zip: number}, to: *a}}`,
			mapping: `resources: {shop_cart: {fields: {from: &a {typeName: Address}, ` +
				`to: *a, from.zip: &i {type: integer}, to.zip: *i}}}`,
		},
		"enums": {
			upstream: `resources: {shop_cart: {id: string computed, tier: list string, or: string, policy: string}}`,
			mapping: tier + `resources: {shop_cart: {fields: {tier: {type: "shop:index/Tier:Tier"}, ` +
				`or: {altTypes: ["shop:index/Tier:Tier"]}, policy: {type: any}}}}`,
		},
		"a type that nothing uses": {upstream: `resources: {shop_cart: {id: string computed}}`, mapping: tier},
		"assets": {
			upstream: `resources: {shop_cart: {id: string computed, code: string, logo: string}}`,
			mapping:  `resources: {shop_cart: {fields: {code: {asset: {archive: zip}}, logo: {asset: {}}}}}`,
			notes:    []string{"these 2: taken to reach"},
		},
		"defaults": {
			upstream: `{config: {url: string}, resources: {shop_cart: {id: string computed, name: string required, ` +
				`size: number required}}}`,
			mapping: `{config: {url: {default: {env: [URL], value: "no: 1"}}}, extraConfig: {dry_run: {type: boolean}},
				resources: {shop_cart: {fields: {name: {default: {value: "true"}}, size: {default: {value: 3}}}}}}`,
			notes: []string{"extraConfig.dry_run: is not upstream"},
		},
		"generated names": {
			upstream: `resources: {shop_a: &r {id: string computed, name: string required}, ` +
				`shop_b: *r, shop_c: {id: string computed, host_name: string required}}`,
			mapping: `{autoName: false, resources: {shop_c: {fields: {host_name: {autoName: true}}}}}`,
			notes:   []string{"host_name: taken to be auto-named"},
		},
		"a computed default": {
			upstream: `resources: {shop_cart: {id: string computed, zone: string required}}`,
			mapping:  `resources: {shop_cart: {fields: {zone: {required: false}}}}`,
			notes:    []string{"zone: is required upstream, but optional"},
		},
		"SDKv2 by its id, or by the metadata": {
			upstream: `resources: {shop_a: &r {id: string optional computed}, ` +
				`shop_b: *r, shop_c: {id: string computed}}`,
			mapping:  `resources: {shop_a: {sdkv2: true}, shop_c: {sdkv2: true}}`,
			metadata: Metadata{servers: map[string]int{"shop:index/c:C": 0}},
		},
		"a name from the metadata": {
			upstream: `resources: {shop_cart: {id: string computed, limit: bool}}`,
			mapping:  `resources: {shop_cart: {fields: {limit: {name: cap}}}}`,
			metadata: Metadata{attributes: map[string]map[string]string{"shop:index/cart:Cart": {"cap": "limit"}}},
		},
		"a name is not guessed": {
			upstream: `{config: {key: string}, resources: {shop_cart: {id: string computed, keep: bool}}}`,
			later:    `{config: {url: string}, resources: {shop_cart: {id: string computed, purge: bool}}}`,
			notes:    []string{"config.url (like key)\n    resources.shop_cart.fields.purge (like keep)"},
			breaks:   3,
		},
		"no id": {upstream: `resources: {shop_cart: {a: bool}}`, notes: []string{"shop_cart: has no id"}},
	} {
		t.Run(name, func(t *testing.T) {
			if inner, ok := strings.CutPrefix(c.mapping, "{"); ok {
				c.mapping = "<<: {" + inner
			}
			published := publish(t, c.upstream, c.mapping)
			if c.later != "" {
				c.upstream = c.later
			}
			result := must(Like(Request{Published: published, Metadata: c.metadata, Catalog: catalog.New(t, c.upstream)}))
			result.File.Language = nil // It always pins the import path.
			if diff := cmp.Diff(string(must(parse(c.mapping).YAML())), string(must(result.File.YAML()))); diff != "" {
				t.Errorf("the mapping (-want +got):\n%s", diff)
			}
			if len(result.Breaks) != c.breaks {
				t.Errorf("want %d breaks, got:\n%s", c.breaks, result.Breaks.Text())
			}
			if len(result.Notes) != len(c.notes) {
				t.Fatalf("the notes are %q, want %q", result.Notes, c.notes)
			}
			for i, note := range c.notes {
				if !strings.Contains(result.Notes[i], note) {
					t.Errorf("note %d is %q, want %q", i, result.Notes[i], note)
				}
			}
		})
	}
}

func TestLanguagesKeepOnlyWhatDiffers(t *testing.T) {
	spec := func(settings string) *schema.PackageSpec {
		return &schema.PackageSpec{Language: map[string]schema.RawMessage{"go": []byte(settings)}}
	}
	got := languages(
		spec(`{"importBasePath": "a", "same": true, "theirs": 1}`),
		spec(`{"importBasePath": "a", "same": true, "ours": true, "table": {"on": true}}`),
	)
	want := map[string]map[string]any{
		"go": {"importBasePath": "a", "theirs": 1.0, "ours": false, "table": map[string]any{}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
