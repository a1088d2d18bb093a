package mapping

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
	"github.com/trestle-dev/trestle/test/mapped/catalog"
)

func TestLock(t *testing.T) {
	const moved = "resources: {shop_a: {token: 'shop:new/a:A'}}"
	for name, c := range map[string]struct {
		before, after, oldMapping, mapping string
		minor, major                       string // the package at 2.1.0, and then at 3.0.0
	}{
		"a limit comes and one goes": {
			before: "resources: {shop_a: {tag: list string, rule: {is: list max=1, port: list number max=1}}}",
			after: "resources: {shop_a: {tag: list string max=1, rule: {is: list, port: list number}, " +
				"zone: list string max=1}}",
			minor: "index/a:A{rule{port} tags[] zone}", major: "index/a:A{rules[]{ports[]} tag zone}",
		},
		"config": {
			before: "config: {login: list string max=1}", after: "config: {login: list string}",
			minor: "pulumi:providers:shop{login}", major: "pulumi:providers:shop{logins[]}",
		},
		"an object becomes a list": {
			before: "resources: {shop_a: {rule: {port: number}}}",
			after:  "resources: {shop_a: {rule: {is: list, port: number}}}",
			minor:  "index/a:A{rule{port}}", major: "index/a:A{rules[]{port}}",
		},
		"a new attribute wants a name": {
			before: "resources: {shop_a: {id: string required, policy: list string}}",
			after:  "resources: {shop_a: {id: string required, a_id: string, policy: list string, policies: string}}",
			minor:  "index/a:A{aIdV2 aId policiesV2 policies[]}", major: "index/a:A{aId shopAId policies policy[]}",
		},
		"a name that needs escaping": {
			before: `resources: {shop_a: {"a b:[=": list string max=1}}`,
			after:  `resources: {shop_a: {"a b:[=": list string}}`,
			minor:  "index/a:A{a b:[=}", major: "index/a:A{a b:[=s[]}",
		},
		"a rule wins": {
			before:  "resources: {shop_a: {tag: list string}}",
			mapping: "resources: {shop_a: {fields: {tag: {flatten: true}}}}",
			minor:   "index/a:A{tag}", major: "index/a:A{tag}",
		},
		"a module is inferred": {
			before: "resources: {shop_order_a: {}}", after: fiveOrders, mapping: "modules: inferred",
			minor: "order/order:Order, order/a:A served as [index/orderA:OrderA] was [index/orderA:OrderA], " +
				"order/b:B, order/c:C, order/d:D",
			major: "order/order:Order, order/a:A was [index/orderA:OrderA], order/b:B, order/c:C, order/d:D",
		},
		"a rule moves a resource": {
			before: "resources: {shop_a: {}}", mapping: moved,
			minor: "new/a:A served as [index/a:A] was [index/a:A]", major: "new/a:A was [index/a:A]",
		},
		"a data source moves": {
			before: "dataSources: {shop_a: {}}", mapping: "modules: new",
			minor: "new/getA:getA served as [index/getA:getA]", major: "new/getA:getA",
		},
		"only the case changes": {
			before:  "resources: {shop_ipset: {}}",
			mapping: "resources: {shop_ipset: {token: 'shop:index/ipSet:IpSet'}}",
			minor:   "index/ipSet:IpSet was [index/ipset:Ipset]", major: "index/ipSet:IpSet was [index/ipset:Ipset]",
		},
		"upstream's spelling differs in case": {
			before:     "resources: {shop_ipset: {}}",
			oldMapping: "resources: {shop_ipset: {token: 'shop:index/ipSet:IpSet'}}",
			minor:      "index/ipSet:IpSet", major: "index/ipset:Ipset was [index/ipSet:IpSet]",
		},
		"a new resource wants a token": {
			before: "resources: {shop_ipset: {}}", after: "resources: {shop_ip_set: {}, shop_ipset: {}}",
			minor: "index/ipSetV2:IpSetV2, index/ipset:Ipset",
			major: "index/ipSetV2:IpSetV2, index/ipset:Ipset",
		},
		"a rule gives a token to another": {
			before:  "resources: {shop_a: {}, shop_b: {}}",
			mapping: "resources: {shop_a: {token: 'shop:new/a:A'}, shop_b: {token: 'shop:index/a:A'}}",
			minor:   "new/a:A, index/a:A served as [index/b:B] was [index/b:B]",
			major:   "new/a:A, index/a:A was [index/b:B]",
		},
		"upstream drops things": {
			before: "resources: {shop_a: {tag: list string}, shop_b: {}}", after: "resources: {shop_a: {}}",
			minor: "index/a:A", major: "index/a:A",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if c.after == "" {
				c.after = c.before
			}
			lock := must(mapped(t, c.before, "version: 2.0.0\n"+c.oldMapping, nil).NewLock())
			for _, step := range [][2]string{{"2.1.0", c.minor}, {"3.0.0", c.major}} {
				text := "version: " + step[0] + "\n" + c.mapping
				p := mapped(t, c.after, text, lock)
				if part := outline(mapped(t, c.after, text, must(p.BindingLock()))); part != step[1] {
					t.Errorf(
						"at %s, with only the part of the lock that binds:\n got %s\nwant %s",
						step[0],
						part,
						step[1],
					)
				}
				lock = must(p.NewLock())
				again := mapped(t, c.after, text, lock)
				if got := outline(p); got != step[1] || outline(again) != got {
					t.Errorf("at %s:\n     got %s\nand then %s\n    want %s", step[0], got, outline(again), step[1])
				}
				if renewed := must(again.NewLock()); !bytes.Equal(renewed.Bytes(), lock.Bytes()) {
					t.Errorf("at %s the lock does not settle:\n%s\n%s", step[0], lock.Bytes(), renewed.Bytes())
				}
			}
		})
	}
}

