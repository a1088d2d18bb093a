package adopt

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// withNote adopts a box whose note is an expression. Its name reads the variables too, so that none is unused.
func withNote(t *testing.T, expression, stored string) *Adoption {
	t.Helper()
	return demoWorkspace{
		files: `variable "env" { default = "dev" }
			variable "n" { default = 1 }
			variable "list" { default = ["a"] }
			variable "none" { default = null }
			variable "map" { default = { a = "dev" } }
			data "demo_account" "a" {}
			locals {
				days  = { prod = 365 }
				sizes = merge({ size = "small" }, lookup({ prod = { size = "large" } }, var.env, {}))
			}
			resource "demo_net" "n" {}
			module "m" {
				source = "./m"
				name   = var.none
				parts  = { a = var.none }
			}
			resource "demo_box" "a" { note = local.sizes.size }
			resource "demo_box" "b" {
				name = "${var.env}${var.n}"
				nets = var.list
				note = ` + expression + `
			}`,
		variables: "# text\n",
		module: `variable "name" {
				default  = "fallback"
				nullable = false
			}
			variable "parts" { type = object({ a = optional(string, "fallback") }) }
			output "name" { value = var.name }
			output "part" { value = var.parts.a }`,
		objects: `demo_net.n "attributes": {"id": "net-0001", "name": "dev-net"}
			data_demo_account.a "attributes": {"id": "123456"}
			demo_box.a "attributes": {"id": "a", "note": "small"}
			demo_box.b "dependencies": ["demo_net.n"], "attributes": {"id": "b", "name": "dev1", "nets": ["a"], "note": ` + strconv.Quote(stored) + `}`,
	}.adopted(t)
}

func TestWhatDecidesAnInputIsReported(t *testing.T) {
	const key, shape = "the config of boxBNote", "demo_box.b.note"
	for _, c := range []struct{ expression, stored, variable, reported string }{
		{`try(local.days[var.env], 7)`, "7", "var.env", key},
		{`try(tonumber(var.env), 7)`, "7", "var.env", key},
		{`can(regex("^prod", var.env)) ? "a" : "b"`, "b", "var.env", key},
		{`can(regex("^dev", var.env)) ? "a" : "b"`, "a", "var.env", key},
		{`can(local.days[var.env]) ? "a" : "b"`, "b", "var.env", key},
		{`length(regexall("^prod", var.env)) > 0 ? "a" : "b"`, "b", "var.env", shape},
		{`local.sizes.size`, "small", "var.env", shape},
		{`templatefile("${var.env == "dev" ? "terraform" : "other"}.tfvars", {})`, "# text\n", "var.env", key},
		{`try(split(":", var.env)[1], "5432")`, "5432", "var.env", shape},
		{`join(",", slice(["a", "b"], 0, var.n))`, "a", "var.n", shape},
		{`jsonencode(chunklist(["a"], var.n))`, `[["a"]]`, "var.n", shape},
		{`join(",", setsubtract(["prod"], [var.env]))`, "prod", "var.env", shape},
		{`join(",", setintersection(["dev"], [var.env]))`, "dev", "var.env", shape},
		{`"%{ for i in range(var.n) }a%{ endfor }"`, "a", "var.n", shape},
		{`"%{ for i in split(",", var.env) }a%{ endfor }"`, "a", "var.env", shape},
		{`"%{ for i in var.list }a%{ endfor }"`, "a", "var.list", shape},
		{`join(",", keys({ for name in var.list : "k" => name }))`, "k", "var.list", shape},
		{`length(var.list)`, "1", "var.list", shape},
		{`var.env != "" ? var.env : "none"`, "dev", "var.env", shape},
		{`"a%{ if var.env != "" } ${var.env}%{ endif }"`, "a dev", "var.env", shape},
		{`coalesce(var.env, "none")`, "dev", "var.env", shape},
		{`lookup(var.map, "b", "none")`, "none", "var.map", shape},
		{`join(",", distinct([var.env, var.map.a]))`, "dev", "var.map", shape},
		{`{ "123456" = "prod" }[data.demo_account.a.id]`, "prod", "data.demo_account.a", key},
		{`lookup({}, data.demo_account.a.id, "dev")`, "dev", "data.demo_account.a", key},
		{`data.demo_account.a.id == "123456" ? "prod" : "dev"`, "prod", "data.demo_account.a", key},
		{`data.demo_account.a.id == "123456" ? "prod" : null`, "prod", "data.demo_account.a", shape},
		{`data.demo_account.a.id == "123456" ? demo_net.n.id : "none"`, "net-0001", "data.demo_account.a", shape},
		{`module.m.name`, "fallback", "var.none", shape},
		{`module.m.part`, "fallback", "var.none", shape},
	} {
		a := withNote(t, c.expression, c.stored)
		isIt := func(line string) bool {
			return strings.HasPrefix(line, c.variable+": ") && strings.Contains(line, c.reported)
		}
		if !slices.ContainsFunc(a.warnings, isIt) {
			t.Errorf("%s: got the report %q, want %s for %s", c.expression, a.warnings, c.reported, c.variable)
		}
	}
}

func TestAnAttributeThatDecidesIsReported(t *testing.T) {
	for _, expression := range []string{
		`can(regex("^dev", demo_net.n.name)) ? "a" : "b"`,
		`try({ prod = "b" }[demo_net.n.name], "a")`,
		`demo_net.n.name == "dev-net" ? "a" : "b"`,
	} {
		want(t, expression, withNote(t, expression, "a").byInstance["demo_box.b"].Flaws,
			"[note depends on a choice that an attribute of demo_net.n has made, and the program keeps that as it is]")
	}
}

func TestWhatTheProgramFollowsDecidesNothing(t *testing.T) {
	for expression, stored := range map[string]string{
		`try(demo_net.n.lacking, var.env)`:          "dev",
		`can(demo_net.n.id) ? var.env : "none"`:     "dev",
		`"a-${var.env}" != "" ? var.env : "none"`:   "dev",
		`join(",", sort([var.env, demo_net.n.id]))`: "dev,net-0001",
		`jsondecode(jsonencode([var.env]))[0]`:      "dev",
	} {
		a := withNote(t, expression, stored)
		if report := fmt.Sprint(a.warnings, a.byInstance["demo_box.b"].Flaws); strings.Contains(report, "demo_box.b") || strings.Contains(report, "an attribute") {
			t.Errorf("%s: got the report %s", expression, report)
		}
	}
}

func TestAVariableThatNoInputFollowsIsNotCalledHarmless(t *testing.T) {
	a := demoWorkspace{
		files: `variable "env" { default = "dev" }
			resource "demo_box" "b" { note = var.env == null ? "a" : "b" }`,
		objects: `demo_box.b "attributes": {"id": "b", "note": "b"}`,
	}.adopted(t)
	want(t, "the report", slices.Concat(a.warnings, a.left),
		"[var.env: the files use it, but no input follows it, so the program keeps whatever it has led to]")
}

func TestATemplateOfJSONEscapesNothing(t *testing.T) {
	a := withNote(t, `"{\"a\":\"${var.env}\"}"`, `{"a":"dev"}`)
	ok(t, a.indexProgram())
	a.run.Variables["env"] = `a\nb`
	want(t, "the next note", a.run.Evaluate(declared(t, a, "boxB").Inputs).(prop.Map)["note"], `{"a":"a\nb"}`)
}
