package adopt

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"testing"
)

const (
	secretFiles = `
		variable "env" { default = "dev" }
		variable "pin" { default = "hidden-pin" }
		variable "pw" {
			default   = "hidden1word"
			sensitive = true
		}
		locals {
			typed = "hidden-typed"
			vault = jsondecode(data.demo_vault.v.text)
			named = jsondecode(data.demo_vault.named.text)
		}
		data "demo_vault" "v" { name = "vault-1" }
		data "demo_vault" "named" { name = "${var.env}-vault" }
		resource "demo_net" "n" {}
		module "m" {
			source = "./m"
			key    = "hidden-argument"
			plain  = var.pin
			db     = demo_net.n.password
		}
`
	secretModule = `
		variable "key" { sensitive = true }
		variable "plain" { sensitive = true }
		variable "fallback" {
			default   = "hidden-default"
			sensitive = true
		}
		variable "db" {}
		output "key" { value = var.key }
		output "plain" { value = var.plain }
		output "fallback" { value = var.fallback }
		output "typed" {
			value     = "hidden-output"
			sensitive = true
		}
		output "around" {
			value     = "hidden-start:${var.db}"
			sensitive = true
		}
`
	secretObjects = `
		data_demo_vault.v "attributes": {"name": "vault-1", "text": "{\"api\":\"hidden-cloud\",\"hidden-key\":\"vault-1\"}"}
		data_demo_vault.named "attributes": {"name": "dev-vault", "text": "{\"api\":\"hidden-cloud\",\"hidden-name\":\"dev-vault\"}"}
		demo_net.n "attributes": {"id": "net-0001", "password": "hidden2word"}, "sensitive_attributes": [[{"value": "password"}]]
`
)

// wantNoSecretShown checks the program and the plain config. Each secret in these tests has the word "hidden".
func wantNoSecretShown(t *testing.T, a *Adoption) {
	t.Helper()
	if text := fmt.Sprint(a.program); strings.Contains(text, "hidden") {
		t.Errorf("a secret is in the program: %s", text)
	}
	for _, s := range a.settings {
		if !s.secret && strings.Contains(s.text, "hidden") {
			t.Errorf("a secret is in the plain config key %s", s.key)
		}
	}
}

// wantSameInputs checks that the program gives the box what it has.
func wantSameInputs(t *testing.T, a *Adoption) {
	t.Helper()
	ok(t, a.indexProgram())
	want(t, "the inputs that the program gives", a.run.Evaluate(declared(t, a, "boxB").Inputs), a.byInstance["demo_box.b"].Inputs)
}

