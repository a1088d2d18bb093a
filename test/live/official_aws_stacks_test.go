//go:build live

package live

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/stack"
)

// TestRecordedAWSStacksPreview previews every AWS resource of stacks that the official plugin wrote, in version 6.
//
// Trestle reads state that it did not write before it plans, and these objects exist nowhere, so moto would have them
// all created again. A proxy answers those reads with the stored state instead. All else is the real provider's work.
// The test therefore shows what the stored state comes to, and not what real AWS would add to it in a read.
func TestRecordedAWSStacksPreview(t *testing.T) {
	t.Parallel()
	providers, resources := readRecordedStacks(t, "aws")
	client := connectToAWSPlugin(t)
	configureAsRecorded(t, client, providers)

	updated, byReason := 0, map[string]int{}
	for _, r := range resources {
		changes, err := r.preview(t, client)
		if err != nil {
			t.Errorf("%s: %v", r.URN, err)
			continue
		}
		reasons := map[string]bool{}
		for path, change := range changes {
			reason := explainUpdate(r, path, change.GetKind())
			if reason == "" {
				t.Errorf("%s: nothing explains %s of %s, which was %v", r.URN, change.GetKind(), path, r.Outputs.Get(path))
			}
			reasons[reason] = true
		}
		for reason := range reasons {
			byReason[reason]++
		}
		if len(changes) > 0 {
			updated++
		}
	}
	t.Logf("%d resources, of which %d preview an update", len(resources), updated)
	for _, update := range explainedUpdates {
		t.Logf("%4d: %s", byReason[update.reason], update.reason)
		if byReason[update.reason] == 0 {
			t.Errorf("no update needs this explanation any more: %s", update.reason)
		}
	}
}

// explainedUpdates lists each kind of update that the recorded stacks preview. Each adds a property to the state.
var explainedUpdates = []struct {
	path, reason string
	fits         func(recordedResource) bool
}{
	{
		path:   "region",
		reason: "version 7 gives each regional resource a region, which version 6 did not store and a real read fills in",
		fits:   func(r recordedResource) bool { return !strings.HasPrefix(r.Type, "aws:iam/") },
	},
	{
		path:   "tagsAll",
		reason: "version 6 stored no tagsAll for some resources without tags, and a real read makes it an empty map",
		fits:   func(r recordedResource) bool { return r.Inputs["tags"] == nil },
	},
	{
		path:   "monitoring",
		reason: "a launch template asks for monitoring: {}, which the provider plans as a block and did not get back from AWS",
		fits: func(r recordedResource) bool {
			return reflect.DeepEqual(lessDefaults(r.Inputs["monitoring"]), map[string]any{})
		},
	},
}

func explainUpdate(r recordedResource, path string, kind pulumirpc.PropertyDiff_Kind) string {
	for _, update := range explainedUpdates {
		if path == update.path && kind == pulumirpc.PropertyDiff_ADD && r.Outputs[path] == nil && update.fits(r) {
			return update.reason
		}
	}
	return ""
}

type recordedResource struct {
	URN, Type, ID   string
	Inputs, Outputs stack.Values
	IgnoreChanges   []string
}

// readRecordedStacks returns an official package's providers and resources from each of its recorded stacks.
func readRecordedStacks(t *testing.T, pkg string) (providers, resources []recordedResource) {
	t.Helper()
	dir := stack.Official(t, pkg, "stacks")
	files, err := os.ReadDir(dir)
	noError(t, err)
	for i, entry := range files {
		file, err := os.Open(filepath.Join(dir, entry.Name()))
		noError(t, err)
		var text io.Reader = file
		if filepath.Ext(entry.Name()) == ".gz" {
			text, err = gzip.NewReader(file)
			noError(t, err)
		}
		var export struct {
			Deployment struct{ Resources []recordedResource }
		}
		noError(t, json.NewDecoder(text).Decode(&export))
		noError(t, file.Close())
		for _, r := range export.Deployment.Resources {
			// One plugin serves all the stacks, and some have the same name.
			r.URN = strings.Replace(r.URN, "urn:pulumi:", fmt.Sprintf("urn:pulumi:%d-", i), 1)
			if r.Type == "pulumi:providers:"+pkg {
				providers = append(providers, r)
			} else if strings.HasPrefix(r.Type, pkg+":") {
				resources = append(resources, r)
			}
		}
	}
	return providers, resources
}

func connectToAWSPlugin(t *testing.T) *enginetest.Client {
	t.Helper()
	dir := t.TempDir()
	env := append(stack.OfflineEnv(dir), "AWS_ENDPOINT_URL="+stack.StartMoto(t).URL)
	proxy := stack.EchoReads(t, "hashicorp/aws", stack.Provider(t, "aws"), env)
	noError(t, os.Mkdir(filepath.Join(dir, "handler"), 0o700)) // One function's code is this folder.
	binary := stack.Binary(t, "pulumi-resource-aws")
	client, err := enginetest.Plugin{Name: "aws", Command: func() *exec.Cmd {
		cmd := exec.Command(binary)
		cmd.Dir, cmd.Env = dir, slices.Concat(env, []string{"TF_REATTACH_PROVIDERS=" + proxy})
		return cmd
	}}.Connect(t.Context())
	noError(t, err)
	t.Cleanup(func() { noError(t, client.Close()) })
	return client
}

