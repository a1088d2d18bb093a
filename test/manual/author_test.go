//go:build live

package manual

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/trestle-dev/trestle/internal/version"
	"github.com/trestle-dev/trestle/test/cross"
	"github.com/trestle-dev/trestle/test/stack"
)

const cartTest = `package main

import (
	"testing"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/trestletest"
)

func TestCart(t *testing.T) {
	server := struct{ URL string }{"http://127.0.0.1:9"}
%s}
`

func followAuthoring(r *reader) {
	r.workspace("./pulumi-shop")
	r.run("trestle init acme/shop", "ok ")
	r.wantText(r.Read("pulumi-shop/main.go"), r.block("func main()"))

	const upstream = "github.com/acme/terraform-provider-shop"
	r.Write("upstream/go.mod", "module "+upstream+"\n\ngo 1.26\n")
	r.Write("upstream/docs/resources/cart.md", "# shop_cart\n\nHolds what is to be bought.\n")
	noError(r.t, os.CopyFS(filepath.Join(r.Dir, "upstream", "shop"), os.DirFS("shop")))
	r.sh("rm -r pulumi-shop && go work edit -replace " + upstream + "@v1.4.0=./upstream")
	r.run("--sdkv2")
	r.Dir = filepath.Join(r.Dir, "pulumi-shop")
	linked := r.block("Upstream:")
	withHook := r.filled(r.Read("main.go"), linked, linked+r.block("Resources:"))
	r.Write("main.go", r.filled(withHook, "import (", `import ("context"; "fmt"`))
	r.Write("cart_test.go", fmt.Sprintf(cartTest, r.block("trestletest.Run")))
	r.sh("go test -v", "--- PASS: TestCart")

	r.run("pulumi plugin install")
	r.sh(`printf 'resources: {cart: {type: "shop:Cart"}}' > ../Main.yaml && pulumi preview`, "shop:index:Cart")

	r.sh("make schema && cp schema.json released.json && cat released.json", "Holds what is to be bought.")
	r.run("trestle lock", "sdk/nodejs", "sdk/python", "sdk/go")
	r.wantText(r.Read("trestle.lock"), "shop:index/cart:Cart")
}

func followMapping(r *reader) {
	r.Write("trestle.yaml", r.block("name: shop"))
	r.run("--show shop_cart", "shop:buy/cart:Cart", "cap", "Added package shop")
	r.Program(`resources: {cart: {type: "shop:buy:Cart"}}`)
	r.wantText(fmt.Sprint(r.Preview().Step("cart").New.Inputs), "size:3", "title:cart-")

	r.Write("more.yaml", r.block("extraConfig:"))
	r.sh("trestle schema more.yaml", "Who owns what is made.", "gifts:index/Policy:Policy", "Ships first.")
	r.typeCheck(sdks{"shop": "trestle.yaml", "gifts": "more.yaml"})

	r.Write("groups.yaml", "upstream: {source: acme/shop}\n"+r.block("groups:"))
	r.sh("trestle schema groups.yaml --include shop_basket", "platform-team")

	r.Write("shapes.yaml", "upstream: {source: acme/shop}\n"+r.block("shapeOf:"))
	r.sh("trestle schema shapes.yaml", `"shop:index/oldCart:OldCart":`, "Use Cart.")

	r.Write("bridge-metadata.json", `{"auto-aliasing": {"resources": {"shop_cart": {"current": "shop:old/cart:Cart", "majorVersion": 2}}}}`)
	r.run("trestle lock --check", "shop:old/cart:Cart")

	hash := regexp.MustCompile(`h1:[^"]+`).FindString(r.Read("trestle.lock"))
	r.Write("trestle.lock", r.filled(r.block(`"members"`), "h1:...", hash))
	r.sh("trestle schema trestle.yaml", `"shop:index/cart:Cart":`) // As a resource, which only the lock asks for.
}

func followSDKs(r *reader) {
	r.Write("trestle.yaml", "name: shop\nupstream: {source: acme/shop}\n")
	r.link(stack.Build(r.t, "test/manual/pulumi-resource-shop"), "pulumi-resource-shop")
	r.run("--language nodejs,go", "sdk/nodejs", "sdk/python", "sdk/go")
	r.wantText(r.Read("sdk/nodejs/buy/cart.ts"), "class Cart")

	r.link(r.shop, "terraform-provider-shop")
	r.Write("../shop/docs/resources/cart.md", "# shop_cart\n\nHolds what is to be bought.\n")
	r.run("--docs ../shop", "described 1 of 2 resources")

	r.sh(fmt.Sprintf("trestle schema %q --docs %q > /dev/null", stack.Tool(r.t, "openstack/terraform-provider-openstack"), stack.Tool(r.t, "openstack/docs")),
		r.block("Docs: described"))

	r.sh("trestle schema acme/shop --include shop_cart > old.json && trestle schema acme/shop > new.json")
	r.run("trestle diff", "shop:index/basket:Basket")
}

func followMigrating(r *reader) {
	r.Use(stack.Incumbent)
	r.Add(stack.Provider(r.t, "random"))
	r.Program(petProgram)
	r.Up()
	r.run("--replace", "now serves terraform-provider")
	r.sh(r.filled(r.block("--undo"), "pulumi refresh", "pulumi refresh --yes"), "no longer serves") // It asks only on a terminal.

	// Pulumi's schema of the package is not ours to keep, so one that departs from the defaults stands in.
	r.workspace("./pulumi-postgresql")
	r.Write("published.yaml", "upstream: {source: cyrilgdn/postgresql}\nmodules: sql\n")
	r.sh("mkdir -p provider/cmd/pulumi-resource-postgresql && trestle schema published.yaml > provider/cmd/pulumi-resource-postgresql/schema.json")
	r.run("--like", "Nothing in the schema breaks")
	r.run("trestle diff")
	r.wantText(r.Read("pulumi-postgresql/new.json"), "postgresql:sql/role:Role")

	user := r.newReader(r.t, nil)
	user.Install("random", "4.21.2", stack.Build(r.t, "examples/random"))
	user.Program(`resources: {pet: {type: "random:RandomPet", options: {version: 4.21.2}}}`)
	user.Up()
	user.sh(fmt.Sprintf("go mod init user && go mod edit -require %s@v%s", module, version.Version))
	user.workspace(".")
	noError(r.t, os.CopyFS(filepath.Join(user.Dir, "examples/random"), os.DirFS(filepath.Join(stack.Root(), "examples/random"))))
	user.sh(r.block("./examples/random"), "2 unchanged")
}

func followTesting(r *reader) {
	cases, err := cross.Parse([]byte(r.block("sdk: framework")))
	noError(r.t, err)
	r.wantText(fmt.Sprint(cases), "unknown-port-in-a-set")

	r.Write("case.go", fmt.Sprintf(caseTest, r.block("newWorld")))
	r.Write("overlay.json", fmt.Sprintf(`{"Replace": {%q: %q}}`, filepath.Join(stack.Root(), "test/cases/manual_test.go"), filepath.Join(r.Dir, "case.go")))
	r.sh(fmt.Sprintf(`TRESTLE_BIN=%q go test -C %q -overlay "$PWD/overlay.json" -vet off -v -run TestManual ./test/cases`, r.bin, stack.Root()), "--- PASS: TestManual")
}

const caseTest = `package cases

import (
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

func TestManual(t *testing.T) {
%s}
`
