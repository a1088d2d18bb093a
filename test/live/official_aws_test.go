//go:build live

package live

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	regaddr "github.com/opentofu/registry-address/v2"

	"github.com/trestle-dev/trestle/internal/terraform/install/plugins"
	"github.com/trestle-dev/trestle/test/stack"
)

// TestOfficialAWSPrograms runs programs on the stock SDKs of AWS, against one moto. Each keeps to a region of its own.
func TestOfficialAWSPrograms(t *testing.T) {
	t.Parallel()
	moto := stack.StartMoto(t, "MOTO_IAM_LOAD_MANAGED_POLICIES=true")
	cloud := awsCloud{moto: moto, uploads: keepLambdaUploads(t, moto), cache: t.TempDir()}
	// The provider spends most of its time waiting for AWS to settle, so all run at once, whatever -parallel says.
	var running sync.WaitGroup
	for _, program := range sdkPrograms {
		running.Go(func() { t.Run(program.name, func(t *testing.T) { program.test(t, cloud) }) })
	}
	running.Go(func() { t.Run("layout", func(t *testing.T) { testOfficialLayout(t, cloud) }) })
	running.Wait()
}

func TestInstallKnowsTheVersionOfTheAWSPlugin(t *testing.T) {
	t.Parallel()
	printed, err := exec.Command(stack.Binary(t, "pulumi-resource-aws"), "-version").Output()
	noError(t, err)
	wantEqual(t, "the plugin's version", strings.TrimSpace(string(printed)), plugins.NewestAWS)
}

// awsCloud is what the programs share.
type awsCloud struct {
	moto    stack.Moto
	uploads *lambdaUploads
	cache   string // Trestle's, so that the provider need not give its schema to each stack.
}

// goSDKVersion is the version of the AWS SDK in tools/aws-go.
const goSDKVersion = "7.43.0"

// newStack returns a stack whose AWS plugin is Trestle's, and whose default provider uses one region of moto.
func (c awsCloud) newStack(t *testing.T, region string) *stack.Stack {
	t.Helper()
	s := mirroredStack(t)
	for _, version := range []string{plugins.NewestAWS, goSDKVersion} {
		s.Install("aws", version, stack.Binary(t, "pulumi-resource-aws"))
	}
	s.Setenv("TRESTLE_CACHE_DIR", c.cache)
	s.Setenv("AWS_ENDPOINT_URL", c.moto.URL)
	s.Setenv("AWS_ENDPOINT_URL_LAMBDA", c.uploads.url)
	s.Setenv("NODE_PATH", stack.Tool(t, "node/node_modules"))
	s.Write("package.json", "{}") // The SDK looks here for the modules that a closure needs.
	c.moto.Configure(s, region)
	return s
}

// runAWSProgram runs "up" or "preview" on the "first" or "second" edition of a program in testdata/aws.
// The program called "go" is tools/aws-go.
func runAWSProgram(t *testing.T, s *stack.Stack, name, edition, operation string) stack.Result {
	t.Helper()
	if name == "go" {
		return s.Inline(stack.Tool(t, "bin/aws-go"), edition, operation)
	}
	return s.Inline("node", filepath.Join(stack.Root(), "test/live/testdata/aws/run.js"), name, edition, operation)
}

// An sdkProgram has two editions. The second differs from the first where it says "second" for "first".
type sdkProgram struct {
	name, region string
	edits        stack.Changes // What the second edition changes.
	check        func(*remote) // Holds for each edition.
}

func (p sdkProgram) test(t *testing.T, cloud awsCloud) {
	s := cloud.newStack(t, p.region)
	deploy := func(edition string) (stack.Result, *remote) {
		result := runAWSProgram(t, s, p.name, edition, "up")
		r := &remote{t: t, awsCloud: cloud, region: p.region, edition: edition, state: s.State()}
		p.check(r)
		wantNoText(t, "the checkpoint", s.Checkpoint(), "planted-secret")
		// This leaves out debug messages, in which the Node.js SDK itself prints secrets and which the CLI does not show.
		wantNoText(t, "what is shown", result.Messages()+string(jsonOf(result.Steps)), "planted-secret")
		return result, r
	}

	planned := runAWSProgram(t, s, p.name, "first", "preview").Changes()
	created, first := deploy("first")
	created.Want(planned)
	runAWSProgram(t, s, p.name, "first", "preview").Want(nil)
	s.Refresh().Want(nil)

	edit, second := deploy("second")
	edit.Want(p.edits)
	first.wantGone(func(text string) bool { return strings.Contains(text, "first") })
	runAWSProgram(t, s, p.name, "second", "preview").Want(nil)

	s.Destroy()
	wantEqual(t, "the resources left in the stack", len(s.State()), 0)
	second.wantGone(func(string) bool { return true })
}

