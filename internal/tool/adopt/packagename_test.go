package adopt

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/statefile"
)

// providerEntry returns a stack's entry for a provider of the package aws. The plugin is "" if it has that name too.
func providerEntry(plugin string) prop.Map {
	inputs := prop.Map{}
	if plugin != "" {
		inputs["__internal"] = prop.Map{"name": plugin}
	}
	return prop.Map{"urn": "urn:pulumi:dev::p::pulumi:providers:aws::default", "inputs": inputs}
}

func TestNoPackageIsAddedUnderANameInUse(t *testing.T) {
	const (
		bucket  = "resources:\n  logs: {type: aws:s3:Bucket}\n"
		renamed = "packages:\n  cloud: {source: trestle, parameters: [hashicorp/aws, --provider-name, cloud]}\n"
	)
	for name, c := range map[string]struct {
		runtime, project string // The project's text follows its name and runtime.
		file, text       string
		entries          []any
		unfinished       bool   // A run that adds aws has failed.
		want, refusal    string // the name, or a part of the error
	}{
		"an empty project":       {runtime: "yaml", want: "aws"},
		"the project's own":      {runtime: "yaml", project: "packages: {aws: {source: trestle}}\n" + bucket, want: "aws"},
		"another's package":      {runtime: "yaml", project: "packages: {aws: aws@7.31.0}", refusal: "not served by trestle"},
		"under another key":      {runtime: "yaml", project: "packages: {cloud: aws@7.31.0}", refusal: "package cloud"},
		"a local plugin":         {runtime: "go", project: "plugins: {providers: [{name: aws, path: .}]}", refusal: "has a plugin"},
		"an SDK":                 {runtime: "nodejs", file: "sdks/aws/package.json", refusal: "sdks/aws"},
		"the stack":              {runtime: "go", entries: []any{providerEntry("")}, refusal: "for the plugin aws"},
		"another bridge's stack": {runtime: "go", entries: []any{providerEntry("other")}, refusal: "plugin other"},
		"Trestle's own stack":    {runtime: "go", entries: []any{providerEntry("trestle")}, want: "aws"},

		"a YAML resource":   {runtime: "yaml", file: "Main.yaml", text: bucket, refusal: "Main.yaml uses it"},
		"an inline program": {runtime: "yaml", project: bucket, refusal: "Pulumi.yaml uses it"},
		"a YAML provider":   {runtime: "yaml", file: "Main.yaml", text: "type: pulumi:providers:aws", refusal: "Main.yaml"},
		"a YAML function":   {runtime: "yaml", file: "Main.yaml", text: "fn::aws:getRegion: {}", refusal: "Main.yaml"},
		"a YAML comment":    {runtime: "yaml", file: "Main.yaml", text: "# type: aws:s3:Bucket", want: "aws"},
		"a longer name":     {runtime: "yaml", file: "Main.yaml", text: "type: pulumi:providers:aws-native", want: "aws"},
		"config alone":      {runtime: "yaml", project: "config: {aws:region: eu-west-1}\noutputs: {a: b}", want: "aws"},
		"a failed run":      {runtime: "yaml", file: "Main.yaml", text: bucket, unfinished: true, want: "aws"},

		"npm":           {runtime: "nodejs", file: "package.json", text: `{"name": "p", "dependencies": {"@pulumi/aws": "^7"}}`, refusal: "package.json"},
		"npm, others":   {runtime: "nodejs", file: "package.json", text: `{"name": "pulumi-aws", "dependencies": {"@pulumi/awsx": "^3"}}`, want: "aws"},
		"pip":           {runtime: "python", file: "requirements.txt", text: "pulumi\npulumi_aws>=7", refusal: "requirements.txt"},
		"pip, others":   {runtime: "python", file: "requirements.txt", text: "pulumi-aws-native\n# pulumi-aws", want: "aws"},
		"Go":            {runtime: "go", file: "go.mod", text: "require github.com/pulumi/pulumi-aws/sdk/v7 v7.1.0", refusal: "go.mod"},
		"Go's own name": {runtime: "go", file: "go.mod", text: "module example.com/pulumi-aws\n", want: "aws"},

		"added under another name": {runtime: "yaml", project: renamed + bucket, want: "cloud"},
		"another provider is added": {
			runtime: "yaml", project: strings.ReplaceAll(renamed, "/aws", "/tls") + bucket, refusal: "--provider-name tfaws",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			file := filepath.Join(dir, "Pulumi.yaml")
			ok(t, os.WriteFile(file, []byte("name: p\nruntime: "+c.runtime+"\n"+c.project), 0o600))
			if c.file != "" {
				ok(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, c.file)), 0o700))
				ok(t, os.WriteFile(filepath.Join(dir, c.file), []byte(c.text), 0o600))
			}
			loaded, err := workspace.LoadProject(file)
			ok(t, err)
			a := newAdoption(Options{Plugin: spec.Plugin{Name: "trestle"}})
			a.project = &project{Project: loaded, dir: dir, file: file, stack: "dev", language: languages[c.runtime]}
			a.stack = &deployment{entries: c.entries}
			if c.unfinished {
				j, err := a.project.openJournal()
				ok(t, err)
				j.Runs = []*run{{Config: map[string]string{}, Packages: []string{"aws"}}}
				ok(t, j.save())
			}

			got, err := a.choosePackageName("aws", addressOfPackage("aws"))
			if got != c.want || err != nil && !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("got %q and %v, want %q or an error with %q", got, err, c.want, c.refusal)
			}
		})
	}
}

func TestTheAdviceOnANameInUseKeepsToTheLockedRelease(t *testing.T) {
	address := addressOfPackage("aws")
	a := newAdoption(Options{Plugin: spec.Plugin{Name: "trestle"}})
	a.project, a.stack = &project{Project: &workspace.Project{}}, &deployment{entries: []any{providerEntry("")}}
	a.lock = statefile.Lock{address: {Address: address, Version: "5.1.0"}}
	if _, err := a.choosePackageName("aws", address); err == nil || !strings.Contains(err.Error(), address+" 5.1.0 --") {
		t.Errorf("got %v", err)
	}
}

func TestUndoKeepsAPackageOnlyForItsOwnResources(t *testing.T) {
	for plugin, reason := range map[string]string{"": "", "other": "", "trestle": "logs uses them"} {
		provider := providerEntry(plugin)
		logs := prop.Map{"urn": "urn:pulumi:dev::p::aws:s3/bucket:Bucket::logs", "provider": string(urnOf(provider)) + "::1"}
		u := Undo{run: &run{Packages: []string{"aws"}}, stack: &deployment{}}
		u.stack.setEntries([]any{provider, logs})
		if got := u.whyPackagesStay(nil); got != reason {
			t.Errorf("with the plugin %q: got %q, want %q", plugin, got, reason)
		}
	}
}
