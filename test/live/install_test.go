//go:build live

package live

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/test/registry"
	"github.com/trestle-dev/trestle/test/stack"
)

const petProgram = `resources: {pet: {type: "random:Pet"}}`

// randomRegistry offers the real random provider as acme/random 3.9.0, and stand-ins that must not be picked.
func randomRegistry(t *testing.T) *registry.Registry {
	r := registry.New(t)
	standIn := registry.Zip(t, map[string]string{"terraform-provider-random": "not a program"})
	r.Publish("acme/random", "3.9.0", registry.Platform, registry.ZipFile(t, stack.Provider(t, "random")))
	r.Publish("acme/random", "3.9.0", "plan9_arm", standIn)
	r.Publish("acme/random", "4.0.0", registry.Platform, standIn)
	return r
}

// runIn runs a program in the project's folder and environment.
func runIn(t *testing.T, s *stack.Stack, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = s.Dir, s.Env()
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

func mustAdd(t *testing.T, s *stack.Stack, source string, args ...string) {
	t.Helper()
	if output, err := s.TryAdd(source, args...); err != nil {
		t.Fatalf("pulumi package add: %v\n%s", err, output)
	}
}

// savedParameter is the decoded parameter in the SDK of random 3.9.0.
func savedParameter(t *testing.T, s *stack.Stack) string {
	t.Helper()
	_, encoded, _ := strings.Cut(s.Read("sdks/random/random-3.9.0.yaml"), "value: ")
	parameter, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded))
	if err != nil {
		t.Fatal(err)
	}
	return string(parameter)
}

func checksumsIn(text string) []string {
	return slices.Sorted(slices.Values(regexp.MustCompile(`(h1|zh):[^"]+`).FindAllString(text, -1)))
}

func TestInstallPinsWhatTofuLocks(t *testing.T) {
	t.Parallel()
	r := randomRegistry(t)
	s := stack.New(t, stack.Trestle)
	s.Setenv("SSL_CERT_FILE", r.CertFile)
	s.Write("main.tf", fmt.Sprintf(`terraform {
		required_providers { random = { source = "%s/acme/random", version = "~> 3.9" } }
	}`, r.Host))
	if output := runIn(t, s, stack.Tool(t, "env/bin/tofu"), "init", "-no-color"); !strings.Contains(output, "v3.9.0 (signed") {
		t.Errorf("tofu did not verify the signature:\n%s", output)
	}

	mustAdd(t, s, r.Host+"/acme/random", "~> 3.9")
	got, want := checksumsIn(savedParameter(t, s)), checksumsIn(s.Read(".terraform.lock.hcl"))
	if len(want) != 3 || !slices.Equal(got, want) {
		t.Errorf("pinned %v, but tofu locked %v", got, want)
	}
	r.Close()
	s.Program(petProgram)
	s.Up().Want(stack.Changes{"pet": "create"})
}

func TestInstall2SharesMirrorAndCacheWithTofu(t *testing.T) {
	t.Parallel()
	r := randomRegistry(t)
	s := stack.New(t, stack.Trestle)
	s.Setenv("SSL_CERT_FILE", r.CertFile)
	s.Setenv("TF_CLI_CONFIG_FILE", filepath.Join(s.Dir, "cli.tfrc"))
	s.Setenv("TF_PLUGIN_CACHE_DIR", t.TempDir())
	s.Write("cli.tfrc", fmt.Sprintf("provider_installation {\n network_mirror { url = %q }\n}", r.MirrorURL))
	s.Write("main.tf", `terraform {
		required_providers { random = { source = "acme/random", version = "~> 3.9" } }
	}`)
	mustAdd(t, s, "acme/random", "~> 3.9")
	runIn(t, s, stack.Tool(t, "env/bin/tofu"), "init")

	r.Close()
	if err := os.RemoveAll(filepath.Join(s.Home, "trestle")); err != nil {
		t.Fatal(err)
	}
	s.Program(petProgram)
	s.Up().Want(stack.Changes{"pet": "create"})
}

func TestInstall3TokenAndChangedBytes(t *testing.T) {
	t.Parallel()
	r := randomRegistry(t)
	r.Token = "bearer-s3cret"
	s := stack.New(t, stack.Trestle)
	s.Setenv("SSL_CERT_FILE", r.CertFile)
	s.Setenv("TF_TOKEN_"+strings.ReplaceAll(r.Host, ".", "_"), r.Token)
	mustAdd(t, s, r.Host+"/acme/random", "~> 3.9")
	s.Program(petProgram)
	up := s.Up().Want(stack.Changes{"pet": "create"})
	if strings.Contains(s.Read("Pulumi.yaml")+savedParameter(t, s)+s.Checkpoint()+up.Output, r.Token) {
		t.Error("the token is in the project, the SDK, the state or the output")
	}

	runIn(t, s, stack.Binary(t, "trestle"), "cache", "prune", "--all")
	r.Publish("acme/random", "3.9.0", registry.Platform, registry.Zip(t, map[string]string{"terraform-provider-random": "other bytes"}))
	if preview := s.Try("preview"); preview.Err == nil || !strings.Contains(preview.Messages(), "matches none of the checksums pinned") {
		t.Errorf("other bytes gave %v:\n%s", preview.Err, preview.Messages())
	}
}

