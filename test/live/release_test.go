//go:build live

package live

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/trestle-dev/trestle/internal/terraform/install/plugins"
	"github.com/trestle-dev/trestle/test/stack"
)

// release has goreleaser check a project's config, and follow it for this platform alone.
// It returns the archives by the name of their plugin's program. The env holds settings of the build, as KEY=value.
func release(t *testing.T, dir, version string, env ...string) map[string]string {
	t.Helper()
	goreleaser, dist := stack.Tool(t, "env/bin/goreleaser"), t.TempDir()
	text, err := os.ReadFile(filepath.Join(dir, ".goreleaser.yaml"))
	noError(t, err)
	// The check wants a repository with a remote, which a checkout need not have.
	elsewhere := t.TempDir()
	buildIn(t, elsewhere, "git", "init")
	buildIn(t, elsewhere, "git", "remote", "add", "origin", "https://example.com/acme/project.git")
	buildIn(t, elsewhere, goreleaser, "check", filepath.Join(dir, ".goreleaser.yaml"))

	var config map[string]any
	noError(t, yaml.Unmarshal(text, &config))
	for _, entry := range config["builds"].([]any) {
		build := entry.(map[string]any)
		wantEqual(t, "the platforms", fmt.Sprint(build["goos"], build["goarch"]), "[linux darwin windows] [amd64 arm64]")
		build["goos"], build["goarch"] = []string{runtime.GOOS}, []string{runtime.GOARCH}
	}
	config["dist"], config["snapshot"] = dist, map[string]string{"version_template": version}
	text, err = yaml.Marshal(config)
	noError(t, err)
	noError(t, os.WriteFile(filepath.Join(elsewhere, "config.yaml"), text, 0o600))
	release := []string{goreleaser, "release", "--snapshot", "--config", filepath.Join(elsewhere, "config.yaml")}
	buildIn(t, dir, "env", slices.Concat(env, release)...)

	checksums, err := os.ReadFile(filepath.Join(dist, "checksums.txt"))
	noError(t, err)
	archives := map[string]string{}
	for line := range strings.Lines(string(checksums)) {
		sum, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		content, err := os.ReadFile(filepath.Join(dist, name))
		noError(t, err)
		wantEqual(t, "the checksum of "+name, sum, fmt.Sprintf("%x", sha256.Sum256(content)))
		program, ok := strings.CutSuffix(name, "-v"+version+"-"+runtime.GOOS+"-"+runtime.GOARCH+".tar.gz")
		if !ok {
			t.Fatalf("Pulumi would not ask for an archive called %s", name)
		}
		archives[program] = filepath.Join(dist, name)
	}
	return archives
}

// bareStack returns a stack whose Pulumi home has no plugin.
func bareStack(t *testing.T) *stack.Stack {
	t.Helper()
	s := mirroredStack(t)
	noError(t, os.RemoveAll(filepath.Join(s.Home, "plugins")))
	return s
}

func deployPet(t *testing.T, s *stack.Stack, plugin, version string) {
	t.Helper()
	s.Pulumi("package", "add", plugin+"@"+version, "hashicorp/random", "3.9.0")
	wantEqual(t, "the version that the plugin reports", s.Package("random").Version, version)
	s.Program(petProgram)
	s.Up().Want(each("create", "pet"))
}

func TestInstallFromRelease(t *testing.T) {
	t.Parallel()
	const version = "9.8.7"
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	downloadURL := server.URL + "/v${VERSION}"
	archives := release(t, stack.Root(), version, "TRESTLE_DOWNLOAD_URL="+downloadURL)
	dist := filepath.Dir(archives["pulumi-resource-trestle"])
	mux.Handle("/v"+version+"/", http.StripPrefix("/v"+version, http.FileServer(http.Dir(dist))))

	t.Run("fresh checkout", func(t *testing.T) { testFreshCheckout(t, version, downloadURL) })
	t.Run("GitHub action", func(t *testing.T) { testAction(t, version, server.URL+"/v"+version, dist) })
	t.Run("in the incumbent's place", func(t *testing.T) {
		const plugin = "terraform-provider"
		s := bareStack(t)
		s.Pulumi("plugin", "install", "resource", plugin, version, "--file", archives["pulumi-resource-"+plugin])
		deployPet(t, s, plugin, version)
		wantNoText(t, "the SDK of a plugin that is not ours to publish", s.Read(petSDK), server.URL)
		wantWholeArchive(t, s, plugin, version)
	})
}

