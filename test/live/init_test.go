//go:build live

package live

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	regaddr "github.com/opentofu/registry-address/v2"
	"golang.org/x/mod/modfile"

	"github.com/trestle-dev/trestle/internal/version"
	"github.com/trestle-dev/trestle/test/registry"
	"github.com/trestle-dev/trestle/test/stack"
)

// mirroredStack returns a stack in which the tools' providers install by address, from a filesystem mirror.
func mirroredStack(t *testing.T) *stack.Stack {
	t.Helper()
	s, mirror := stack.New(t, stack.Trestle), t.TempDir()
	noError(t, os.Symlink(stack.Tool(t, "env/plugins/*"), filepath.Join(mirror, regaddr.DefaultProviderRegistryHost.String())))
	s.Write("tofurc", "provider_installation {\n  filesystem_mirror { path = \""+mirror+"\" }\n}\n")
	s.Setenv("TF_CLI_CONFIG_FILE", filepath.Join(s.Dir, "tofurc"))
	s.Setenv("TF_REGISTRY_DISCOVERY_RETRY", "0") // `trestle init` looks for docs, and would wait on the dead proxy.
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

// An author works on a project from `trestle init`, in a git repository whose remote is a folder.
type author struct {
	t                   *testing.T
	dir, remote, mirror string
	// env has the user's environment, for the sake of Go's caches and its module proxy.
	env []string
}

// newAuthor starts the package chance, over the real random provider under an address of the mirror's.
func newAuthor(t *testing.T) *author {
	t.Helper()
	root := t.TempDir()
	a := &author{t: t, dir: filepath.Join(root, "pulumi-chance"), remote: filepath.Join(root, "remote"), mirror: filepath.Join(root, "mirror")}
	noError(t, os.CopyFS(filepath.Join(a.dir, "upstream-docs"), os.DirFS("testdata/sdk/docs")))
	a.releaseUpstream("3.9.0")
	config := filepath.Join(root, "tofurc")
	noError(t, os.WriteFile(config, fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror { path = %q }\n}\n", a.mirror), 0o600))
	a.env = append(os.Environ(),
		"TF_CLI_CONFIG_FILE="+config, "TRESTLE_CACHE_DIR="+filepath.Join(root, "cache"),
		"PATH="+filepath.Join(stack.Root(), "test", "live", "testdata", "github")+string(os.PathListSeparator)+os.Getenv("PATH"),
		"GOFLAGS=-buildvcs=false -ldflags=-s", "GOSUMDB=off",
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test", "EMAIL=test@example.com",
		"npm_config_offline=true", "npm_config_cache="+filepath.Join(root, "npm"),
		"TRESTLE="+stack.Binary(t, "trestle"), "TOOLS="+stack.ToolsDir(t), "REMOTE="+a.remote, "TAG=",
	)
	a.sh(`"$TRESTLE" init example.com/acme/random '~> 3.9' --provider-name chance --owner acme --dir . --docs upstream-docs
		git init --quiet --bare "$REMOTE"
		git init --quiet --initial-branch main
		git remote add origin "$REMOTE"`)
	return a
}

func (a *author) releaseUpstream(version string) {
	a.t.Helper()
	release := filepath.Join(a.mirror, "example.com", "acme", "random", version)
	noError(a.t, os.MkdirAll(release, 0o700))
	noError(a.t, os.Symlink(filepath.Dir(stack.Provider(a.t, "random")), filepath.Join(release, registry.Platform)))
}

// sh runs commands in the project, which must succeed and print each of want.
func (a *author) sh(script string, want ...string) string {
	a.t.Helper()
	cmd := exec.CommandContext(a.t.Context(), "bash", "-euo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = a.dir, a.env
	output, err := cmd.CombinedOutput()
	if err != nil {
		a.t.Fatalf("%s\n%v\n%s", script, err, output)
	}
	wantText(a.t, "the output of "+script, string(output), want...)
	return string(output)
}

// fails runs a command in the project, which must fail and print each of want.
func (a *author) fails(command string, want ...string) {
	a.t.Helper()
	a.sh("if "+command+"; then exit 1; fi", want...)
}

// user returns a project of somebody else's, who has the released plugin and not yet any SDK.
func (a *author) user(archive string) sdkProject {
	a.t.Helper()
	p := newSDKProject(a.t)
	p.Setenv("TF_CLI_CONFIG_FILE", filepath.Join(a.dir, "..", "tofurc"))
	p.Pulumi("plugin", "install", "resource", "chance", "0.1.0", "--file", archive)
	return p
}

// TestPublish3InitProjectIsPublished runs what the project's workflows run, short of the uploads.
func TestPublish3InitProjectIsPublished(t *testing.T) {
	t.Parallel()
	a := newAuthor(t)
	a.sh("cat trestle.yaml", "version: 3.9.0", "github://api.github.com/acme/pulumi-chance")
	a.sh("go mod tidy && make generate && git add --all && git commit --quiet --message First && git tag v0.1.0", "converted 1 of 1")

	t.Log("The first release.")
	a.sh("TAG=v0.1.0 make check-tag check publish-go", "trestle.lock is up to date", "no earlier release", "ok ")
	a.sh("cat sdk/python/acme_chance/pet.py", "import acme_chance as chance")
	archive := release(t, a.dir, "0.1.0")["pulumi-resource-chance"]

	a.sh(`ln -s "$TOOLS/node/node_modules" sdk/nodejs/ && make pack-nodejs && rm sdk/nodejs/node_modules`)
	a.user(archive).deployFromNPM(filepath.Join(a.dir, "dist", "nodejs", "acme-chance-0.1.0.tgz"))

	a.sh(`git clone --quiet --branch sdk/v0.1.0 "$REMOTE" ../tagged`)
	a.user(archive).deployFromGoModule(filepath.Join(a.dir, "..", "tagged", "sdk"), "v0.1.0")

	a.sh(`PATH="$TOOLS/env/bin:$PATH" make pack-python PYTHON_BUILD_FLAGS='--no-isolation --wheel'
		"$TOOLS/env/bin/python" -m zipfile --extract dist/python/acme_chance-0.1.0-py3-none-any.whl ../wheel
		cat ../wheel/acme_chance/pulumi-plugin.json ../wheel/acme_chance/pet.py ../wheel/*.dist-info/METADATA`,
		"github://api.github.com/acme/pulumi-chance", "class Pet(", "Description-Content-Type: text/markdown")
	wantEqual(t, "what packing has left for git to see", a.sh("git status --short"), "")

	t.Log("The upstream's next release is proposed.")
	a.releaseUpstream("3.10.0")
	a.sh("git push --quiet origin main && bash scripts/prepare-upgrade.sh")
	a.sh(`git clone --quiet --depth 1 --branch main "file://$REMOTE" ../proposer
		mkdir ../proposer/bin && mv bin/proposal ../proposer/bin/
		cd ../proposer && bash scripts/propose-upgrade.sh`,
		"gh pr create --head upgrade-3.10.0 --title Upgrade the upstream from 3.9.0 to 3.10.0", "gh workflow run ci.yml")
	a.sh(`git --git-dir "$REMOTE" show upgrade-3.10.0:trestle.yaml upgrade-3.10.0:trestle.lock`, "version: 3.10.0", `"version": "3.10.0"`)

	t.Log("Each check fails when it should.")
	a.sh(`printf 'exclude: [random_id]\nresources: {random_pet: {token: "chance:index/cat:Cat"}}\n' >> trestle.yaml`)
	a.fails("TAG=v0.2.0 make --keep-going check-tag check",
		"The tag v0.2.0 is not the version", "trestle.lock is out of date", "The SDKs are stale", "Undo what breaks users of v0.1.0",
		"chance:index/id:Id (resources.random_id) is gone")

	t.Log("A tag that was refused does not let its breaking change into the next release.")
	a.sh("git add --all && git commit --quiet --message Break && git tag v0.2.0")
	a.fails("TAG=v0.2.1 PLUGIN=bin/pulumi-resource-chance bash scripts/check-breaking.sh", "Undo what breaks users of v0.1.0")

	t.Log("A new major version may break users, and its Go SDK has a new path.")
	a.sh(`sed -i.old 's/^version: 0.1.0/version: 2.0.0/' trestle.yaml && make sdks check-breaking && cat sdk/go.mod`,
		"no earlier release of v2", "module github.com/acme/pulumi-chance/sdk/v2\n")
}

func TestWorkflowsPassActionlint(t *testing.T) {
	t.Parallel()
	s := stack.New(t, stack.Trestle)
	runIn(t, s, stack.Binary(t, "trestle"), "init", stack.Provider(t, "random"), "--dir", "usual")
	runIn(t, s, stack.Binary(t, "trestle"), "init", "example.com/terraform-provider-shop", "--sdkv2", "shop.Provider",
		"--dir", "full", "--language", "nodejs,python,go,dotnet,java")
	wantText(t, "the workflow", s.Read("full/.github/workflows/ci.yml"), "\n  dotnet:\n", "\n  java:\n")
	wantNoText(t, "the workflow", s.Read("usual/.github/workflows/ci.yml"), "dotnet", "java")

	shellcheck := stack.Tool(t, "env/bin/shellcheck")
	for _, project := range []string{stack.Root(), filepath.Join(s.Dir, "usual"), filepath.Join(s.Dir, "full")} {
		workflows, err := filepath.Glob(filepath.Join(project, ".github", "workflows", "*"))
		noError(t, err)
		runIn(t, s, stack.Tool(t, "env/bin/actionlint"), append([]string{"-shellcheck", shellcheck}, workflows...)...)
	}
	scripts, err := filepath.Glob(filepath.Join(s.Dir, "full", "scripts", "*"))
	noError(t, err)
	runIn(t, s, shellcheck, scripts...)
}
