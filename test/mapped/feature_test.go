package mapped

import (
	"errors"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
)

func inCart(text string) string { return `resources: {"` + cart + `": {` + text + `}}` }

func cartInputs(text string) string { return inCart("inputProperties: {" + text + "}") }

const (
	mode = `types: {"shop:index/Mode:Mode": {type: integer, enum: [{name: Slow, value: 1}, {name: Fast, value: 2}]}}` + "\n"
	note = `types: {"shop:index/Note:Note": {type: object, properties: {to: {type: string}}}}` + "\n"
)

// Each feature is seen in the schema, in what the provider is sent, and in the outputs.
var features = map[string]struct {
	mapping, config, token, inputs string
	schema, sent, outputs, id      string
	failure                        string
}{
	"no rules": {
		inputs:  `tags: [a], billing: {city: Oslo}, rules: [{limits: [1]}], password: hunter2`,
		schema:  cartInputs(`tags: {type: array}, billing: {$ref: "#/types/shop:index/CartBilling:CartBilling"}, serial: {type: integer}, size: {type: number}`),
		sent:    `tag: [a], billing: [{city: Oslo}], rule: [{limit: [1]}]`,
		outputs: `tags: [a], billing: {city: Oslo}, password: {secret: hunter2}`, id: objectID,
	},
	"package metadata": {
		mapping: "displayName: Shop\ndescription: Sells.\nkeywords: [a]\nhomepage: https://example.com\nrepository: https://example.com/r\nlicense: MIT\n" +
			"publisher: Acme\nlogoUrl: https://example.com/l\npluginDownloadURL: https://example.com/d\nlanguage: {nodejs: {packageName: '@acme/shop'}}",
		schema: `name: shop, version: 2.0.0, displayName: Shop, description: Sells., keywords: [a], homepage: "https://example.com", license: MIT, publisher: Acme,
			repository: "https://example.com/r", logoUrl: "https://example.com/l", pluginDownloadURL: "https://example.com/d",
			language: {nodejs: {packageName: "@acme/shop", respectSchemaVersion: true}, go: {importBasePath: example.com/r/sdk/v2/go/shop}}`,
	},
	"token": {
		mapping: `resources: {shop_cart: {token: "shop:buy/basket:Basket", description: Holds., deprecated: Gone.}}`, token: "shop:buy/basket:Basket",
		schema: `resources: {"shop:buy/basket:Basket": {description: Holds., deprecationMessage: Gone.}, "` + cart + `": null}, types: {"shop:buy/BasketRule:BasketRule": {}}`,
	},
	"one module":     {mapping: `modules: store`, token: "shop:store/cart:Cart", schema: `functions: {"shop:store/getPrice:getPrice": {}}`},
	"listed modules": {mapping: `modules: [order]`, token: "shop:order/line:Line", schema: inCart(``)},
	"mapped modules": {mapping: `modules: {order_: sales}`, token: "shop:sales/line:Line", schema: `resources: {"shop:sales/line:Line": {}}`},
	"filter":         {mapping: `exclude: [shop_cart]`, schema: `resources: {"` + cart + `": null}`, failure: "the package's filter leaves out"},

	"name": {
		mapping: cartFields(`title: {name: heading, csharpName: Head, description: Words., deprecated: Old.}, rule.port: {name: gate}`),
		schema:  cartInputs(`title: null, heading: {description: Words., deprecationMessage: Old., language: {csharp: {name: Head}}}`),
		inputs:  `heading: a, rules: [{gate: 1}]`, sent: `title: a, rule: [{port: 1}]`, outputs: `heading: a, title: null, rules: [{gate: 1, port: null}]`,
	},
	"swapped names": {
		mapping: cartFields(`title: {name: note}, note: {name: title}`), inputs: `title: a, note: b`, sent: `title: b, note: a`, outputs: `title: a, note: b`,
	},
	"the old name": {mapping: cartFields(`title: {name: heading}`), inputs: `title: a`, failure: `title: is not a known property; did you mean "heading"?`},
	"type name": {
		mapping: cartFields(`rule: {typeName: Policy}`), schema: cartInputs(`rules: {items: {$ref: "#/types/shop:index/Policy:Policy"}}`),
		inputs: `rules: [{port: 1}]`, sent: `rule: [{port: 1}]`,
	},
	"required": {mapping: cartFields(`title: {required: true}`), schema: inCart(`requiredInputs: [title]`), inputs: `title: a`, sent: `title: a`},
	"integer":  {mapping: cartFields(`size: {type: integer}`), schema: cartInputs(`size: {type: integer}`), inputs: `size: 3`, sent: `size: 3`, outputs: `size: 3`},
	"number as an exact string": {
		mapping: cartFields(`serial: {type: string}, rule.limit: {type: string}`), schema: cartInputs(`serial: {type: string}`),
		inputs: `serial: "9007199254740993", rules: [{limits: ["7"]}]`, sent: `serial: /9007199254740993/, rule: [{limit: [7]}]`,
		outputs: `serial: "9007199254740993", rules: [{limits: ["7"]}]`,
	},
	"strings as other types": {
		mapping: cartFields(`title: {type: integer}, note: {type: boolean}, gift: {type: string}`), schema: cartInputs(`title: {type: integer}, note: {type: boolean}`),
		inputs: `title: 12, note: true, gift: "true"`, sent: `title: "12", note: "true", gift: true`, outputs: `title: 12, note: true, gift: "true"`,
	},
	"an empty string is no number": {mapping: cartFields(`title: {type: integer}`), inputs: `title: ""`, sent: `title: ""`, outputs: `title: null`},
	"enum": {
		mapping: cartFields(`title: {enum: [a, {value: b-c, name: BC}], default: {value: a}}, rule.port: {enum: [80, 443], typeName: Port}`),
		schema: cartInputs(`title: {$ref: "#/types/shop:index/CartTitle:CartTitle", default: a}`) +
			`, types: {"shop:index/CartTitle:CartTitle": {type: string, enum: [{value: a}, {name: BC}]}, "shop:index/Port:Port": {type: integer}}`,
		inputs: `rules: [{port: 80}]`, sent: `title: a, rule: [{port: 80}]`, outputs: `title: a, rules: [{port: 80}]`,
	},
	"enums that want one name": {
		mapping: cartFields(`title: {enum: [a], typeName: Kind}, note: {enum: [b], typeName: Kind}, zone: {enum: [a], typeName: Kind}`),
		schema:  `types: {"shop:index/Kind:Kind": {enum: [{value: a}]}, "shop:index/KindV2:KindV2": {enum: [{value: b}]}, "shop:index/KindV3:KindV3": null}`,
	},
	"open enum": {
		mapping: cartFields(`title: {enum: [a], altTypes: [string], default: {value: a}}`),
		schema:  cartInputs(`title: {oneOf: [{$ref: /.*CartTitle/}, {type: string}]}`), inputs: `title: z`, sent: `title: z`,
	},
	"extra enum over a string": {
		mapping: mode + cartFields(`title: {type: "shop:index/Mode:Mode", default: {value: 2}}`),
		schema:  cartInputs(`title: {$ref: "#/types/shop:index/Mode:Mode"}`), sent: `title: "2"`, outputs: `title: 2`,
	},
	"extra object as JSON": {
		mapping: note + cartFields(`note: {altTypes: ["shop:index/Note:Note"]}`),
		schema:  cartInputs(`note: {oneOf: [{type: string}, {$ref: "#/types/shop:index/Note:Note"}]}`),
		inputs:  `note: {to: {secret: you}}`, sent: `note: '{"to":"you"}'`, outputs: `note: {secret: '{"to":"you"}'}`,
	},
	"extra object for a block": {
		mapping: `types: {"shop:index/Place:Place": {type: object, properties: {city: {type: string}}}}` + "\n" + cartFields(`billing: {type: "shop:index/Place:Place"}`),
		schema:  cartInputs(`billing: {$ref: "#/types/shop:index/Place:Place"}`), inputs: `billing: {city: Oslo}`, sent: `billing: [{city: Oslo}]`,
	},
	"any": {
		mapping: cartFields(`note: {type: any, default: {value: x}}`), schema: cartInputs(`note: {$ref: "pulumi.json#/Any"}`), inputs: `note: [1]`, sent: `note: "[1]"`,
	},

	"flatten": {
		mapping: cartFields(`tag: {flatten: true}, rule: {flatten: true}, rule.limit: {flatten: true}`), schema: cartInputs(`tag: {type: string}, tags: null`),
		inputs: `tag: a, rule: {limit: 1}`, sent: `tag: [a], rule: [{limit: [1]}]`, outputs: `tag: a, rule: {limit: 1}`,
	},
	"flatten false": {
		mapping: cartFields(`billing: {flatten: false}`), schema: cartInputs(`billings: {type: array}, billing: null`),
		inputs: `billings: [{city: Oslo}]`, sent: `billing: [{city: Oslo}]`, outputs: `billings: [{city: Oslo}]`,
	},
	"flatten false keeps the limit": {mapping: cartFields(`billing: {flatten: false}`), inputs: `billings: [{}, {}]`, failure: "at most 1"},
	"secret": {
		mapping: cartFields(`etag: {secret: true}, rule.port: {secret: true}`), schema: inCart(`properties: {etag: {secret: true, type: string}}`),
		inputs: `rules: [{port: 1, label: a}]`, sent: `rule: [{port: 1}]`, outputs: `etag: {secret: ` + etag + `}, rules: [{port: {secret: 1}, label: a}]`,
	},
	"secret false": {
		mapping: cartFields(`password: {secret: false}`), schema: cartInputs(`password: {secret: null}`), inputs: `password: hunter2`, outputs: `password: hunter2`,
	},
	"secret false yields to the user": {mapping: cartFields(`password: {secret: false}`), inputs: `password: {secret: hunter2}`, outputs: `password: {secret: hunter2}`},
	"omit": {
		mapping: cartFields(`etag: {omit: true}, note: {omit: true}`), schema: inCart(`properties: {etag: null, note: null}, inputProperties: {note: null}`),
		sent: `note: null`, outputs: `etag: null, note: null`,
	},
	"omit with a default": {
		mapping: cartFields(`note: {omit: true, default: {value: fixed}}, rule.port: {omit: true, default: {value: 80}}`), schema: cartInputs(`note: null`),
		inputs: `rules: [{label: a}]`, sent: `note: fixed, rule: [{port: 80}]`, outputs: `note: null, rules: [{label: a, port: null}]`,
	},
	"output only": {
		mapping: cartFields(`note: {outputOnly: true, alwaysSet: true}, etag: {alwaysSet: false}`), schema: inCart(`inputProperties: {note: null}, required: [note]`),
		inputs: `note: mine`, failure: "note: is set by the provider",
	},
	"omit refuses a value": {mapping: cartFields(`note: {omit: true, default: {value: fixed}}`), inputs: `note: mine`, failure: "note: is not a known property"},

	"asset as text": {
		mapping: cartFields(`note: {asset: {as: text}}`), schema: cartInputs(`note: {$ref: "pulumi.json#/Asset"}`),
		inputs: `note: {asset: hello}`, sent: `note: hello`, outputs: `note: {asset: hello}`,
	},
	"asset as base64": {
		mapping: cartFields(`rule.label: {asset: {as: base64}}`),
		inputs:  `rules: [{label: {asset: hello}}]`, sent: `rule: [{label: aGVsbG8=}]`, outputs: `rules: [{label: {asset: hello}}]`,
	},
	"empty asset":  {mapping: cartFields(`note: {asset: {as: text}}`), inputs: `note: {asset: ""}`, sent: `note: ""`, outputs: `note: {asset: ""}`},
	"secret asset": {mapping: cartFields(`note: {asset: {as: text}}`), inputs: `note: {secret: {asset: hello}}`, sent: `note: hello`, outputs: `note: {secret: {asset: hello}}`},
	"archive": {
		mapping: cartFields(`note: {asset: {archive: zip, as: base64}}`), schema: cartInputs(`note: {$ref: "pulumi.json#/Archive"}`),
		inputs: `note: {archive: hello}`, sent: `note: /UEsDB.*/`, outputs: `note: {archive: hello}`,
	},
	"a string for an asset": {mapping: cartFields(`note: {asset: {}}`), inputs: `note: ./path`, sent: `note: ./path`, outputs: `note: ./path`},

	"default value": {
		mapping: cartFields(`size: {default: {value: 3}}, gift: {default: {value: false}}, tag: {default: {value: [a]}}, billing: {default: {value: {city: Oslo}}},
			rule.port: {default: {value: 80}}`),
		schema: cartInputs(`size: {default: 3}, gift: {default: false}`), inputs: `rules: [{}, {port: 1}]`,
		sent: `size: 3, gift: false, tag: [a], billing: [{city: Oslo}], rule: [{port: 80}, {port: 1}]`, outputs: `size: 3`,
	},
	"default from the environment": {
		mapping: cartFields(`title: {default: {env: [SHOP_UNSET, SHOP_TEXT], value: x}}, note: {default: {env: [SHOP_UNSET], value: x}}, serial: {default: {env: [SHOP_NUMBER]}}`),
		schema:  cartInputs(`title: {default: x, defaultInfo: {environment: [SHOP_UNSET, SHOP_TEXT]}}`), sent: `title: text, note: x, serial: 7`, outputs: `serial: 7`,
	},
	"default from config": {
		mapping: cartFields(`title: {default: {config: endpoint}}, serial: {default: {config: retries}}`),
		config:  `endpoint: {secret: here}, retries: "4"`, sent: `title: here, serial: 4`, outputs: `title: {secret: here}`,
	},
	"default from config that is unset": {mapping: cartFields(`note: {default: {config: endpoint, value: x}}`), sent: `note: x`},
	"default from extra config": {
		mapping: "extraConfig: {team_name: {description: Whose.}}\n" + cartFields(`title: {default: {config: team_name}}`),
		schema:  `config: {variables: {teamName: {type: string, description: Whose.}}}`, config: `teamName: red`, sent: `title: red`,
	},

	"auto-name": {token: line, schema: `resources: {"` + line + `": {requiredInputs: null}}`, sent: `name: "/My_Cart-[0-9a-f]{7}/"`},
	"auto-name settings": {
		mapping: cartFields(`title: {autoName: {randomLength: 3, separator: ., charset: xy, transform: lower}}`), sent: `title: '/my_cart\.[xy]{3}/'`,
	},
	"auto-name settings of the package": {
		mapping: "autoName: {transform: alphanumeric, randomLength: 2}\n" + `resources: {shop_order_line: {fields: {note: {autoName: {randomLength: 0}}}}}`,
		token:   line, sent: `name: "/mycart[0-9a-f]{2}/", note: mycart`,
	},
	"auto-name nested": {
		mapping: cartFields(`billing.label: {autoName: true}, billing.city: {autoName: false}`), inputs: `billing: {}`, sent: `billing: [{label: /My_Cart-.*/, city: null}]`,
	},
	"auto-name omitted":  {mapping: cartFields(`title: {autoName: true, omit: true}`), sent: `title: /My_Cart-.*/`, outputs: `title: null`},
	"auto-name too long": {mapping: cartFields(`title: {autoName: {maxLength: 10}}`), failure: "is longer than 10 characters"},
	"auto-name off":      {mapping: "autoName: false", token: line, schema: `resources: {"` + line + `": {requiredInputs: [name]}}`, failure: "name: is required"},

	"auto-name with a prefix and a suffix": {
		mapping: cartFields(`title: {autoName: {prefix: a/, suffix: .z, maxLength: 15}}, note: {autoName: {prefix: My_}}`),
		sent:    `title: "/a/My_Cart-[0-9a-f]{7}[.]z/", note: "/My_Cart-[0-9a-f]{7}/"`,
	},
	"auto-name with a transformed stem": {
		mapping: cartFields(`title: {autoName: {stemTransform: alphanumeric, charset: XY}}`), sent: `title: "/mycart-[XY]{7}/"`,
	},
	"auto-name by another input": {
		mapping: cartFields(`title: {autoName: {when: {input: gift, suffix: .gift}}},
			note: {autoName: {when: {input: zone, contains: NORTH, randomLength: 2}}},
			password: {secret: false, autoName: {when: {input: zone, contains: south, suffix: x}}}`),
		inputs: `gift: true, zone: far-North`,
		sent:   `title: "/My_Cart-[0-9a-f]{7}[.]gift/", note: "/My_Cart-[0-9a-f]{2}/", password: "/My_Cart-[0-9a-f]{7}/"`,
	},
	"nothing is filled beside a conflicting input": {
		mapping: cartFields(`title: {autoName: true, conflictsWith: [zone]}, note: {default: {value: a}, conflictsWith: [zone]},
			size: {default: {value: 1}, conflictsWith: [gift]}`),
		inputs: `zone: a`, sent: `title: null, note: null, size: 1`,
	},
	"store only": {mapping: cartFields(`title: {storeOnly: true}`), inputs: `title: a, note: b`, sent: `title: null, note: b`},
	"store only, of the wrong type": {
		mapping: cartFields(`title: {storeOnly: true}`), inputs: `title: {a: b}`, failure: "title: must be a string",
	},
	"extra input": {
		mapping: `resources: {shop_cart: {extraInputs: {coupon: {list: true}}}}`,
		schema:  cartInputs(`coupons: {type: array, items: {type: string}}`),
		inputs:  `coupons: [a]`, sent: `coupon: null`, outputs: `coupons: [a]`,
	},
	"groups": {
		mapping: `groups:
- {resources: ["shop_*"], rule: {fields: {note: {default: {value: all}}, zone: {default: {value: all}}, name: {description: N.}}}}
- {resources: [shop_cart], rule: {fields: {note: {default: {value: later}}, title: {autoName: true, storeOnly: true}}}}
` + cartFields(`title: {storeOnly: false}`),
		sent: `note: later, zone: all, title: "/My_Cart-[0-9a-f]{7}/"`,
	},

	"id without its empty parts": {
		mapping: `resources: {shop_cart: {id: [title, note, zone], idSkipsEmpty: true}}`, inputs: `title: a, zone: c`, id: "a/c",
	},
	"id from fields":           {mapping: `resources: {shop_cart: {id: [title, serial], idSeparator: "|"}}`, inputs: `title: a, serial: 1`, id: "a|1"},
	"id from fields not there": {mapping: `resources: {shop_cart: {id: [title, note]}}`, id: "missing ID"},
	"id from a user's secret":  {mapping: `resources: {shop_cart: {id: [title]}}`, inputs: `title: {secret: abc}`, id: "abc"},
}

func TestFeatures(t *testing.T) {
	t.Setenv("SHOP_TEXT", "text")
	t.Setenv("SHOP_NUMBER", "7")
	for name, c := range features {
		onBothSDKs(t, name, func(w *world) {
			w.use(c.mapping)
			w.config = c.config
			w.want("schema", w.schema(), c.schema)
			goal := w.goal(c.token, c.inputs)
			if c.failure != "" {
				_, err := w.tryUp(goal)
				w.wantError(err, c.failure)
				return
			}
			created := w.up(goal).State
			w.wantHeard("inputs", c.sent)
			w.want("outputs", created.Outputs, c.outputs)
			w.want("refreshed outputs", w.stack.State.Outputs, c.outputs)
			w.wantHeard("state", "etag: "+etag)
			if c.id != "" && created.ID != c.id {
				w.Errorf("the id is %q, want %q", created.ID, c.id)
			}
		})
	}
}

func (w *world) wantError(err error, text string) {
	w.Helper()
	if refused, isRefusal := errors.AsType[enginetest.RefusedError](err); isRefusal {
		err = errors.New(refused.Refusals)
	}
	if err == nil || !strings.Contains(err.Error(), text) {
		w.Errorf("the error is %v, want one with %q", err, text)
	}
}
