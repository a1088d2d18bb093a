//go:build live

package live

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/terraform/install/plugins"
	"github.com/trestle-dev/trestle/test/stack"
)

// importer runs `trestle import` in a stack's project.
type importer struct {
	t     *testing.T
	stack *stack.Stack
}

func newImporter(t *testing.T, s *stack.Stack) importer {
	t.Helper()
	s.Setenv("PATH", filepath.Dir(stack.Tool(t, "bin/pulumi"))+string(os.PathListSeparator)+os.Getenv("PATH"))
	return importer{t, s}
}

func (i importer) try(args ...string) (string, error) {
	cmd := exec.CommandContext(i.t.Context(), stack.Binary(i.t, "trestle"), append([]string{"import", "--yes"}, args...)...)
	cmd.Dir, cmd.Env = i.stack.Dir, i.stack.Env()
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (i importer) run(args ...string) string {
	i.t.Helper()
	output, err := i.try(args...)
	if err != nil {
		i.t.Fatalf("trestle import %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return output
}

// testImportCommand takes a network into one stack by several imports, each before what it refers to.
func testImportCommand(t *testing.T, moto stack.Moto, made map[string]stack.Values) {
	s := motoStack(t, moto, "eu-west-1", "aws_vpc", "aws_route_table", "aws_route", "aws_ssm_parameter")
	mirrorIn(t, filepath.Dir(s.Dir))
	importer := newImporter(t, s)
	try, run := importer.try, importer.run
	vpc, table := made["aws_vpc"]["id"].(string), made["aws_route_table"]["id"].(string)
	route := table + "_0.0.0.0/0"

	run("aws_route_table", table, "--name", "public")
	wantText(t, "the first program", s.Read("Main.yaml"), vpc, "routes:")

	t.Log("A second object joins the program, and the earlier one comes to refer to it.")
	run("aws_vpc", vpc)
	second := s.Read("Main.yaml")
	wantText(t, "the second program", second, "${vpcMain.", "10.1.0.0/16", "enableDnsHostnames: true", "routes:")
	wantNoText(t, "the second program", second, vpc)

	t.Log("A route takes the place of the table's own input, until it is undone.")
	run("aws_route", route)
	wantNoText(t, "the third program", s.Read("Main.yaml"), "routes:", "routeTableId: "+table)
	s.Preview("--refresh").Want(nil)
	run("--undo")
	wantEqual(t, "the program after the undo", s.Read("Main.yaml"), second)

	t.Log("An edited program is left alone.")
	edited := second + "# Mine.\n"
	s.Program(edited)
	wantText(t, "the report", run("aws_route", route, "--dry-run"), "aws_route_table.public: take its input routes out")
	run("aws_ssm_parameter") // It is listed.
	wantEqual(t, "the edited program", s.Read("Main.yaml"), edited)
	wantText(t, "the code to merge", s.Read("imported/aws_ssm_parameter-imported/Main.yaml"), "SecureString")
	wantText(t, "the checkpoint", s.Checkpoint(), `"protect":true`)
	wantNoText(t, "what is stored", stored(t, s), "planted-secret")

	wantText(t, "the second import of one object", run("aws_vpc", vpc), "the stack holds it already")
	output, err := try("aws_vpc", "vpc-absent")
	wantEqual(t, "whether an absent object is an error", err != nil && strings.Contains(output, "no such aws_vpc"), true)
}

// testImportBesideThePlugin imports into a project in which the name aws stands for the AWS plugin.
func testImportBesideThePlugin(t *testing.T, moto stack.Moto, bucket string) {
	s := mirroredStack(t)
	s.Install("aws", plugins.NewestAWS, stack.Binary(t, "pulumi-resource-aws"))
	useMoto(s, moto)
	moto.Configure(s, "eu-west-1")
	s.Program("resources:\n  group: {type: 'aws:iam:Group', properties: {name: beside}}\n")
	s.Up()
	project := s.Read("Pulumi.yaml")
	importer := newImporter(t, s)

	output, err := importer.try("aws_s3_bucket", bucket)
	wantEqual(t, "whether the import is refused", err != nil, true)
	wantText(t, "the refusal", output, "uses it for the plugin aws", "`pulumi import`", "-- --provider-name tfaws")
	wantEqual(t, "the project after the refusal", s.Read("Pulumi.yaml"), project)

	t.Log("The provider can be added under another name, as the refusal says.")
	_, err = s.TryAdd("hashicorp/aws", "--provider-name", "tfaws", "--include", "aws_s3_bucket")
	noError(t, err)
	s.Pulumi("config", "set-all", "--plaintext", "tfaws:region=eu-west-1",
		"--plaintext", "tfaws:skipCredentialsValidation=true", "--plaintext", "tfaws:skipRequestingAccountId=true")
	importer.run("aws_s3_bucket", bucket, "--name", "old")
	wantText(t, "the code to merge", s.Read("imported/aws_s3_bucket-old/Main.yaml"), "type: tfaws:")
	importer.run("--undo")
	s.Preview().Want(nil)
}
