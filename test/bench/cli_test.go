//go:build live && linux

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

func run(dir string, env []string, program string, args ...string) []byte {
	cmd := exec.Command(program, args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = dir, env, &stderr
	out, err := cmd.Output()
	if err != nil {
		panic(fmt.Sprint(program, args, ": ", err, "\n", stderr.String()))
	}
	return out
}

// tenResources returns the same resources as a Pulumi program and as an OpenTofu one.
func tenResources(prefix string) (yaml, hcl string) {
	yaml = "resources:\n  vpc: {type: 'aws:Vpc', properties: {cidrBlock: 10.0.0.0/16}}\n"
	hcl = "resource \"aws_vpc\" \"vpc\" { cidr_block = \"10.0.0.0/16\" }\n"
	for i := range 3 {
		yaml += fmt.Sprintf(`  subnet%[1]d: {type: 'aws:Subnet', properties: {vpcId: '${vpc.id}', cidrBlock: 10.0.%[1]d.0/24}}
  group%[1]d: {type: 'aws:SecurityGroup', properties: {vpcId: '${vpc.id}', name: %[2]s%[1]d}}
  parameter%[1]d: {type: 'aws:SsmParameter', properties: {name: %[2]s%[1]d, type: String, value: plain}}
`, i, prefix)
		hcl += fmt.Sprintf(`resource "aws_subnet" "s%[1]d" {
  vpc_id = aws_vpc.vpc.id
  cidr_block = "10.0.%[1]d.0/24"
}
resource "aws_security_group" "g%[1]d" {
  vpc_id = aws_vpc.vpc.id
  name = "%[2]s%[1]d"
}
resource "aws_ssm_parameter" "p%[1]d" {
  name = "%[2]s%[1]d"
  type = "String"
  value = "plain"
}
`, i, prefix)
	}
	return yaml, hcl
}

const tofuProvider = `terraform {
  required_providers { aws = { source = "registry.terraform.io/hashicorp/aws" } }
}
provider "aws" {
  region = "us-east-1"
  skip_metadata_api_check = true
  skip_credentials_validation = true
  skip_requesting_account_id = true
  endpoints {
    sts = %[1]q
    ec2 = %[1]q
    ssm = %[1]q
  }
}
`

// BenchmarkPreview times a whole preview that finds no change, through the real CLIs.
func BenchmarkPreview(b *testing.B) {
	const work = "`pulumi preview`, no change, 10 AWS resources"
	t, moto := newTable(b, incumbent, trestle, openTofu), stack.StartMoto(b)
	stacks := map[string]*stack.Stack{}
	for _, contender := range contenders {
		s := stack.New(b, plugins[contender])
		moto.Configure(s, "us-east-1", "ec2", "ssm")
		s.Add(stack.Provider(b, "aws"), "--include", "aws_vpc,aws_subnet,aws_security_group,aws_ssm_parameter")
		program, _ := tenResources(contender)
		s.Program(program)
		s.Up()
		stacks[contender] = s
	}
	dir, tofu := b.TempDir(), stack.Tool(b, "env/bin/tofu")
	_, program := tenResources(openTofu)
	check(os.WriteFile(filepath.Join(dir, "main.tf"), fmt.Appendf([]byte(program), tofuProvider, moto.URL), 0o600))
	env := stack.OfflineEnv(dir)
	run(dir, env, tofu, "init", "-plugin-dir", stack.Tool(b, "env/plugins"))
	run(dir, env, tofu, "apply", "-auto-approve")

	for range min(*rounds, 3) {
		for _, contender := range contenders {
			t.time(work, contender, timed(func() { stacks[contender].Pulumi("preview", "--expect-no-changes") }))
		}
		t.time(work, openTofu, timed(func() { run(dir, env, tofu, "plan", "-refresh=false", "-detailed-exitcode") }))
	}
}

// BenchmarkCommands times the trestle command on a small provider and a large one.
func BenchmarkCommands(b *testing.B) {
	providers := []string{"tls", "azurerm"}
	t, program := newTable(b, providers...), stack.Binary(b, "trestle")
	for _, name := range providers {
		binary := stack.Provider(b, name)
		for range min(*rounds, 3) {
			dir := b.TempDir()
			command := func(work string, args ...string) (out []byte) {
				t.time("`trestle "+work, name, timed(func() { out = run(dir, append(stack.OfflineEnv(dir), "PULUMI_HOME="+dir), program, args...) }))
				return out
			}
			command("schema`, empty cache", "schema", binary)
			check(os.WriteFile(filepath.Join(dir, "schema.json"), command("schema`", "schema", binary), 0o600))
			command("diff`", "diff", "schema.json", "schema.json")
			command("init`", "init", binary)
			command("sdk --language nodejs`", "sdk", "schema.json", "--language", "nodejs")
		}
	}
}
