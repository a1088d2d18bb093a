package adopt

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

func demoProvider() *script.Provider {
	text := script.String
	return &script.Provider{
		Config: script.Block{
			"region": text, "secret_key": text, "retries": script.Number,
			"defaults": script.InList.Block(script.Block{"tags": script.MapOf(text)}).Max(1),
		},
		Resources: map[string]script.Resource{
			"demo_net": {Block: script.Block{
				"id": text.Computed(), "arn": text.Computed(), "name": text, "port": script.Number.Computed(),
				"owner_id": text.Computed(), "default_table": text.Computed(), "a_table": text.Computed(), "password": text.Computed().Sensitive(),
			}},
			"demo_box": {Block: script.Block{
				"id": text.Computed(), "policy": text.OrComputed(), "pin_wo": text.WriteOnly(), "name": text, "note": text, "default_table": text, "size": script.Number,
				"token": text.Sensitive(), "tags": script.MapOf(text), "nets": script.SetOf(text),
				"tags_all": script.MapOf(text).Computed(), "peers": script.SetOf(text).OrComputed(),
				"flags": script.MapOf(script.Bool).Sensitive(), "anything": script.Dynamic,
				"rule": script.InSet.Block(script.Block{"port": script.Number, "peer": text}),
			}},
		},
	}
}

// A workspace is a configuration with its state. Each object is a line: its address, and the JSON of its instance
// without the braces. A data source's type starts with data_.
// The module is in the folder m.
type demoWorkspace struct{ files, variables, objects, outputs, module string }

var objectLine = regexp.MustCompile(`(?m)^\s*(\w+)\.(\w+)(?:\[(.*?)\])?(?: by (\w+))? (.*)$`)

func (w demoWorkspace) declare(t *testing.T, config map[string]configValue) (*Adoption, error) {
	t.Helper()
	var resources []string
	previous := ""
	for _, m := range objectLine.FindAllStringSubmatch(w.objects, -1) {
		instance := `{"index_key": ` + cmp.Or(m[3], "null") + `, ` + m[5] + `}`
		if last := len(resources) - 1; m[1]+m[2] == previous {
			resources[last] = strings.TrimSuffix(resources[last], "]}") + "," + instance + "]}"
			continue
		}
		previous = m[1] + m[2]
		mode, resourceType := "managed", m[1]
		if dataType, isData := strings.CutPrefix(m[1], "data_"); isData {
			mode, resourceType = "data", dataType
		}
		provider := strings.TrimSuffix(`provider["demo/demo"].`+m[4], ".")
		resources = append(resources, fmt.Sprintf(`{"mode": %q, "type": %q, "name": %q, "provider": %q, "instances": [%s]}`, mode, resourceType, m[2], provider, instance))
	}
	dir := ""
	if w.files != "" {
		dir = t.TempDir()
		ok(t, os.WriteFile(filepath.Join(dir, "main.tf"), []byte(w.files), 0o600))
		ok(t, os.Mkdir(filepath.Join(dir, "m"), 0o700))
		ok(t, os.WriteFile(filepath.Join(dir, "m", "main.tf"), []byte(w.module), 0o600))
		ok(t, os.WriteFile(filepath.Join(dir, "terraform.tfvars"), []byte(w.variables), 0o600))
	}
	a, _ := newDemoAdoption(t, demoProvider(), "yaml")
	if config != nil {
		a.project.config = config
	}
	state := `{"version": 4, "outputs": {` + w.outputs + `}, "resources": [` + strings.Join(resources, ",") + `]}`
	return a, declareText(t, a, state, dir)
}

func (w demoWorkspace) adopted(t *testing.T) *Adoption {
	t.Helper()
	a, err := w.declare(t, nil)
	ok(t, err)
	return a
}

