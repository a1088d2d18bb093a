package source

import (
	"cmp"
	"encoding/base64"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/install"
)

// checkout writes files into a new folder, and returns that.
func checkout(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		if err := disk.Create(filepath.Join(root, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestInstall11PathHoldsInAnotherCheckout(t *testing.T) {
	for name, c := range map[string]struct{ main, typedIn, typed, runsIn string }{
		"plain":                  {"", "infra", "./bin/x", "infra"},
		"program in a subfolder": {"src/", "infra", "./bin/x", "infra/src"},
		"typed in a subfolder":   {"", "infra/src", "../bin/x", "infra"},
		"program outside":        {"../app/index.js", "infra", "./bin/x", "app"},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{
				"infra/Pulumi.yaml": "main: " + c.main, "app/index.js": "",
				"infra/bin/x": "right", "infra/src/bin/x": "wrong", "app/bin/x": "wrong",
			}
			t.Chdir(filepath.Join(checkout(t, files), c.typedIn))
			p := Parameter{Local: &Local{Path: c.typed}, Trestle: Extension{Dir: portableDir()}}
			if filepath.IsAbs(p.Trestle.Dir) {
				t.Errorf("the parameter holds the folder %s", p.Trestle.Dir)
			}
			t.Chdir(filepath.Join(checkout(t, files), c.runsIn))
			wantFile(t, p.localPath(), "right")
		})
	}
}

func TestInstall11StoredAbsoluteFolderStillCounts(t *testing.T) {
	typedIn := checkout(t, map[string]string{"bin/x": "where it was typed"})
	p := Parameter{Local: &Local{Path: "./bin/x"}, Trestle: Extension{Dir: typedIn}}
	t.Chdir(checkout(t, map[string]string{"Pulumi.yaml": ""}))
	wantFile(t, p.localPath(), "where it was typed")
	t.Chdir(filepath.Join(checkout(t, map[string]string{"Pulumi.yaml": "", "bin/x": "in the project", "src/a": ""}), "src"))
	wantFile(t, p.localPath(), "in the project")
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestInstall14WhichSDKPins(t *testing.T) {
	sdk := func(version, rest string) string {
		value := `{"remote":{"url":"example.com/acme/shop","version":"` + version + `"}` + rest + `}`
		return `"` + base64.StdEncoding.EncodeToString([]byte(value)) + `"`
	}
	const hashes = `,"trestle":{"hashes":["h1:a"]}`
	for name, c := range map[string]struct {
		file, text, source, constraint string
		version                        string // "" if the request stays as it is
		hashes                         []string
	}{
		"YAML":            {"shop/shop-2.1.0.yaml", sdk("2.1.0", hashes), "example.com/acme/shop", "~> 2.0", "2.1.0", []string{"h1:a"}},
		"HCL":             {"shop/hcl.sdk.json", sdk("2.1.0", hashes), "example.com/Acme/shop", "", "2.1.0", []string{"h1:a"}},
		"Java":            {"shop/src/main/java/a/Utilities.java", sdk("2.1.0", hashes), "example.com/acme/shop", "", "2.1.0", []string{"h1:a"}},
		"the incumbent's": {"shop/package.json", sdk("2.1.0", ""), "example.com/acme/shop", "", "2.1.0", nil},
		"an upgrade":      {"shop/package.json", sdk("2.1.0", hashes), "example.com/acme/shop", "~> 2.2", "", nil},
		"a fork":          {"shop/package.json", sdk("2.1.0", hashes), "example.com/fork/shop", "", "", nil},
		"another package": {"old/package.json", sdk("2.1.0", `,"providerName":"old"`), "example.com/acme/shop", "", "", nil},
		"build output":    {"shop/bin/package.json", sdk("2.1.0", hashes), "example.com/acme/shop", "", "", nil},
		"damaged":         {"shop/package.json", sdk("2.1.0", ","), "example.com/acme/shop", "", "", nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(checkout(t, map[string]string{"Pulumi.yaml": "", "sdks/" + c.file: c.text}))
			got, err := Host{}.keepCommitted(install.Request{Source: c.source, Constraint: c.constraint}, &Parameter{})
			if want := cmp.Or(c.version, c.constraint); err != nil || got.Constraint != want || !slices.Equal(got.Hashes, c.hashes) {
				t.Errorf("got %q %v (%v), want %q %v", got.Constraint, got.Hashes, err, want, c.hashes)
			}
		})
	}
}

func TestAdviceOnDownloadURL(t *testing.T) {
	t.Chdir(checkout(t, map[string]string{"Pulumi.yaml": `packages:
  shop: {source: trestle, parameters: [acme/shop, "~> 2.0"], pluginDownloadURL: "https://example.com"}
`}))
	for name, c := range map[string]struct {
		words   []string
		advises bool
	}{
		"pulumi install":    {[]string{"acme/shop", "~> 2.0"}, false},
		"an upgrade":        {[]string{"acme/shop", "3.0.0"}, true},
		"a further package": {[]string{"acme/bank"}, true},
	} {
		var shown strings.Builder
		Host{Plugin: spec.Plugin{DownloadURL: "https://example.com"}, Progress: &shown}.adviseOnDownloadURL(c.words)
		if strings.Contains(shown.String(), "--server 'https://example.com'") != c.advises {
			t.Errorf("%s shows %q", name, &shown)
		}
	}
}
