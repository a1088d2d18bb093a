package adopt

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/terraform/statefile"
	"github.com/trestle-dev/trestle/test/script"
	"github.com/trestle-dev/trestle/test/stack"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newDemoAdoption returns an adoption into an empty stack, of a project that has the scripted provider as "demo".
func newDemoAdoption(t *testing.T, scripted *script.Provider, runtime string) (a *Adoption, reattach string) {
	t.Helper()
	reattach = script.Attach(t, scripted.Server())
	t.Setenv("TF_REATTACH_PROVIDERS", reattach)
	t.Setenv("TRESTLE_CACHE_DIR", t.TempDir())
	args, err := source.ParseArgs([]string{script.Source, "1.0.0"})
	ok(t, err)
	src, err := args.Open(t.Context(), source.Host{})
	ok(t, err)

	a = newAdoption(Options{Plugin: spec.Plugin{Name: "trestle", Version: "1.0.0"}})
	a.project = &project{Project: &workspace.Project{Name: "project"}, language: languages[runtime]}
	a.project.config = map[string]configValue{}
	a.packages = []*pkg{{Source: src, name: "demo"}}
	a.byAddress[script.Source] = a.packages[0]
	a.running = []*source.Source{src}
	t.Cleanup(func() {
		for _, src := range a.running {
			src.Close()
		}
	})
	return a, reattach
}

// declareText has an adoption take in a state, which is given as JSON. The folder of its .tf files may be empty.
func declareText(t *testing.T, a *Adoption, stateText, configDir string) error {
	t.Helper()
	file, err := statefile.Read(strings.NewReader(stateText))
	ok(t, err)
	state := &State{file: file, configDir: configDir}
	state.instances, state.left = instancesOf(file)
	return state.declare(t.Context(), a)
}

// adoptBox takes in a state with one instance of demo_box, which is given as JSON.
func adoptBox(t *testing.T, scripted *script.Provider, runtime, box string) (a *Adoption, reattach string) {
	t.Helper()
	a, reattach = newDemoAdoption(t, scripted, runtime)
	ok(t, declareText(t, a, `{"version": 4, "resources": [
		{"mode": "managed", "type": "demo_box", "name": "main", "provider": "provider[\"demo/demo\"]", "instances": [`+box+`]}]}`, ""))
	return a, reattach
}

func TestIdentityReachesTheProvider(t *testing.T) {
	for name, stored := range map[string]string{
		"current":  `"identity": {"path": "r/k"}, "identity_schema_version": 1`,
		"upgraded": `"identity": {"realm": "r", "key": "k"}, "identity_schema_version": 0`,
	} {
		t.Run(name, func(t *testing.T) {
			identity := script.Object{"path": "r/k"}
			scripted := &script.Provider{Resources: map[string]script.Resource{"demo_box": {
				Block:    script.Block{"id": script.String.Computed(), "note": script.String},
				Identity: script.Block{"path": script.String.Required()}, IdentityVersion: 1,
			}}}
			scripted.On(script.UpgradeIdentity, func(c script.Call, r *script.Reply) {
				if *r = (script.Reply{Identity: identity}); c.Version != 0 || !strings.Contains(c.Stored, "realm") {
					r.Error = "that is not the old identity"
				}
			})
			a, reattach := adoptBox(t, scripted, "yaml", `{"attributes": {"id": "k1"}, "private": "bGVhc2U=", `+stored+`}`)

			binary, env := stack.Trestle.Binary(t), append(stack.OfflineEnv(t.TempDir()), "TF_REATTACH_PROVIDERS="+reattach)
			plugin, err := enginetest.Binary(binary, env).Add(t.Context(), script.Source, "1.0.0")
			ok(t, err)

			r := a.resources[0]
			state := enginetest.State{Type: r.member.Token, Name: r.name, ID: r.ID, Inputs: r.Inputs, Outputs: r.Outputs}
			adopted := enginetest.Single{Plugin: plugin, State: state}
			_, err = adopted.Refresh(t.Context())
			ok(t, err)
			goal := enginetest.Resource{Type: state.Type, Name: state.Name, Inputs: script.Object{"note": "n"}}
			_, err = adopted.Up(t.Context(), goal)
			ok(t, err)
			_, err = adopted.Destroy(t.Context())
			ok(t, err)

			calls := map[script.Op]script.Call{}
			for _, call := range scripted.Calls() {
				calls[call.Op] = call
			}
			for _, op := range []script.Op{script.Read, script.Plan, script.Update, script.Delete} {
				if diff := cmp.Diff([]any{identity, "lease"}, []any{calls[op].Identity, calls[op].Private}); diff != "" {
					t.Errorf("the identity and private data of %s (-want +got):\n%s", op, diff)
				}
			}
		})
	}
}

func TestSensitiveMapsKeysStayOutOfTheProgram(t *testing.T) {
	texts := script.MapOf(script.String)
	for _, runtime := range []string{"nodejs", "python", "go"} {
		scripted := &script.Provider{Resources: map[string]script.Resource{"demo_box": {Block: script.Block{
			"id": script.String.Computed(), "by_schema": texts.Sensitive(), "by_state": texts, "tags": texts,
			"login": script.InList.Block(script.Block{"env": texts}),
		}}}}
		a, _ := adoptBox(t, scripted, runtime, `{
			"attributes": {"id": "k1", "by_schema": {"hidden1": "a"}, "by_state": {"hidden2": "b"}, "login": [{"env": {"hidden3": "c"}}], "tags": {"shown": "d"}},
			"sensitive_attributes": [[{"value": "by_state"}], [{"value": "login"}]]}`)
		files, err := a.generate()
		ok(t, err)
		program := files[0].Code
		if text := strings.ToLower(program); strings.Contains(text, "hidden") || !strings.Contains(text, "shown") {
			t.Errorf("want only the plain map's keys in:\n%s", program)
		}
		want := []setting{
			{key: "project:boxMainBySchema", text: `{"hidden1":"a"}`, secret: true, structured: true},
			{key: "project:boxMainByState", text: `{"hidden2":"b"}`, secret: true, structured: true},
			{key: "project:boxMainLogins0Env", text: `{"hidden3":"c"}`, secret: true, structured: true},
		}
		if diff := cmp.Diff(want, a.settings, cmp.AllowUnexported(setting{})); diff != "" {
			t.Errorf("the config (-want +got):\n%s", diff)
		}
	}
}

func TestAChangeThatNoInputsAvoidComesFirstInTheReport(t *testing.T) {
	scripted := &script.Provider{Resources: map[string]script.Resource{"demo_box": {Block: script.Block{
		"id": script.String.Computed(), "tier": script.String.Default("basic"),
	}}}}
	a, _ := adoptBox(t, scripted, "yaml", `{"attributes": {"id": "k1"}}`)
	a.missing, a.findings = a.resources, nil
	ok(t, a.indexProgram())
	ok(t, a.verify(t.Context()))
	want(t, "the findings", a.findings, []finding{{
		changesNow, "demo_box.main", "no inputs were found that leave this resource as it is: a preview will show a change of tier",
	}})
}
