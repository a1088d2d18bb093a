package docs

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/mapping/pkgschema"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

type catalog map[subject][]*tf.Attr

func (c catalog) Names(class upstream.Class) (names []string) {
	for s := range c {
		if s.class == class {
			names = append(names, s.name)
		}
	}
	slices.Sort(names)
	return names
}

func (c catalog) Schema(class upstream.Class, name string) (*upstream.Schema, error) {
	if attrs, ok := c[subject{class, name}]; ok {
		return &upstream.Schema{Type: tf.NewObject(attrs)}, nil
	}
	return nil, nil
}

func shop() catalog {
	optional := func(name string, t *tf.Type) *tf.Attr {
		return &tf.Attr{Name: name, Type: t, Form: tf.Plain, Optional: true}
	}
	block := func(name string, maxItems int, attrs ...*tf.Attr) *tf.Attr {
		list := &tf.Type{Kind: tf.KindList, Elem: tf.NewObject(attrs)}
		return &tf.Attr{Name: name, Type: list, Form: tf.Block, Optional: true, MaxItems: maxItems}
	}
	id := &tf.Attr{Name: "id", Type: tf.String, Form: tf.Plain, Computed: true}
	kind, stringMap := optional("kind", tf.String), &tf.Type{Kind: tf.KindMap, Elem: tf.String}
	return catalog{
		{upstream.Config, ""}: {optional("api_url", tf.String)},
		{upstream.Resource, "shop_cart"}: {
			id,
			kind,
			optional("max_size", tf.Number),
			optional("labels", stringMap),
			{
				Name:        "note",
				Type:        tf.String,
				Form:        tf.Plain,
				Optional:    true,
				Description: "From the schema; see max_size.",
			},
			block(
				"price_rule",
				0,
				kind,
				optional("per_cent", tf.Number),
				block("window", 1, kind, optional("days", tf.Number)),
			),
		},
		{upstream.Resource, "shop_item"}: {id, {Name: "cart_id", Type: tf.String, Form: tf.Plain, Required: true}},
		{upstream.DataSource, "shop_cart"}: {
			id,
			kind,
			{Name: "labels", Type: stringMap, Form: tf.Plain, Computed: true},
		},
		{upstream.DataSource, "shop_me"}: {id},
	}
}

const cartToken = "shop:index/cart:Cart"

// generate returns the shop's schema without docs, and its outline.
func generate(t *testing.T) ([]byte, *mapping.Outline) {
	t.Helper()
	p, err := mapping.New(&mapping.File{Name: "shop", Version: "1.0.0"}, shop())
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := pkgschema.Generate(p, nil)
	if err != nil {
		t.Fatal(err)
	}
	outline, err := p.Outline()
	if err != nil {
		t.Fatal(err)
	}
	return encode(t, pkg), outline
}