func TestASecretShowsOnlyItsStructure(t *testing.T) {
	for name, c := range map[string]struct{ expression, stored, want string }{
		"the text of a template": {`"db://app:${var.pw}@host"`, "db://app:hidden1word@host", `"db://app:${pw}@host"`},
		"the text of format":     {`format("user=%s", var.pw)`, "user=hidden1word", `"user=${pw}"`},
		"templates in a loop":    {`join(" and ", [for p in [var.pw, var.pw] : "p=${p}"])`, "p=hidden1word and p=hidden1word", `"p=${pw} and p=${pw}"`},
		"a local in a template": {
			`"A=${local.typed}\nB=${var.pw}"`, "A=hidden-typed\nB=hidden1word", "\"${boxBTokenPart1}\nB=${pw}\"",
		},
		"a string of JSON": {
			`jsonencode({ api = "hidden-typed", db = var.pw, pin = 1234, signs = "!?" })`,
			`{"api":"hidden-typed","db":"hidden1word","pin":1234,"signs":"!?"}`,
			"json{api: ${boxBTokenApi}, db: ${pw}, pin: ${boxBTokenPin}, signs: ${boxBTokenSigns}}",
		},
		"a string of JSON around an id": {
			`jsonencode({ db = var.pw, url = "hidden@${demo_net.n.id}" })`, `{"db":"hidden1word","url":"hidden@net-0001"}`,
			`json{db: ${pw}, url: "${boxBTokenUrlPart1}${netN.id}"}`,
		},
		"a string in a template of JSON": {
			`"{\"api\": \"hidden\", \"db\": \"${var.pw}\"}"`, `{"api": "hidden", "db": "hidden1word"}`,
			`"{"api": "${boxBTokenPart2}", "db": "${pw}"}"`,
		},
		"a string of YAML": {
			`yamlencode({ api = "hidden", db = var.pw })`, "\"api\": \"hidden\"\n\"db\": \"hidden1word\"\n",
			"\"\"api\": \"${boxBTokenPart2}\"\n\"db\": json${pw}\n\"",
		},
		"a part of a data source's answer": {`"k=${local.vault.api} p=${var.pw}"`, "k=hidden-cloud p=hidden1word", `"k=${boxBTokenPart2} p=${pw}"`},
		"all of a data source's answer": {
			expression: `jsonencode(merge(local.vault, { db = demo_net.n.password }))`,
			stored:     `{"api":"hidden-cloud","db":"hidden2word","hidden-key":"vault-1"}`,
		},
		"an answer that holds an argument": {
			expression: `jsonencode(merge(local.named, { db = demo_net.n.password }))`,
			stored:     `{"api":"hidden-cloud","db":"hidden2word","hidden-name":"dev-vault"}`,
		},
		"punctuation in YAML": {
			`yamlencode([var.pw, "!?"])`, "- \"hidden1word\"\n- \"!?\"\n", "\"- json${pw}\n- \"${boxBTokenPart4}\"\n\"",
		},
		"a module's sensitive variable":  {`"k=${module.m.key} p=${var.pw}"`, "k=hidden-argument p=hidden1word", `"k=${boxBTokenPart2} p=${pw}"`},
		"the default of one":             {`"k=${module.m.fallback} p=${var.pw}"`, "k=hidden-default p=hidden1word", `"k=${boxBTokenPart2} p=${pw}"`},
		"a module's sensitive output":    {`"k=${module.m.typed} p=${var.pw}"`, "k=hidden-output p=hidden1word", `"k=${boxBTokenPart2} p=${pw}"`},
		"a template in one":              {`module.m.around`, "hidden-start:hidden2word", `"${boxBTokenPart1}${netN.password}"`},
		"a known secret that was pasted": {`"hidden2word:${var.pw}"`, "hidden2word:hidden1word", `"${boxBTokenPart1}${pw}"`},
	} {
		t.Run(name, func(t *testing.T) {
			a := demoWorkspace{
				files: secretFiles + `resource "demo_box" "b" { token = ` + c.expression + ` }`, module: secretModule,
				objects: secretObjects + `demo_box.b "dependencies": ["demo_net.n"], "attributes": {"id": "b", "token": ` + strconv.Quote(c.stored) + `}`,
			}.adopted(t)
			wantNoSecretShown(t, a)
			wantSameInputs(t, a)
			if c.want != "" {
				want(t, "the inputs", sketch(declared(t, a, "boxB").Inputs), "{token: "+c.want+"}")
			}
		})
	}
}

// withPolicy adopts a box whose note is a document that a data source has written from one value. As in a real state,
// only the data source's argument is marked as sensitive.
func withPolicy(t *testing.T, expression, argument, written string, isSensitive bool) *Adoption {
	t.Helper()
	document := strconv.Quote(`{"Effect":"Allow","On":"net-0001","Value":"` + cmp.Or(written, argument) + `"}`)
	marks := map[bool]string{true: `[{"value": "values"}]`}[isSensitive]
	return demoWorkspace{
		files: secretFiles + `data "demo_policy" "p" {
				on     = demo_net.n.id
				values = [` + expression + `]
			}
			resource "demo_box" "b" { note = data.demo_policy.p.json }`,
		module: secretModule,
		objects: secretObjects + `data_demo_policy.p "sensitive_attributes": [` + marks + `], ` +
			`"attributes": {"on": "net-0001", "values": [` + strconv.Quote(argument) + `], "json": ` + document + `}
			demo_box.b "dependencies": ["demo_net.n"], "attributes": {"id": "b", "note": ` + document + `}`,
	}.adopted(t)
}

