//go:build live

package live

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/test/stack"
)

// upstreamWarnings are those that only a rename could silence: this provider has both sslmode and ssl_mode.
var upstreamWarnings = map[string][]string{"postgresql": {
	`#/config/variables/sslmode: property name conflicts with "sslMode": both reduce to "sslmode"`,
	`#/provider/inputProperties/sslmode: property name conflicts with "sslMode": both reduce to "sslmode"`,
	`#/provider/properties/sslmode: property name conflicts with "sslMode": both reduce to "sslmode"`,
}}

// TestWholeSchemas checks that each real provider's schema binds with no warning, and is the incumbent's.
func TestWholeSchemas(t *testing.T) {
	t.Parallel()
	for _, name := range []string{
		"aws", "google", "azurerm", "kubernetes", "gitlab", "postgresql",
		"archive", "cloudinit", "external", "http", "local", "null", "random", "time", "tls",
	} {
		t.Run(name, func(t *testing.T) {
			binary := stack.Provider(t, name)
			// With no version in its name, the binary gives the package version that the incumbent always does.
			link := filepath.Join(t.TempDir(), "terraform-provider-"+name)
			noError(t, os.Symlink(binary, link))
			ours := parseSchema(t, trestleSchema(t, link))
			for _, difference := range compareSchemas(parseSchema(t, incumbentSchema(t, binary)), ours) {
				t.Error(difference)
			}
			wantEqual(t, "the diagnostics of binding", bind(t, ours), upstreamWarnings[name])
		})
	}
}

func TestSchemaCommandAgreesWithPlugin(t *testing.T) {
	t.Parallel()
	s := stack.New(t, stack.Trestle)
	for name, args := range map[string][]string{
		"protocol 5": {stack.Provider(t, "tls")},
		"protocol 6": {stack.Build(t, "examples/demo/terraform-provider-notes")},
		"flags":      {stack.Provider(t, "random"), "--exclude", "random_pet,random_id", "--provider-name", "chance"},
	} {
		// The CLI prints what it has parsed, so both go through Pulumi's own type.
		var printed, served any
		noError(t, json.Unmarshal(reprinted(t, trestleSchema(t, args...)), &printed))
		noError(t, json.Unmarshal(getSchema(s, stack.Trestle, args...), &served))
		wantEqual(t, name, printed, served)
	}
}

func TestPackageFlags(t *testing.T) {
	t.Parallel()
	s := stack.New(t, stack.Trestle)
	s.Add(stack.Provider(t, "random"), "--include", "random_pet,random_id", "--provider-name", "chance")
	s.Program(`resources: {pet: {type: "chance:Pet"}}`)
	s.Up().Want(each("create", "pet"))

	s.Program(`resources: {uuid: {type: "chance:Uuid"}}`)
	wantText(t, "the preview of a type left out", s.Try("preview").Messages(), `unable to find resource type "chance:Uuid"`)
}

func parseSchema(t *testing.T, text []byte) *schema.PackageSpec {
	t.Helper()
	var spec schema.PackageSpec
	noError(t, json.Unmarshal(text, &spec))
	return &spec
}

func reprinted(t *testing.T, text []byte) []byte {
	t.Helper()
	text, err := json.Marshal(parseSchema(t, text))
	noError(t, err)
	return text
}

// bind returns the errors and warnings of binding a schema, sorted.
func bind(t *testing.T, spec *schema.PackageSpec) (messages []string) {
	t.Helper()
	_, diagnostics, err := schema.BindSpec(*spec, schema.NewNullLoader(), schema.ValidationOptions{})
	noError(t, err)
	for _, diagnostic := range diagnostics {
		messages = append(messages, diagnostic.Summary)
	}
	slices.Sort(messages)
	return messages
}

// trestleSchema runs `trestle schema`, which must have nothing to complain of.
func trestleSchema(t *testing.T, args ...string) []byte {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(stack.Binary(t, "trestle"), append([]string{"schema"}, args...)...)
	cmd.Env, cmd.Stderr = stack.OfflineEnv(t.TempDir()), &stderr
	output, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return output
}

func getSchema(s *stack.Stack, plugin stack.Plugin, args ...string) []byte {
	name, release := plugin.Source()
	return []byte(s.Pulumi(append([]string{"package", "get-schema", name + "@" + release, "--"}, args...)...))
}

// incumbentSchema keeps each schema for as long as neither binary changes, since AWS takes a minute.
func incumbentSchema(t *testing.T, provider string) []byte {
	t.Helper()
	key := sha256.New()
	for _, binary := range []string{stack.Incumbent.Binary(t), provider} {
		info, err := os.Stat(binary)
		noError(t, err)
		fmt.Fprintln(key, binary, info.Size(), info.ModTime().UnixNano())
	}
	kept := filepath.Join(stack.ToolsDir(t), "schemas", fmt.Sprintf("%s-%x.json", filepath.Base(provider), key.Sum(nil)[:8]))
	if text, err := os.ReadFile(kept); err == nil {
		return text
	}

	s := stack.New(t, stack.Incumbent)
	text := getSchema(s, stack.Incumbent, s.Link(provider))
	noError(t, os.MkdirAll(filepath.Dir(kept), 0o755))
	noError(t, os.WriteFile(kept+".part", text, 0o644))
	noError(t, os.Rename(kept+".part", kept))
	return text
}
