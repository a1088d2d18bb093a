//go:build live && linux

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/trestle-dev/trestle/test/registry"
	"github.com/trestle-dev/trestle/test/stack"
)

// BenchmarkInstall times a signed install from a registry on loopback. Trestle's time includes printing the schema.
func BenchmarkInstall(b *testing.B) {
	t, r := newTable(b, openTofu, trestle), registry.New(b)
	for _, name := range []string{"tls", "azurerm"} {
		r.Publish("acme/"+name, "1.0.0", registry.Platform, registry.ZipFile(b, stack.Provider(b, name)))
		address := r.Host + "/acme/" + name
		for range min(*rounds, 3) {
			dir := b.TempDir()
			env := append(stack.OfflineEnv(dir), "PULUMI_HOME="+dir, "SSL_CERT_FILE="+r.CertFile)
			check(os.WriteFile(filepath.Join(dir, "main.tf"), fmt.Appendf(nil, "terraform {\nrequired_providers { %s = { source = %q } }\n}\n", name, address), 0o600))
			t.time("Install: "+name, openTofu, timed(func() { run(dir, env, stack.Tool(b, "env/bin/tofu"), "init") }))
			t.time("Install: "+name, trestle, timed(func() { run(dir, env, stack.Binary(b, "trestle"), "schema", address) }))
		}
	}
}
