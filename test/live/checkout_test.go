//go:build live

package live

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"testing"

	"github.com/trestle-dev/trestle/test/registry"
	"github.com/trestle-dev/trestle/test/stack"
)

// moveCheckout gives the project another folder, as a teammate's clone has.
func moveCheckout(t *testing.T, s *stack.Stack) {
	t.Helper()
	moved := filepath.Join(t.TempDir(), "clone")
	noError(t, os.Rename(s.Dir, moved))
	s.Dir = moved
	s.Pulumi("stack", "select", "test")
}

func TestInstall11And12LocalProviderInACheckout(t *testing.T) {
	t.Parallel()
	s := stack.New(t, stack.Trestle)
	s.Write("Pulumi.yaml", "name: project\nruntime: yaml\nmain: src/\n")
	s.Write("src/Main.yaml", `resources: {it: {type: "local:Pet"}}`)
	s.Write("bin/README", "")
	build := func(provider string) {
		t.Helper()
		binary := filepath.Join(s.Dir, "bin", "terraform-provider-x")
		noError(t, os.RemoveAll(binary))
		noError(t, os.Symlink(stack.Provider(t, provider), binary))
		mustAdd(t, s, "./bin/terraform-provider-x", "--provider-name", "local")
		// The YAML runtime looks for SDKs only in the program's folder.
		noError(t, os.RemoveAll(filepath.Join(s.Dir, "src", "sdks")))
		noError(t, os.CopyFS(filepath.Join(s.Dir, "src", "sdks"), os.DirFS(filepath.Join(s.Dir, "sdks"))))
	}
	build("random")
	parameter, err := base64.StdEncoding.DecodeString(s.Package("local").Parameterization.Value)
	noError(t, err)
	wantNoText(t, "the parameter value", string(parameter), filepath.Base(filepath.Dir(s.Dir)))

	t.Log("install-11: the program is in a subfolder, and the checkout has moved.")
	moveCheckout(t, s)
	s.Preview().Want(each("create", "it"))

	t.Log("install-12: the CLI has cached the schema, and a new build at the same path has another.")
	build("null")
	s.Write("src/Main.yaml", `resources: {it: {type: "local:Resource"}}`)
	s.Preview().Want(each("create", "it"))
}

func TestInstall14CommittedSDKHoldsThePin(t *testing.T) {
	t.Parallel()
	r := randomRegistry(t)
	s := stack.New(t, stack.Trestle)
	s.Setenv("SSL_CERT_FILE", r.CertFile)
	address := r.Host + "/acme/random"
	mustAdd(t, s, address, "~> 3.9")
	committed := savedParameter(t, s)

	r.Publish("acme/random", "3.10.0", registry.Platform, registry.ZipFile(t, stack.Provider(t, "random")))
	moveCheckout(t, s)
	s.Setenv("TRESTLE_CACHE_DIR", t.TempDir())
	s.Pulumi("install")
	wantEqual(t, "the parameter value after `pulumi install`", savedParameter(t, s), committed)

	for _, language := range []string{"nodejs", "python", "go"} {
		out, sdk := t.TempDir(), filepath.Join(s.Dir, "sdks", "random")
		runIn(t, s, stack.Binary(t, "trestle"), "sdk", address, "3.9.0", "--language", language, "--out", out)
		noError(t, os.RemoveAll(sdk))
		noError(t, os.Rename(filepath.Join(out, language), sdk))
		schema := parseSchema(t, getSchema(s, stack.Trestle, address, "~> 3.9"))
		wantEqual(t, "the version beside an SDK for "+language, schema.Version, "3.9.0")
	}

	t.Log("Other bytes under the same version are refused, and not pinned in their turn.")
	r.Publish("acme/random", "3.9.0", registry.Platform, registry.Zip(t, map[string]string{"terraform-provider-random": "other"}))
	s.Setenv("TRESTLE_CACHE_DIR", t.TempDir())
	output, _ := s.TryPulumi("install")
	wantText(t, "the refusal", output, "matches none of the checksums pinned")

	t.Log("A constraint that leaves out the pinned version asks for an upgrade.")
	mustAdd(t, s, address, "~> 3.10")
	s.Read("sdks/random/random-3.10.0.yaml")
}