// remote asks moto about the objects of one edition, and remembers what it found.
type remote struct {
	awsCloud
	t               *testing.T
	region, edition string
	state           stack.State
	found           []finding
}

type finding struct {
	call stack.Call
	text string
}

// id returns the id of the resource of that name.
func (r *remote) id(name string) string {
	r.t.Helper()
	return r.output(name, "id")
}

func (r *remote) output(name, path string) string {
	r.t.Helper()
	text, _ := r.state.Named(name).Outputs.Get(path).(string)
	if text == "" {
		r.t.Fatalf("%s has no output %s", name, path)
	}
	return text
}

// outputOfType is for the resources of a component, which share names. It takes the end of a token, such as "Vpc".
func (r *remote) outputOfType(typeName, path string) string {
	r.t.Helper()
	for _, resource := range r.state {
		if strings.HasPrefix(resource.Type, "aws:") && strings.HasSuffix(resource.Type, ":"+typeName) {
			return resource.Outputs.Get(path).(string)
		}
	}
	r.t.Fatalf("the stack has no %s", typeName)
	return ""
}

// ask makes a call in the program's region, unless the call names another.
func (r *remote) ask(call stack.Call) string {
	r.t.Helper()
	call.Region = cmp.Or(call.Region, r.region)
	return r.moto.Do(r.t, call)
}

// want checks that moto's answer has each text, in which EDITION stands for "first" or "second".
func (r *remote) want(call stack.Call, texts ...string) {
	r.t.Helper()
	answer := r.ask(call)
	for _, text := range texts {
		text = strings.ReplaceAll(text, "EDITION", r.edition)
		wantText(r.t, "moto's answer about the "+r.edition+" edition", answer, text)
		r.found = append(r.found, finding{call, text})
	}
}

// wantGone asks again, and checks that the chosen texts are no longer in the answers.
func (r *remote) wantGone(chosen func(text string) bool) {
	r.t.Helper()
	for _, f := range r.found {
		if chosen(f.text) {
			what := fmt.Sprintf("moto's later answer to %v", f.call)
			wantNoText(r.t, what, r.ask(f.call), f.text)
		}
	}
}

func TestAWSPluginWithAMirrorMadeForTerraform(t *testing.T) {
	t.Parallel()
	const folder = "/hashicorp/aws"
	own, other := regaddr.DefaultProviderRegistryHost.String(), regaddr.TransitionalDefaultProviderRegistryHost.String()
	s, mirror := stack.New(t, stack.Trestle), t.TempDir()
	noError(t, os.Symlink(stack.Tool(t, "env/plugins/*"), filepath.Join(mirror, other)))
	s.Write("tofurc", fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %q }\n}\n", mirror))
	s.Setenv("TF_CLI_CONFIG_FILE", filepath.Join(s.Dir, "tofurc"))
	s.Install("aws", plugins.NewestAWS, stack.Binary(t, "pulumi-resource-aws"))
	stack.StartMoto(t).Configure(s, "eu-west-1")
	s.Program("resources:\n  group: {type: 'aws:iam:Group', properties: {name: mirrored}}\n")

	output, _ := s.TryPulumi("preview")
	wantText(t, "the error", output, "holds it as "+other+folder, "copy or link that folder to "+own+folder)

	link := filepath.Join(mirror, own+folder)
	noError(t, os.MkdirAll(filepath.Dir(link), 0o700))
	noError(t, os.Symlink(filepath.Join(mirror, other+folder), link))
	s.Preview().Want(each("create", "group"))
}
