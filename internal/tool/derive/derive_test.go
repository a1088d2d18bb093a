package derive

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/tool/schemadiff"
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
		source            string // the mapping to publish from, if it is another
		written           string // what a person has written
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
		"one module, and an id that is a property": {
			upstream: `resources: {shop_cart: &r {id: string optional computed, size: bool}, shop_order: *r}`,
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
		"renamed fields": {
			upstream: `resources: {shop_cart: {id: string computed, owner_id: string, cart_name: string, ` +
				`filename: string, terraform_labels: map string, rule: {is: list, n: bool}, rules: string, ` +
				`a: bool, b: bool, c: bool}}`,
			mapping: `resources: {shop_cart: {fields: {owner_id: {name: owner}, cart_name: {name: name}, ` +
				`filename: {name: code, asset: {}}, terraform_labels: {name: pulumiLabels}, ` +
				`rule: {name: rules}, rules: {name: ruleText}}}}`,
			notes: []string{"these 4: taken to be renamed", "filename: taken to reach"},
		},
		"a name that fits two fields is not guessed": {
			upstream: `resources: {shop_cart: {id: string computed, owner: string}}`,
			later:    `resources: {shop_cart: {id: string computed, old_owner: string, new_owner: string}}`,
			notes:    []string{"these 2: is not published under that name"},
			breaks:   2,
		},
		"a name that a person has given": {
			upstream: `resources: {shop_cart: {id: string computed, limit: number}}`,
			mapping:  `resources: {shop_cart: {fields: {limit: {name: cap, type: integer}}}}`,
			written:  `resources: {shop_cart: {fields: {limit: {name: cap}}}}`,
		},
		"a recorded member that the provider lacks is no other": {
			upstream: `resources: {shop_beta_cart: {id: string computed, size: bool}}`,
			mapping:  `exclude: [shop_cart]`,
			source:   `resources: {shop_beta_cart: {token: "shop:beta/cart:Cart"}}`,
			later:    `resources: {shop_cart: {id: string computed, size: bool}}`,
			metadata: Metadata{names: map[string]string{"shop:beta/cart:Cart": "shop_beta_cart"}},
			notes:    []string{"shop:beta/cart:Cart: not found upstream", "exclude.shop_cart"},
			breaks:   1,
		},
		"a second shape": {
			upstream: `resources: {shop_cart: {id: string computed, rule: {is: list max=1, on: bool}}}`,
			mapping: `resources: {shop_cart: {aliases: ["shop:index/oldCart:OldCart"]}, ` +
				`shop_old_cart: {shapeOf: shop_cart, deprecated: Old., fields: {rule: {flatten: false}}}}`,
			metadata: Metadata{names: map[string]string{"shop:index/oldCart:OldCart": "shop_old_cart"}},
			notes:    []string{"shop_old_cart (over shop_cart): is a second shape"},
		},
		"a resource for a string": {
			upstream: `resources: {shop_cart: {id: string computed}, shop_order: {id: string computed, cart: string}}`,
			mapping:  `resources: {shop_order: {fields: {cart: {altTypes: ["shop:index/cart:Cart"]}}}}`,
		},
		"a rule that cannot apply is left out": {
			upstream: `resources: {shop_cart: {id: string computed, tag: list string max=1}}`,
			later:    `resources: {shop_cart: {id: string computed, tag: list string min=2}}`,
			mapping:  `resources: {shop_cart: {fields: {tag: {name: tag}}}}`,
			source:   `{}`,
			notes:    []string{"tag (flatten: leaves room for one item"},
			breaks:   2,
		},
		"a repeated rule is stated once": {
			upstream: `resources: {shop_cart: {id: string computed, a: &r {n: number}, b: *r, c: *r, d: *r, e: *r, ` +
				`f: *r, g: *r, h: *r, i: *r, j: *r, k: *r, l: *r}}`,
			mapping: `resources: {shop_cart: {fields: {"**.n": {type: integer}, l.n: {}}}}`,
		},
		"no id": {upstream: `resources: {shop_cart: {a: bool}}`, notes: []string{"shop_cart: has no id"}},
	} {
		t.Run(name, func(t *testing.T) {
			if inner, ok := strings.CutPrefix(c.mapping, "{"); ok {
				c.mapping = "<<: {" + inner
			}
			source := c.mapping
			if c.source != "" {
				source = strings.TrimPrefix(c.source, "{}")
			}
			published := publish(t, c.upstream, source)
			if c.later != "" {
				c.upstream = c.later
			}
			result := must(Like(Request{
				Published: published, Metadata: c.metadata,
				Catalog: catalog.New(t, c.upstream), Written: parse(c.written),
			}))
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

// The name CartItemTag is the default for two types, and an official schema has only the later member's.
func TestNoRuleComesFromAnotherMembersType(t *testing.T) {
	const upstream = `resources: {shop_cart: {id: string computed, item_tag: {key: string, weight: number}},
		shop_cart_item: {id: string computed, tag: {label: string, weight: number}}}`
	published := publish(t, upstream, `resources: {shop_cart_item: {fields: {tag.weight: {type: integer}}}}`)
	cart := published.Resources["shop:index/cart:Cart"]
	overwritten := published.Resources["shop:index/cartItem:CartItem"].Properties["tag"]
	cart.Properties["itemTag"], cart.InputProperties["itemTag"] = overwritten, overwritten

	result := must(Like(Request{Published: published, Catalog: catalog.New(t, upstream)}))
	if rule := result.File.Resources["shop_cart"]; rule != nil {
		t.Errorf("shop_cart has rules for %v", rule.Fields)
	}
	if result.File.Resources["shop_cart_item"].Fields["tag.weight"].Type != "integer" {
		t.Error("shop_cart_item has lost its rule")
	}
	if len(result.Notes) != 1 || !strings.Contains(result.Notes[0], "shop_cart.fields.item_tag: has the default") {
		t.Errorf("the notes are %q", result.Notes)
	}
}

func TestDerivedFileFollowsANewerProvider(t *testing.T) {
	var members []string
	for _, letter := range "abcdefghijkl" {
		members = append(members, "shop_"+string(letter)+": {id: string computed, size: number, debug: bool}")
	}
	upstream := func(more string) string { return "resources: {" + strings.Join(members, ", ") + more + "}" }
	published := publish(t, upstream(""), `groups: [{resources: ["*"], rule: {fields: {debug: {omit: true}}}}]
resources: {shop_a: {deprecated: Their own words., fields: {size: {type: integer}}}}`)
	derive := func(upstream string, previous *mapping.Derived) string {
		request := Request{Published: published, Catalog: catalog.New(t, upstream), Previous: previous}
		return string(must(must(Like(request)).Derived()))
	}
	first := derive(upstream(", shop_hidden: {}"), nil)
	if strings.Count(first, `"omit"`) != 1 || strings.Contains(first, "Their own words") {
		t.Errorf("want one rule for debug, and none of the package's prose:\n%s", first)
	}
	previous := must(mapping.ParseDerived("derived", []byte(first)))
	if again := derive(upstream(", shop_hidden: {}"), previous); again != first {
		t.Errorf("a second run gives another file:\n%s", cmp.Diff(first, again))
	}

	members[0] = "shop_a: {id: string computed, size: number, debug: bool, colour: string}"
	newer := upstream(", shop_hidden: {}, shop_new: {id: string computed}")
	file := parse("")
	file.LayOver(must(mapping.ParseDerived("derived", []byte(derive(newer, previous)))))
	ours := must(schemaOf(must(mapping.New(file, catalog.New(t, newer)))))
	var changes []string
	for _, change := range schemadiff.Compare(published, ours) {
		changes = append(changes, change.Token+" "+change.Path+" "+change.Message)
	}
	want := []string{
		"shop:index/a:A inputs.colour added", "shop:index/a:A outputs.colour added", "shop:index/new:New  added",
	}
	if diff := cmp.Diff(want, changes); diff != "" {
		t.Error(diff)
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
