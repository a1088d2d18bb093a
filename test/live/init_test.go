//go:build live

package live

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	regaddr "github.com/opentofu/registry-address/v2"
	"golang.org/x/mod/modfile"

	"github.com/trestle-dev/trestle/internal/version"
	"github.com/trestle-dev/trestle/test/stack"
)

// mirroredStack returns a stack in which the tools' providers install by address, from a filesystem mirror.
func mirroredStack(t *testing.T) *stack.Stack {
	t.Helper()
	s, mirror := stack.New(t, stack.Trestle), t.TempDir()
	noError(t, os.Symlink(stack.Tool(t, "env/plugins/*"), filepath.Join(mirror, regaddr.DefaultProviderRegistryHost.String())))
	s.Write("tofurc", "provider_installation {\n  filesystem_mirror { path = \""+mirror+"\" }\n}\n")
	s.Setenv("TF_CLI_CONFIG_FILE", filepath.Join(s.Dir, "tofurc"))
	s.Setenv("PATH", filepath.Dir(stack.Tool(t, "bin/pulumi"))+string(os.PathListSeparator)+os.Getenv("PATH"))
	return s
}

// buildIn runs a build tool in a folder. It has the user's environment, for the sake of Go's caches.
func buildIn(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
}

// useCheckout has the module in dir take Trestle from this checkout, and all else at the versions that Trestle asks for.
func useCheckout(t *testing.T, dir string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(stack.Root(), "go.mod"))
	noError(t, err)
	module, err := modfile.Parse("go.mod", text, nil)
	noError(t, err)
	wantEqual(t, "the replacements that an author would have to copy", len(module.Replace), 0)
	buildIn(t, dir, "go", "work", "init", ".")
	buildIn(t, dir, "go", "work", "edit", "-replace", module.Module.Mod.Path+"@v"+version.Version+"="+stack.Root())
	sums, err := os.ReadFile(filepath.Join(stack.Root(), "go.sum"))
	noError(t, err)
	noError(t, os.WriteFile(filepath.Join(dir, "go.work.sum"), sums, 0o600))
}

func TestInitProjectDeploys(t *testing.T) {
	t.Parallel()
	s := mirroredStack(t)
	trestle, dir := stack.Binary(t, "trestle"), filepath.Join(s.Dir, "pulumi-random")
	runIn(t, s, trestle, "init", "hashicorp/random", "~> 3.9", "--module", "github.com/acme/pulumi-random")
	wantText(t, "the mapping", s.Read("pulumi-random/trestle.yaml"), "version: 3.9.0", "github://api.github.com/acme/pulumi-random")
	runIn(t, s, trestle, "lock", "--check", "pulumi-random/trestle.yaml")

	useCheckout(t, dir)
	buildIn(t, dir, "go", "test", "-c", "-ldflags=-s -w", "-o", "bin/test")
	wantText(t, "the project's test", runIn(t, s, filepath.Join(dir, "bin", "test"), "-test.v"), "--- PASS")

	archive := release(t, dir, "0.2.0")["pulumi-resource-random"]
	s.Pulumi("plugin", "install", "resource", "random", "0.2.0", "--file", archive)
	s.Program(petProgram)
	s.Up().Want(each("create", "pet"))
	wantEqual(t, "the words in the pet's name", len(strings.Split(s.State().Named("pet").ID, "-")), 2)
	plugin := filepath.Join(s.Home, "plugins", "resource-random-v0.2.0", "pulumi-resource-random")
	wantEqual(t, "the plugin's version", runIn(t, s, plugin, "-version"), "0.2.0\n")

	t.Log("The project's test fails once a member is gone.")
	s.Write("pulumi-random/trestle.yaml", s.Read("pulumi-random/trestle.yaml")+"exclude: [random_pet]\n")
	buildIn(t, dir, "go", "test", "-c", "-ldflags=-s -w", "-o", "bin/test")
	test := exec.CommandContext(t.Context(), filepath.Join(dir, "bin", "test"))
	test.Env = s.Env()
	output, _ := test.CombinedOutput()
	wantText(t, "the project's test", string(output), "--- FAIL", "random:index/pet:Pet (resources.random_pet) is gone")
}