// sketch shows a value as a YAML program would, in one line.
func sketch(v program.Value) string {
	var parts []string
	switch v := v.(type) {
	case program.Reference:
		return "${" + strings.TrimSuffix(v.Variable+"."+v.Path.String(), ".") + "}"
	case program.JSON:
		return "json" + sketch(v.Value)
	case program.Base64:
		return "base64" + sketch(v.Text)
	case program.Object:
		return sketch(program.Map(v))
	case program.Template:
		for _, part := range v {
			parts = append(parts, sketch(part))
		}
		return `"` + strings.Join(parts, "") + `"`
	case program.List:
		for _, item := range v {
			parts = append(parts, sketch(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case program.Map:
		for _, entry := range v {
			parts = append(parts, entry.Key+": "+sketch(entry.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(v)
}

func declared(t *testing.T, a *Adoption, variable string) program.Resource {
	t.Helper()
	for _, declaration := range a.program.Declarations {
		if r := declaration.(program.Resource); r.Variable == variable {
			return r
		}
	}
	t.Fatalf("the program has no %s", variable)
	return program.Resource{}
}

// configOf shows what the stack is to set. A secret has a ! before its value.
func configOf(a *Adoption) string {
	var shown []string
	for _, s := range a.settings {
		shown = append(shown, strings.TrimPrefix(s.key, "project:")+"="+map[bool]string{true: "!"}[s.secret]+s.text)
	}
	return strings.Join(shown, " ")
}

func want(t *testing.T, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

const (
	netFiles = `
		variable "env" { default = "dev" }
		variable "size" { default = 2 }
		variable "tags" { default = { Team = "core" } }
		variable "login" { default = { user = "app", pass = "hidden-pass" } }
		variable "switches" { default = { hidden = true } }
		variable "db" {
			type      = object({ user = string, password = string })
			default   = { user = "hidden-user", password = "hidden-word" }
			sensitive = true
		}
		variable "pin" { default = "hidden-pin" }
		variable "flags" {
			default   = { hidden = true }
			sensitive = true
		}
		variable "late" {
			default   = "hidden"
			sensitive = true
		}
		resource "demo_net" "main" {}
		resource "demo_net" "named" { name = "shared-name" }
`
	netObjects = `
		demo_net.main "attributes": {"id": "net-0001", "arn": "arn:demo:net-0001", "port": 5432, "default_table": "table-01", "a_table": "table-01", "password": "hidden\"pass1"}
		demo_net.named "attributes": {"id": "shared-name", "name": "shared-name"}
`
)

func TestWhatTheProgramWrites(t *testing.T) {
	for name, c := range map[string]struct {
		body, attributes string // of the box; there are no .tf files if it has no body
		sensitive        string // an attribute that the state marks
		want, config     string
		flaw             string
	}{
		"adopt-2: a value in two outputs": {
			body: `note = demo_net.main.default_table`, attributes: `"note": "table-01"`, want: "{note: ${netMain.defaultTable}}",
		},
		"adopt-2: without the files": {attributes: `"default_table": "table-01"`, want: "{defaultTable: ${netMain.defaultTable}}"},
		"adopt-4: an equal name":     {body: `note = "shared-name"`, attributes: `"note": "shared-name"`, want: "{note: shared-name}", flaw: "note is also another resource's id"},
		"adopt-4: without the files": {attributes: `"note": "shared-name"`, want: "{note: shared-name}", flaw: "note is also another resource's id"},
		"adopt-4: its own name":      {body: `name = "shared-name"`, attributes: `"id": "shared-name", "name": "shared-name"`, want: "{name: shared-name}"},
		"a name that is referred to": {body: `note = demo_net.named.id`, attributes: `"note": "shared-name"`, want: "{note: ${netNamed.id}}"},
		"an ARN without the files": {
			attributes: `"note": "{\"On\":[\"arn:demo:net-0001/*\",\"net-00012\"]}"`, want: `{note: json{On: ["${netMain.arn}/*", net-00012]}}`,
		},
		"an ARN that was typed": {
			body: `note = "to arn:demo:net-0001"`, attributes: `"note": "to arn:demo:net-0001"`,
			want: "{note: to arn:demo:net-0001}", flaw: "note holds the arn of demo_net.main",
		},
		"JSON that the provider has rewritten": {
			body: `note = jsonencode({ On = demo_net.main.arn })`, attributes: `"note": "{ \"On\": \"arn:demo:net-0001\" }"`,
			want: `{note: "{ "On": "${netMain.arn}" }"}`,
		},
		"JSON without references": {attributes: `"note": "{\"On\":[\"\",1]}"`, want: "{note: json{On: [, 1]}}"},
		"a path":                  {body: `note = "${path.module}/a.zip"`, attributes: `"note": "./a.zip"`, want: "{note: ./a.zip}", flaw: "note is a path from"},
		"base64": {
			body: `note = base64encode("join ${demo_net.main.id}")`, attributes: `"note": "am9pbiBuZXQtMDAwMQ=="`, want: `{note: base64"join ${netMain.id}"}`,
		},
		"an id that a function gives back": {
			body: `note = basename(demo_net.main.arn)`, attributes: `"note": "net-0001"`, want: "{note: ${netMain.id}}",
			flaw: "note refers to the id of demo_net.main, which is what a function gives now",
		},
		"made sensitive since the last apply": {
			body: `tags = { a = var.late }`, attributes: `"tags": {"a": "hidden"}`, want: "{tags: {a: ${late}}}", config: "late=!hidden",
		},
		"a number in a string": {body: `note = demo_net.main.port`, attributes: `"note": "5432"`, want: `{note: "${netMain.port}"}`},
		"what a function made of an id": {
			body: `note = upper(demo_net.main.id)`, attributes: `"note": "NET-0001"`,
			want: "{note: ${boxBNote}}", config: "boxBNote=NET-0001", flaw: "note comes from demo_net.main",
		},
		"variables": {
			body:       "name = \"dev-${var.env}\"\nsize = var.size\ntags = merge(var.tags, { Env = var.env })",
			attributes: `"name": "dev-dev", "size": 2, "tags": {"Env": "dev", "Team": "core"}`,
			want:       `{name: "dev-${env}", size: ${size}, tags: {Env: ${env}, Team: ${tags.Team}}}`, config: `env=dev size=2 tags={"Team":"core"}`,
		},
		"a whole variable": {body: `tags = var.tags`, attributes: `"tags": {"Team": "core"}`, want: "{tags: ${tags}}", config: `tags={"Team":"core"}`},
		"a set of blocks": {
			body:       "rule { port = 3 }\nrule {\nport = var.size\npeer = demo_net.main.id\n}\nrule { port = 2 }",
			attributes: `"rule": [{"port": 2}, {"port": 2, "peer": "net-0001"}, {"port": 3}]`,
			want:       "{rules: [{port: 3}, {peer: ${netMain.id}, port: ${size}}, {port: 2}]}", config: "size=2",
		},
		"a password in JSON": {
			body:       `token = jsonencode({ user = "app", password = demo_net.main.password, port = demo_net.main.port })`,
			attributes: `"token": "{\"password\":\"hidden\\\"pass1\",\"port\":5432,\"user\":\"app\"}"`,
			want:       "{token: json{password: ${netMain.password}, port: ${netMain.port}, user: ${boxBTokenUser}}}", config: "boxBTokenUser=!app",
		},
		"a password in an older state": {
			body: `note = "db://${demo_net.main.password}"`, attributes: `"note": "db://hidden\"pass1"`, want: `{note: "db://${netMain.password}"}`,
		},
		"a secret that was typed beside an id": {
			body: `token = "hidden@${demo_net.main.id}"`, attributes: `"token": "hidden@net-0001"`,
			want: `{token: "${boxBTokenPart1}${netMain.id}"}`, config: "boxBTokenPart1=!hidden@",
		},
		"a secret from a plain variable": {
			body: `token = var.pin`, attributes: `"token": "hidden-pin"`, want: "{token: ${pinSecret}}", config: "pinSecret=!hidden-pin",
		},
		"a plain variable beside a password": {
			body:       "name = var.env\ntoken = \"${var.env}:${var.pin}:${demo_net.main.password}\"",
			attributes: `"name": "dev", "token": "dev:hidden-pin:hidden\"pass1"`,
			want:       `{name: ${env}, token: "${env}:${pinSecret}:${netMain.password}"}`, config: "env=dev pinSecret=!hidden-pin",
		},
		"a plain variable of which one part is a secret": {
			body: "name = var.login.user\ntoken = var.login.pass", attributes: `"name": "app", "token": "hidden-pass"`,
			want: "{name: ${loginUser}, token: ${loginPassSecret}}", config: "loginUser=app loginPassSecret=!hidden-pass",
		},
		"the parts of a sensitive object": {
			body: `token = jsonencode(var.db)`, attributes: `"token": "{\"password\":\"hidden-word\",\"user\":\"hidden-user\"}"`,
			want: "{token: json{password: ${dbPassword}, user: ${dbUser}}}", config: "dbPassword=!hidden-word dbUser=!hidden-user",
		},
		"a part of a sensitive map whose key the files do not show": {
			body: `token = "${values(var.flags)[0]}:${var.late}"`, attributes: `"token": "true:hidden"`,
			want: `{token: "${flagsSecret}:${late}"}`, config: "flagsSecret=!true late=!hidden",
		},
		"the keys of a sensitive map stay out of JSON": {
			body: `token = jsonencode(var.flags)`, attributes: `"token": "{\"hidden\":true}"`,
			want: "{token: ${boxBToken}}", config: `boxBToken=!{"hidden":true}`,
		},
		"JSON in an input that is always secret": {
			body:       "token = jsonencode(merge(var.tags, { PORT = var.size, NET = demo_net.main.id, KEY = \"hidden\", ON = true }))\nrule { port = var.size }",
			attributes: `"rule": [{"port": 2}], "token": "{\"KEY\":\"hidden\",\"NET\":\"net-0001\",\"ON\":true,\"PORT\":2,\"Team\":\"core\"}"`,
			want:       "{rules: [{port: ${size}}], token: json{KEY: ${boxBTokenKEY}, NET: ${netMain.id}, ON: true, PORT: ${size}, Team: ${tagsTeamSecret}}}",
			config:     "size=2 boxBTokenKEY=!hidden tagsTeamSecret=!core",
		},
		"a variable in a secret that a later input shows": {
			body: "pin_wo = \"${var.env}:${demo_net.main.id}\"\ntags = { Env = var.env }", attributes: `"tags": {"Env": "dev"}`,
			want: `{pinWo: "${env}:${netMain.id}", tags: {Env: ${env}}}`, config: "env=dev", flaw: "pinWo is write-only",
		},
		"a secret map from a plain variable": {
			body: `flags = var.switches`, attributes: `"flags": {"hidden": true}`, want: "{flags: ${boxBFlags}}", config: `boxBFlags=!{"hidden":true}`,
		},
		"a variable behind a condition that cannot be worked out": {
			body: `note = fileexists("a") ? var.env : "none"`, attributes: `"note": "dev"`, want: "{note: ${boxBNote}}", config: "boxBNote=dev",
		},
		"an empty list that keeps others' entries out": {body: `peers = []`, attributes: `"peers": []`, want: "{peers: []}"},
		"a list that may be null":                      {body: `peers = provider::demo::peers()`, attributes: `"peers": []`, want: "{}"},
		"a file's hash": {
			body: `note = fileexists("a.zip") ? filemd5("a.zip") : null`, attributes: `"note": "abc"`, want: "{note: abc}", flaw: "note holds a file's hash",
		},
		"a hash of a file's text": {
			body: `note = md5(file("main.tf"))`, attributes: `"note": "abc"`, want: "{note: abc}", flaw: "note holds a file's hash",
		},
		"a hash of a file that is gone": {
			body: `note = sha1(file("a.zip"))`, attributes: `"note": "abc"`, want: "{note: abc}", flaw: "note holds a file's hash",
		},
		"the time of the first apply": {
			body: `tags = { Created = formatdate("YYYY", timestamp()) }`, attributes: `"tags": {"Created": "2020"}`,
			want: "{tags: {Created: ${boxBTagsCreated}}}", config: "boxBTagsCreated=2020",
		},
		"adopt-12: a map of bools": {attributes: `"flags": {"hidden": true}`, want: "{flags: ${boxBFlags}}", config: `boxBFlags=!{"hidden":true}`},
		"adopt-12: from a variable": {
			body: `flags = var.flags`, attributes: `"flags": {"hidden": true}`, want: "{flags: ${flags}}", config: `flags=!{"hidden":true}`,
		},
		"adopt-12: a dynamic value": {
			attributes: `"anything": {"type": ["tuple", [["object", {"hidden": "number"}]]], "value": [{"hidden": 1}]}`, sensitive: "anything",
			want: "{anything: ${boxBAnything}}", config: `boxBAnything=![{"hidden":1}]`,
		},
		"an id behind a function that is lacking": {
			body: `note = try(cidrhost("no", 1), demo_net.main.id)`, attributes: `"note": "net-0001"`, want: "{note: ${netMain.id}}",
		},
		"a key from a variable": {
			body: `tags = { "cluster/${var.env}" = "shared" }`, attributes: `"tags": {"cluster/dev": "shared"}`,
			want: "{tags: {cluster/dev: shared}}", flaw: "tags has a key that comes from var.env",
		},
		"a key of JSON from a resource": {
			body: `note = jsonencode({ "${demo_net.named.name}:sub" = "a" })`, attributes: `"note": "{\"shared-name:sub\":\"a\"}"`,
			want: `{note: "{json"${netNamed.name}:sub":"a"}"}`,
		},
		"a part of a file beside a password": {
			body: `token = "${split("\"", file("terraform.tfvars"))[1]}:${demo_net.main.password}"`, attributes: `"token": "hidden-pin:hidden\"pass1"`,
			want: `{token: "${boxBTokenPart1}:${netMain.password}"}`, config: "boxBTokenPart1=!hidden-pin",
		},
		"an empty string for the server's choice": {body: `policy = ""`, attributes: `"policy": "allow box-0001"`, want: "{}"},
		"a write-only value": {
			body: `pin_wo = "${var.pin}:${demo_net.main.password}"`, attributes: `"pin_wo": null`,
			want: `{pinWo: "${pinSecret}:${netMain.password}"}`, config: "pinSecret=!hidden-pin", flaw: "pinWo is write-only",
		},
		"a secret key of JSON": {
			body: `token = jsonencode({ (var.late) = var.late })`, attributes: `"token": "{\"hidden\":\"hidden\"}"`,
			want: `{token: "{json${late}:json${late}}"}`, config: "late=!hidden",
		},
		"text stays text": {body: `note = "$${env} ${"%"}{x}"`, attributes: `"note": "${env} %{x}"`, want: "{note: ${env} %{x}}"},
		"a provisioner":   {body: `provisioner "local-exec" {}`, attributes: `"size": null`, want: "{}", flaw: "the program leaves out its provisioner local-exec"},
	} {
		t.Run(name, func(t *testing.T) {
			w := demoWorkspace{objects: netObjects + `demo_box.b "dependencies": ["demo_net.main", "demo_net.named"], ` +
				`"sensitive_attributes": [[{"value": "` + cmp.Or(c.sensitive, "token") + `"}]], "attributes": {"id": "box-0001", ` + c.attributes + `}`}
			if c.body != "" {
				w.files = netFiles + "resource \"demo_box\" \"b\" {\n" + c.body + "\n}\n"
				w.variables = `pin = "hidden-pin"`
			}
			a := w.adopted(t)
			want(t, "the inputs", sketch(declared(t, a, "boxB").Inputs), c.want)
			want(t, "the config", configOf(a), c.config)
			flaws := strings.Join(a.byInstance["demo_box.b"].Flaws, "\n")
			if !strings.HasPrefix(flaws, c.flaw) || c.flaw == "" && flaws != "" {
				t.Errorf("got the flaws %q, want %q", flaws, c.flaw)
			}
			if text := fmt.Sprint(a.program); strings.Contains(text, "hidden") {
				t.Errorf("a secret is in the program: %s", text)
			}
		})
	}
}

func TestWhatDataSourcesHaveFound(t *testing.T) {
	a := demoWorkspace{
		files: `resource "demo_net" "n" {}
			data "demo_net" "found" { depends_on = [demo_net.n] }
			data "demo_account" "a" {}
			data "demo_account" "b" {}
			data "demo_account" "other" { name = "other" }
			resource "demo_box" "b" {
				name = data.demo_net.found.id
				note = "${data.demo_account.a.id}/${data.demo_account.b.id}/${data.demo_account.other.id}"
			}`,
		objects: `
			demo_net.n "attributes": {"id": "net-0001", "owner_id": "123456"}
			data_demo_net.found "attributes": {"id": "net-0001"}
			data_demo_account.a "attributes": {"id": "123456"}
			data_demo_account.b "attributes": {"id": "123456"}
			data_demo_account.other "attributes": {"id": "123456"}
			demo_box.b "attributes": {"id": "b", "name": "net-0001", "note": "123456/123456/123456"}, "dependencies": ["demo_net.n"]`,
	}.adopted(t)
	want(t, "the inputs", sketch(declared(t, a, "boxB").Inputs), `{name: ${netN.id}, note: "${dataAId}/${dataAId}/${dataOtherId}"}`)
}

func TestStringsThatTheProviderHasGarbled(t *testing.T) {
	a := demoWorkspace{files: netFiles + `resource "demo_box" "b" {
			name   = "${var.env}.example."
			note   = jsonencode({ On = demo_net.main.arn })
			policy = jsonencode({ Key = var.late })
		}`,
		objects: netObjects + `demo_box.b "attributes": {"id": "b", "name": "dev.example", ` +
			`"note": "{ \"On\": \"arn:demo:net-0001\" }", "policy": "{ \"Key\": \"hidden\" }"}`,
	}.adopted(t)
	want(t, "the strings to take from the files", garbled(a.byInstance["demo_box.b"]), "[name policy]")
}

func TestAdopt5Lifecycle(t *testing.T) {
	a := demoWorkspace{
		files: `resource "demo_net" "n" { count = 2 }
			resource "demo_box" "b" {
				note       = demo_net.n[0].id
				tags       = { a = "1" }
				depends_on = [demo_net.n]
				lifecycle {
					ignore_changes  = [nets, tags["a"]]
					prevent_destroy = true
				}
			}
			resource "demo_box" "kept" {}`,
		objects: `
			demo_net.n[0] "attributes": {"id": "net-0000"}
			demo_net.n[1] "attributes": {"id": "net-0001"}
			demo_box.b "attributes": {"id": "b", "note": "net-0000", "nets": ["net-0001"], "tags": {"a": "1"}}
			demo_box.kept "attributes": {"id": "k"}, "skip_destroy": true, "create_before_destroy": true`,
	}.adopted(t)
	b, kept := declared(t, a, "boxB"), declared(t, a, "boxKept")
	want(t, "the inputs", sketch(b.Inputs), "{note: ${netN0.id}, tags: {a: 1}}")
	want(t, "the options from the files", []any{b.IgnoreChanges, b.Protect, b.RetainOnDelete, b.DeleteBeforeReplace, b.DependsOn}, "[[nets tags.a] true false <nil> [netN1]]")
	want(t, "the options from the state", []any{kept.Protect, kept.RetainOnDelete, *kept.DeleteBeforeReplace}, "[false true false]")
}

func TestAdopt7OneProgramForTwoWorkspaces(t *testing.T) {
	const files = `
		variable "env" {}
		variable "cidr" { default = "10.0.0.0/16" }
		resource "demo_net" "n" { count = 2 }
		resource "demo_box" "b" {
			name = "${var.env}-dev"
			note = cidrsubnet(var.cidr, 8, 1)
			size = var.env == "prod" ? 3 : 1
			nets = toset(demo_net.n[*].id)
		}
		output "url" { value = "demo://${demo_net.n[0].id}" }`
	const objects = `
		demo_net.n[0] "attributes": {"id": "%[1]s"}
		demo_net.n[1] "attributes": {"id": "net-0005"}
		demo_box.b "attributes": {"id": "b", "name": "%[2]s-dev", "note": "%[3]s", "size": %[4]d, "nets": ["%[1]s", "net-0005"]}`
	dev := demoWorkspace{files, `env = "dev"`, fmt.Sprintf(objects, "net-0001", "dev", "10.0.1.0/24", 1), `"url": {"value": "demo://net-0001"}`, ""}.adopted(t)
	// This one's env was given with -var, so that only the state shows it.
	prod := demoWorkspace{files, `cidr = "10.9.0.0/16"`, fmt.Sprintf(objects, "net-0009", "prod", "10.9.1.0/24", 3), `"url": {"value": "demo://net-0009"}`, ""}.adopted(t)

	want(t, "the inputs", sketch(declared(t, dev, "boxB").Inputs), `{name: "${env}-dev", nets: [${netN0.id}, ${netN1.id}], note: ${boxBNote}, size: ${boxBSize}}`)
	want(t, "the output", sketch(dev.program.Outputs[0].Value), `"demo://${netN0.id}"`)
	want(t, "the second program", prod.program, dev.program)
	want(t, "the second stack's inputs", prod.byInstance["demo_box.b"].Inputs["nets"], "[net-0009 net-0005]")
	want(t, "the second config", configOf(prod), "env=prod boxBNote=10.9.1.0/24 boxBSize=3")
	want(t, "the warnings", dev.warnings, []string{
		"var.cidr: a stack with another value must also change the config of boxBNote",
		"var.env: a stack with another value must also change the config of boxBSize",
	})
}

func TestAdopt8ProviderConfig(t *testing.T) {
	w := demoWorkspace{
		files: `variable "region" {}
			provider "demo" {
				region     = var.region
				secret_key = "hidden"
				defaults { tags = { Team = upper("core") } }
			}
			provider "demo" {
				alias  = "north"
				region = "${var.region}-north"
			}
			resource "demo_box" "a" {}
			resource "demo_box" "b" { provider = demo.north }`,
		variables: `region = "eu"`,
		objects:   "demo_box.a \"attributes\": {\"id\": \"a\"}\ndemo_box.b by north \"attributes\": {\"id\": \"b\"}",
	}
	a, err := w.declare(t, map[string]configValue{"demo:retries": {Value: "3"}})
	ok(t, err)
	want(t, "the config", configOf(a), `demo:defaults={"tags":{"Team":"CORE"}} demo:region=eu demo:secretKey=!hidden region=eu`)
	want(t, "the alias", sketch(declared(t, a, "demoNorth").Inputs), `{region: "${region}-north", retries: 3}`)

	withoutValue, withoutFiles := w, w
	withoutValue.variables, withoutFiles.files = "", ""
	for message, w := range map[string]demoWorkspace{
		"the value of region is not known; it depends on var.region": withoutValue,
		"`pulumi config set demo-north:KEY VALUE`":                   withoutFiles,
	} {
		if _, err := w.declare(t, nil); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got the error %v, want %s", err, message)
		}
	}
}

func TestAdopt8DefaultTagsWithoutTheFiles(t *testing.T) {
	w := demoWorkspace{objects: `demo_box.b "attributes": {"id": "b", "tags": {"Own": "a"}, "tags_all": {"Own": "a", "Team": "core"}}`}
	for defaults, wantError := range map[string]bool{`{}`: true, `{"tags": {"Team": "other"}}`: true, `{"tags": {"Team": "core"}}`: false} {
		_, err := w.declare(t, map[string]configValue{"demo:defaults": {Value: defaults}})
		if (err != nil) != wantError || wantError && !strings.Contains(err.Error(), "demo_box.b: tagsAll has Team from") {
			t.Errorf("with the defaults %s: got the error %v", defaults, err)
		}
	}
}

func TestAdopt8AliasWithoutTheDefaultProvidersTags(t *testing.T) {
	w := demoWorkspace{objects: `demo_box.b by north "attributes": {"id": "b", "tags_all": {}}`}
	config := map[string]configValue{"demo:defaults": {Value: `{"tags": {"Team": "core"}}`}, "demo-north:region": {Value: "north"}}
	if _, err := w.declare(t, config); err == nil || !strings.Contains(err.Error(), "`pulumi config set demo-north:defaults VALUE`") {
		t.Errorf("got the error %v", err)
	}
	config["demo-north:defaults"] = configValue{Value: "{}"}
	_, err := w.declare(t, config)
	ok(t, err)
}

func TestDependsOnOnlyWhereItAddsSomething(t *testing.T) {
	const nets = "resource \"demo_net\" \"n\" { for_each = toset([\"k\"]) }\n"
	for body, wanted := range map[string]string{
		`note = false ? demo_net.n["k"].id : "k"`:           "[]",
		`note = substr(demo_net.n["k"].id, 4, 1)`:           "[netNK]",
		"note = \"k\"\ndepends_on = [demo_net.n]":           "[netNK]",
		"for_each = demo_net.n\nnote = each.key":            "[netNK]",
		`note = fileexists(demo_net.n["k"].id) ? "k" : "l"`: "[netNK]",
	} {
		a := demoWorkspace{files: nets + "resource \"demo_box\" \"b\" {\n" + body + "\n}", objects: `
			demo_net.n["k"] "attributes": {"id": "net-k001"}
			demo_box.b["k"] "attributes": {"id": "b", "note": "k"}, "dependencies": ["demo_net.n"]`}.adopted(t)
		want(t, body, declared(t, a, "boxBK").DependsOn, wanted)
	}
}

func TestVariablesThatTheProgramFollowsInPart(t *testing.T) {
	a := demoWorkspace{files: `
		variable "tags" { default = { Team = "core" } }
		variable "unused" {}
		variable "create" { default = true }
		resource "demo_box" "b" {
			count = var.create ? 1 : 0
			tags  = merge(var.tags, { Name = "b" })
		}`, objects: `demo_box.b[0] "attributes": {"id": "b", "tags": {"Name": "b", "Team": "core"}}`}.adopted(t)
	want(t, "the report", slices.Concat(a.warnings, a.left), []string{
		"var.create: it has decided a count, a key, a reference or another choice, and the program keeps that as it is; see demo_box.b.count",
		"var.tags: the program reads single elements, so adding one changes nothing",
		"var.unused: no input holds its value",
	})
}

func TestASensitiveMapThatIsAlsoReadInPart(t *testing.T) {
	a := demoWorkspace{files: `
		variable "flags" {
			default   = { a = true }
			sensitive = true
		}
		resource "demo_box" "b" {
			flags = var.flags
			token = "a=${var.flags.a}"
		}`, objects: `demo_box.b "attributes": {"id": "b", "flags": {"a": true}, "token": "a=true"}`}.adopted(t)
	want(t, "the inputs", sketch(declared(t, a, "boxB").Inputs), `{flags: ${flags}, token: "a=${flagsA}"}`)
	want(t, "the report", a.warnings[0], "var.flags: a stack with another value must also change the config of flagsA")
}

func TestProviderThatRefersToAResource(t *testing.T) {
	a := demoWorkspace{
		files: `provider "demo" { region = demo_net.n.arn }
			provider "demo" { alias = "first" }
			resource "demo_net" "n" { provider = demo.first }
			resource "demo_box" "b" {}`,
		objects: "demo_net.n by first \"attributes\": {\"id\": \"n\", \"arn\": \"arn:n\"}\ndemo_box.b \"attributes\": {\"id\": \"b\"}",
	}.adopted(t)
	provider := declared(t, a, declared(t, a, "boxB").Provider)
	want(t, "the provider", sketch(provider.Inputs), "{region: ${netN.arn}}")
	want(t, "whether the stack has its config", slices.ContainsFunc(a.settings, func(s setting) bool { return s.key == "demo:region" }), false)
}

func TestTheStackHoldsNoWriteOnlyValue(t *testing.T) {
	a := demoWorkspace{files: `resource "demo_box" "b" { pin_wo = "hidden" }`, objects: `demo_box.b "attributes": {"id": "b"}`}.adopted(t)
	a.missing, a.stack, a.project.stack = a.resources, &deployment{}, "test"
	ok(t, a.indexProgram())
	entries := a.newAddition().entries
	stored := entries[len(entries)-1]
	want(t, "the stored input", prop.Plain(decodeExported(stored.Inputs["pinWo"])), "(write-only)")
	if text := fmt.Sprint(stored.Inputs, stored.Outputs); strings.Contains(text, "hidden") {
		t.Errorf("the value is in the stack: %s", text)
	}
}
