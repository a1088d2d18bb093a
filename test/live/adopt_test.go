//go:build live

package live

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"

	"github.com/trestle-dev/trestle/internal/version"
	"github.com/trestle-dev/trestle/test/stack"
)

// An heir is a project that adopts a state.
type heir struct {
	sdkProject
	from infrastructure
}

func newHeir(t *testing.T, s *stack.Stack, from infrastructure) heir {
	t.Helper()
	mirrorIn(t, filepath.Dir(s.Dir))
	s.Setenv("PATH", filepath.Dir(stack.Tool(t, "bin/pulumi"))+string(os.PathListSeparator)+os.Getenv("PATH"))
	return heir{sdkProject{s, t}, from}
}

func (h heir) tryAdopt(answer string, flags ...string) (string, error) {
	cmd := exec.CommandContext(h.t.Context(), stack.Binary(h.t, "trestle"), append([]string{"adopt", h.from.stateFile()}, flags...)...)
	cmd.Dir, cmd.Env, cmd.Stdin = h.Dir, h.Env(), strings.NewReader(answer)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (h heir) adopt(answer string, flags ...string) string {
	h.t.Helper()
	output, err := h.tryAdopt(answer, flags...)
	if err != nil {
		h.t.Fatalf("trestle adopt: %v\n%s", err, output)
	}
	return output
}

// stored returns every file of the project, the backend and the Pulumi home.
func stored(t *testing.T, s *stack.Stack) string {
	t.Helper()
	var all strings.Builder
	noError(t, filepath.WalkDir(filepath.Dir(s.Dir), func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(file)
		all.Write(content)
		return err
	}))
	return all.String()
}

func TestAdopt(t *testing.T) {
	t.Parallel()
	from := applied(t, "adopt/small")
	before := from.stateText()
	t.Cleanup(func() { wantEqual(t, "the Terraform state", from.stateText(), before) })
	for name, test := range map[string]func(heir){
		"yaml": testAdoptIntoYAML, "beside a program": testAdoptBesideProgram, "state alone": testAdoptStateAlone,
		"nodejs": testAdoptIntoNode, "python": testAdoptIntoPython, "go": testAdoptIntoGo,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newHeir(t, stack.New(t, stack.Trestle), from))
		})
	}
}

var smallNames = []string{"main", "each-plain", "each-x", "text"}

func testAdoptIntoYAML(h heir) {
	t, made := h.t, h.from.attributes()
	password, key := made["random_password"]["result"].(string), strings.Split(made["tls_private_key"]["private_key_pem"].(string), "\n")[1]

	t.Log("A no changes nothing.")
	untouched := h.Read("Pulumi.yaml") + h.Read("Pulumi.test.yaml") + h.Checkpoint()
	shown, err := h.tryAdopt("n\n")
	wantEqual(t, "whether it failed", err != nil, true)
	wantText(t, "the question", shown, "random_password.main", "random 3.9.0", "data.tls_public_key.main", "terraform_data.marker", "Go ahead?")
	wantEqual(t, "the project", h.Read("Pulumi.yaml")+h.Read("Pulumi.test.yaml")+h.Checkpoint(), untouched)

	h.Write("empty.hcl", "")
	shown, _ = h.tryAdopt("", "--yes", "--lock-file", "empty.hcl")
	wantText(t, "the error", shown, "the lock file has no entry for")

	shown = h.adopt("y\n")
	h.Preview().Want(nil)
	program := h.Read("Main.yaml")
	wantText(t, "the program", program, "password: ${passwordMain.result}", "privateKeyPem: ${privateKeyMain.privateKeyPem}", "prefix: ${petMain.id}-", "pet: ${petMain.id}")
	wantNoText(t, "what is stored or shown", stored(t, h.Stack)+shown, "planted-secret", password, key)

	t.Log("A run that failed at its last step can be repeated, and one that finished has nothing to do.")
	wantText(t, "the second run", h.adopt(""), "nothing to adopt")
	h.Pulumi("stack", "rm", "--force", "--yes", "--preserve-config")
	h.Pulumi("stack", "init", "test")
	config := h.Read("Pulumi.test.yaml")
	h.adopt("", "--yes")
	wantEqual(t, "the config and program", h.Read("Pulumi.test.yaml")+h.Read("Main.yaml"), config+program)

	t.Log("Another state's password has the same name and id, and must not pass for this one.")
	other := h
	other.from.dir = t.TempDir()
	noError(t, os.WriteFile(other.from.stateFile(), []byte(strings.ReplaceAll(h.from.stateText(), password, "another-password")), 0o600))
	shown, _ = other.tryAdopt("", "--yes")
	wantText(t, "the error", shown, "random_password.main would be named main", "with other values")

	h.Program(edited(t, program, "validityPeriodHours: 240", "validityPeriodHours: 240\n      earlyRenewalHours: 1") + "  password: ${passwordMain.result}\n")
	wantEqual(t, "the updated resource", h.Up().Want(each("update", "main")).Messages(), "")
	wantEqual(t, "the password", h.Outputs()["password"], password)
	h.Destroy().Want(each("delete", smallNames...))
}