func TestLockRemembersWhatIsGone(t *testing.T) {
	lock := must(mapped(t, "resources: {shop_a: {rule: {port: list number max=1}}}", "version: 2.0.0", nil).NewLock())
	lock = must(mapped(t, "resources: {shop_b: {}}", "version: 2.1.0", lock).NewLock())
	// A build without a version is bound too.
	got := outline(mapped(t, "resources: {shop_a: {rule: {port: list number}}}", "", lock))
	if got != "index/a:A{rule{port}}" {
		t.Errorf("it came back as %s", got)
	}
}

func TestLockThatChangesNothingDoesNotBind(t *testing.T) {
	lock := must(mapped(t, shop, "version: 2.0.0", nil).NewLock())
	if part := must(mapped(t, shop, "version: 2.1.0", lock).BindingLock()); len(part.Members)+len(part.Shapes) > 0 {
		t.Errorf("this binds: %s", part.Bytes())
	}
}

func TestDamagedShapes(t *testing.T) {
	for _, shape := range []string{"tag[2]", "tag[]=<b>", "rule[]:absent", "tag[] tag[1]"} {
		lock := newLock(2)
		lock.Members["config"] = Locked{Shape: shape}
		wantError(t, mapped(t, shop, "", lock).Check(), fmt.Sprintf("trestle.lock: the shape %q is damaged", shape))
	}
}

func TestLockNeedsAVersion(t *testing.T) {
	_, err := mapped(t, "", "", nil).NewLock()
	wantError(t, err, "the package has no version")
}

func TestLockWritesEachShapeOnce(t *testing.T) {
	tree := tf.String
	for range 40 { // A trillion paths.
		list := &tf.Type{Kind: tf.KindList, Elem: tree}
		tree = tf.NewObject([]*tf.Attr{tf.NewBareAttr("lefts", list), tf.NewBareAttr("rights", list)})
	}
	c := catalog.New(t, "")
	c[upstream.Resource]["shop_a"] = &upstream.Schema{Type: tree}
	file := &File{Name: "shop", Version: "1.0.0"}
	for range 2 {
		if file.Lock = must(must(New(file, c)).NewLock()); len(file.Lock.Shapes) != 39 {
			t.Errorf("%d shapes, want 39", len(file.Lock.Shapes))
		}
	}
}

func TestParseLockMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"{\n<<<<<<< HEAD\n}":                "t.lock:2: invalid character '<'",
		"{\n\"format\": 1,\n\"major\": []}": "t.lock:3: array is out of place here",
		`{"format": 2, "members": 7}`:       "t.lock is in format 2, which takes a newer Trestle",
		`{"format": 1, "members": {}}`:      "is not a lock file",
		`{"auto-aliasing": {}}`:             "t.lock: is not a lock file",
		`{"format": 1, "major": 1, "members": {"resources.a": {"token": "Cart"}}}`: `t.lock: resources.a: ` +
			`"Cart" is not a token`,
		strings.Repeat(" ", maxSize+1): "is larger than",
	} {
		_, err := ParseLock("t.lock", []byte(text))
		wantError(t, err, want)
	}
}

func TestSeedLock(t *testing.T) {
	const metadata = `{"auto-aliasing": {
		"resources": {"shop_cart": {"current": "shop:index/cart:Cart", "majorVersion": 2,
			"past": [{"name": "shop:a/cart:Cart", "inCodegen": true, "majorVersion": 1},
				{"name": "shop:b/cart:Cart", "inCodegen": true, "majorVersion": 2}],
			"fields": {"rule": {"maxItemsOne": false, "elem": {"fields": {"when": {"maxItemsOne": true}}}},
				"gone": {"maxItemsOne": true}}}},
		"datasources": {"shop_cart": {"current": "shop:index/getBasket:getBasket", "majorVersion": 2}}}}`
	const schema = "{resources: {shop_cart: {rule: {is: list max=1, when: list string}}}, dataSources: {shop_cart: {}}}"
	seed := must(SeedLock("m.json", []byte(metadata)))
	for major, want := range map[int]string{
		2: "index/cart:Cart{rules[]{when}} served as [b/cart:Cart] was [a/cart:Cart b/cart:Cart], " +
			"index/getCart:getCart served as [index/getBasket:getBasket]",
		3: "index/cart:Cart{rule{whens[]}} was [a/cart:Cart b/cart:Cart], index/getCart:getCart",
	} {
		if got := outline(mapped(t, schema, fmt.Sprintf("version: %d.0.0", major), seed)); got != want {
			t.Errorf("at %d:\n got %s\nwant %s", major, got, want)
		}
	}
	_, err := SeedLock("m.json", []byte(`{"mux": {}}`))
	wantError(t, err, `m.json: has no "auto-aliasing" history`)
}