const petSDK = "sdks/random/random-3.9.0.yaml"

// wantWholeArchive checks the programs that came with a plugin.
func wantWholeArchive(t *testing.T, s *stack.Stack, plugin, version string) {
	t.Helper()
	trestle := filepath.Join(s.Home, "plugins", "resource-"+plugin+"-v"+version, "trestle")
	wantText(t, "the archive's command", runIn(t, bareStack(t), trestle, "install"), "serves trestle "+version, "--server")
	aws := filepath.Join(filepath.Dir(trestle), "pulumi-resource-aws")
	wantText(t, "the version of the archive's AWS plugin", runIn(t, s, aws, "-version"), plugins.NewestAWS)
}

// testFreshCheckout has Pulumi download the plugin, each time into an empty Pulumi home.
func testFreshCheckout(t *testing.T, version, downloadURL string) {
	s := bareStack(t)
	s.Setenv("PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION", "false")
	emptyHome := func() {
		noError(t, os.RemoveAll(s.Home))
		s.Pulumi("stack", "select", "test")
	}
	s.Pulumi("package", "add", "--server", downloadURL, "trestle@"+version, "hashicorp/random", "3.9.0")
	s.Program(petProgram)

	emptyHome()
	s.Pulumi("install")
	s.Up().Want(each("create", "pet"))
	wantWholeArchive(t, s, "trestle", version)

	t.Log("Without --server, the SDK names the address all the same, and a deployment downloads the plugin.")
	s.Write("Pulumi.yaml", "name: project\nruntime: yaml\n")
	output, err := s.TryPulumi("package", "add", "trestle@"+version, "hashicorp/random", "3.9.0")
	noError(t, err)
	wantText(t, "the advice", output, "--server '"+downloadURL+"'")
	wantText(t, "the SDK", s.Read(petSDK), downloadURL)
	emptyHome()
	s.Preview().Want(nil)
}

// testAction runs the action's one step as a runner would.
func testAction(t *testing.T, version, url, dist string) {
	s, temp := bareStack(t), t.TempDir()
	for key, value := range map[string]string{
		"VERSION": "v" + version, "DOWNLOAD_URL": url, "RUNNER_TEMP": temp, "GITHUB_PATH": filepath.Join(s.Dir, "path"),
		"RUNNER_OS":   map[string]string{"linux": "Linux", "darwin": "macOS"}[runtime.GOOS],
		"RUNNER_ARCH": map[string]string{"amd64": "X64", "arm64": "ARM64"}[runtime.GOARCH],
	} {
		s.Setenv(key, value)
	}
	script := filepath.Join(stack.Root(), ".github", "action", "install.sh")
	runIn(t, s, "bash", script)
	onPath := strings.TrimSpace(s.Read("path"))
	wantEqual(t, "the programs on PATH", runIn(t, s, "ls", onPath), "trestle\n")
	wantText(t, "the doctor", runIn(t, s, filepath.Join(onPath, "trestle"), "doctor"), "resource-trestle-v"+version)

	checksums := filepath.Join(dist, "checksums.txt")
	runIn(t, s, "sed", "-i.old", "s/^[0-9a-f]\\{8\\}/00000000/", checksums)
	wantText(t, "the refusal", runIn(t, s, "bash", "-c", `! bash "$0"`, script), "does not match checksums.txt")
}

func TestInstallFromGit(t *testing.T) {
	t.Parallel()
	s, clone := bareStack(t), t.TempDir()
	buildIn(t, clone, "git", "clone", "file://"+filepath.ToSlash(stack.Root()), ".")
	buildIn(t, clone, "make", "build")
	trestle := filepath.Join(clone, "bin", "trestle")
	runIn(t, s, trestle, "install")
	version := strings.TrimPrefix(strings.TrimSpace(runIn(t, s, trestle, "--version")), "trestle version ")
	noError(t, os.RemoveAll(clone)) // What is installed must not need it.
	deployPet(t, s, "trestle", version)
}