func TestInstallKeepsToTheLockAndShowsProgress(t *testing.T) {
	t.Parallel()
	r := randomRegistry(t)
	binary, err := os.ReadFile(stack.Provider(t, "random"))
	noError(t, err)
	padding := make([]byte, 8<<20)
	_, _ = rand.Read(padding)
	r.Publish("acme/random", "3.9.0", registry.Platform,
		registry.Zip(t, map[string]string{"terraform-provider-random": string(binary), "padding": string(padding)}))
	s, trestle := stack.New(t, stack.Trestle), stack.Binary(t, "trestle")
	s.Setenv("SSL_CERT_FILE", r.CertFile)
	s.Write("trestle.yaml", `upstream: {source: "`+r.Host+`/acme/random", version: "~> 3.9"}`)
	runIn(t, s, trestle, "lock")
	runIn(t, s, trestle, "cache", "prune", "--all")

	r.Publish("acme/random", "3.10.0", registry.Platform, registry.Zip(t, map[string]string{"terraform-provider-random": "not a program"}))
	output, err := s.TryAdd("./trestle.yaml")
	wantText(t, "the output", output, "/acme/random: 8 MiB of ")
	noError(t, err)
	wantEqual(t, "the checksums", checksumsIn(savedParameter(t, s)), checksumsIn(s.Read("trestle.lock")))
}

func TestLockOfACompiledProviderPinsItsBinary(t *testing.T) {
	t.Parallel()
	s := mirroredStack(t)
	output := runIn(t, s, stack.Binary(t, "trestle"), "lock", stack.Build(t, "examples/random"))
	wantText(t, "the output", output, "other platforms will refuse")
	wantText(t, "the lock", s.Read("trestle.lock"), `"version": "3.9.0"`, `"h1:`)
}

func TestInstall4LocalBinaries(t *testing.T) {
	t.Parallel()
	s := stack.New(t, stack.Trestle)
	s.Write("bin/README", "")
	if err := os.Symlink(stack.Provider(t, "random"), filepath.Join(s.Dir, "bin", "terraform-provider-random_v1.2.3_x5")); err != nil {
		t.Fatal(err)
	}
	mustAdd(t, s, "./bin")
	s.Read("sdks/random/random-1.2.3.yaml")
	s.Program(petProgram)
	s.Pulumi("--cwd", "bin", "up", "--yes", "--skip-preview")
	s.Preview().Want(nil)

	if err := os.WriteFile(filepath.Join(s.Dir, "terraform-provider-demo"), []byte("#!/bin/sh\necho no licence >&2\nexit 1"), 0o700); err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]string{"./absent": filepath.Join(s.Dir, "absent"), "./terraform-provider-demo": "no licence"} {
		if output, err := s.TryAdd(source); err == nil || !strings.Contains(output, want) {
			t.Errorf("%s gave %v, want an error with %q:\n%s", source, err, want, output)
		}
	}
}

func TestInstall5Filters(t *testing.T) {
	t.Parallel()
	s := stack.New(t, stack.Trestle)
	random := s.Link(stack.Provider(t, "random"))
	if output, err := s.TryAdd(random, "--include", "random_pte"); err == nil || !strings.Contains(output, "random_pet") {
		t.Errorf("a misspelt name gave %v, want an error that suggests random_pet:\n%s", err, output)
	}

	// The YAML runtime checks a program against the schema by itself, so the plugin meets the type by way of state.
	mustAdd(t, s, random)
	s.Program(petProgram)
	s.Up().Want(stack.Changes{"pet": "create"})
	mustAdd(t, s, random, "--include", "random_uuid")
	s.Program(`resources: {id: {type: "random:Uuid"}}`)
	if up := s.Try("up"); up.Err == nil || !strings.Contains(up.Messages(), "filter leaves out random:index/pet:Pet") {
		t.Errorf("a type that was left out gave %v, want an error that names the filter:\n%s", up.Err, up.Messages())
	}
}

func TestInstallReplaceAndUndo(t *testing.T) {
	t.Parallel()
	r := randomRegistry(t)
	s := stack.New(t, stack.Incumbent)
	s.Setenv("SSL_CERT_FILE", r.CertFile)
	trestle := filepath.Join(t.TempDir(), "trestle")
	for _, name := range []string{"trestle", "pulumi-resource-trestle"} {
		runIn(t, s, "cp", stack.Binary(t, name), filepath.Dir(trestle))
	}
	wantTrestle := func(want bool) {
		t.Helper()
		doctor := regexp.MustCompile(`Plugin terraform-provider .*`).FindString(runIn(t, s, trestle, "doctor"))
		if doctor == "" || strings.Contains(doctor, "not Trestle") == want {
			t.Fatalf("want Trestle: %t, but the doctor says %q", want, doctor)
		}
	}
	s.Setenv("PATH", filepath.Dir(stack.Tool(t, "bin/pulumi"))+string(os.PathListSeparator)+os.Getenv("PATH"))
	mustAdd(t, s, r.Host+"/acme/random", "3.9.0")
	s.Program(petProgram)
	s.Up().Want(stack.Changes{"pet": "create"})

	// Trestle finds the provider in the incumbent's cache.
	r.Requests()
	runIn(t, s, trestle, "install", "--replace")
	wantTrestle(true)
	s.Preview().Want(nil)
	if requests := r.Requests(); len(requests) > 0 {
		t.Errorf("want no requests, got %v", requests)
	}

	// The incumbent accepts a parameter that has checksums in it.
	mustAdd(t, s, r.Host+"/acme/random", "3.9.0")
	if len(checksumsIn(savedParameter(t, s))) == 0 {
		t.Error("nothing was pinned")
	}
	s.Up().Want(nil)
	runIn(t, s, trestle, "install", "--undo")
	wantTrestle(false)
	s.Preview().Want(nil)
}