func TestASecretInAPolicyDocument(t *testing.T) {
	const ofVariable = "var.pw: a stack with another value must also change"
	for name, c := range map[string]struct{ expression, argument, written, reported string }{
		"a hash of a variable":                     {`sha1(var.pw)`, "hidden-hash", "", ofVariable},
		"base64 of a variable":                     {`base64encode(var.pw)`, "hidden-base64", "", ofVariable},
		"a generated password":                     {`"a:${urlencode(demo_net.n.password)}"`, "a:hidden%20", "", "comes from demo_net.n"},
		"one that the provider alters":             {`sha1(var.pw)`, "hidden-hash", "hidden-altered", ofVariable},
		"a data source's answer":                   {`local.vault.api`, "hidden-cloud", "", ""},
		"one that holds an argument":               {`local.named.api`, "hidden-cloud", "", ""},
		"a variable that a module calls sensitive": {`module.m.plain`, "hidden-pin", "", ""},
		"a module's variable":                      {`module.m.key`, "hidden-argument", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			a := withPolicy(t, c.expression, c.argument, c.written, true)
			wantNoSecretShown(t, a)
			wantSameInputs(t, a)
			if report := fmt.Sprint(a.warnings, a.byInstance["demo_box.b"].Flaws); !strings.Contains(report, c.reported) {
				t.Errorf("got the report %s, want %s", report, c.reported)
			}
		})
	}
}

func TestVariablesInAPolicyDocument(t *testing.T) {
	for name, c := range map[string]struct{ expression, argument, written, want string }{
		"beside a policy's own variable": {`"${var.env}/&{user}"`, "dev/&{user}", "dev/${user}", `"${env}/${user}"`},
		"beside an escaped character":    {`"${var.env}<"`, "dev<", `dev\u003c`, `"${env}<"`},
		"through a function":             {`"a/${urlencode(var.env)}"`, "a/dev", "", `"a/${boxBNoteValuePart2}"`},
	} {
		t.Run(name, func(t *testing.T) {
			a := withPolicy(t, c.expression, c.argument, c.written, false)
			want(t, "the inputs", sketch(declared(t, a, "boxB").Inputs), "{note: json{Effect: Allow, On: ${netN.id}, Value: "+c.want+"}}")
		})
	}
}

func TestASecretOutputHidesDecodedKeys(t *testing.T) {
	wantNoSecretShown(t, demoWorkspace{
		files:   secretFiles + `output "all" { value = merge(local.vault, { db = demo_net.n.password }) }`,
		module:  secretModule,
		objects: secretObjects,
		outputs: `"all": {"sensitive": true, "value": {"api": "hidden-cloud", "db": "hidden2word", "hidden-key": "vault-1"}}`,
	}.adopted(t))
}

func TestAnOutputThatIsMadeOfASecretIsSecret(t *testing.T) {
	const encoded = "aGlkZGVuMXdvcmQ="
	a := demoWorkspace{
		files: secretFiles + `data "demo_script" "s" { text = var.pw }
			output "script" { value = data.demo_script.s.encoded }`,
		module:  secretModule,
		objects: secretObjects + `data_demo_script.s "attributes": {"text": "hidden1word", "encoded": "` + encoded + `"}`,
		outputs: `"script": {"value": "` + encoded + `"}`,
	}.adopted(t)
	want(t, "the config", configOf(a), "outputScript=!"+encoded)
	want(t, "whether the output is secret", a.program.Outputs[0].Secret, true)
}

func TestTheFunctionSensitiveKeepsReferences(t *testing.T) {
	a := demoWorkspace{
		files:   secretFiles + `resource "demo_box" "b" { note = sensitive("hidden-user:${demo_net.n.password}") }`,
		module:  secretModule,
		objects: secretObjects + `demo_box.b "attributes": {"id": "b", "note": "hidden-user:hidden2word"}`,
	}.adopted(t)
	wantNoSecretShown(t, a)
	wantSameInputs(t, a)
	want(t, "the inputs", sketch(declared(t, a, "boxB").Inputs), `{note: "${boxBNotePart1}${netN.password}"}`)
}

func TestAKnownSecretIsSecretWhereverItIs(t *testing.T) {
	a := demoWorkspace{
		files: secretFiles + `resource "demo_box" "b" {
				note = "pasted hidden1word"
				tags = { a = "hidden2word", b = "plain" }
			}
			output "shown" { value = nonsensitive(var.pw) }`,
		module:  secretModule,
		objects: secretObjects + `demo_box.b "attributes": {"id": "b", "note": "pasted hidden1word", "tags": {"a": "hidden2word", "b": "plain"}}`,
		outputs: `"shown": {"value": "hidden1word"}`,
	}.adopted(t)
	wantNoSecretShown(t, a)
	wantSameInputs(t, a)
	want(t, "the inputs", sketch(declared(t, a, "boxB").Inputs), "{note: ${boxBNote}, tags: {a: ${boxBTagsA}, b: plain}}")
}
