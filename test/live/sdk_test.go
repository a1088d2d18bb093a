//go:build live

package live

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	modzip "golang.org/x/mod/zip"

	"github.com/trestle-dev/trestle/test/stack"
)

// An sdkProject is a stack's folder in which SDKs are generated, into sdk/, and compiled.
type sdkProject struct {
	*stack.Stack
	t *testing.T
}

// newSDKProject starts from testdata/sdk, whose texts are the kind that breaks generated code.
func newSDKProject(t *testing.T) sdkProject {
	t.Helper()
	p := sdkProject{stack.New(t, stack.Trestle), t}
	noError(t, os.CopyFS(p.Dir, os.DirFS("testdata/sdk")))
	p.Link(stack.Provider(t, "random"))
	p.Setenv("PATH", filepath.Dir(stack.Tool(t, "bin/pulumi"))+string(os.PathListSeparator)+os.Getenv("PATH"))
	return p
}

func (p sdkProject) run(env []string, program string, args ...string) string {
	p.t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(p.t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = p.Dir, env, &stderr
	output, err := cmd.Output()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s%s", cmd, err, output, &stderr)
	}
	return string(output)
}

func (p sdkProject) trestle(args ...string) string {
	p.t.Helper()
	return p.run(p.Env(), stack.Binary(p.t, "trestle"), args...)
}

// tsc checks the SDK and the files, strictly, and compiles them in place.
func (p sdkProject) tsc(include ...string) {
	p.t.Helper()
	noError(p.t, os.Symlink(stack.Tool(p.t, "node/node_modules"), filepath.Join(p.Dir, "node_modules")))
	p.compileTypeScript(append(include, "sdk/nodejs")...)
}

func (p sdkProject) compileTypeScript(include ...string) {
	p.t.Helper()
	modules := stack.Tool(p.t, "node/node_modules")
	config, err := json.Marshal(map[string]any{
		"include": include,
		"compilerOptions": map[string]any{
			"strict": true, "skipLibCheck": true, "target": "es2022", "module": "commonjs",
			"types": []string{"node"}, "typeRoots": []string{filepath.Join(modules, "@types")},
			"paths": map[string][]string{"@pulumi/openstack": {"./sdk/nodejs"}},
		},
	})
	noError(p.t, err)
	p.Write("tsconfig.json", string(config))
	p.run(p.Env(), "node", filepath.Join(modules, "typescript", "bin", "tsc"))
}

// goBuild builds with the dependencies of this repository, which are already compiled.
func (p sdkProject) goBuild(modulePath string, args ...string) {
	p.t.Helper()
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(stack.Root(), name))
		noError(p.t, err)
		p.Write(name, string(content))
	}
	if sdk, err := os.ReadFile(filepath.Join(p.Dir, "sdk", "go", "go.mod")); err == nil {
		p.run(nil, "go", "mod", "edit", "-replace", modfile.ModulePath(sdk)+"=./sdk/go")
	}
	p.run(nil, "go", "mod", "edit", "-module", modulePath)
	p.run(nil, "go", append([]string{"build", "-mod=mod", "-ldflags=-s -w"}, args...)...)
}

// deployFromNPM installs a packed SDK in the project, as a user would, and deploys testdata/sdk/deploy.ts with it.
func (p sdkProject) deployFromNPM(tarball string) {
	p.t.Helper()
	p.Write("package.json", "{}")
	p.run(p.Env(), "npm", "install", "--offline", "--no-audit", "--ignore-scripts", "--install-links=false",
		stack.Tool(p.t, "node/node_modules/@pulumi/pulumi"), tarball)
	p.compileTypeScript("deploy.ts")
	p.run(p.Env(), "node", "deploy.js")
	p.wantDeployed()
}

// deployFromGoModule packs the module in dir as a module proxy would, unpacks it in the project, and deploys
// testdata/sdk/deploy.go with it. It does not use a proxy, because Go's cache would keep the first run's code for good.
func (p sdkProject) deployFromGoModule(dir, version string) {
	p.t.Helper()
	goMod, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	noError(p.t, err)
	wantNoText(p.t, "the SDK's go.mod", string(goMod), "trestle-dev", "replace ")
	release := module.Version{Path: modfile.ModulePath(goMod), Version: version}
	var archive bytes.Buffer
	noError(p.t, modzip.CreateFromDir(&archive, release, dir))
	p.Write("sdk.zip", archive.String())
	noError(p.t, modzip.Unzip(filepath.Join(p.Dir, "sdk", "go"), release, filepath.Join(p.Dir, "sdk.zip")))

	p.goBuild("example.com/project", "-o", "deploy", "deploy.go")
	p.run(p.Env(), filepath.Join(p.Dir, "deploy"))
	p.wantDeployed()
}

func (p sdkProject) wantDeployed() {
	p.t.Helper()
	pet := p.State().Named("pet").ID
	if !regexp.MustCompile(`^\w+\+\w+\+\w+$`).MatchString(pet) {
		p.t.Errorf("the pet is called %q, want three words joined by +", pet)
	}
	wantEqual(p.t, "the stack's output", p.Outputs().Get("shuffled"), []any{pet})
}

// byteCompile takes a warning, as of a stray backslash, for an error.
func (p sdkProject) byteCompile(dirs ...string) {
	p.t.Helper()
	p.run(p.Env(), stack.Tool(p.t, "env/bin/python"), append([]string{"-W", "error", "-m", "compileall", "-q"}, dirs...)...)
}

func TestPublish1PackedSDKsDeploy(t *testing.T) {
	t.Parallel()
	for language, deploy := range map[string]func(p sdkProject, sdk string){
		"nodejs": func(p sdkProject, sdk string) {
			noError(p.t, os.Symlink(stack.Tool(p.t, "node/node_modules"), filepath.Join(sdk, "node_modules")))
			p.run(p.Env(), "npm", "pack", "--offline", sdk)
			noError(p.t, os.RemoveAll(sdk))
			p.deployFromNPM("./acme-chance-1.2.3.tgz")
		},
		"go": func(p sdkProject, sdk string) { p.deployFromGoModule(sdk, "v1.2.3") },
	} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			p, elsewhere := newSDKProject(t), t.TempDir()
			p.trestle("sdk", "trestle.yaml", "--owner", "acme", "--language", language, "--out", elsewhere)
			noError(t, os.RemoveAll(filepath.Join(p.Dir, "docs"))) // A deployment must not need them.
			deploy(p, filepath.Join(elsewhere, language))
		})
	}
}

func TestPythonSDKCompiles(t *testing.T) {
	t.Parallel()
	p := newSDKProject(t)
	p.trestle("sdk", "trestle.yaml", "--language", "python")
	wantText(t, "the SDK", p.Read("sdk/python/pulumi_chance/pet.py"), "class Pet(", "rex = chance.Pet(", "pulumi import chance:")
	p.byteCompile("sdk")
}

func TestSDKsOfCompiledProvider(t *testing.T) {
	t.Parallel()
	p := newSDKProject(t)
	p.Setenv("PATH", filepath.Dir(stack.Binary(t, "trestle")))
	p.Write("schema.json", p.run(p.Env(), stack.Build(t, "test/live/testdata/pulumi-resource-chance"), "-schema"))

	p.trestle("sdk", "schema.json")
	wantNoText(t, "the SDK", p.Read("sdk/nodejs/utilities.ts"), "baseProviderName")
	wantText(t, "the SDK", p.Read("sdk/go/chance/pet.go"), "pulumi import chance:")
	p.tsc()
	p.goBuild("example.com/pulumi-chance", "./sdk/go/...")
	p.byteCompile("sdk/python")
}
