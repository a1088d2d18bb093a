package configuration

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/terraform/statefile"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

type files = map[string]string

// objects gives the attributes of each instance as JSON, by its address.
type objects = map[string]string

var addressPattern = regexp.MustCompile(`^(?:(module\..*?)\.)??(data\.)?(\w+_\w+)\.(\w+)(?:\[([^\]]*)\])?$`)

func stateOf(t testing.TB, stored objects) *statefile.State {
	t.Helper()
	blocks := map[string][]string{}
	for address, attributes := range stored {
		m := addressPattern.FindStringSubmatch(address)
		mode := cmp.Or(strings.TrimSuffix(m[2], "."), "managed")
		head := fmt.Sprintf(`"module": %q, "mode": %q, "type": %q, "name": %q`, m[1], mode, m[3], m[4])
		blocks[head] = append(blocks[head], `{"index_key": `+cmp.Or(m[5], "null")+`, "attributes": `+attributes+`}`)
	}
	var resources []string
	for head, instances := range blocks {
		resources = append(resources, `{`+head+`, "provider": "provider[\"example.com/acme/shop\"]", "instances": [`+strings.Join(instances, ",")+`]}`)
	}
	state, err := statefile.Read(strings.NewReader(`{"version": 4, "resources": [` + strings.Join(resources, ",") + `]}`))
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func write(t testing.TB, contents files) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range contents {
		if err := disk.Create(filepath.Join(dir, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func read(t testing.TB, contents files, stored objects) *Configuration {
	t.Helper()
	c, err := Read(Options{Dir: write(t, contents)}, stateOf(t, stored))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// explained shows an explanation: a source in ‹›, a computed one as ‹from ...›, and ~ before one that is not exact.
func explained(v *Value, text string) string {
	parts, isExact := v.Explain(text)
	shown := map[bool]string{false: "~"}[isExact]
	for _, part := range parts {
		s := part.Source
		if s == nil || !s.Varies() {
			shown += part.Text
			continue
		}
		name := strings.Join(slices.Concat(s.Variables, s.Resources, s.DataSources), " ")
		if s.Kind == Computed || part.Text != s.Text() && !strings.Contains(part.Text, `\`) {
			shown += "‹from " + name + "›"
			continue
		}
		for _, step := range s.Path {
			name += fmt.Sprint(".", step)
		}
		shown += "‹" + name + "›"
	}
	return shown
}

const surroundings = `
variable "env" { default = "dev" }
variable "size" { default = 2 }
variable "tags" { default = { Team = "core" } }
variable "unset" {}
resource "shop_net" "main" {}
resource "shop_net" "none" { count = 0 }
resource "shop_subnet" "a" { count = 2 }
resource "shop_role" "each" { for_each = toset(["x", "y"]) }
resource "random_password" "p" {}
module "net" {
  source = "./net"
  name   = "${var.env}-net"
  rules  = [{ port = var.size, peer = shop_net.main.id }, { port = 80 }]
}
module "many" {
  source   = "./net"
  for_each = { eu = shop_net.main.arn }
  name     = each.value
}
data "shop_policy" "p" {
  statement { resources = ["${shop_net.main.arn}/*", "dev"] }
}
data "shop_policy" "trust" {
  condition { variable = "${shop_net.main.name}:sub" }
}
data "shop_image" "i" { name = "base-${var.env}" }
data "shop_account" "a" {}
data "shop_net" "again" { name = shop_net.main.name }
data "shop_net" "peer" { name = shop_net.main.name }
locals {
  net_id = try(shop_net.none[0].id, shop_net.main.id, "")
  sizes  = { dev = "small", prod = "large" }
}
`

const netModule = `
variable "name" {}
variable "rules" {
  type    = list(object({ port = number, peer = optional(string), protocol = optional(string, "tcp") }))
  default = []
}
resource "shop_net" "this" { count = var.name != "" ? 1 : 0 }
output "id" { value = try(shop_net.this[0].id, null) }
output "name" { value = var.name }
output "rules" { value = var.rules }
`

var surroundingObjects = objects{
	"shop_net.main":               `{"id": "net-01", "arn": "arn:net-01", "table": "tab-01", "default_table": "tab-01", "name": "same-name", "port": 5432}`,
	"shop_subnet.a[0]":            `{"id": "sub-00"}`,
	"shop_subnet.a[1]":            `{"id": "sub-01"}`,
	`shop_role.each["x"]`:         `{"id": "role-x"}`,
	`shop_role.each["y"]`:         `{"id": "role-y"}`,
	"random_password.p":           `{"result": "pa\"ss<word"}`,
	"module.net.shop_net.this[0]": `{"id": "net-02"}`,
	"data.shop_policy.p":          `{"json": "{\n  \"Resource\": [\"dev\", \"arn:net-01/*\"]\n}"}`,
	"data.shop_policy.trust":      `{"json": "{\"same-name:sub\":\"a\"}"}`,
	"data.shop_image.i":           `{"id": "img-01", "name": "base-dev"}`,
	"data.shop_account.a":         `{"id": "123456"}`,
	"data.shop_net.again":         `{"id": "arn:net-01", "arn": "arn:net-01", "port": 5432, "table": "tab-02"}`,
	"data.shop_net.peer":          `{"id": "net-09", "arn": "arn:net-09", "port": 5432}`,
}

func TestWhatAnAttributeRefersTo(t *testing.T) {
	for name, c := range map[string]struct{ expression, stored, want string }{
		"adopt-2: two outputs have the value":  {`shop_net.main.default_table`, "tab-01", "‹shop_net.main.default_table›"},
		"adopt-4: an equal name":               {`"same-name"`, "same-name", "same-name"},
		"adopt-7: a short value":               {`"dev-${var.env}-device"`, "dev-dev-device", "dev-‹var.env›-device"},
		"adopt-7: the workspace":               {`"a-${terraform.workspace}"`, "a-default", "a-‹terraform.workspace›"},
		"adopt-7: chosen by a key":             {`local.sizes[var.env]`, "small", "‹from var.env›"},
		"adopt-7: chosen by a condition":       {`var.env == "prod" ? 3 : 1`, "1", "‹from var.env›"},
		"adopt-7: something or nothing":        {`var.env == "dev" ? "on" : null`, "on", "on"},
		"adopt-7: a variable chooses from one": {`var.tags[var.env == "dev" ? "Team" : "Other"]`, "core", "‹from var.env var.tags›"},
		"adopt-7: a test for emptiness":        {`var.env != "" ? "a-${var.env}" : "none"`, "a-dev", "a-‹var.env›"},
		"adopt-7: arithmetic":                  {`var.size * 1`, "2", "‹from var.size›"},
		"adopt-7: a missing function":          {`"${var.env}/${cidrsubnet(var.env, 8, 1)}"`, "dev/10.0.1.0", "‹var.env›/‹from var.env›"},
		"a part of a missing function":         {`try(cidrsubnets(var.env, 8)[0], "no")`, "10.0.1.0", "‹from var.env›"},
		"a variable without a value":           {`"${var.unset}-${var.env}"`, "x-dev", "‹var.unset›-‹var.env›"},
		"try over an empty block":              {`local.net_id`, "net-01", "‹shop_net.main.id›"},
		"element of a splat":                   {`element(shop_subnet.a[*].id, count.index + 2)`, "sub-01", "‹shop_subnet.a[1].id›"},
		"the old splat":                        {`element(concat(shop_subnet.a.*.id, [""]), 0)`, "sub-00", "‹shop_subnet.a[0].id›"},
		"a key of for_each":                    {`shop_role.each[lower("Y")].id`, "role-y", `‹shop_role.each["y"].id›`},
		"a loop":                               {`join(",", [for k, r in shop_role.each : "${k}=${r.id}" if k != "y"])`, "x=role-x", `x=‹shop_role.each["x"].id›`},
		"a loop in a template":                 {`"%{ for s in shop_subnet.a }${s.id};%{ endfor }"`, "sub-00;sub-01;", "‹shop_subnet.a[0].id›;‹shop_subnet.a[1].id›;"},
		"format":                               {`format("%s-%s", var.env, "dev")`, "dev-dev", "‹var.env›-dev"},
		"coalesce and compact":                 {`coalesce("", null, compact(["", shop_net.main.id])[0])`, "net-01", "‹shop_net.main.id›"},
		"sort keeps labels":                    {`sort(["zz", shop_subnet.a[1].id])[0]`, "sub-01", "‹shop_subnet.a[1].id›"},
		"merge and lookup":                     {`lookup(merge(var.tags, { a = 1 }), "Team", null)`, "core", "‹var.tags.Team›"},
		"a function that changes it":           {`upper(shop_net.main.id)`, "NET-01", "‹from shop_net.main›"},
		"a function that leaves it":            {`trimsuffix("${var.env}-a-", "-")`, "dev-a", "‹var.env›-a"},
		"a function that leaves this value":    {`lower("${var.env}-a")`, "dev-a", "‹from var.env›"},
		"a replacement that finds nothing":     {`"'${replace(var.env, "'", "''")}'"`, "'dev'", "'‹from var.env›'"},
		"a split that finds nothing":           {`split(",", var.env)[0]`, "dev", "‹from var.env›"},
		"a substring that is all of it":        {`substr(var.env, 0, 32)`, "dev", "‹from var.env›"},
		"a suffix that a value may have":       {`trimsuffix("a-${var.env}", ".")`, "a-dev", "‹from var.env›"},
		"a prefix that may reach a value":      {`trimprefix("a${var.env}", "ab")`, "adev", "‹from var.env›"},
		"spaces that a value may have":         {`trimspace(" ${var.env}-a")`, "dev-a", "‹from var.env›"},
		"spaces around fixed text":             {`trimspace(" a ${var.env} ${shop_net.main.id}\n")`, "a dev net-01", "a ‹var.env› ‹shop_net.main.id›"},
		"a verb that quotes":                   {`format("%s %q", "a", var.env)`, `a "dev"`, "‹from var.env›"},
		"a verb that pads":                     {`format("%2[1]s", var.env)`, "dev", "‹from var.env›"},
		"a verb that pads fixed text":          {`format("%s-%02d%%", var.env, 1)`, "dev-01%", "‹var.env›-01%"},
		"formatlist":                           {`formatlist("%s/*", shop_subnet.a[*].id)[1]`, "sub-01/*", "‹shop_subnet.a[1].id›/*"},
		"lines that are indented":              {`indent(2, "${var.env}\n${shop_net.main.id}")`, "dev\n  net-01", "‹from var.env›\n  ‹shop_net.main.id›"},
		"a block of YAML":                      {`yamlencode(["${var.env}\n${shop_net.main.id}"])`, "- |-\n  dev\n  net-01\n", "- |-\n  ‹from var.env›\n  ‹shop_net.main.id›\n"},
		"decoded after it was encoded":         {`jsondecode(jsonencode([var.env]))[0]`, "dev", "‹var.env›"},
		"decoded although it was not encoded":  {`jsondecode("[\"${var.env}\"]")[0]`, "dev", "‹from var.env›"},
		"a piece of it":                        {`split(":", shop_net.main.arn)[1]`, "net-01", "‹from shop_net.main›"},
		"a number":                             {`"db:${shop_net.main.port}"`, "db:5432", "db:‹shop_net.main.port›"},
		"a module's output":                    {`module.net.id`, "net-02", "‹module.net.shop_net.this[0].id›"},
		"through a module":                     {`module.net.name`, "dev-net", "‹var.env›-net"},
		"through each of a module":             {`one(values(module.many)[*].name)`, "arn:net-01", "‹shop_net.main.arn›"},
		"through a typed variable":             {`module.net.rules[0].port`, "2", "‹var.size›"},
		"an optional attribute":                {`module.net.rules[1].protocol`, "tcp", "tcp"},
		"JSON":                                 {`jsonencode({ n = var.size, p = random_password.p.result })`, `{"n":2,"p":"pa\"ss\u003cword"}`, `{"n":‹var.size›,"p":"‹random_password.p.result›"}`},
		"JSON that the provider rewrote":       {`jsonencode({ a = "dev", b = var.env, c = 2, d = var.size })`, `{"d": 2, "c": 2, "b": "dev", "a": "dev"}`, `~{"d": ‹var.size›, "c": 2, "b": "‹var.env›", "a": "dev"}`},
		"a policy document":                    {`data.shop_policy.p.json`, `{"Resource":["dev","arn:net-01/*"]}`, `~{"Resource":["dev","‹shop_net.main.arn›/*"]}`},
		"what a data source found":             {`data.shop_image.i.id`, "img-01", "‹from var.env data.shop_image.i›"},
		"what a data source was given":         {`data.shop_image.i.name`, "base-dev", "base-‹var.env›"},
		"an account":                           {`data.shop_account.a.id`, "123456", "‹from data.shop_account.a›"},
		"a resource that is read back":         {`max(shop_net.main.port, data.shop_net.again.port)`, "5432", "‹shop_net.main.port›"},
		"what has changed since":               {`data.shop_net.again.table`, "tab-02", "‹from shop_net.main data.shop_net.again›"},
		"another object with the value":        {`max(shop_net.main.port, data.shop_net.peer.port)`, "5432", "‹from shop_net.main data.shop_net.peer›"},
		"a placeholder":                        {`replace("${var.env}/_NET_ID_", "_NET_ID_", shop_net.main.id)`, "dev/net-01", "‹var.env›/‹shop_net.main.id›"},
		"a placeholder that is not there":      {`replace("a-${var.env}", "{{net_id}}", shop_net.main.id)`, "a-dev", "a-‹var.env›"},
		"a word that is no placeholder":        {`replace("${var.env}/NET_ID", "NET_ID", "a")`, "dev/a", "‹from var.env›"},
		"a placeholder in a value":             {`replace(upper("_net_${var.env}_"), "_NET_DEV_", "a")`, "a", "‹from var.env›"},
		"what is made sensitive":               {`sensitive(shop_net.main.id)`, "net-01", "‹shop_net.main.id›"},
		"a template file":                      {`templatefile("${path.module}/boot.sh", { id = shop_net.main.id })`, "join net-01\r\n", "join ‹shop_net.main.id›\r\n"},
		"another value than the files":         {`"x-${shop_subnet.a[0].id}"`, "sub-01", "~sub-01"},
		"anytrue and alltrue":                  {`anytrue([false, alltrue([true])]) && !anytrue([]) && !alltrue([true, false]) ? shop_net.main.name : "x"`, "same-name", "‹shop_net.main.name›"},
		"a position in a list":                 {`shop_subnet.a[try(index(["a"], "b"), index(["a", "b"], "b"))].id`, "sub-01", "‹shop_subnet.a[1].id›"},
		"a number in format":                   {`format("%s-%d", shop_net.main.id, var.size)`, "net-01-2", "‹shop_net.main.id›-‹var.size›"},
		"YAML":                                 {`yamlencode({ a = shop_net.main.id, n = var.size })`, "\"a\": \"net-01\"\n\"n\": 2\n", "\"a\": \"‹shop_net.main.id›\"\n\"n\": ‹var.size›\n"},
		"what YAML lacks":                      {`try(yamldecode("a: 1").id, shop_net.main.id)`, "net-01", "‹shop_net.main.id›"},
		"a key that a loop made":               {`[for k, v in { for s in ["a"] : "${var.env}-${s}" => s } : k][0]`, "dev-a", "‹var.env›-a"},
		"a key that is an id":                  {`keys(merge({ for s in shop_subnet.a : s.id => 1 }, { z = 2 }))[1]`, "sub-01", "‹shop_subnet.a[1].id›"},
		"a key from zipmap":                    {`keys(zipmap(shop_subnet.a[*].id, [1, 2]))[0]`, "sub-00", "‹shop_subnet.a[0].id›"},
		"a key that is also spelled out":       {`[{ (var.env) = 1 }, keys(local.sizes)][1][0]`, "dev", "dev"},
		"a key that is also in JSON":           {`[{ (var.env) = 1 }, jsondecode("{\"dev\": \"a\"}")[var.env]][1]`, "a", "‹from var.env›"},
		"a key in its own map":                 {`{ (var.env) = "a-${var.size}" }[var.env]`, "a-2", "a-‹var.size›"},
		"a key in JSON":                        {`jsonencode({ "${shop_net.main.name}:sub" = 1 })`, `{"same-name:sub":1}`, `{"‹shop_net.main.name›:sub":1}`},
		"a key in JSON that was rewritten":     {`jsonencode({ "${shop_net.main.name}:sub" = var.env })`, `{"same-name:sub" : "dev"}`, `~{"‹shop_net.main.name›:sub" : "‹var.env›"}`},
		"a key in a policy document":           {`data.shop_policy.trust.json`, `{"same-name:sub":"a"}`, `{"‹shop_net.main.name›:sub":"a"}`},
		"escapes stay text":                    {`"$${var.env} %%{if}"`, "${var.env} %{if}", "${var.env} %{if}"},
	} {
		t.Run(name, func(t *testing.T) {
			stored := objects{"shop_box.b[1]": `{"value": ` + strconv.Quote(c.stored) + `}`}
			for address, attributes := range surroundingObjects {
				stored[address] = attributes
			}
			config := read(t, files{
				"main.tf": surroundings, "net/main.tf": netModule, "boot.sh": "join ${id}\r\n",
				"box.tf": "resource \"shop_box\" \"b\" {\ncount = 2\nvalue = " + c.expression + "\n}\n",
			}, stored)
			if got := explained(config.Resource("shop_box.b[1]").Arguments.Get("value"), c.stored); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestKeysOfInstancesAndBlocks(t *testing.T) {
	config := read(t, files{"main.tf": `
		variable "env" { default = "dev" }
		variable "all" { default = true }
		locals { named = { for name in ["logs"] : "${var.env}-${name}" => name if var.all } }
		resource "shop_box" "b" {
			for_each = local.named
			name     = each.key
			dynamic "tag" {
				for_each = local.named
				content { key = tag.key }
			}
		}`}, objects{`shop_box.b["dev-logs"]`: `{}`})
	arguments := config.Resource(`shop_box.b["dev-logs"]`).Arguments
	for _, v := range []*Value{arguments.Get("name"), arguments.Get("tag").Single().Get("key")} {
		if got, want := explained(v, "dev-logs"), "‹var.env›-logs"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if !slices.Contains(config.Deciders(), "var.all") {
		t.Error("the variable in the loop's condition does not count as deciding")
	}
}

func TestYAMLOfAliasesOfAliasesIsOpaque(t *testing.T) {
	text := "a0: &a0 [1, 1]\n"
	for i := range 60 {
		text += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	config := read(t, files{"a.yaml": text, "main.tf": `resource "shop_box" "b" { value = yamldecode(file("a.yaml")) }`},
		objects{"shop_box.b": `{}`})
	if !config.Resource("shop_box.b").Arguments.Get("value").IsOpaque() {
		t.Error("the value is not opaque")
	}
}

func plainText(v *Value) string {
	plain, _ := v.Plain()
	text, _ := json.Marshal(plain)
	return string(text)
}

func TestWhatIsSet(t *testing.T) {
	const native = `resource "shop_box" "b" {
  name  = "a-${local.x}"
  unset = try(local.x.y, tobool("no"), null ? 1 : 2, length(null), base64encode(null), null)
  rule {
    dynamic "port" {
      for_each = { web = 80 }
      iterator = p
      content { number = p.value }
    }
    dynamic "absent" {
      for_each = []
      content {}
    }
  }
  lifecycle { ignore_changes = [tags["a"]] }
}
locals { x = "x" }
`
	const inJSON = `{"locals": {"x": "x"}, "resource": {"shop_box": {"b": {"//": "a comment", "name": "a-${local.x}", "unset": null,
		"rule": {"dynamic": {"port": {"for_each": {"web": 80}, "iterator": "p", "content": {"number": "${p.value}"}}}},
		"lifecycle": {"ignore_changes": ["tags[\"a\"]"]}}}}}`
	inUTF16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(native)
	wrong := strings.NewReplacer("a-$", "wrong-$", "80", "81").Replace(native)
	for name, contents := range map[string]files{
		"native":           {"main.tf": native, ".#main.tf": "{", "notes.txt": "{"},
		"JSON":             {"main.tf.json": inJSON},
		"saved on Windows": {"main.tf": "\ufeff" + strings.ReplaceAll(native, "\n", "\r\n")},
		"UTF-16":           {"main.tf": inUTF16},
		"a .tofu file":     {"main.tf": wrong, "main.tofu": native},
		"an override": {"main.tf": wrong, "a_override.tf": `resource "shop_box" "b" {
			name = "a-x"
			rule {
				port { number = 80 }
			}
			lifecycle { prevent_destroy = false }
		}`},
	} {
		r := read(t, contents, objects{"shop_box.b": `{}`}).Resource("shop_box.b")
		if got, want := plainText(r.Arguments), `{"name":"a-x","rule":[{"port":[{"number":80}]}]}`; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
		if want := []tf.Path{{"tags", "a"}}; !reflect.DeepEqual(r.IgnoreChanges, want) {
			t.Errorf("%s: it ignores %v, want %v", name, r.IgnoreChanges, want)
		}
	}
}

func TestAdopt5Lifecycle(t *testing.T) {
	c := read(t, files{
		"main.tf":                         `module "m" { source = "acme/box/shop" }`,
		".terraform/modules/modules.json": `{"Modules": [{"Key": "m", "Dir": ".terraform/modules/m"}]}`,
		".terraform/modules/m/main.tf": `resource "shop_box" "b" {
			depends_on = [shop_net.main[0]]
			provisioner "local-exec" {}
			lifecycle {
				ignore_changes        = [rule[0].port, "size"]
				prevent_destroy       = true
				create_before_destroy = true
				destroy               = false
				replace_triggered_by  = [shop_net.main]
			}
		}
		resource "shop_box" "all" {
			lifecycle { ignore_changes = all }
		}`,
	}, objects{"module.m.shop_box.b": `{}`, "module.m.shop_box.all": `{}`, "shop_box.removed": `{}`})
	for address, want := range map[string]*Resource{
		"module.m.shop_box.b": {
			IgnoreChanges:  []tf.Path{{"rule", 0, "port"}, {"size"}},
			PreventDestroy: true, CreateBeforeDestroy: true, SkipDestroy: true,
			DependsOn: []string{"module.m.shop_net.main"},
			Steps:     []string{"provisioner local-exec", "replace_triggered_by"},
		},
		"module.m.shop_box.all": {IgnoreChanges: []tf.Path{{}}},
		"shop_box.removed":      nil,
	} {
		got := c.Resource(address)
		if got != nil {
			got.Arguments, got.Uses, got.Decided = nil, nil, nil
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", address, got, want)
		}
	}
}

func TestAdopt8ProviderBlocks(t *testing.T) {
	c := read(t, files{"main.tf": `
		terraform {
			required_providers { store = { source = "Acme/shop", configuration_aliases = [store.west] } }
		}
		variable "region" { default = "north" }
		provider "store" {
			region = var.region
			default_tags { tags = merge({ a = upper("b") }) }
		}
		provider "store" {
			alias    = "each"
			for_each = toset(["west"])
			region   = each.key
		}`}, nil)
	for alias, want := range map[string]string{
		"":             `{"default_tags":[{"tags":{"a":"B"}}],"region":"north"}`,
		`each["west"]`: `{"region":"west"}`,
		"other":        `null`,
	} {
		if got := plainText(c.Provider(statefile.Provider{Address: "example.com/acme/shop", Alias: alias})); got != want {
			t.Errorf("alias %q: got %s, want %s", alias, got, want)
		}
	}
}

func TestWhatADataSourceLearnsFromItsProvider(t *testing.T) {
	c := read(t, files{"main.tf": `
		variable "region" { default = "north-1" }
		variable "team" { default = "core" }
		provider "shop" {
			region = var.region
			default_tags { tags = { team = var.team } }
		}
		data "shop_account" "a" {}
		resource "shop_box" "b" {
			arn = "${data.shop_account.a.partition}:${data.shop_account.a.region}:${data.shop_account.a.id}"
		}`}, objects{"shop_box.b": `{}`, "data.shop_account.a": `{"partition": "shop", "region": "north-1", "id": "1234"}`})
	if got, want := explained(c.Resource("shop_box.b").Arguments.Get("arn"), "shop:north-1:1234"), "shop:‹var.region›:‹from data.shop_account.a›"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWhereAVariableGetsItsValue(t *testing.T) {
	const main = `
		variable "v" { default = "default" }
		variable "list" { type = list(number) }
		resource "shop_box" "b" { name = "${var.v}-box" }`
	environ := []string{"TF_VAR_v=environment", "TF_VAR_list=[1, \"2\"]"}
	contents := files{"main.tf": main}
	for _, c := range []struct{ file, text, stored, want string }{
		{want: "environment"},
		{file: "terraform.tfvars", text: "\ufeffv = \"tfvars\"\r\nother = 1\r\n", want: "tfvars"},
		{file: "a.auto.tfvars.json", text: `{"v": "${auto}"}`, want: "${auto}"},
		{file: "named.tfvars", text: `v = "named"`, want: "named"},
		{stored: "prod-box", want: "prod"},
	} {
		if c.file != "" {
			contents[c.file] = c.text
		}
		options := Options{Dir: write(t, contents), Environ: environ}
		if contents["named.tfvars"] != "" {
			options.VarFiles = []string{filepath.Join(options.Dir, "named.tfvars")}
		}
		config, err := Read(options, stateOf(t, objects{"shop_box.b": `{"name": "` + c.stored + `"}`}))
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprintln(config.variables["var.v"].Value, config.variables["var.list"].Value, len(config.Notes) > 0)
		if want := fmt.Sprintln(c.want, "[1 2]", c.stored != ""); got != want {
			t.Errorf("the values, and whether there is a note: got %s, want %s", got, want)
		}
	}
}

func TestTheStateCorrectsVariables(t *testing.T) {
	c := read(t, files{"main.tf": `
		variable "drifted" { default = "a" }
		variable "ignored" { default = "a" }
		variable "reformatted" { default = "[ 1 ]" }
		variable "document" { default = "[1]" }
		variable "tags" { default = { kept = "a", other = "a" } }
		resource "shop_box" "b" {
			one = var.drifted
			two = var.drifted
			ignored = var.ignored
			reformatted = var.reformatted
			document = var.document
			tags = var.tags
			lifecycle { ignore_changes = [ignored] }
		}`}, objects{"shop_box.b": `{"one": "a", "two": "b", "ignored": "b", "reformatted": "[1]", "document": "[2]", "tags": {"kept": "a", "other": "b"}}`})
	for name, want := range map[string]string{
		"drifted": "a", "ignored": "a", "reformatted": "[ 1 ]", "document": "[2]", "tags": "map[kept:a other:b]",
	} {
		if got := fmt.Sprint(c.variables["var."+name].Value); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestPair(t *testing.T) {
	c := read(t, files{"main.tf": `resource "shop_box" "b" {
		rules = [{ port = 80, protocol = "tcp" }, { port = 80, protocol = "udp" }, { port = 22, peer = md5("") }]
	}`}, objects{"shop_box.b": `{}`})
	_, got := c.Resource("shop_box.b").Arguments.Get("rules").Pair([][]string{{"22", "tcp", "d41d"}, {"udp", "80", "0"}, {"80", "tcp"}, {"added"}})
	if want := []int{2, 1, 0, 6}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBadFiles(t *testing.T) {
	deep := strings.Repeat("(", 250_000)
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"a mistake":        {files{"main.tf": "\nresource {{"}, "main.tf:2"},
		"a missing label":  {files{"main.tf": "\nresource \"a\" {}"}, "main.tf:2: a resource block takes 2 labels"},
		"declared twice":   {files{"a.tf": `output "a" {}`, "b.tf": `output "a" {}`}, "a.tf:1 already"},
		"too deep":         {files{"main.tf": "a = " + deep}, "main.tf:1: nested deeper"},
		"too deep in JSON": {files{"main.tf.json": `{"locals": {"a": "${` + deep + `}"}}`}, "main.tf.json:1: nested deeper"},
		"deep variables":   {files{"main.tf": "", "terraform.tfvars": "a = " + deep}, "terraform.tfvars:1: nested deeper"},
		"too large":        {files{"main.tf": strings.Repeat("#\n", maxFileSize)}, "larger than the limit"},
		"a bare secret":    {files{"main.tf": "", "terraform.tfvars": "\npassword = \"a\\secret\""}, "terraform.tfvars:2"},
		"not fetched":      {files{"main.tf": `module "m" { source = "a/b/c" }`}, "main.tf:1: the files of module \"m\" are not there"},
		"it calls itself":  {files{"main.tf": `module "m" { source = "./" }`}, "more than 50 levels"},
	} {
		_, err := Read(Options{Dir: write(t, c.files)}, &statefile.State{})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(strings.TrimPrefix(err.Error(), os.TempDir()), "secret") {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestValuesThatNeverEndAreOpaque(t *testing.T) {
	text := "locals {\nloop = local.loop\nhuge = 1e999999999\ntext0 = \"a\"\nlist0 = [1]\n"
	for i := range 30 {
		text += fmt.Sprintf("text%d = \"${local.text%d}${local.text%[2]d}\"\nlist%[1]d = [local.list%[2]d, local.list%[2]d]\n", i+1, i)
	}
	text += "}\nresource \"shop_box\" \"b\" {\nloop = local.loop\ntext = local.text30\nlist = local.list22\nhuge = local.huge\n}\n"
	arguments := read(t, files{"main.tf": text}, objects{"shop_box.b": `{}`}).Resource("shop_box.b").Arguments
	for _, name := range arguments.Names() {
		if _, isKnown := arguments.Get(name).Plain(); isKnown {
			t.Errorf("%s is known", name)
		}
	}
}

func TestWorkGrowsWithTheNumberOfResources(t *testing.T) {
	allocations := func(n int) float64 {
		stored := objects{}
		for i := range n {
			stored[fmt.Sprintf("shop_net.a[%d]", i)] = fmt.Sprintf(`{"id": "net-%d"}`, i)
			stored[fmt.Sprintf("shop_box.b[%d]", i)] = fmt.Sprintf(`{"net": "net-%d"}`, i)
			stored[fmt.Sprintf(`module.m["%d"].shop_box.b`, i)] = fmt.Sprintf(`{"net": "net-%d"}`, i)
		}
		state, dir := stateOf(t, stored), write(t, files{
			"main.tf": fmt.Sprintf(`resource "shop_net" "a" { count = %d }
				resource "shop_box" "b" {
					count = length(shop_net.a)
					net   = length(shop_net.a) > count.index ? element(concat(shop_net.a[*].id, [""]), count.index) : null
				}
				module "m" {
					source   = "./m"
					for_each = { for i, net in shop_net.a : i => net }
					net      = try(shop_net.a[each.key].id, null)
				}`, n),
			"m/main.tf": "variable \"net\" {}\nresource \"shop_box\" \"b\" { net = var.net }",
		})
		return testing.AllocsPerRun(1, func() {
			c, err := Read(Options{Dir: dir}, state)
			if err != nil {
				t.Fatal(err)
			}
			for _, address := range []string{"shop_box.b[7]", `module.m["7"].shop_box.b`} {
				if got := explained(c.Resource(address).Arguments.Get("net"), "net-7"); got != "‹shop_net.a[7].id›" {
					t.Fatalf("%s: got %s", address, got)
				}
			}
		})
	}
	if few, many := allocations(100), allocations(1000); many > 12*few {
		t.Errorf("ten times the resources took %.0f times the allocations", many/few)
	}
}
