package stack

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// Tool returns the path of something that `make test-live` installs, given its place in the tools folder:
// "bin/pulumi", "env/bin/tofu", "node/node_modules". A "*" stands for a version or platform.
// The test fails if it is not there.
func Tool(t testing.TB, name string) string {
	t.Helper()
	pattern := filepath.Join(ToolsDir(t), filepath.FromSlash(name))
	found, err := filepath.Glob(pattern)
	if err != nil || len(found) != 1 {
		t.Fatalf("want one %s, found %d; `make test-live` installs it", pattern, len(found))
	}
	return found[0]
}

// ToolsDir returns the folder that the tools are installed in.
func ToolsDir(t testing.TB) string {
	t.Helper()
	if dir := os.Getenv("TRESTLE_TOOLS"); dir != "" {
		return dir
	}
	cache, err := os.UserCacheDir()
	check(t, err)
	return filepath.Join(cache, "trestle-tools")
}

// Provider returns the binary of a real provider, such as "aws", at the version in tools/environment.yml or
// tools/environment-servers.yml.
func Provider(t testing.TB, name string) string {
	t.Helper()
	environment := "env"
	if name == "vault" || name == "helm" {
		environment = "servers"
	}
	return Tool(t, environment+"/plugins/*/*/"+name+"/*/*/terraform-provider-"+name+"_v*")
}

// OldProvider returns the binary of a real provider at the version in tools/environment-old.yml.
func OldProvider(t testing.TB, name string) string {
	t.Helper()
	if name == "random" { // Packaged before Terraform had mirrors.
		return Tool(t, "env-old/bin/terraform-provider-random_v*")
	}
	return Tool(t, "env-old/plugins/*/*/"+name+"/*/*/terraform-provider-"+name+"_v*")
}

// Root returns the top folder of the repository.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Binary returns one of the programs that `make build` makes: "trestle", "pulumi-resource-trestle",
// "pulumi-resource-terraform-provider" or "pulumi-resource-aws".
// It is built on first use, unless TRESTLE_BIN names a folder that holds it.
func Binary(t testing.TB, name string) string {
	t.Helper()
	if dir := os.Getenv("TRESTLE_BIN"); dir != "" {
		return filepath.Join(dir, name)
	}
	if name == "pulumi-resource-aws" {
		return build(t, "providers/aws", name)
	}
	return build(t, "cmd/"+strings.Replace(name, "terraform-provider", "trestle", 1), name)
}

// Build returns the program made from a main package of this repository, such as
// "examples/demo/terraform-provider-notes". It is built on first use.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	return build(t, pkg, path.Base(pkg))
}

// builds holds a func() error for each program, which builds it the first time that it is called.
var builds sync.Map

// build keeps its output between test runs, so that Go can skip the link when nothing has changed.
func build(t testing.TB, pkg, name string) string {
	t.Helper()
	binary := filepath.Join(Root(), "bin", "test", filepath.FromSlash(pkg), name)
	once, _ := builds.LoadOrStore(binary, sync.OnceValue(func() error {
		cmd := exec.Command("go", "build", "-ldflags", "-s -w", "-o", binary, "./"+pkg)
		cmd.Dir = Root()
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", pkg, err, output)
		}
		return nil
	}))
	check(t, once.(func() error)())
	return binary
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
