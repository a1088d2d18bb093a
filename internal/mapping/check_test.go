package mapping

import (
	"testing"

	"github.com/trestle-dev/trestle/test/mapped/catalog"
)

const shop = `
config: {endpoint: string, login: {is: list max=1, user: string}}
resources:
  shop_cart:
    id: string computed
    name: string required
    owner_id: string required
    size: number
    gift: bool
    etag: string computed
    password: string sensitive
    token: string write-only
    tag: list string
    pair: list string min=2
    rule: {is: list, port: number, limit: list number}
  shop_order_line: {}
dataSources: {shop_price: {item: string}}
functions: {parse: {text: string, result: number}}
`

func check(t *testing.T, text string) error {
	t.Helper()
	file, err := Parse("t.yaml", []byte(text+"\nname: shop"), nil)
	if err != nil {
		t.Fatal(err)
	}
	p, err := New(file, catalog.New(t, shop))
	if err != nil {
		return err
	}
	return p.Check()
}

func TestCheckMistakes(t *testing.T) {
	const place = "types: {'shop:index/Place:Place': {type: object, properties: {prot: {type: number}}}}\n"
	for _, c := range []struct{ text, want string }{
		{"resources:\n  shop_kart: {}", `t.yaml:2: resources.shop_kart: is not among the provider's resources; did you mean "shop_cart"?`},
		{"resources: {old: {shapeOf: shop_kart}}", `old.shapeOf: "shop_kart" is not among the provider's resources`},
		{"resources: {shop_order_line: {shapeOf: shop_cart}}", "needs a name of its own"},
		{"dataSources: {old: {shapeOf: shop_price}}", "shapeOf: applies only to resources"},
		{"resources: {old: {shapeOf: shop_cart, fields: {sise: {}}}}", `old.fields.sise: there is no attribute`},
		{field("'**.size': {}"), `there is no nested attribute "size"`},
		{field("'**.port': {flatten: true}"), "applies only to lists and sets"},
		{field("'**.port': {forceNew: true}"), "needs the attribute's whole path"},
		{field("name: {altTypes: ['shop:index/nothing:Nothing']}"), "which is not under types"},
		{"resources: {cart: {}}", `did you mean "shop_cart"?`},
		{"resources: {shop_price: {}}", "did you mean it under dataSources?"},
		{"include:\n- shop_cart\n- shop_prize", `t.yaml:3: the filter names "shop_prize", which the provider does not have; did you mean "shop_price"?`},
		{"include: [shop_cart]\nexclude: [shop_cart]", `t.yaml:2: "shop_cart" is both included and excluded`},
		{"exclude: [shop_cart]\n" + field("sise: {}"), `there is no attribute "sise"`},
		{"prefix: shopp", `prefix: starts none of the provider's names; did you mean "shop"?`},
		{"groups: [{resources: [shop_kart], rule: {}}]", `groups.1: "shop_kart" matches none of the provider's resources; did you mean "shop_cart"?`},
		{"groups: [{resources: [shop_cart]}]", "needs resources and a rule"},
		{"groups: [{resources: ['shop_*'], rule: {fields: {sise: {}}}}]", `none of its resources has the attribute "sise"`},
		{"groups: [{resources: [shop_cart, shop_order_line], rule: {fields: {size: {}}}}]", `shop_order_line.fields.size: there is no attribute`},
		{"groups: [{resources: ['shop_*'], rule: {fields: {size: {autoName: true}}}}]", "applies only to strings"},
		{"groups: [{resources: [shop_cart], rule: {token: 'shop:a/b:B'}}]", "cannot give tokens"},
		{"resources: {shop_cart: {extraInputs: {size: {}}}}", "is the provider's own"},
		{"resources: {shop_cart: {dropErrors: ['']}}", "which every message contains"},
		{field("name: {storeOnly: true}"), "holds back an input that the provider requires"},
		{field("name: {storeAsJSON: true}"), "give it altTypes"},
		{field("name: {conflictsWith: [sise]}"), `there is no attribute "sise"`},
		{field("name: {autoName: {when: {input: size, suffix: x}}}"), "size is no boolean"},
		{"modules: inferrd", `did you mean "inferred"?`},
		{"modules: [oder]", `t.yaml:1: modules.oder: starts none of the provider's names, once shop_ is cut from them; did you mean "order"?`},
		{"modules: {shop_order: sales}", `did you mean "order"?`},

		{"resources: {shop_cart: {token: 'store:index/cart:Cart'}}", `belongs to another package than shop; did you mean "shop:index/cart:Cart"?`},
		{"resources: {shop_cart: {legacyTokens: ['store:index/cart:Cart']}}", "belongs to another package"},
		{"resources: {shop_cart: {token: 'shop:index/provider:Provider'}}", "would hide the SDKs' Provider class"},
		{"resources:\n  shop_cart: {token: 'shop:a/b:B'}\n  shop_order_line: {token: 'shop:a/b:B'}", "t.yaml:3: resources.shop_order_line: has the token shop:a/b:B, and so has shop_cart"},
		{"resources: {shop_cart: {aliases: ['shop:index/orderLine:OrderLine']}}", "is the token of shop_order_line"},
		{"dataSources: {shop_price: {aliases: ['shop:a/b:b']}}", "use legacyTokens"},
		{"dataSources: {shop_price: {replace: deleteFirst}}", "replace: applies only to resources"},
		{"resources: {shop_cart: {id: [nam]}}", `t.yaml:1: resources.shop_cart.id.nam: there is no attribute "nam"; did you mean "name"?`},
		{"resources: {shop_cart: {id: [password]}}", "is secret, and Pulumi cannot encrypt ids"},
		{"resources: {shop_cart: {id: [tag]}}", "is a list, but an id is made of"},
		{"resources: {shop_cart: {idSeparator: x}}", "has nothing to separate"},
		{"resources: {shop_cart: {uniqueNames: [nam]}}", `did you mean "name"?`},
		{"resources: {shop_cart: {import: {assigned: [nam]}}}", `did you mean "name"?`},
		{"resources: {shop_cart: {import: {managedBy: {name: [{type: shop_cat, link: id}]}}}}", `no resource "shop_cat"`},
		{"resources: {shop_cart: {import: {managedBy: {name: [{type: shop_cart, link: x}]}}}}", `has no attribute "x"`},
		{"resources: {shop_cart: {uniqueNames: [etag]}}", "applies only to inputs"},
		{"resources: {shop_cart: {uniqueNames: [[name, name.x]]}}", "name is a string, which has no attributes"},

		{field("rule.prot: {}"), `t.yaml:4: resources.shop_cart.fields.rule.prot: there is no attribute "prot"; did you mean "port"?`},
		{field("ownerId: {}"), `a mapping goes by Terraform's names: did you mean "owner_id"?`},
		{field("rule.0.port: {}"), `there is no attribute "0"`},
		{field("size.unit: {}"), "size is a number, which has no attributes"},
		{field("name: {flatten: true}"), "t.yaml:4: resources.shop_cart.fields.name.flatten: applies only to lists and sets, and this is a string"},
		{field("pair: {flatten: true}"), "the provider needs 2"},
		{field("size: {asset: {}}"), "asset: applies only to strings, and this is a number"},
		{field("name: {asset: {}, type: any}"), "is a type of its own"},
		{field("name: {asset: {archive: zip, as: text}}"), "cannot pass an archive as text"},
		{field("size: {autoName: true}"), "autoName: applies only to strings"},
		{field("etag: {autoName: true}"), "autoName: applies only to inputs"},
		{field("token: {autoName: true}"), "write-only"},
		{field("name: {autoName: true, default: {value: a}}"), "both fill this input"},
		{field("name: {autoName: {maxLength: 8}}"), "leaves no room"},
		{field("owner_id: {omit: true}"), "hides an input that the provider requires"},
		{field("name: {omit: true}"), "hides an input that the provider requires"},
		{field("token: {secret: false}"), "cannot be false for a write-only"},
		{field("etag: {required: true}"), "required: applies only to inputs"},
		{field("size: {name: tags}"), `"tags" is also the name of tag`},
		{field("size: {name: x}\n      gift: {name: x}"), `t.yaml:5: resources.shop_cart.fields.gift.name: "x" is also the name of size`},
		{field("size: {name: urn}"), `"urn" is Pulumi's own`},
		{field("size: {name: id}"), `"id" is Pulumi's own`},
		{"config: {endpoint: {name: version}}", `"version" is Pulumi's own`},
		{"config: {endpoint: {stable: true}}", "stable: applies only to resources"},
		{"config: {endpoint: {autoName: true}}", "autoName: applies only to resources"},
		{"config: {endpont: {}}", `t.yaml:1: config.endpont: there is no attribute "endpont"; did you mean "endpoint"?`},
		{"extraConfig: {endpoint: {}}", "is the provider's own"},
		{"dataSources: {shop_price: {fields: {item: {forceNew: true}}}}", "applies only to resources and config"},
		{"functions: {parse: {fields: {text: {omit: true}}}}", "does not apply to a function's arguments"},
		{"functions: {parse: {fields: {result: {name: x}}}}", "does not apply to a function's result"},

		{field("size: {type: boolean}"), "boolean cannot stand for a number"},
		{field("rule: {type: string}"), "string cannot stand for an object"},
		{field("size: {typeName: Size}"), "this has neither"},
		{place + field("rule: {type: 'shop:index/Plac:Place'}"), `refers to shop:index/Plac:Place, which is not under types; did you mean "shop:index/Place:Place"?`},
		{place + field("rule: {type: 'shop:index/Place:Place'}"), `has the property "prot", which this object lacks; did you mean "port"?`},
		{place + field("name: {type: 'shop:index/Place:Place'}"), "use altTypes"},
		{place + field("size: {altTypes: ['shop:index/Place:Place']}"), "cannot stand for a number"},
		{"types: {'store:index/A:A': {type: object}}", "belongs to another package"},
		{"types: {'shop:index/A:A': {type: string}}", "must have type: object, or an enum"},
		{"types: {'shop:index/A:A': {type: object, properties: {b: {$ref: '#/types/shop:index/B:B'}}}}", "refers to shop:index/B:B"},
		{field("name: {enum: [a, 1]}"), "enum: value 2 is a number, but the type is string"},
		{field("name: {enum: [a, {value: a}]}"), "lists a twice"},
		{field("name: {enum: []}"), "has no values"},
		{field("rule: {enum: [a]}"), "enum: applies only to strings, numbers and booleans"},

		{field("size: {default: {}}"), "needs a value, env or config"},
		{field("etag: {default: {value: a}}"), "default: applies only to inputs"},
		{field("size: {default: {value: big}}"), "default.value: has a string where the type is number"},
		{field("size: {default: {value: 1.5}, type: integer}"), "has a number where the type is integer"},
		{field("tag: {default: {value: a}}"), "has a string where a list belongs"},
		{field("rule: {default: {value: [{limit: [1]}]}}"), `"limit" is not an input here; a value goes by Pulumi's names; did you mean "limits"?`},
		{field("name: {enum: [a], default: {value: b}}"), "is not among the enum's values"},
		{field("name: {default: {config: endpont}}"), `default.config: there is no attribute "endpont"; did you mean "endpoint"?`},
		{field("name: {default: {config: login}}"), "login is an object, but this is a string"},
		{"config: {endpoint: {default: {config: endpoint}}}", "cannot fill the config from itself"},
	} {
		wantError(t, check(t, c.text), c.want)
	}
}

