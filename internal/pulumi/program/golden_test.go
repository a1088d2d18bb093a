package program

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
)

var update = flag.Bool("update", false, "rewrite the programs in testdata")

const (
	cartToken = "shop:index/cart:Cart"
	tillToken = "shop:pay/till:Till"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func shopWriter(t *testing.T) *Writer {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "shop.json"))
	ok(t, err)
	var shop spec.Package
	ok(t, json.Unmarshal(text, &shop))
	return NewWriter(&shop)
}

func ref(variable string, path ...any) Reference { return Reference{variable, path} }

// awkward holds what ends a string or a comment, or starts an expression, in one language or another.
const awkward = "${a} $${b} %{c} %d {d} `e` \"f\" 'g' \\n */ // # <&> \u2028é"

// everything uses each part of the model. The live tests run its programs, and compare the inputs that they give.
func everything() *Program {
	net, app := Module{"net", "module.net"}, Module{"app_test-eu", `module.app_test["eu"]`}
	no := false
	sites := []string{"tillNet0", "tillNet1", "tillNet2", "tillNet3"}
	p := &Program{
		Config: []Config{
			{Key: "default", Type: String, Default: "1.30", Comment: "A reserved word.\n" + awkward},
			{Key: "size", Type: Number, Default: 1000000.0},
			{Key: "open", Type: Bool},
			{Key: "zones", Type: ListOf(String), Default: List{"a", "b"}},
			{Key: "tags", Type: MapOf(String), Default: Map{{"team", "web"}}},
			{Key: "ports", Type: ListOf(Number)},
			{Key: "sites", Type: MapOf(ObjectOf(Field{"max-size", Number}, Field{"names", ListOf(String)}))},
			{Key: "password", Type: String, Secret: true},
			{Key: "logins", Type: MapOf(String), Secret: true},
			{Key: "extra", Type: Any, Secret: true},
			{Key: "document", Type: String, Secret: true},
			{Key: "account", Type: String, Secret: true},
			{Key: "grid", Type: ListOf(ListOf(String))},
			{Key: "unused", Type: String},
		},
		Declarations: []Declaration{
			Resource{
				Variable: "shopNorth", Token: providerPrefix + "shop", Name: "north",
				Inputs: Object{{"region", Template{StackName{}, "-north"}}},
			},
			Resource{
				Variable: "cartNetMain", Token: cartToken, Name: "net-main", Module: net, Comment: "module.net.shop_cart.main",
				Inputs: Object{
					{"note", ref("default")},
					{"size", ref("size")},
					{"open", ref("open")},
					{"zones", ref("zones")},
					{"ports", ref("ports")},
					{"tags", ref("tags")},
					{"rules", List{Map{{"kind", "first"}, {"window", Map{{"days", 30.0}}}}}},
				},
				Provider: "shopNorth", Protect: true, RetainOnDelete: true, DeleteBeforeReplace: &no,
				IgnoreChanges: []prop.Path{{"tags", "a.b"}, {"rules", prop.Wildcard, "kind"}},
			},
			Resource{
				Variable: "cartAppTestEuMain", Token: cartToken, Name: "app_test-eu-main", Module: app, Comment: awkward,
				Inputs: Object{
					{"note", Template{ref("cartNetMain", "id"), "$", "{x} 100%/", ref("size"), "/", ref("open")}},
					{"size", ref("cartNetMain", "rules", 0, "window", "days")},
					{"zones", List{ref("cartNetMain", "note"), ref("cartNetMain", "tags", "team"), ref("zones", 1)}},
					{"rules", List{Map{{"kind", ref("grid", 0, 1)}, {"window", Map{{"days", ref("size")}}}}}},
					{"tags", ref("logins")},
					{"extra", ref("extra")},
				},
			},
			Resource{
				Variable: "cartNetLate", Token: cartToken, Name: "net-late", Module: net,
				Inputs: Object{
					{"note", JSON{Map{{"cart", ref("cartAppTestEuMain", "id")}, {"n", List{1.0, nil, true}}}}},
					{"size", ref("sites", "eu", "max-size")},
					{"zones", ref("sites", "eu", "names")},
				},
			},
			Resource{
				Variable: "cartTexts", Token: cartToken, Name: "texts",
				Inputs: Object{
					{"note", JSON{Map{{"limit", ref("size")}, {"password", ref("password")}}}},
					{"tags", Map{
						{awkward, awkward},
						{"word", "no"},
						{"lines", "#!/bin/sh\n\techo \"${HOME}\" `id`\n\nexit\n"},
						{"lines\nin a key", "  indented\r\nand \\ hidden \x00\n\n"},
						{"script", Template{"a \\\n", ref("default"), "\nb"}},
						{"document", ref("document")}, // adopt-6
						{"account", ref("account")},
						{"size", Template{ref("size")}},
						{"quoted", Template{"A=", JSON{ref("password")}, " B=", JSON{Template{"v", ref("default")}}}},
						{"encoded", Base64{Template{"é\n", ref("cartNetMain", "id")}}},
						{"encodedOutput", Base64{ref("cartNetMain", "note")}},
						{"user", ref("logins", "admin")},
					}},
					{"extra", Map{{"fn::readFile", List{"12345678901234567890", 1e21, -0.5, nil, Map{}, List{}}}}},
				},
			},
		},
		Outputs: []Output{
			{Name: "cart_id", Value: ref("cartNetMain", "id"), Comment: "The first cart."},
			{Name: "size", Value: List{ref("size"), ref("cartNetMain", "note")}},
			{Name: "late-note", Value: ref("cartNetLate", "note"), Secret: true},
		},
	}
	for _, variable := range sites {
		name := "net-" + variable[len(variable)-1:]
		p.Declarations = append(p.Declarations, Resource{Variable: variable, Token: tillToken, Name: name, Module: net})
	}
	for _, name := range []string{"0", "1"} {
		p.Declarations = append(p.Declarations,
			Resource{Variable: "tillSpare" + name, Token: tillToken, Name: "spare-" + name, DependsOn: sites})
	}
	return p
}