func testAdoptBesideProgram(h heir) {
	t := h.t
	h.Add(stack.Provider(t, "random"))
	own := h.Read("Pulumi.yaml") + "resources: {own: {type: 'random:Pet'}}\n"
	h.Write("Pulumi.yaml", own)
	h.Pulumi("config", "set", "--plaintext", "token", "mine")
	h.Up()

	h.Write("adopted/Main.yaml", "# mine\n")
	shown, err := h.tryAdopt("", "--yes")
	wantEqual(t, "whether it failed", err != nil, true)
	wantText(t, "the error", shown, "Main.yaml is in the way")

	wantText(t, "the plan", h.adopt("", "--yes", "--out", "more.txt"), "merge it into your program")
	wantEqual(t, "the user's file and setting", h.Read("adopted/Main.yaml")+h.Pulumi("config", "get", "token"), "# mine\nmine\n")
	wantText(t, "an update without the new program", h.Try("up").Messages(), "protect")

	h.Program(edited(t, h.Read("more.txt"), "resources:\n", "resources:\n  own: {type: 'random:Pet'}\n"))
	h.Up().Want(nil)
	h.Destroy().Want(each("delete", append(smallNames, "own")...))
}

// testAdoptStateAlone adopts a state that has no .tf files beside it, and in which one object is tainted.
func testAdoptStateAlone(h heir) {
	t, original := h.t, h.from
	h.from.dir = t.TempDir()
	noError(t, os.WriteFile(h.from.stateFile(), []byte(original.stateText()), 0o600))
	original.t = t
	original.tofu("taint", "-state", h.from.stateFile(), "random_uuid.text")

	shown := h.adopt("", "--yes")
	wantText(t, "the report", shown, "random_uuid.text: it is tainted")
	wantNoText(t, "what is stored or shown", stored(t, h.Stack)+shown, "planted-secret")
	h.Up().Want(each("replace", "text"))
}

// packages names the types in use, by provider. A package is limited to them, which keeps its SDK small.
type packages map[string][]string

var smallPackages = packages{
	"random": {"random_id", "random_password", "random_pet", "random_uuid"},
	"tls":    {"tls_private_key", "tls_self_signed_cert"},
}

// source returns the arguments that name a package, to `trestle sdk` and in Pulumi.yaml.
func (p packages) source(name string) []string {
	return []string{"hashicorp/" + name, "--include", strings.Join(p[name], ",")}
}

// adoptInto names the packages in the project beforehand, as installing them needs the language's host.
func (h heir) adoptInto(runtime string, used packages) {
	h.t.Helper()
	project := "name: project\nruntime: " + runtime + "\n"
	declared := "packages:\n"
	for name := range used {
		parameters, err := json.Marshal(used.source(name))
		noError(h.t, err)
		declared += fmt.Sprintf("  %s: {source: trestle, version: %s, parameters: %s}\n", name, version.Version, parameters)
	}
	h.Write("Pulumi.yaml", project+declared)
	h.adopt("", "--yes")
	h.Write("Pulumi.yaml", project)
}

// generateSDK returns the folder of a package's SDK.
func (h heir) generateSDK(language, name string, used packages) string {
	h.t.Helper()
	h.trestle(append([]string{"sdk", "--language", language, "--out", name}, used.source(name)...)...)
	return filepath.Join(h.Dir, name, language)
}

func (h heir) copyIn(name string) {
	h.t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", "adopt", name))
	noError(h.t, err)
	h.Write(name, string(content))
}

// previewInNode adopts into TypeScript, and returns how many steps of each kind the first preview has.
func (h heir) previewInNode(used packages) string {
	h.t.Helper()
	h.adoptInto("nodejs", used)
	var imports []string
	for name := range used {
		imports = append(imports, "@pulumi/"+name, h.generateSDK("nodejs", name, used))
	}
	modules, err := fs.Glob(os.DirFS(h.Dir), "modules/*.ts")
	noError(h.t, err)
	for _, file := range append(modules, "index.ts") {
		h.Write(file, strings.NewReplacer(imports...).Replace(h.Read(file)))
	}
	h.copyIn("preview.ts")
	h.tsc("preview.ts")
	return h.run(h.Env(), "node", "preview.js")
}

// previewInGo adopts into Go, and returns how many steps of each kind the first preview has.
func (h heir) previewInGo(used packages) string {
	h.t.Helper()
	h.adoptInto("go", used)
	for name := range used {
		// The SDKs become packages of the program's own module, under the paths that it imports.
		sdk := h.generateSDK("go", name, used)
		goMod, err := os.ReadFile(filepath.Join(sdk, "go.mod"))
		noError(h.t, err)
		noError(h.t, os.Remove(filepath.Join(sdk, "go.mod")))
		noError(h.t, os.Rename(sdk, filepath.Join(h.Dir, strings.TrimPrefix(modfile.ModulePath(goMod), sdkModule))))
	}
	h.Write("main.go", edited(h.t, h.Read("main.go"), "pulumi.Run(", "preview("))
	h.copyIn("preview.go")
	// Optimizing the SDKs would take several times as long as all the rest.
	h.goBuild(sdkModule, "-gcflags", sdkModule+"/...=-N -l -dwarf=false", "-o", "preview", ".")
	return h.run(h.Env(), filepath.Join(h.Dir, "preview"))
}

const sdkModule = "github.com/pulumi/pulumi-terraform-provider/sdks/go"

const allSame = `{"same":8}` + "\n"

func testAdoptIntoNode(h heir) {
	wantText(h.t, "the preview", h.previewInNode(smallPackages), allSame)
}

func testAdoptIntoGo(h heir) { wantText(h.t, "the preview", h.previewInGo(smallPackages), allSame) }

func testAdoptIntoPython(h heir) {
	h.adoptInto("python", smallPackages)
	h.copyIn("texts.py")
	var texts any
	noError(h.t, json.Unmarshal([]byte(h.run(h.Env(), stack.Tool(h.t, "env/bin/python"), "-W", "error", "texts.py")), &texts))
	wantEqual(h.t, "the texts", texts, h.from.attributes()["random_uuid"]["keepers"])
}
