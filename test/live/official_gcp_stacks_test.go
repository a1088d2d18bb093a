//go:build live

package live

import (
	"encoding/json"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/version"
	"github.com/trestle-dev/trestle/test/stack"
)

// gcpRules is all that the recorded stacks need beside the derived rules.
const gcpRules = `
incumbentInputs: true
`

// previewRecordedGCPStacks previews every resource of stacks that the official plugin wrote, on the package that has
// this schema. The objects exist nowhere, so a proxy answers each read with the stored state.
func previewRecordedGCPStacks(t *testing.T, s *stack.Stack, schema string) {
	t.Helper()
	var pkg struct{ Parameterization struct{ Parameter []byte } }
	noError(t, json.Unmarshal([]byte(schema), &pkg))
	// Google's library does not use the proxy for its metadata service.
	env := append(s.Env(), "GCE_METADATA_HOST=127.0.0.1:9")
	env = append(env, "TF_REATTACH_PROVIDERS="+stack.EchoReads(t, "hashicorp/google", stack.Provider(t, "google"), env))
	binary := stack.Binary(t, "pulumi-resource-trestle")
	plugin := enginetest.Plugin{Name: "trestle", Version: version.Version}
	plugin.Package = &enginetest.Package{Name: "gcp", Version: "9.25.0", Parameter: pkg.Parameterization.Parameter}
	plugin.Command = func() *exec.Cmd {
		cmd := exec.Command(binary)
		cmd.Dir, cmd.Env = s.Dir, env
		return cmd
	}

	providers, resources := readRecordedStacks(t, "gcp")
	previewed, updated, emptyFolder := 0, 0, t.TempDir()
	for _, provider := range providers {
		client := configureGCP(t, plugin, provider)
		stackName, _, _ := strings.Cut(provider.URN, "::")
		for _, r := range resources {
			if !strings.HasPrefix(r.URN, stackName+"::") {
				continue
			}
			previewed++
			for _, stored := range []stack.Values{r.Inputs, r.Outputs} {
				if archive, isArchive := stored["source"].(map[string]any); isArchive {
					archive["path"] = emptyFolder // The recorded folder was on another machine. Its hash stays.
				}
			}
			changes, err := r.preview(t, client) // It refuses a replacement.
			if err != nil {
				t.Errorf("%s: %v", r.URN, err)
			}
			if len(changes) > 0 {
				updated++
				t.Logf("%s: updates %v", r.Type, slices.Sorted(maps.Keys(changes)))
			}
		}
		noError(t, client.Close())
	}
	wantEqual(t, "the number of resources that were previewed", previewed, 32)
	t.Logf("%d of them preview an update", updated)
}

// configureGCP starts a plugin with a stack's recorded config. A preview needs only a token of the right form.
func configureGCP(t *testing.T, plugin enginetest.Plugin, provider recordedResource) *enginetest.Client {
	t.Helper()
	client, err := plugin.Connect(t.Context())
	noError(t, err)
	config := maps.Clone(provider.Inputs)
	config["accessToken"] = "test"
	checked, err := client.CheckConfig(t.Context(), &pulumirpc.CheckRequest{
		Urn: provider.URN, News: wireStruct(t, config),
	})
	noError(t, err)
	wantEqual(t, "the number of faults in the config", len(checked.GetFailures()), 0)
	_, err = client.Configure(t.Context(), &pulumirpc.ConfigureRequest{
		Args: checked.GetInputs(), AcceptSecrets: true, SendsOldInputs: true, SendsOldInputsToDelete: true,
	})
	noError(t, err)
	return client
}