func encode(t *testing.T, pkg *spec.Package) []byte {
	t.Helper()
	var text bytes.Buffer
	if err := pkg.Write(&text); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

// withCartPage adds a page about shop_cart, in which ' stands for a backtick and ” for a quote.
func withCartPage(t *testing.T, page string) (*spec.Package, Coverage) {
	t.Helper()
	text, err := disk.DecodeText("cart.md", strings.NewReader(ticks(page)), maxPage)
	if err != nil {
		t.Fatal(err)
	}
	plain, outline := generate(t)
	pkg, coverage, err := Add(t.Context(), plain, outline, Pages{
		{upstream.Resource, "cart"}: text,
		{upstream.Config, "index"}:  []byte("## Schema\n\n- `api_url` (String) Where the shop is."),
	})
	if err != nil {
		t.Fatal(err)
	}
	return pkg, coverage
}

var ticks = strings.NewReplacer("'", "`", "”", "'").Replace

func TestOnlyDescriptionsChange(t *testing.T) {
	plain, outline := generate(t)
	pkg, _, err := Add(t.Context(), plain, outline, Pages{})
	if err != nil {
		t.Fatal(err)
	}
	want := string(plain)
	want = strings.ReplaceAll(want, "see max_size", "see maxSize")
	got := strings.ReplaceAll(string(encode(t, pkg)), `,"description":"`+implicitFields[".id"]+`"`, "")
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestFieldLayouts(t *testing.T) {
	const top = "* 'kind' - (Optional) Of the cart.\n* 'note' - From the page.\n"
	for name, page := range map[string]string{
		"paragraphs": "## Argument Reference\n" + top + `
The 'price_rule' block supports:

* 'kind' - (Required) Of the rule.

---

A 'window' block, found in 'price_rule', supports:

* 'kind': Of the window.
* 'days' - Days.

## Attributes Reference

* 'kind' - See Argument Reference above.`,
		"headings": "## Arguments\n" + top + "### Window Configuration Block\n* 'kind' - Of the window.\n" +
			"### Price Rule\n* 'kind' - Of the rule.",
		"generated": `## Schema
### Optional
- 'kind' (String) Of the cart.

<a id="nestedblock--price_rule"></a>
### Nested Schema for 'price_rule'

Optional:

- 'kind' (String, Sensitive) Of the rule.

### Nested Schema for 'price_rule.window'
- 'kind' (String) Of the window.`,
		"nested lists": "## Argument Reference\n" + top + "* 'price_rule' - Rules.\n  * 'kind' - Of the rule.\n" +
			"  * 'window' - When.\n    * 'kind' - Of the window.",
		"paths": "## Argument Reference\n" + top + "* 'price_rule.#.kind' - Of the rule.\n" +
			"* 'price_rule/window/kind' - Of the window.",
		"unnamed": "## Argument Reference\n" + top +
			"\nEach rule has:\n\n* 'kind' - Of the rule.\n* 'per_cent' - Off.\n\nIts time:\n\n" +
			"* 'kind' - Of the window.\n* 'days' - Days.",
	} {
		t.Run(name, func(t *testing.T) {
			saved := "\uFEFF" + strings.ReplaceAll("---\ntitle: x\n---\n# shop\\_cart\nA cart.\n"+page, "\n", "\r\n")
			pkg, _ := withCartPage(t, saved)
			cart := pkg.Resources[cartToken]
			nested := func(name string) string {
				return pkg.Types["shop:index/"+name+":"+name].(*spec.Object).Properties["kind"].Description
			}
			for _, c := range [][2]string{
				{cart.Description, "A cart."},
				{cart.InputProperties["kind"].Description, "Of the cart."},
				{cart.Properties["kind"].Description, "Of the cart."},
				{cart.StateInputs.Properties["kind"].Description, "Of the cart."},
				{cart.InputProperties["note"].Description, "From the schema; see maxSize."},
				{nested("CartPriceRule"), "Of the rule."},
				{nested("CartPriceRuleWindow"), "Of the window."},
				{pkg.Config.Variables["apiUrl"].Description, "Where the shop is."},
			} {
				if c[0] != c[1] {
					t.Errorf("got %q, want %q", c[0], c[1])
				}
			}
		})
	}
}

func TestProse(t *testing.T) {
	const same = ""
	for page, want := range map[string]string{
		"Set 'max_size', or price_rule.per_cent:": "Set 'maxSize', or priceRules.perCent:",
		"A shop\\_item needs 'shop_cart.max_size' or 'data.shop_cart'": "A shop.Item needs 'shop.Cart.maxSize' " +
			"or 'shop.getCart'",
		"~> **Note:** run 'terraform apply'.": "> **Note:** run 'pulumi up'.",
		"See [the item](item.html) and [more](https://x.test/max_size)": "See the item " +
			"and [more](https://x.test/max_size)",
		"Valid values are 'max_size'. Unlike 'max_size'.": "Valid values are 'max_size'. " +
			"Unlike 'maxSize'.",
		"Stays {{% ref #/x %}} text\x00":                             "Stays {{ % ref #/x %}} text",
		`Sort by "max_size", other_thing or https://x.test/max_size`: same,
	} {
		if want == same {
			want = page
		}
		if pkg, _ := withCartPage(t, page); pkg.Resources[cartToken].Description != ticks(want) {
			t.Errorf("got %q, want %q", pkg.Resources[cartToken].Description, ticks(want))
		}
	}
}

func TestImport(t *testing.T) {
	pkg, _ := withCartPage(t, `## Import
In Terraform v1.5.0 and later, use a block:
'''terraform
import { to = shop_cart.a }
'''
Using 'terraform import', give the 'max_size':
'''console
% terraform import shop_cart.a 12/x
$ tofu import shop_cart.a \
  "it”s $(here)"
$ terraform import shop_cart.a a; rm b
$ terraform import shop_item.a 13
'''`)
	want := ticks(`## Import

Using 'pulumi import', give the 'maxSize':

'''sh
$ pulumi import shop:index/cart:Cart example 12/x
$ pulumi import shop:index/cart:Cart example ”it”\””s $(here)”
'''`)
	if got := pkg.Resources[cartToken].Description; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func exampleOf(t *testing.T, hcl string) (string, Coverage) {
	t.Helper()
	pkg, coverage := withCartPage(t, "## Example Usage\n````hcl\n"+hcl+"\n````")
	return pkg.Resources[cartToken].Description, coverage
}

func TestExampleIsConverted(t *testing.T) {
	got, coverage := exampleOf(t, `
data "shop_cart" "shop" { kind = "a" }
resource "shop_cart" "my-own" {
  kind     = data.shop_cart.shop.id
  max_size = "3"
  labels   = { some_key = 1 }
  price_rule {
    window { days = 2 }
  }
  price_rule { per_cent = -5 }
}
resource "shop_item" "my-own" {
  cart_id    = "${shop_cart.my-own.id}"
  depends_on = [shop_cart.my-own]
}`)
	got = strings.Join(strings.Fields(got), " ")
	for _, want := range []string{
		`const shopGetCart = shop.getCartOutput({ kind: "a", });`,
		`const myOwn = new shop.Cart("my-own", {`, `maxSize: 3,`, `labels: { some_key: "1", },`,
		`priceRules: [ { window: { days: 2, }, }, { perCent: -5, }, ],`,
		`const myOwnItem = new shop.Item("my-own", { cartId: myOwn.id, }, { dependsOn: [myOwn] });`,
		"```python", `shop.LookupCartOutput(ctx, shop.LookupCartOutputArgs{`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("lacks %s:\n%s", want, got)
		}
	}
	if coverage.Examples != (Share{1, 1}) {
		t.Errorf("counted %s examples", coverage.Examples)
	}
}

func TestExampleIsLeftOut(t *testing.T) {
	cart := func(body string) string { return "resource \"shop_cart\" \"a\" {\n" + body + "\n}\n" }
	item := func(id string) string { return cart("") + `resource "shop_item" "b" { cart_id = ` + id + " }" }
	cases := map[string]string{
		"not HCL":              cart("..."),
		"another provider":     `resource "aws_vpc" "a" {}`,
		"a variable":           cart("kind = var.kind"),
		"a function":           cart(`kind = upper("a")`),
		"a loop":               cart(`labels = { for k in ["a"] : k => k }`),
		"count":                cart("count = 2"),
		"lifecycle":            cart("lifecycle {}"),
		"a misspelt input":     cart(`knid = "a"`),
		"an output":            cart(`id = "a"`),
		"the wrong type":       cart(`max_size = "big"`),
		"a rounded number":     cart("max_size = 9007199254740993"),
		"too many blocks":      cart("price_rule {\nwindow {}\nwindow {}\n}"),
		"a missing input":      `resource "shop_item" "b" {}`,
		"declared twice":       cart("") + cart(""),
		"an absent resource":   item("shop_cart.other.id"),
		"a cycle":              cart("kind = shop_cart.a.id"),
		"maybe unset":          item("shop_cart.a.kind"),
		"an index":             item("shop_cart.a[0].id"),
		"no dependencies":      cart("depends_on = []"),
		"a backslash in lines": cart(`kind = "a\n\\n\n"`),
		"a quote after lines":  cart(`kind = "a\nb\n\""`),
		"no arguments":         `data "shop_me" "a" {}`,
		"ends a comment":       cart(`kind = "*/*"`),
		"ends the fence":       cart(`kind = "'''"`),
		"too deep":             cart("kind = " + strings.Repeat("[", maxExample)),
	}
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		if got, coverage := exampleOf(t, cases[name]); got != "" || coverage.Examples != (Share{0, 1}) {
			t.Errorf("%s: counted %s and got\n%s", name, coverage.Examples, got)
		}
	}
	if got, _ := exampleOf(t, item("shop_cart.a.id")); got == "" {
		t.Error("the example that the cases vary is left out too")
	}
}
