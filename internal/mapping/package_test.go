package mapping

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/test/mapped/catalog"
)

func mapped(t *testing.T, schema, text string, lock *Lock) *Package {
	t.Helper()
	file := must(Parse("t.yaml", []byte("name: shop\n"+text), nil))
	if lock != nil {
		file.Lock = must(ParseLock("t.lock", lock.Bytes()))
	}
	return must(New(file, catalog.New(t, schema)))
}

// outline spells all that a program sees of a package's names and shapes.
func outline(p *Package) string {
	var members []string
	for _, e := range append([]*Entry{&p.config}, p.Entries...) {
		m := must(p.Member(e))
		text := m.Token + outlineOf(m.Object)
		if m.LegacyTokens != nil {
			text += fmt.Sprint(" served as ", m.LegacyTokens)
		}
		if m.Aliases != nil {
			text += fmt.Sprint(" was ", m.Aliases)
		}
		if text != p.config.Token {
			members = append(members, text)
		}
	}
	return strings.ReplaceAll(strings.Join(members, ", "), "shop:", "")
}

func outlineOf(o *Object) string {
	if o == nil || len(o.Fields) == 0 {
		return ""
	}
	var names []string
	for _, f := range o.Fields {
		if !f.IsID {
			names = append(names, f.Name+map[bool]string{true: "[]"}[f.isList()]+outlineOf(f.Object()))
		}
	}
	return "{" + strings.Join(names, " ") + "}"
}

const fiveOrders = "resources: {shop_order: {}, shop_order_a: {}, shop_order_b: {}, shop_order_c: {}, shop_order_d: {}}"

func TestNames(t *testing.T) {
	for _, c := range []struct{ schema, mapping, want string }{
		{"resources: {shop_a: {ip_4_cidr: string, a__b: string, _c: string, d_: string}}", "", "index/a:A{_c aB d_ ip4Cidr}"},
		{"resources: {shop_a: {policy: list string, rule: set string max=1, tag: map string}}", "", "index/a:A{policies[] rule tag}"},
		{"resources: {shop_a: {rule: list string, rules: string}}", "", "index/a:A{rule[] rules}"},
		{"resources: {shop_a: {a_b: string, a__b: string}}", "", "index/a:A{aB aBV2}"},
		{"resources: {shop_a: {id: string computed, urn: string, pulumi: string}}", "", "index/a:A{pulumiInfo shopUrn}"},
		{"resources: {shop_a: {id: string required, a_id: string}}", "", "index/a:A{aId shopAId}"},
		{"config: {version: string, endpoint: string}", "", "pulumi:providers:shop{endpoint shopVersion}"},
		{"resources: {shop_provider: {}, shop_3d: {}}", "", "index/threeD:ThreeD, index/shopProvider:ShopProvider"},
		{"resources: {shop_ip_set: {}, shop_ipset: {}}", "", "index/ipSet:IpSet, index/ipsetV2:IpsetV2"},
		{
			"{dataSources: {shop_a: {}}, ephemerals: {shop_a: {}}, functions: {a_b: {result: bool}}, actions: {shop_a: {}}}", "",
			"index/getA:getA, index/openA:openA, index/aB:aB, index/aAction:AAction{triggers}",
		},
		{fiveOrders, "modules: inferred", "order/order:Order, order/a:A, order/b:B, order/c:C, order/d:D"},
		{"resources: {shop_order_a: {}, shop_order_b: {}}", "modules: inferred", "index/orderA:OrderA, index/orderB:OrderB"},
		{"resources: {shop_a_b_c: {}, shop_a_d: {}}", "modules: {a: x, a_b: y}", "y/c:C, x/d:D"},
		{"resources: {shop_v2_cart: {}}", "prefix: shop_v2", "index/cart:Cart"},
	} {
		if got := outline(mapped(t, c.schema, c.mapping, nil)); got != c.want {
			t.Errorf("%s with %q:\n got %s\nwant %s", c.schema, c.mapping, got, c.want)
		}
	}
}
