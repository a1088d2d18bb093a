package mapping

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/trestle-dev/trestle/test/mapped/catalog"
)

// layered maps the shop under two mappings, of which the second goes through the text of a derived file.
func layered(t *testing.T, written, derived string) *Package {
	t.Helper()
	return layOver(t, must(Parse("t.yaml", []byte("name: shop\n"+written), nil)), derived)
}

func layOver(t *testing.T, file *File, derived string) *Package {
	t.Helper()
	text := must(must(Parse("derived.yaml", []byte(derived), nil)).DerivedText())
	file.LayOver(must(ParseDerived(DerivedName, text)))
	p := must(New(file, catalog.New(t, shop)))
	if err := p.Check(); err != nil {
		t.Fatal(err)
	}
	return p
}

func TestWrittenRulesLieOverDerivedOnes(t *testing.T) {
	const shared = `resources: {"*": {fields: {gift: {omit: true}, absent: {omit: true}}}`
	for name, c := range map[string]struct{ written, derived, want string }{
		"field by field": {
			written: field(`size: {name: cap}`), derived: field(`gift: {omit: true}`),
			want: `{"fields":{"gift":{"omit":true},"size":{"name":"cap"}}}`,
		},
		"key by key": {
			written: field(`size: {name: cap}`), derived: field(`size: {name: most, type: integer}`),
			want: `{"fields":{"size":{"name":"cap","type":"integer"}}}`,
		},
		"false wins": {
			written: `resources: {shop_cart: {sdkv2: false, fields: {gift: {omit: false}}}}`,
			derived: `resources: {shop_cart: {sdkv2: true, fields: {gift: {omit: true}}}}`,
			want:    `{"fields":{"gift":{}}}`,
		},
		"a group wins": {
			written: `groups: [{resources: [shop_cart], rule: {fields: {size: {name: cap}}}}]`,
			derived: field(`size: {name: most, type: integer}`),
			want:    `{"fields":{"size":{"name":"cap","type":"integer"}}}`,
		},
		"false wins over a group": {
			written: "groups: [{resources: [shop_cart], rule: {fields: {gift: {omit: true}}}}]\n" +
				field(`gift: {omit: false}`),
			want: `{"fields":{"gift":{}}}`,
		},
		"a default takes the place of a generated name": {
			written: field(`owner_id: {default: {value: me}}`), derived: field(`owner_id: {autoName: true}`),
			want: `{"fields":{"owner_id":{"default":{"value":"me"}}}}`,
		},
		"a path over a rule for any depth": {
			written: field(`rule.port: {name: at}`), derived: field(`'**.port': {type: integer}`),
			want: `{"fields":{"**.port":{"type":"integer"},"rule.port":{"name":"at","type":"integer"}}}`,
		},
		"a shared rule": {derived: shared + `}`, want: `{"fields":{"gift":{"omit":true}}}`},
		"an exception to a shared rule": {
			derived: shared + `, shop_cart: {fields: {gift: {}}}}`, want: `{"fields":{"gift":{}}}`,
		},
		"an input that has become required is let in": {derived: field(`owner_id: {omit: true}`), want: `{}`},
	} {
		t.Run(name, func(t *testing.T) {
			p := layered(t, c.written, c.derived)
			if got := string(must(json.Marshal(must(p.Resource("shop_cart")).Rule))); got != c.want {
				t.Errorf("the rule is %s, want %s", got, c.want)
			}

			t.Log("An index gives the same rule.")
			fromIndex := layOver(t, indexed("name: shop\n"+c.written), c.derived)
			if got := string(must(json.Marshal(must(fromIndex.Resource("shop_cart")).Rule))); got != c.want {
				t.Errorf("the rule is %s, want %s", got, c.want)
			}

			t.Log("A parameter value gives the same rule.")
			var embedded Embedded
			text := must(json.Marshal(&Embedded{File: must(p.Merged(p.File))}))
			if err := json.Unmarshal(text, &embedded); err != nil {
				t.Fatal(err)
			}
			m := must(must(New(embedded.File, catalog.New(t, shop))).Resource("shop_cart"))
			if got := string(must(json.Marshal(m.Rule))); got != c.want {
				t.Errorf("the rule is %s, want %s", got, c.want)
			}
		})
	}
}

func TestDerivedRulesForWhatTheProviderLacksAreIgnored(t *testing.T) {
	p := layered(t, field(`size: {name: cap}`), `
exclude: [shop_gone]
modules: {gone: away, order: sales}
config: {gone: {secret: true}}
resources:
  shop_gone: {token: "shop:index/gone:Gone"}
  shop_old_gone: {shapeOf: shop_gone}
  shop_cart: {token: "shop:buy/cart:Cart", fields: {gone: {type: integer}, rule.gone.too: {omit: true}}}`)
	var tokens []string
	for _, e := range p.Entries {
		tokens = append(tokens, must(p.Member(e)).Token)
	}
	want := []string{
		"shop:buy/cart:Cart", "shop:sales/line:Line", "shop:index/getPrice:getPrice", "shop:index/parse:parse",
	}
	if diff := cmp.Diff(want, tokens); diff != "" {
		t.Error(diff)
	}
}

func TestDamagedDerivedFiles(t *testing.T) {
	const header = `{"format":1}` + "\n"
	for text, want := range map[string]string{
		"name: shop":                            "is not a derived mapping",
		`{"format":2}`:                          "upgrade",
		header + "{}\n<<<<<<< ours\n":           DerivedName + ":3: is damaged",
		header + `{"resources":{"shop_cart":{"`: DerivedName + ":2: is damaged",
		header + `{"types":{"shop:a/b:B":[]}}`:  "a type must be a table",
	} {
		if _, err := ParseDerived(DerivedName, []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v, want %q", text, err, want)
		}
	}
}

// A rule that cannot be decoded shows when it is decoded.
func TestAMembersRuleIsDecodedOnFirstUse(t *testing.T) {
	const piece = `{"resources":{"shop_cart":{"fields":7}}}`
	derived := &File{Name: "shop"}
	derived.LayOver(must(ParseDerived(DerivedName, []byte(`{"format":1}`+"\n"+piece))))
	var embedded Embedded
	if err := json.Unmarshal([]byte(piece), &embedded); err != nil {
		t.Fatal(err)
	}
	for _, file := range []*File{derived, embedded.File} {
		p := must(New(file, catalog.New(t, shop)))
		must(p.Resource("shop_order_line"))
		if _, err := p.Resource("shop_cart"); err == nil || !strings.Contains(err.Error(), "shop_cart is damaged") {
			t.Errorf("got %v, want an error that names the rule", err)
		}
	}
}
