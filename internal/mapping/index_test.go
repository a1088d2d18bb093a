package mapping

import (
	"testing"

	"github.com/trestle-dev/trestle/internal/terraform/upstream"
	"github.com/trestle-dev/trestle/test/mapped/catalog"
)

func indexed(text string) *File {
	return must(ParseIndexed("t.yaml", []byte(text), must(Index("t.yaml", []byte(text))), nil))
}

const indexedCart = `name: shop
resources:
  shop_cart:
    token: shop:buy/basket:Basket
    fields:
      size: {name: cap}
`

func TestAnIndexDecodesOnlyTheTokensAtFirst(t *testing.T) {
	file := indexed(indexedCart)
	if rule := file.Resources["shop_cart"]; rule.Token != "shop:buy/basket:Basket" || rule.Fields != nil {
		t.Errorf("the rule is %+v, want only its token", rule)
	}
	m := must(must(New(file, catalog.New(t, shop))).Lookup("shop:buy/basket:Basket", upstream.Resource))
	if m.Object.ByName("cap") == nil {
		t.Error("size was not renamed")
	}
}

func TestAnEditOfAnIndexedRuleKeepsTheRestOfIt(t *testing.T) {
	file := indexed(indexedCart)
	file.EditRule(upstream.Resource, "shop_cart").Description = "edited"
	m := must(must(New(file, catalog.New(t, shop))).Resource("shop_cart"))
	if m.Rule.Description != "edited" || m.Object.ByName("cap") == nil {
		t.Errorf("the rule is %+v, want the edit and the renamed field", m.Rule)
	}
}

func TestMistakesInAnIndexedMappingHaveTheirLines(t *testing.T) {
	p := must(New(indexed(indexedCart+"      sise: {secret: true}\n"), catalog.New(t, shop)))
	wantError(t, p.Check(), "t.yaml:7: resources.shop_cart.fields.sise")
}
