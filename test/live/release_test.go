//go:build live

package live

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/trestle-dev/trestle/internal/terraform/install/plugins"
	"github.com/trestle-dev/trestle/test/stack"
)

// release has goreleaser check a project's config, and follow it for this platform alone.
// It returns the archives by the name of their plugin's program.
func release(t *testing.T, dir, version string) map[string]string {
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
	buildIn(t, dir, goreleaser, "release", "--snapshot", "--config", filepath.Join(elsewhere, "config.yaml"))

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
	archives := release(t, stack.Root(), version)
	for _, plugin := range []string{"trestle", "terraform-provider"} {
		s := bareStack(t)
		s.Pulumi("plugin", "install", "resource", plugin, version, "--file", archives["pulumi-resource-"+plugin])
		deployPet(t, s, plugin, version)
		trestle := filepath.Join(s.Home, "plugins", "resource-"+plugin+"-v"+version, "trestle")
		wantText(t, "the archive's command", runIn(t, bareStack(t), trestle, "install"), "serves trestle "+version)
		aws := filepath.Join(filepath.Dir(trestle), "pulumi-resource-aws")
		wantText(t, "the version of the archive's AWS plugin", runIn(t, s, aws, "-version"), plugins.NewestAWS)
	}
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
