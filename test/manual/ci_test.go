//go:build live

package manual

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/trestle-dev/trestle/test/registry"
	"github.com/trestle-dev/trestle/test/stack"
)

func followCI(r *reader) {
	// actionlint checks an action's file, and the inputs that it is given, only if the action is a local one.
	r.Write(".github/workflows/preview.yml", r.filled(r.block("trestle-dev/trestle@"), "trestle-dev/trestle@v0.2.0", "./"))
	r.sh(fmt.Sprintf("git init --quiet && cp %[1]q/action.yml . && cp %[1]q/.github/workflows/* .github/workflows", stack.Root()))
	r.sh(stack.Tool(r.t, "env/bin/actionlint"))

	origin := registry.New(r.t)
	shop := registry.ZipFile(r.t, r.shop)
	for _, platform := range []string{registry.Platform, "linux_amd64"} {
		origin.Publish("acme/shop", "2.1.0", platform, shop)
	}
	if registry.Platform != "darwin_arm64" {
		origin.Publish("acme/shop", "2.1.0", "darwin_arm64", registry.Zip(r.t, map[string]string{"terraform-provider-shop": "for a Mac"}))
	}
	r.Setenv("SSL_CERT_FILE", origin.CertFile)
	r.Write("main.tf", fmt.Sprintf("terraform {\n required_providers { shop = { source = %q } }\n}", origin.Host+"/acme/shop"))
	r.run("tofu providers mirror")
	origin.Close()

	r.Write("tofurc", `provider_installation { filesystem_mirror { path = "mirror" } }`)
	r.Setenv("TF_CLI_CONFIG_FILE", filepath.Join(r.Dir, "tofurc"))
	output := r.sh("pulumi package add trestle "+origin.Host+"/acme/shop", "Added package shop")
	if strings.Contains(output, "other platforms will refuse") {
		r.t.Errorf("the mirror's other platform was not pinned:\n%s", output)
	}
}
