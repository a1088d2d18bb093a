//go:build live

package live

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

const writeOnlyProgram = `
variables:
  password:
    fn::invoke: {function: "random:openPassword", arguments: {length: 40, special: false}, return: result}
resources:
  fixed:
    type: aws:SsmParameter
    properties: {name: /fixed, type: SecureString, valueWo: "${pulumi.stack}-first-value", valueWoVersion: 1}
  generated:
    type: aws:SsmParameter
    properties: {name: /generated, type: SecureString, valueWo: "${password}", valueWoVersion: 100}
outputs:
  service:
    fn::invoke: {function: "aws:arnParse", arguments: {arn: "arn:aws:iam::123456789012:role/team/web"}, return: service}
  role:
    fn::invoke: {function: "aws:trimIamRolePath", arguments: {arn: "arn:aws:iam::123456789012:role/team/web"}}
`

func testAWSProtocol(t *testing.T, moto stack.Moto) {
	const region = "ap-south-1"
	s := motoStack(t, moto, region, "aws_ssm_parameter", "arn_parse", "trim_iam_role_path")
	s.Add(stack.Provider(t, "random"))
	s.Setenv("PULUMI_EXPERIMENTAL", "true")
	value := func(name string) string {
		var reply struct{ Parameter struct{ Value string } }
		call := stack.Call{Service: "ssm", Region: region, Target: "AmazonSSM.GetParameter", Body: `{"Name": "` + name + `", "WithDecryption": true}`}
		noError(t, json.Unmarshal([]byte(moto.Do(t, call)), &reply))
		return reply.Parameter.Value
	}

	s.Program(writeOnlyProgram)
	shown := s.Preview().Want(each("create", "fixed", "generated")).Output + s.Up().Want(each("create", "fixed", "generated")).Output
	password := value("/generated")
	wantEqual(t, "the values in moto", []any{value("/fixed"), len(password)}, []any{"test-first-value", 40})
	wantEqual(t, "the functions' results", s.Outputs(), stack.Values{"service": "iam", "role": "arn:aws:iam::123456789012:role/web"})

	t.Log("Another value is no change until its version changes. A saved plan then brings it without holding it.")
	s.Program(edited(t, writeOnlyProgram, "first-value", "second-value"))
	s.Preview().Want(nil)
	s.Program(edited(t, writeOnlyProgram, "first-value", "second-value", "Version: 1}", "Version: 2}"))
	shown += s.Preview("--save-plan", "plan.json", "--show-secrets").Want(each("update", "fixed")).Output
	shown += s.Up("--plan", "plan.json").Want(each("update", "fixed")).Output
	wantEqual(t, "the values in moto", []string{value("/fixed"), value("/generated")}, []string{"test-second-value", password})
	wantText(t, "the plan", s.Read("plan.json"), "valueWoVersion")
	wantNoText(t, "what is stored or shown", stored(t, s)+s.Pulumi("stack", "export", "--show-secrets")+shown, "test-first-value", "test-second-value", password)

	t.Log("What is listed can be imported.")
	moto.Do(t, stack.Call{Service: "ssm", Region: region, Target: "AmazonSSM.PutParameter", Body: `{"Name": "/found", "Type": "String", "Value": "v"}`})
	var listed []stack.Import
	noError(t, json.Unmarshal([]byte(sdkProject{s, t}.trestle("list", stack.Provider(t, "aws"), "aws_ssm_parameter", "--json",
		"--config", "region="+region, "--config", `{"skipCredentialsValidation": true}`, "--config", "skipRequestingAccountId=true")), &listed))
	byName := map[string]stack.Import{}
	for _, object := range listed {
		byName[object.Name] = object
	}
	wantEqual(t, "the number of parameters", len(byName), 3)
	s.Import(stack.Import{Type: byName["/found"].Type, Name: "found", ID: byName["/found"].ID})
	wantEqual(t, "the imported value", s.Decrypted().Named("found").Outputs.Get("value"), "v")
}

func TestFunctionsAndActions(t *testing.T) {
	t.Parallel()
	s := stack.New(t, stack.Trestle)
	s.Add(stack.Provider(t, "time"))
	s.Add(stack.Provider(t, "local"))
	log := filepath.Join(t.TempDir(), "runs")
	program := `
resources:
  greet:
    type: local:CommandAction
    properties:
      command: sh
      arguments: [-c, 'echo ran | tee -a "$0"', '` + log + `']
      triggers: first
outputs:
  weekday:
    fn::invoke: {function: "time:rfc3339Parse", arguments: {timestamp: "2024-02-29T12:00:00Z"}, return: weekdayName}
`
	runs := func() int {
		text, _ := os.ReadFile(log) // It is absent before the first run.
		return strings.Count(string(text), "ran")
	}
	s.Program(program)
	s.Preview().Want(each("create", "greet"))
	wantEqual(t, "the runs after a preview", runs(), 0)
	wantText(t, "the action's progress", s.Up().Want(each("create", "greet")).Messages(), "ran")
	wantEqual(t, "the function's result", s.Outputs()["weekday"], "Thursday")
	s.Up().Want(nil)
	wantEqual(t, "the runs while nothing changes", runs(), 1)

	s.Program(edited(t, program, "triggers: first", "triggers: second"))
	s.Up().Want(each("update", "greet"))
	s.Destroy()
	wantEqual(t, "the runs in all", runs(), 2)
}
