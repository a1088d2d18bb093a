//go:build live

package live

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

// An upgrade is one program in both languages, made with a provider's old binary and then given the current one.
type upgrade struct {
	provider  string
	flags     []string
	hcl, yaml string
}

// verdict returns what OpenTofu plans after the upgrade.
func (u upgrade) verdict(t *testing.T) stack.Changes {
	t.Helper()
	dir := t.TempDir()
	tofu := func(binary string, args ...string) []byte {
		config := fmt.Sprintf("provider_installation {\n dev_overrides {\n %q = %q\n }\n}\n", "hashicorp/"+u.provider, filepath.Dir(binary))
		noError(t, os.WriteFile(filepath.Join(dir, ".tofurc"), []byte(config), 0o600))
		var stderr strings.Builder
		cmd := exec.Command(stack.Tool(t, "env/bin/tofu"), args...)
		cmd.Dir, cmd.Env, cmd.Stderr = dir, stack.OfflineEnv(dir), &stderr
		output, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
		}
		return output
	}
	noError(t, os.WriteFile(filepath.Join(dir, "main.tf"), []byte(u.hcl), 0o600))
	tofu(stack.OldProvider(t, u.provider), "apply", "-auto-approve", "-no-color")

	changes, planned := stack.Changes{}, false
	for line := range strings.Lines(string(tofu(stack.Provider(t, u.provider), "plan", "-json"))) {
		var event struct {
			Type   string
			Change struct {
				Action   string
				Resource struct {
					Name string `json:"resource_name"`
				}
			}
		}
		noError(t, json.Unmarshal([]byte(line), &event))
		planned = planned || event.Type == "change_summary"
		if event.Type == "planned_change" {
			changes[event.Change.Resource.Name] = event.Change.Action
		}
	}
	if !planned {
		t.Fatal("OpenTofu reported no plan")
	}
	t.Logf("OpenTofu's verdict: %v", changes)
	return changes
}

// run makes the stack with the old binary, and has the taker carry it on with the current one.
func (u upgrade) run(t *testing.T, s *stack.Stack, taker stack.Plugin, verdict stack.Changes) {
	s.Add(stack.OldProvider(t, u.provider), u.flags...)
	s.Program(u.yaml)
	s.Up()
	before := s.Decrypted()

	s.Use(taker)
	s.Add(stack.Provider(t, u.provider), u.flags...)
	s.Preview().Want(verdict)
	s.Up().Want(verdict)
	s.Refresh()
	s.Preview().Want(nil)
	after := s.Decrypted()
	for _, old := range before {
		if name := old.Name(); !strings.HasPrefix(old.Type, "pulumi:") && verdict[name] != "replace" {
			wantEqual(t, "the id of "+name, after.Named(name).ID, old.ID)
			wantEqual(t, "the result of "+name, after.Named(name).Outputs.Get("result"), old.Outputs.Get("result"))
		}
	}
}

// TestUpgradeOfRandom crosses from SDK v1 to the Plugin Framework, and up to three versions of each resource's state.
func TestUpgradeOfRandom(t *testing.T) {
	t.Parallel()
	u := upgrade{
		provider: "random",
		hcl: `
resource "random_string" "text" {
  length  = 12
  special = false
}
resource "random_password" "password" { length = 16 }
resource "random_id" "id" { byte_length = 8 }
resource "random_pet" "pet" { keepers = { stage = "one" } }
resource "random_uuid" "uuid" {}
resource "random_shuffle" "deck" { input = ["a", "b", "c"] }
resource "random_integer" "dice" {
  min = 1
  max = 6
}
`,
		yaml: `
resources:
  text: {type: "random:String", properties: {length: 12, special: false}}
  password: {type: "random:Password", properties: {length: 16}}
  id: {type: "random:Id", properties: {byteLength: 8}}
  pet: {type: "random:Pet", properties: {keepers: {stage: one}}}
  uuid: {type: "random:Uuid"}
  deck: {type: "random:Shuffle", properties: {inputs: [a, b, c]}}
  dice: {type: "random:Integer", properties: {min: 1, max: 6}}
`,
	}
	verdict := u.verdict(t)
	t.Run("within Trestle", func(t *testing.T) { u.run(t, stack.New(t, stack.Trestle), stack.Trestle, verdict) })
	t.Run("to Trestle", func(t *testing.T) { u.run(t, stack.New(t, stack.Incumbent), stack.InPlace, verdict) })
	t.Run("and back", func(t *testing.T) { u.run(t, stack.New(t, stack.InPlace), stack.Incumbent, verdict) })
}

// testAWSUpgrade crosses two major versions, in which every regional resource gained a "region" that only a read fills.
func testAWSUpgrade(t *testing.T, moto stack.Moto) {
	const program = `
resources:
  vpc: {type: "aws:Vpc", properties: {cidrBlock: 10.1.0.0/16, tags: {stage: one}}}
  group:
    type: aws:SecurityGroup
    properties:
      name: web
      vpcId: ${vpc.id}
      ingresses: [{protocol: tcp, fromPort: 443, toPort: 443, cidrBlocks: [10.1.0.0/16]}]
  role: {type: "aws:IamRole", properties: {assumeRolePolicy: '` + trustPolicy + `'}}
  bucket: {type: "aws:S3Bucket"}
  parameter: {type: "aws:SsmParameter", properties: {name: /app/token, type: SecureString, value: token}}
`
	u := upgrade{
		provider: "aws",
		flags:    []string{"--include", awsTypes},
		yaml:     program,
		hcl: fmt.Sprintf(`
provider "aws" {
  region                      = "eu-north-1"
  skip_metadata_api_check     = true
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  s3_use_path_style           = true
  endpoints {
    ec2       = %[1]q
    iam       = %[1]q
    s3        = %[1]q
    s3control = %[1]q
    ssm       = %[1]q
    sts       = %[1]q
  }
}
resource "aws_vpc" "vpc" {
  cidr_block = "10.1.0.0/16"
  tags       = { stage = "one" }
}
resource "aws_security_group" "group" {
  name   = "web"
  vpc_id = aws_vpc.vpc.id
  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["10.1.0.0/16"]
  }
}
resource "aws_iam_role" "role" { assume_role_policy = %[2]q }
resource "aws_s3_bucket" "bucket" {}
resource "aws_ssm_parameter" "parameter" {
  name  = "/app/token"
  type  = "SecureString"
  value = "token"
}
`, moto.URL, trustPolicy),
	}
	verdict := u.verdict(t)
	t.Run("within Trestle", func(t *testing.T) { u.run(t, awsStack(t, stack.Trestle, moto, "eu-central-1"), stack.Trestle, verdict) })
	t.Run("to Trestle", func(t *testing.T) {
		u.run(t, awsStack(t, stack.Incumbent, moto, "ca-central-1"), stack.InPlace, verdict)
	})
}
