//go:build live

package live

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

// testImportCommand takes a network into one stack by several imports, each before what it refers to.
func testImportCommand(t *testing.T, moto stack.Moto, made map[string]stack.Values) {
	s := motoStack(t, moto, "eu-west-1", "aws_vpc", "aws_route_table", "aws_route", "aws_ssm_parameter")
	newHeir(t, s, infrastructure{})
	try := func(args ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), stack.Binary(t, "trestle"), append([]string{"import", "--yes"}, args...)...)
		cmd.Dir, cmd.Env = s.Dir, s.Env()
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	run := func(args ...string) string {
		t.Helper()
		output, err := try(args...)
		if err != nil {
			t.Fatalf("trestle import %s: %v\n%s", strings.Join(args, " "), err, output)
		}
		return output
	}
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