func TestGoldenPrograms(t *testing.T) {
	for language := range languages {
		t.Run(string(language), func(t *testing.T) {
			files, err := shopWriter(t).Write(everything(), language)
			ok(t, err)
			dir := filepath.Join("testdata", string(language))
			if *update {
				ok(t, os.RemoveAll(dir))
			}
			for _, file := range files {
				wantFile(t, filepath.Join(dir, file.Name), file.Code)
			}
		})
	}
}

// TestEvaluate keeps testdata/inputs.json, which the live tests expect of each language, equal to what Run.Evaluate
// gives. The provider there makes a resource's inputs its outputs, and its name its id.
func TestEvaluate(t *testing.T) {
	p := everything()
	run := Run{Stack: "test"}
	text, err := os.ReadFile(filepath.Join("testdata", "config.json"))
	ok(t, err)
	ok(t, json.Unmarshal(text, &run.Variables))
	for _, c := range p.Config {
		if run.Variables[c.Key] == nil {
			run.Variables[c.Key] = Plain(c.Default)
		}
		run.Variables[c.Key] = secretIf(c.Secret, run.Variables[c.Key])
	}
	byName := prop.Map{}
	for _, declaration := range p.Declarations {
		r := declaration.(Resource)
		byName[r.Name] = run.Evaluate(r.Inputs)
		run.Variables[r.Variable] = run.Evaluate(append(r.Inputs, Entry{"id", r.Name}))
	}
	for _, path := range []prop.Path{{"texts", "note"}, {"texts", "tags", "user"}, {"app_test-eu-main", "tags"}} {
		if !prop.HasSecret(path.Get(byName)) {
			t.Errorf("%s is not secret", path)
		}
	}
	got, err := json.MarshalIndent(prop.Plain(byName), "", "  ")
	ok(t, err)
	wantFile(t, filepath.Join("testdata", "inputs.json"), string(got)+"\n")
}

func wantFile(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		ok(t, os.MkdirAll(filepath.Dir(path), 0o777))
		ok(t, os.WriteFile(path, []byte(got), 0o666))
	}
	want, err := os.ReadFile(path)
	ok(t, err)
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s (-want +got; -update rewrites it):\n%s", path, diff)
	}
}
