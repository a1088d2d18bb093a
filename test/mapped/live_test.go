//go:build live

package mapped

import (
	"encoding/base64"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	regaddr "github.com/opentofu/registry-address/v2"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/test/stack"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"terraform-provider-shop": ServeTerraform})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// mirrorShop offers shop as acme/shop 2.1.0, from a folder.
func mirrorShop(t *testing.T, s *stack.Stack) {
	binary, err := exec.LookPath("terraform-provider-shop")
	check(t, err)
	mirror := t.TempDir()
	dir := filepath.Join(mirror, regaddr.DefaultProviderRegistryHost.String(), "acme", "shop", "2.1.0", runtime.GOOS+"_"+runtime.GOARCH)
	check(t, os.MkdirAll(dir, 0o700))
	check(t, os.Link(binary, filepath.Join(dir, "terraform-provider-shop")))
	s.Write("tofurc", "provider_installation {\n  filesystem_mirror {\n    path = "+strconv.Quote(mirror)+"\n  }\n}\n")
	s.Setenv("TF_CLI_CONFIG_FILE", filepath.Join(s.Dir, "tofurc"))
}

func TestTheDocumentedMappingDeploys(t *testing.T) {
	reference, err := os.ReadFile(filepath.Join(stack.Root(), "docs", "mapping.md"))
	check(t, err)
	example := string(regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(reference)[1])
	for _, plugin := range []stack.Plugin{stack.Trestle, stack.InPlace} {
		t.Run(plugin.String(), func(t *testing.T) {
			s := stack.New(t, plugin)
			mirrorShop(t, s)
			s.Setenv("SHOP_URL", "https://shop.example")

			s.Write("trestle.yaml", strings.Replace(example, "rule.limit", "rule.limt", 1))
			const want = `trestle.yaml:14: resources.shop_cart.fields.rule.limt: there is no attribute "limt"; did you mean "limit"?`
			if output, err := s.TryAdd("./trestle.yaml"); err == nil || !strings.Contains(output, want) {
				t.Errorf("adding a wrong mapping: %v\n%s", err, output)
			}

			s.Write("trestle.yaml", example)
			s.Write("trestle.lock", `{"format": 1, "major": 2, "members": {
				"resources.shop_order_line": {"token": "shop:old/line:Line"}, "dataSources.shop_price": {"token": "shop:index/getPrice:getPrice"}}}`)
			if output, err := s.TryAdd("./trestle.yaml"); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			value, err := base64.StdEncoding.DecodeString(s.Package("shop").Parameterization.Value)
			if check(t, err); !strings.Contains(string(value), `"rule.limit":{"name":"cap"`) || strings.Contains(string(value), "getPrice") {
				t.Errorf("the parameter value should hold the mapping, and of the lock only what binds: %s", value)
			}
			// From here on there is only the parameter value.
			check(t, os.Remove(filepath.Join(s.Dir, "trestle.yaml")))
			check(t, os.Remove(filepath.Join(s.Dir, "trestle.lock")))

			const cart = `cart: {type: "shop:buy:Cart", properties: {rules: [{cap: 5}]}}`
			s.Program(`resources: {` + cart + `, line: {type: "shop:old:Line"}}`)
			s.Up().Want(stack.Changes{"cart": "create", "line": "create"})
			outputs := s.Decrypted().Named("cart").Outputs
			if title, _ := outputs.Get("title").(string); !strings.HasPrefix(title, "cart-") || outputs.Get("size") != 3.0 ||
				outputs.Get("rules.0.cap") != 5.0 || !outputs.Secret("rules.0.cap") {
				t.Errorf("the outputs are %v", outputs)
			}
			s.Refresh().Want(nil)
			s.Program(`resources: {` + cart + `, line: {type: "shop:index:OrderLine", options: {aliases: [{type: "shop:old/line:Line"}]}}}`)
			s.Up().Want(nil)
			s.Destroy()
		})
	}
}

func TestSeedingFromPublishedHistory(t *testing.T) {
	for _, name := range []string{"random", "gitlab"} {
		t.Run(name, func(t *testing.T) {
			history := stack.Official(t, name, "bridge-metadata.json")
			text, err := os.ReadFile(history)
			check(t, err)
			seed, err := mapping.SeedLock(history, text)
			check(t, err)
			path := filepath.Join(t.TempDir(), "trestle.yaml")
			check(t, os.WriteFile(path, []byte("version: "+strconv.Itoa(seed.Major)+".99.0\nupstream: {path: "+strconv.Quote(stack.Provider(t, name))+"}"), 0o600))
			trestle := func(args ...string) []byte {
				cmd := exec.CommandContext(t.Context(), stack.Binary(t, "trestle"), args...)
				cmd.Env, cmd.Stderr = stack.OfflineEnv(t.TempDir()), t.Output()
				output, err := cmd.Output()
				check(t, err)
				return output
			}
			trestle("lock", path, "--from", history)
			trestle("lock", path, "--check")
			var served struct{ Resources, Functions map[string]any }
			check(t, json.Unmarshal(trestle("schema", path), &served))
			var lost []string
			for key, m := range seed.Members {
				const droppedUpstream = "resources.gitlab_managed_license"
				if served.Resources[m.Token] == nil && served.Functions[m.Token] == nil && key != droppedUpstream {
					lost = append(lost, m.Token)
				}
			}
			if len(lost) > 0 {
				t.Errorf("of %d published tokens, these are not served: %v", len(seed.Members), lost)
			}
		})
	}
}
