package schemadiff

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"gopkg.in/yaml.v3"
)

// parse reads the entries of a schema, in YAML's flow style. @T stands for a reference to the type T.
func parse(t *testing.T, entries string) *schema.PackageSpec {
	t.Helper()
	for _, name := range []string{"T", "U", "E"} {
		entries = strings.ReplaceAll(entries, "@"+name, `{$ref: "#/types/`+name+`"}`)
	}
	var tree any
	if err := yaml.Unmarshal([]byte("{"+entries+"}"), &tree); err != nil {
		t.Fatal(err)
	}
	data, err := json.Marshal(tree)
	if err != nil {
		t.Fatal(err)
	}
	var spec schema.PackageSpec
	if err := json.Unmarshal(data, &spec); err != nil {
		t.Fatal(err)
	}
	return &spec
}

func TestCompare(t *testing.T) {
	const (
		str, num = "{type: string}", "{type: number}"
		a        = "{a: " + str + "}"
	)
	resource := func(body string) string { return "resources: {R: {" + body + "}}" }
	in := func(typ string) string { return resource("inputProperties: {a: " + typ + "}") }
	out := func(typ string) string { return resource("properties: {a: " + typ + "}") }
	both := resource("inputProperties: {a: @T}, properties: {a: @T}")
	object := func(name, body string) string { return ", types: {" + name + ": {type: object, " + body + "}}" }
	enum := func(values string) string { return ", types: {E: {type: string, enum: [" + values + "]}}" }
	function := func(body string) string { return "functions: {f: {" + body + "}}" }
	config := func(variables, rest string) string {
		return "config: {variables: " + variables + "}, provider: {inputProperties: " + variables + rest + "}"
	}

	// A wanted change starts with "!" if it is breaking.
	for name, test := range map[string]struct {
		before, after string
		want          []string
	}{
		"only prose": {in(str), in("{type: string, description: new}"), nil},
		"members come and go": {
			resource(""), function(""),
			[]string{"! resource R : removed", "function f : added"},
		},
		"an alias keeps state, not code": {
			in(str), "resources: {S: {aliases: [{type: R}], inputProperties: {a: " + num + "}}}",
			[]string{
				"! resource R : renamed to S; its alias keeps stacks, but programs must change",
				"! resource R inputs.a: type changed from string to number",
			},
		},
		"the old token is still served": {
			resource(""), "resources: {R: {deprecationMessage: use S}, S: {aliases: [{type: R}]}}",
			[]string{"resource R : deprecated", "resource S : added"},
		},
		"alias removed": {
			resource("aliases: [{type: Q}]"), resource(""),
			[]string{"! resource R : alias Q removed; stacks that still hold that token would replace the resource"},
		},
		"method removed": {resource("methods: {m: x}"), resource(""), []string{"! resource R methods.m: removed"}},
		"optional input": {resource(""), in(str), []string{"resource R inputs.a: added"}},
		"new required input": {resource(""), resource("inputProperties: " + a + ", requiredInputs: [a]"),
			[]string{"! resource R inputs.a: added as required"}},
		"input now required": {in(str), resource("inputProperties: " + a + ", requiredInputs: [a]"),
			[]string{"! resource R inputs.a: now required"}},
		"input now optional": {resource("inputProperties: " + a + ", requiredInputs: [a]"), in(str),
			[]string{"resource R inputs.a: now optional"}},
		"output now optional": {
			resource("properties: " + a + ", required: [a]"), out(str),
			[]string{"! resource R outputs.a: no longer always set"},
		},
		"new required output": {resource(""), resource("properties: " + a + ", required: [a]"),
			[]string{"resource R outputs.a: added"}},
		"secret dropped": {out("{type: string, secret: true}"), out(str),
			[]string{"! resource R outputs.a: no longer secret"}},
		"defaults": {
			in("{type: string, default: x, defaultInfo: {environment: [A, B]}}"),
			in("{type: string, default: z, defaultInfo: {environment: [B]}}"),
			[]string{"! resource R inputs.a: default changed", "! resource R inputs.a: no longer read from $A"},
		},
		"flattened": {
			in("{type: array, items: @T}") + object("T", ""), in("@T") + object("T", ""),
			[]string{"! resource R inputs.a: type changed from list of T to T"},
		},
		"elements": {
			in("{type: object}"), in("{type: object, additionalProperties: {type: integer}}"),
			[]string{"! resource R inputs.a[*]: type changed from string to integer"},
		},
		"wider input": {
			in(str), in("{oneOf: ["+str+", @E]}") + enum("{value: x}"),
			[]string{"resource R inputs.a: type changed from string to string or E"},
		},
		"wider output": {
			out(str), out("{oneOf: [" + str + ", " + num + "]}"),
			[]string{"! resource R outputs.a: type changed from string to string or number"},
		},
		"string to enum": {in(str), in("@E") + enum("{value: x}"),
			[]string{"! resource R inputs.a: type changed from string to E"}},
		"enum values": {
			in("@E") + enum("{value: p}, {value: q}, {value: r}"),
			in("@E") + enum("{value: q, name: Big}, {value: r, name: R}, {value: s}"),
			[]string{
				`! resource R inputs.a: enum value "p" removed`,
				`! resource R inputs.a: enum value "q" renamed from q to Big`,
				`resource R inputs.a: enum value "s" added`,
			},
		},
		"nested type renamed and changed": {
			in("@T") + object("T", "properties: "+a), in("@U") + object("U", ""),
			[]string{"! resource R inputs.a: type renamed from T to U", "! resource R inputs.a.a: removed"},
		},
		"a recursive, shared type is reported once": {
			both + object("T", "properties: {self: @T, b: "+str+"}"), both + object("T", "properties: {self: @T}"),
			[]string{"! resource R inputs.a.b: removed"},
		},
		"a nested type is judged both ways": {
			both + object("T", "properties: "+a+", required: [a]"), both + object("T", "properties: "+a),
			[]string{"resource R inputs.a.a: now optional", "! resource R outputs.a.a: no longer always set"},
		},
		"required in Node.js alone": {
			both + object("T", "properties: "+a+", language: {nodejs: {requiredOutputs: [a]}}"),
			both + object("T", "properties: "+a),
			[]string{"! resource R outputs.a.a: no longer always set"},
		},
		"a type goes with its resource": {in("@T") + object("T", ""), "", []string{"! resource R : removed"}},
		"a type that nothing uses": {
			resource("") + enum("{value: p}, {value: q}"), resource("") + enum("{value: q}"),
			[]string{`! type E : enum value "p" removed`},
		},
		"arguments swapped": {
			function("multiArgumentInputs: [a, b]"), function("multiArgumentInputs: [b, a]"),
			[]string{"! function f : arguments changed from (a, b) to (b, a)"},
		},
		"argument appended": {
			function("multiArgumentInputs: [b]"),
			function("multiArgumentInputs: [b, a], inputs: {properties: " + a + "}"),
			[]string{"function f inputs.a: added"},
		},
		"result": {
			function("outputs: {properties: " + a + "}"), function("outputs: " + str),
			[]string{"! function f outputs: type changed from object to string"},
		},
		"config is not reported again for the provider": {
			config(a, ""), config(a, ", requiredInputs: [a]"), []string{"! config  a: now required"},
		},
		"import path": {
			"language: {go: {importBasePath: x}}", "language: {go: {importBasePath: x/v2}}",
			[]string{`! package  language.go.importBasePath: changed from "x" to "x/v2"`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := parse(t, test.before), parse(t, test.after)
			var got []string
			for _, c := range Compare(before, after) {
				mark := map[bool]string{true: "! "}[c.Breaking]
				got = append(got, fmt.Sprintf("%s%s %s %s: %s", mark, c.Kind, c.Token, c.Path, c.Message))
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
			if changes := Compare(after, after); len(changes) > 0 {
				t.Errorf("a schema differs from itself: %v", changes)
			}
		})
	}
}
