//go:build live

package live

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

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
		"yaml": testAdoptIntoYAML, "beside a program": testAdoptBesideProgram,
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

// adoptInto names the packages in the project beforehand, as `pulumi package add` needs the language's host.
func (h heir) adoptInto(runtime string) {
	h.t.Helper()
	project := "name: project\nruntime: " + runtime + "\n"
	packages := "packages:\n"
	for _, name := range []string{"random", "tls"} {
		packages += "  " + name + ": {source: trestle, version: " + version.Version + ", parameters: [hashicorp/" + name + "]}\n"
	}
	h.Write("Pulumi.yaml", project+packages)
	h.adopt("", "--yes")
	h.Write("Pulumi.yaml", project)
}

func (h heir) copyIn(name string) {
	h.t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", "adopt", name))
	noError(h.t, err)
	h.Write(name, string(content))
}

const allSame = `{"same":8}` + "\n"

func testAdoptIntoNode(h heir) {
	h.adoptInto("nodejs")
	h.trestle("sdk", "hashicorp/random", "--language", "nodejs")
	h.trestle("sdk", "hashicorp/tls", "--language", "nodejs", "--out", "tls")
	h.Write("index.ts", edited(h.t, h.Read("index.ts"), "@pulumi/random", "./sdk/nodejs", "@pulumi/tls", "./tls/nodejs"))
	h.copyIn("preview.ts")
	h.tsc("preview.ts")
	wantEqual(h.t, "the preview", h.run(h.Env(), "node", "preview.js"), allSame)
}

func testAdoptIntoGo(h heir) {
	h.adoptInto("go")
	for name, dir := range map[string]string{"random": "random/v3", "tls": "tls/v4"} {
		h.trestle("sdk", "hashicorp/"+name, "--language", "go", "--out", name)
		noError(h.t, os.Rename(filepath.Join(h.Dir, name, "go"), filepath.Join(h.Dir, dir)))
		noError(h.t, os.Remove(filepath.Join(h.Dir, dir, "go.mod")))
	}
	h.Write("main.go", edited(h.t, h.Read("main.go"), "pulumi.Run(", "preview("))
	h.copyIn("preview.go")
	h.goBuild("github.com/pulumi/pulumi-terraform-provider/sdks/go", "-o", "preview", ".")
	wantEqual(h.t, "the preview", h.run(h.Env(), filepath.Join(h.Dir, "preview")), allSame)
}

func testAdoptIntoPython(h heir) {
	h.adoptInto("python")
	h.copyIn("texts.py")
	var texts any
	noError(h.t, json.Unmarshal([]byte(h.run(h.Env(), stack.Tool(h.t, "env/bin/python"), "-W", "error", "texts.py")), &texts))
	wantEqual(h.t, "the texts", texts, h.from.attributes()["random_uuid"]["keepers"])
}

func testAWSAdopt(t *testing.T, moto stack.Moto) {
	from := applied(t, "adopt/aws", motoEnv(moto)...)
	from.tofu("taint", "module.net.aws_subnet.private[1]")
	s := motoStack(t, moto, "eu-central-1", "aws_vpc", "aws_subnet", "aws_security_group", "aws_ssm_parameter", "aws_cloudwatch_log_group")
	s.Pulumi("config", "set-all", "--plaintext", "aws-north:region=eu-north-1", "--plaintext", "aws-north:maxRetries=3",
		"--plaintext", "aws-north:accessKey=test", "--secret", "aws-north:secretKey=planted-secret-key")
	h := newHeir(t, s, from)
	shown := h.adopt("", "--yes")
	wantText(t, "the plan", shown, "module.net.aws_subnet.private[1]: it is tainted")
	wantNoText(t, "what is stored or shown", stored(t, s)+shown, "planted-secret")

	wantText(t, "the program", s.Read("Main.yaml"), "vpcId: ${vpcNetMain.id}", "- ${securityGroupNetMain.id}", "fromPort: 0")
	preview := s.Preview().Want(each("replace", "net-private-1"))
	for _, step := range preview.Steps {
		if strings.HasPrefix(step.Type, "pulumi:") {
			wantEqual(t, step.URN, step.Op, "same")
		}
	}
	wantEqual(t, "the alias's region", s.State().Named("north").Inputs["region"], "eu-north-1")

	s.Program(edited(t, s.Read("Main.yaml"), "stage: first", "stage: second"))
	s.Up().Want(stack.Changes{"net-private-1": "replace", "stage-dev": "update", "stage-prod": "update"})
	left := func() string {
		return moto.Do(t, stack.Call{Service: "ec2", Region: "eu-central-1", Body: "Action=DescribeSubnets"}) +
			moto.Do(t, stack.Call{Service: "ssm", Region: "eu-central-1", Target: "AmazonSSM.GetParameter", Body: `{"Name": "/dev/token"}`}) +
			moto.Do(t, stack.Call{Service: "logs", Region: "eu-north-1", Target: "Logs_20140328.DescribeLogGroups", Body: "{}"})
	}
	wantText(t, "moto after the update", left(), "10.2.0.0/24", "10.2.1.0/24", "planted-secret-dev", "/north/")
	s.Destroy()
	wantNoText(t, "moto after the destroy", left(), "10.2.0.0/24", "10.2.1.0/24", "planted-secret-dev", "/north/")
}
