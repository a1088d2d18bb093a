//go:build live

package live

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/stack"
)

func TestLinkedDemo(t *testing.T) {
	t.Parallel()
	binary := stack.Build(t, "examples/demo/pulumi-resource-notes")
	s := stack.New(t, stack.Trestle)
	s.Install("notes", "1.0.0", binary)
	s.Setenv("NOTES_FOLDER", "desk")
	const program = `
resources:
  recipe: {type: "notes:Note", properties: {text: Pancakes}}
  errands:
    type: notes:Checklist
    properties:
      name: errands
      items: [{text: "Read ${recipe.file}", done: false}]
`
	s.Program(program)
	wantEqual(t, "what the user is told", s.Up().Want(each("create", "recipe", "errands")).Messages(), "")
	file := s.State().Named("recipe").Outputs["file"].(string)
	wantEqual(t, "the files", s.Read("desk/"+file)+s.Read("desk/errands.md"), "Pancakes\n- [ ] Read "+file+"\n")

	s.Program(edited(t, program, "Pancakes", "Waffles", "done: false", "done: true"))
	s.Up().Want(each("update", "recipe", "errands"))
	s.Preview("--refresh").Want(nil)
	s.Destroy().Want(each("delete", "recipe", "errands"))
	wantEmptyFolder(t, filepath.Join(s.Dir, "desk"))

	var printed, served any
	noError(t, json.Unmarshal(reprinted(t, printedBy(t, binary, "-schema")), &printed))
	noError(t, json.Unmarshal([]byte(s.Pulumi("package", "get-schema", binary)), &served))
	wantEqual(t, "the schema", printed, served)
}

// printedBy runs a compiled provider with a flag.
func printedBy(t *testing.T, binary, flag string) []byte {
	t.Helper()
	cmd := exec.Command(binary, flag)
	cmd.Env = stack.OfflineEnv(t.TempDir())
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return output
}

func TestLinkedOpenStack(t *testing.T) {
	t.Parallel()
	binary := buildOpenStack(t)
	spec := parseSchema(t, printedBy(t, binary, "-schema"))
	wantEqual(t, "the diagnostics of binding", bind(t, spec), []string(nil))
	const volume = "openstack:blockstorage/volumeV3:VolumeV3"
	wantEqual(t, "the type of a size", spec.Resources[volume].InputProperties["size"].Type, "integer")
	wantEqual(t, "whether a zone replaces", spec.Resources[volume].InputProperties["availabilityZone"].WillReplaceOnChanges, true)

	var logins atomic.Int32
	keystone := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost || r.URL.Path != "/v3/auth/tokens" {
			http.NotFound(w, r)
			return
		}
		logins.Add(1)
		w.Header().Set("X-Subject-Token", "token")
		w.WriteHeader(http.StatusCreated)
		fmt.Fprint(w, `{"token": {"expires_at": "2999-01-01T00:00:00Z", "catalog": []}}`)
	}))
	defer keystone.Close()

	s := stack.New(t, stack.Trestle)
	s.Install("openstack", "3.4.0", binary)
	s.Program(`
resources:
  cloud:
    type: pulumi:providers:openstack
    properties: {authUrl: "` + keystone.URL + `/v3", userName: test, password: test, tenantName: test, delayedAuth: false}
  disk: {type: "` + volume + `", properties: {size: 3}, options: {provider: "${cloud}"}}
`)
	wantEqual(t, "what the user is told", s.Preview().Want(each("create", "disk")).Messages(), "")
	wantEqual(t, "logins", logins.Load(), int32(1))
}

// buildOpenStack builds in a workspace, so that the product's go.mod need not know of the provider.
func buildOpenStack(t *testing.T) string {
	t.Helper()
	const name = "pulumi-resource-openstack"
	binary := filepath.Join(stack.Root(), "bin", "test", name)
	env := append(os.Environ(), "GOWORK="+filepath.Join(t.TempDir(), "go.work"))
	for _, args := range [][]string{
		{"work", "init", stack.Root(), filepath.Join(stack.Root(), "tools", "openstack")},
		{"build", "-ldflags", "-s -w", "-o", binary, "./testdata/" + name},
	} {
		cmd := exec.Command("go", args...)
		cmd.Env = env
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, output)
		}
	}
	return binary
}

func TestMappingForConvertersIsTheIncumbents(t *testing.T) {
	t.Parallel()
	for name, args := range map[string][]string{
		"tls":        {stack.Provider(t, "tls")},
		"external":   {stack.Provider(t, "external")},
		"postgresql": {stack.Provider(t, "postgresql")},
		"kubernetes": {stack.Provider(t, "kubernetes")},
		"notes":      {stack.Build(t, "examples/demo/terraform-provider-notes")},
		"random":     {stack.Provider(t, "random"), "--provider-name", "chance"},
	} {
		t.Run(name, func(t *testing.T) {
			link := filepath.Join(t.TempDir(), "terraform-provider-"+name)
			noError(t, os.Symlink(args[0], link))
			args[0] = link
			wantEqual(t, "the answers", converterMapping(t, stack.Trestle, args), converterMapping(t, stack.Incumbent, args))
		})
	}
}

var deprecation = regexp.MustCompile(`"deprecated":"([^"\\]|\\.)*"`)

// converterMapping returns a plugin's answers to what a converter may ask.
func converterMapping(t *testing.T, plugin stack.Plugin, args []string) map[string]any {
	t.Helper()
	p, err := enginetest.Binary(plugin.Binary(t), stack.OfflineEnv(t.TempDir())).Connect(t.Context())
	noError(t, err)
	defer p.Close()
	noError(t, p.ParameterizeArgs(t.Context(), args...))

	answers := map[string]any{}
	for _, key := range []string{"terraform", "tf", "other"} {
		list, err := p.GetMappings(t.Context(), &pulumirpc.GetMappingsRequest{Key: key})
		noError(t, err)
		reply, err := p.GetMapping(t.Context(), &pulumirpc.GetMappingRequest{Key: key})
		noError(t, err)
		var data any
		if text := string(reply.GetData()); text != "" {
			// Unlike its compiled providers, the incumbent's plugin calls a set a list and gives no reason for a deprecation.
			text = deprecation.ReplaceAllString(strings.ReplaceAll(text, `"type":7`, `"type":5`), `"deprecated":"Deprecated"`)
			noError(t, json.Unmarshal([]byte(text), &data))
			// This release of the incumbent has no functions. TestHCL in test/cases checks ours.
			delete(data.(map[string]any), "functions")
			delete(data.(map[string]any)["provider"].(map[string]any), "functions")
		}
		answers[key] = []any{list.GetProviders(), reply.GetProvider(), data}
	}
	return answers
}
