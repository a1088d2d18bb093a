package mapped

import (
	"cmp"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/framework"
	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

const deleteFirst = "delete, then create"

const (
	oldCart   = "shop:index/oldCart:OldCart"
	twoShapes = `resources:
  shop_cart: {aliases: ["` + oldCart + `"]}
  shop_old_cart: {shapeOf: shop_cart, fields: {title: {name: heading}, billing: {flatten: false}}}`
)

func TestChanges(t *testing.T) {
	for name, c := range map[string]struct {
		mapping, newMapping, token, newToken, before, after string
		op                                                  enginetest.Op
		sent                                                string
	}{
		"update":             {before: `title: a`, after: `title: b`, op: enginetest.Update},
		"force-new":          {mapping: cartFields(`title: {forceNew: true}`), before: `title: a`, after: `title: b`, op: enginetest.Replace},
		"force-new nested":   {mapping: cartFields(`rule.port: {forceNew: true}`), before: `rules: [{port: 1}]`, after: `rules: [{port: 2}]`, op: enginetest.Replace},
		"force-new, sibling": {mapping: cartFields(`rule.port: {forceNew: true}`), before: `rules: [{port: 1}]`, after: `rules: [{port: 1, label: a}]`, op: enginetest.Update},

		"delete first":               {mapping: `resources: {shop_cart: {replace: deleteFirst}}`, before: `zone: a`, after: `zone: b`, op: deleteFirst},
		"create first":               {mapping: `resources: {shop_order_line: {replace: createFirst}}`, token: line, before: `name: x, zone: a`, after: `name: x, zone: b`, op: enginetest.Replace},
		"generated name":             {token: line, before: `zone: a`, after: `zone: b`, op: enginetest.Replace},
		"fixed name":                 {token: line, before: `name: x, zone: a`, after: `name: x, zone: b`, op: deleteFirst},
		"name without a random part": {mapping: cartFields(`title: {autoName: {randomLength: 0}}`), before: `zone: a`, after: `zone: b`, op: deleteFirst},
		"one of two names fixed": {
			mapping: cartFields(`title: {autoName: true}, note: {autoName: true}`), before: `note: x, zone: a`, after: `note: x, zone: b`, op: deleteFirst,
		},
		"weak name fixed": {
			mapping: cartFields(`title: {autoName: {weak: true}}`), before: `title: x, zone: a`, after: `title: x, zone: b`, op: enginetest.Replace,
		},
		"extra input": {
			mapping: `resources: {shop_cart: {extraInputs: {coupon: {}}}}`, before: `coupon: a`, after: `coupon: b`, op: enginetest.Update,
		},
		"nested name generated": {mapping: cartFields(`billing.label: {autoName: true}`), before: `billing: {}, zone: a`, after: `billing: {}, zone: b`, op: enginetest.Replace},
		"nested name fixed": {
			mapping: cartFields(`billing.label: {autoName: true}`), before: `billing: {label: x}, zone: a`, after: `billing: {label: x}, zone: b`, op: deleteFirst,
		},
		"unique name kept":    {mapping: `resources: {shop_cart: {uniqueNames: [title, serial]}}`, before: `serial: 1, zone: a`, after: `serial: 1, zone: b`, op: deleteFirst},
		"unique name changed": {mapping: `resources: {shop_cart: {uniqueNames: [title, serial]}}`, before: `serial: 1, zone: a`, after: `serial: 2, zone: b`, op: enginetest.Replace},

		"asset": {mapping: cartFields(`note: {asset: {as: text}}`), before: `note: {asset: one}`, after: `note: {asset: two}`, op: enginetest.Update, sent: `note: two`},
		"beside an asset": {
			mapping: cartFields(`note: {asset: {as: text}}`), before: `note: {asset: one}`, after: `note: {asset: one}, title: a`, op: enginetest.Update, sent: `note: one`,
		},
		"asset as a file": {mapping: cartFields(`note: {asset: {}}`), before: `note: {asset: one}`, after: `note: {asset: two}`, op: enginetest.Update},

		"alias": {newMapping: `resources: {shop_cart: {token: "shop:buy/cart:Cart", aliases: ["` + cart + `"]}}`, newToken: "shop:buy/cart:Cart", op: enginetest.Same},
		"legacy token": {
			newMapping: `resources: {shop_cart: {token: "shop:buy/cart:Cart", legacyTokens: ["` + cart + `"]}}`, after: `title: a`, op: enginetest.Update, sent: `title: a`,
		},
		"a new shape for old state": {
			newMapping: cartFields(`title: {name: heading}, billing: {flatten: false}, rule: {flatten: true}, serial: {type: string}`),
			before:     `title: a, billing: {city: Oslo}, rules: [{port: 1}], serial: 1`, after: `heading: a, billings: [{city: Oslo}], rule: {port: 1}, serial: "1"`, op: enginetest.Same,
		},
		"from a second shape to the first": {
			mapping: twoShapes, token: oldCart, newToken: cart, op: enginetest.Same,
			before: `heading: a, billings: [{city: Oslo}]`, after: `title: a, billing: {city: Oslo}`,
		},
		"within a second shape": {
			mapping: twoShapes, token: oldCart, op: enginetest.Update,
			before: `heading: a, billings: [{city: Oslo}]`, after: `heading: b`, sent: `title: b`,
		},
		"a new default for an omitted input": {
			mapping: cartFields(`note: {omit: true, default: {value: a}}`), newMapping: cartFields(`note: {omit: true, default: {value: b}}`), op: enginetest.Update, sent: `note: b`,
		},
	} {
		onBothSDKs(t, name, func(w *world) {
			w.use(c.mapping)
			w.up(w.goal(c.token, c.before))
			w.use(cmp.Or(c.newMapping, c.mapping))
			w.schema()
			step, err := w.tryUp(w.goal(cmp.Or(c.newToken, c.token), c.after))
			if w.must(err); step.DeleteFirst {
				step.Op = deleteFirst
			}
			if step.Op != c.op {
				w.Errorf("the operation is %s %v, want %s", step.Op, step.Changes, c.op)
			}
			if c.sent != "" {
				w.wantHeard("inputs", c.sent)
			}
			if again, err := w.tryUp(w.goal(cmp.Or(c.newToken, c.token), c.after)); err != nil || again.Op != enginetest.Same {
				w.Errorf("the next up: %s %v, %v", again.Op, again.Changes, err)
			}
		})
	}
}

func TestPlaceholderIDs(t *testing.T) {
	const token = "shop:index/getPrice:getPrice"
	w := &world{T: t}
	w.provider.Upstream = []trestle.Upstream{framework.Provider(Framework)}
	for mapping, want := range map[string]struct{ declared, result string }{
		"":                     {"null", "null"},
		"placeholderIds: true": {"{type: string}", "missing ID"},
	} {
		w.use(mapping)
		w.want("schema", w.schema(), `functions: {"`+token+`": {outputs: {properties: {id: `+want.declared+`}}}}`)
		result, _, err := w.current().Invoke(w.Context(), token, w.values(`item: a`))
		w.must(err)
		w.want(token, result, `item: a, id: `+want.result)
	}
}

func TestFormerTokens(t *testing.T) {
	onBothSDKs(t, "", func(w *world) {
		w.up(w.goal(cart, ``))
		w.use(`resources: {shop_cart: {token: "shop:buy/basket:Basket", aliases: ["` + cart + `", "shop:buy/cart:Cart"], legacyTokens: ["shop:buy/cart:Cart"]}}
dataSources: {shop_price: {token: "shop:buy/getCost:getCost", legacyTokens: ["shop:index/getPrice:getPrice"], fields: {item: {name: sku, default: {value: a}}}}}`)
		w.want("schema", w.schema(), `resources: {
			"shop:buy/basket:Basket": {aliases: [{type: "shop:buy/cart:Cart"}, {type: "`+cart+`"}], deprecationMessage: null},
			"shop:buy/cart:Cart": {aliases: [{type: "`+cart+`"}], deprecationMessage: "/.*is now shop:buy.basket:Basket./"}, "`+cart+`": null},
			functions: {"shop:buy/getCost:getCost": {}, "shop:index/getPrice:getPrice": {deprecationMessage: /.*getCost./}}`)
		for _, token := range []string{"shop:buy/getCost:getCost", "shop:index/getPrice:getPrice"} {
			result, _, err := w.current().Invoke(w.Context(), token, nil)
			w.must(err)
			w.want(token, result, `sku: a, etag: `+etag)
		}
		destroyed, err := w.stack.Destroy(w.Context()) // It is still stored under the alias.
		w.must(err)
		if destroyed.Op != enginetest.Delete {
			w.Errorf("the destroy's operation is %s", destroyed.Op)
		}
	})
}

func TestStable(t *testing.T) {
	onBothSDKs(t, "", func(w *world) {
		w.up(w.goal(cart, `title: a`))
		for rules, want := range map[string]any{``: prop.Unknown{}, `etag: {stable: true}`: etag} {
			w.use(cartFields(rules))
			step, err := w.current().Preview(w.Context(), w.goal(cart, `title: b`))
			if w.must(err); step.State.Outputs["etag"] != want {
				w.Errorf("with {%s} a preview shows %#v, want %#v", rules, step.State.Outputs["etag"], want)
			}
		}
	})
}

func TestRefresh(t *testing.T) {
	for mapping, want := range map[string]bool{
		``: false, `refresh: true`: true, `resources: {shop_cart: {refresh: true}}`: true, "refresh: true\nresources: {shop_cart: {refresh: false}}": false,
	} {
		onBothSDKs(t, mapping, func(w *world) {
			w.use(mapping)
			for range 2 {
				_, err := w.tryUp(w.goal(cart, ``))
				w.must(err)
			}
			if _, read := w.heard.Load("state"); read != want {
				w.Errorf("read before a plan: %v, want %v", read, want)
			}
		})
	}
}

func TestGeneratedNames(t *testing.T) {
	onBothSDKs(t, "are kept until a replacement, and differ by item", func(w *world) {
		w.use(cartFields(`title: {autoName: true}, rule.label: {autoName: true}`))
		names := func(inputs string) [3]any {
			outputs := w.up(w.goal(cart, inputs+`, rules: [{}, {}]`)).State.Outputs
			return [3]any{outputs["title"], prop.Path{"rules", 0, "label"}.Get(outputs), prop.Path{"rules", 1, "label"}.Get(outputs)}
		}
		created, updated, replaced := names(`zone: a`), names(`zone: a, note: x`), names(`zone: b`)
		if created != updated || created[1] == created[2] || created[0] == replaced[0] || created[1] == replaced[1] {
			w.Errorf("created %v, updated %v, replaced %v", created, updated, replaced)
		}
	})
	for mode, want := range map[pulumirpc.CheckRequest_AutonamingOptions_Mode]string{
		pulumirpc.CheckRequest_AutonamingOptions_PROPOSE: "proposed",
		pulumirpc.CheckRequest_AutonamingOptions_ENFORCE: "Proposed",
		pulumirpc.CheckRequest_AutonamingOptions_DISABLE: "",
	} {
		onBothSDKs(t, mode.String(), func(w *world) {
			w.use(`autoName: {transform: lower}`)
			goal := w.goal(line, ``)
			w.stack.Options.Autonaming = enginetest.Naming{Mode: mode, ProposedName: "Proposed"}
			if _, err := w.tryUp(goal); want == "" {
				w.wantError(err, "name: must be set, because this stack has auto-naming disabled")
			} else {
				w.must(err)
				w.wantHeard("inputs", "name: "+want)
			}
		})
	}
}

func TestAnIDInTheStateStays(t *testing.T) {
	onBothSDKs(t, "", func(w *world) {
		w.use(`resources: {shop_cart: {id: [title]}}`)
		w.up(w.goal(cart, `title: abc`))
		w.up(w.goal(cart, `title: {secret: abc}`))
		if w.stack.State.ID != "abc" {
			w.Errorf("the id is %q", w.stack.State.ID)
		}
	})
}

func TestTheMappingMakesAnOutputPlain(t *testing.T) {
	onBothSDKs(t, "", func(w *world) {
		w.use(cartFields(`id: {secret: true}`))
		w.up(w.goal(cart, `title: a`))
		hidden := prop.HasSecret(w.stack.State.Outputs["cartId"])
		w.use(cartFields(`id: {secret: false, name: cartId}`))
		_, err := w.tryUp(w.goal(cart, `title: b`))
		if now := w.stack.State.Outputs["cartId"]; err != nil || !hidden || now == nil || prop.HasSecret(now) {
			w.Errorf("secret before: %t; after: %v, %v", hidden, now, err)
		}
	})
}