// configureAsRecorded gives the plugin the config that all the stacks have, which must replace none of their providers.
func configureAsRecorded(t *testing.T, client *enginetest.Client, providers []recordedResource) {
	t.Helper()
	given := wireStruct(t, map[string]any{"region": "us-west-2", "version": "7.31.0"})
	checked, err := client.CheckConfig(t.Context(), &pulumirpc.CheckRequest{Urn: providers[0].URN, News: given})
	noError(t, err)
	wantEqual(t, "the number of faults in the config", len(checked.GetFailures()), 0)
	for _, p := range providers {
		wantEqual(t, "a stack's region", p.Inputs["region"], "us-west-2")
		delete(p.Inputs, "__internal") // The engine keeps this to itself.
		old := wireStruct(t, p.Inputs)
		diff, err := client.DiffConfig(t.Context(), &pulumirpc.DiffRequest{
			Urn: p.URN, Id: p.ID, Olds: old, OldInputs: old, News: checked.GetInputs(),
		})
		noError(t, err)
		wantEqual(t, "what replaces "+p.URN, strings.Join(diff.GetReplaces(), " "), "")
	}
	_, err = client.Configure(t.Context(), &pulumirpc.ConfigureRequest{
		Args: checked.GetInputs(), AcceptSecrets: true, SendsOldInputs: true, SendsOldInputsToDelete: true,
	})
	noError(t, err)
}

// preview makes the calls of `pulumi preview` for a program that gives the stored inputs, and returns the changes.
func (r recordedResource) preview(t *testing.T, client *enginetest.Client) (map[string]*pulumirpc.PropertyDiff, error) {
	t.Helper()
	oldInputs, oldOutputs := wireStruct(t, r.opened(r.Inputs)), wireStruct(t, r.opened(r.Outputs))
	given := lessDefaults(r.opened(r.Inputs)).(map[string]any)
	delete(given, "tagsAll") // Check adds it.
	checked, err := client.Check(t.Context(), &pulumirpc.CheckRequest{
		Urn: r.URN, Olds: oldInputs, News: wireStruct(t, given), RandomSeed: []byte(r.URN),
	})
	if err != nil {
		return nil, err
	}
	if failures := checked.GetFailures(); len(failures) > 0 {
		return nil, fmt.Errorf("the inputs are refused: %v", failures)
	}
	diff, err := client.Diff(t.Context(), &pulumirpc.DiffRequest{
		Urn: r.URN, Id: r.ID, Olds: oldOutputs, OldInputs: oldInputs, News: checked.GetInputs(), IgnoreChanges: r.IgnoreChanges,
	})
	switch {
	case err != nil:
		return nil, err
	case diff.GetChanges() == pulumirpc.DiffResponse_DIFF_NONE:
		return nil, nil
	case len(diff.GetReplaces()) > 0 || len(diff.GetDetailedDiff()) == 0:
		return nil, fmt.Errorf("want an update and its changes, got %v", diff)
	}
	_, err = client.Update(t.Context(), &pulumirpc.UpdateRequest{
		Urn: r.URN, Id: r.ID, Olds: oldOutputs, OldInputs: oldInputs, News: checked.GetInputs(), IgnoreChanges: r.IgnoreChanges,
		Preview: true,
	})
	return diff.GetDetailedDiff(), err
}

// opened returns stored values with their secrets in the form that the engine sends. The only encrypted value is
// tagsAll. Its key is lost, but no stack has default tags, so it holds the resource's own tags.
func (r recordedResource) opened(values stack.Values) map[string]any {
	opened := maps.Clone(values)
	for name := range values {
		if !values.Secret(name) {
			continue
		}
		value := values.Get(name)
		if name == "tagsAll" {
			value = values["tags"]
		}
		opened[name] = map[string]any{"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", "value": value}
	}
	return opened
}

// lessDefaults returns stored inputs without what the plugin filled in.
func lessDefaults(stored any) any {
	switch stored := stored.(type) {
	case []any:
		given := make([]any, len(stored))
		for i, item := range stored {
			given[i] = lessDefaults(item)
		}
		return given
	case map[string]any:
		filled, _ := stored["__defaults"].([]any)
		given := map[string]any{}
		for name, value := range stored {
			if name != "__defaults" && !slices.Contains(filled, any(name)) {
				given[name] = lessDefaults(value)
			}
		}
		return given
	}
	return stored
}

func wireStruct(t *testing.T, values map[string]any) *structpb.Struct {
	t.Helper()
	encoded, err := structpb.NewStruct(values)
	noError(t, err)
	return encoded
}
