package adopt

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// withToken adopts a box whose secret token is an expression. The variable pw and the net's password are plain words.
func withToken(t *testing.T, expression, stored string) *Adoption {
	t.Helper()
	a := demoWorkspace{
		files: `variable "pw" {
				default   = "hidden1word"
				sensitive = true
			}
			resource "demo_net" "n" {}
			resource "demo_box" "b" { token = ` + expression + ` }`,
		objects: `demo_net.n "attributes": {"id": "net-0001", "password": "hidden2word"}
			demo_box.b "dependencies": ["demo_net.n"], "attributes": {"id": "b", "token": ` + strconv.Quote(stored) + `}`,
	}.adopted(t)
	if text := fmt.Sprint(a.program); strings.Contains(text, "hidden") {
		t.Errorf("a secret is in the program: %s", text)
	}
	return a
}

func TestTheNextPasswordIsEscaped(t *testing.T) {
	encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	for name, c := range map[string]struct{ expression, stored, next string }{
		"JSON in a text": {`"PASSWORD=${jsonencode(var.pw)}"`, `PASSWORD="hidden1word"`, `PASSWORD="a\"b\\c"`},
		"YAML": {
			`yamlencode({ a = "x\"${var.pw}:${demo_net.n.password}", b = var.pw, c = demo_net.n.id })`,
			"\"a\": \"x\\\"hidden1word:hidden2word\"\n\"b\": \"hidden1word\"\n\"c\": \"net-0001\"\n",
			`"a": "x\"a\"b\\c:d\"e"` + "\n" + `"b": "a\"b\\c"` + "\n" + `"c": "net-0002"` + "\n",
		},
		"YAML in base64": {
			`base64encode(yamlencode([demo_net.n.password]))`, encoded("- \"hidden2word\"\n"), encoded(`- "d\"e"` + "\n"),
		},
		"JSON in JSON": {
			`jsonencode([jsonencode([var.pw])])`, `["[\"hidden1word\"]"]`, `["[\"a\\\"b\\\\c\"]"]`,
		},
		"JSON in JSON in a text": {
			`"A=${jsonencode(jsonencode([var.pw]))}"`, `A="[\"hidden1word\"]"`, `A="[\"a\\\"b\\\\c\"]"`,
		},
		"a key of YAML":              {`yamlencode({ (var.pw) = true })`, "\"hidden1word\": true\n", `"a\"b\\c": true` + "\n"},
		"quotes that escape nothing": {`"A=\"${var.pw}\""`, `A="hidden1word"`, `A="a"b\c"`},
	} {
		t.Run(name, func(t *testing.T) {
			a := withToken(t, c.expression, c.stored)
			ok(t, a.indexProgram())
			token := func() any {
				return prop.Plain(a.run.Evaluate(declared(t, a, "boxB").Inputs).(prop.Map)["token"])
			}
			want(t, "the token", token(), c.stored)
			a.run.Variables["pw"] = `a"b\c`
			a.run.Variables["netN"] = prop.Map{"id": "net-0002", "password": `d"e`}
			want(t, "the next token", token(), c.next)
		})
	}
}

func TestAFunctionThatTheProgramLacksIsReported(t *testing.T) {
	const ofVariable, ofResource = "var.pw: a stack with another value must also change", "demo_net.n in a way that the program"
	for name, c := range map[string]struct{ expression, stored, reported string }{
		"a variable":           {`"'${replace(var.pw, "'", "''")}'"`, "'hidden1word'", ofVariable},
		"a generated password": {`"db://${urlencode(demo_net.n.password)}@a"`, "db://hidden2word@a", ofResource},
		"beside an id":         {`"${urlencode(demo_net.n.password)}@${demo_net.n.id}"`, "hidden2word@net-0001", ofResource},
		"beside another":       {`"${urlencode(demo_net.n.password)}@${basename("a")}"`, "hidden2word@a", ofResource},
	} {
		t.Run(name, func(t *testing.T) {
			a := withToken(t, c.expression, c.stored)
			inputs := sketch(declared(t, a, "boxB").Inputs)
			if strings.Contains(inputs, "${pw}") || strings.Contains(inputs, "password") {
				t.Errorf("the function is left out: %s", inputs)
			}
			want(t, "whether the key is secret", strings.Contains(configOf(a), "=!"), true)
			if report := fmt.Sprint(a.warnings, a.byInstance["demo_box.b"].Flaws); !strings.Contains(report, c.reported) {
				t.Errorf("got the report %s, want %s", report, c.reported)
			}
		})
	}
}

func TestAFunctionsResultIsNotTakenForItsArgument(t *testing.T) {
	a := withToken(t, `jsonencode({ a = "db://${urlencode(var.pw)}@${basename("a")}", b = var.pw })`,
		`{"a":"db://hidden1word@a","b":"hidden1word"}`)
	want(t, "the references to the variable", strings.Count(sketch(declared(t, a, "boxB").Inputs), "${pw}"), 1)
	want(t, "the report", a.byInstance["demo_box.b"].Flaws, "[token depends on var.pw in a way that the program does not follow]")
}