func TestCheckAccepts(t *testing.T) {
	for _, text := range []string{
		"resources: {shop_cart: {aliases: ['store:index:Cart'], id: [name, size]}}",
		field("owner_id: {omit: true, default: {env: [OWNER]}}"),
		field("size: {name: gift}\n      gift: {name: size}"),
		field("rule.port: {name: id}"),
		field("size: {autoName: false}"),
		field("rule: {default: {value: [{port: 1, limits: [2]}]}}"),
		"functions: {parse: {fields: {text: {name: input}, result: {type: integer}}}}",
		"modules: inferred",
	} {
		if err := check(t, text); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}

// FuzzMapping sees that no text panics, and that a lock can be made of whatever passes its check.
func FuzzMapping(f *testing.F) {
	f.Add(field("rule.limit: &a {name: cap, flatten: true, default: {value: 1}}\n      size: {<<: *a, name: b, flatten: false, enum: [1]}"), "")
	f.Add("modules: [order]\nautoName: {maxLength: 9}\nconfig: {login.user: {type: any}}", `{"format":1,"major":1,"members":{"config":{"shape":"login[]"}}}`)
	schema := catalog.New(f, shop)
	f.Fuzz(func(t *testing.T, text, lock string) {
		file, err := Parse("t.yaml", []byte(text), []byte(lock))
		if err != nil {
			return
		}
		file.Name, file.Version = "shop", "1.0.0"
		if p, err := New(file, schema); err == nil && p.Check() == nil {
			if _, err := ParseLock("t.lock", must(p.NewLock()).Bytes()); err != nil {
				t.Error(err)
			}
		}
	})
}
