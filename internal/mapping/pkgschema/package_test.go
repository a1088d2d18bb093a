package pkgschema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/mapped/catalog"
)

// bound returns the schema as a JSON tree, once Pulumi has taken it without a warning.
func bound(t *testing.T, upstream, text string) (tree any) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	file, err := mapping.Parse("t.yaml", []byte("name: shop\nversion: 1.0.0\n"+text), nil)
	check(err)
	p, err := mapping.New(file, catalog.New(t, upstream))
	check(err)
	pkg, err := Generate(p, nil)
	check(cmp.Or(p.Check(), err))
	var written bytes.Buffer
	var spec schema.PackageSpec
	check(cmp.Or(pkg.Write(&written), json.Unmarshal(written.Bytes(), &spec), json.Unmarshal(written.Bytes(), &tree)))
	_, diags, err := schema.BindSpec(spec, schema.NewNullLoader(), schema.ValidationOptions{})
	if check(err); len(diags) > 0 {
		t.Errorf("Pulumi objects to the schema: %v", diags)
	}
	return tree
}

func TestGenerate(t *testing.T) {
	const a, getA = `resources["shop:index/a:A"]`, `functions["shop:index/getA:getA"]`
	for name, c := range map[string]struct {
		upstream, mapping string
		want              map[string]string // JSON, by path
	}{
		"types": {
			upstream: "resources: {shop_a: {n: number, v: any, grid: list set bool, tag: map string}}",
			want: map[string]string{
				a + ".inputProperties": `{"grids":{"items":{"items":{"type":"boolean"},"type":"array"},` +
					`"type":"array"},"n":{"type":"number"},` +
					`"tag":{"additionalProperties":{"type":"string"},"type":"object"},"v":{"$ref":"pulumi.json#/Any"}}`,
			},
		},
		"what is required": {
			upstream: "resources: {shop_a: {id: string computed, name: string required, r: bool required, o: bool, " +
				"oc: bool optional computed, c: bool computed, w: string write-only}}",
			want: map[string]string{
				a + ".requiredInputs": `["r"]`, a + ".required": `["c","name","oc","r"]`, a + ".properties.id": "null",
				a + ".inputProperties.c": "null", a + ".stateInputs.properties.c.type": `"boolean"`,
				a + ".properties.w.secret": "true",
			},
		},
		"nested types": {
			upstream: "{resources: {shop_a: {rule: {is: list, port: number required, arn: string computed, " +
				"peer: {ip: string}}}}, dataSources: {shop_a: {rule: {is: list computed, port: number}}}}",
			want: map[string]string{
				`types["shop:index/ARule:ARule"].required`:                        `["port"]`,
				`types["shop:index/ARule:ARule"].language.nodejs.requiredOutputs`: `["arn","port"]`,
				`types["shop:index/ARulePeer:ARulePeer"].type`:                    `"object"`,
				`types["shop:index/getARule:getARule"].type`:                      `"object"`,
				getA + ".inputs": "null", getA + ".outputs.required": `["rules"]`,
			},
		},
		"nested types that want one name": {
			upstream: "resources: {shop_a: {b_c: {x: string}}, shop_a_b: {c: {y: string}}}",
			want: map[string]string{
				`types["shop:index/ABC:ABC"].properties.y.type`:     `"string"`,
				`types["shop:index/ABCV2:ABCV2"].properties.x.type`: `"string"`,
			},
		},
		"an extra type keeps its name": {
			upstream: "resources: {shop_a: {b: string}}",
			mapping:  "types: {'shop:index/AB:AB': {type: object}}\nresources: {shop_a: {fields: {b: {enum: [x]}}}}",
			want: map[string]string{`types["shop:index/AB:AB"].type`: `"object"`,
				`types["shop:index/ABV2:ABV2"].type`: `"string"`},
		},
		"config": {
			upstream: "config: {key: string required sensitive, retry_rule: {is: list, n: number}, mode: string}",
			mapping:  "config: {mode: {enum: [x]}}",
			want: map[string]string{
				"config.defaults": `["key"]`, "config.variables.key.secret": "true",
				"provider.requiredInputs":                                      `["key"]`,
				`types["shop:config/retryRules:retryRules"].type`:              `"object"`,
				`types["shop:index/ProviderRetryRule:ProviderRetryRule"].type`: `"object"`,
			},
		},
		"functions, ephemeral resources and actions": {
			upstream: "{functions: {f: {x: string, y: bool, result: list number}}, " +
				"ephemerals: {shop_a: {v: string computed}}, actions: {shop_a: {}}}",
			want: map[string]string{
				`functions["shop:index/f:f"].multiArgumentInputs`:                          `["x","y"]`,
				`functions["shop:index/f:f"].outputs.items.type`:                           `"number"`,
				`functions["shop:index/openA:openA"].outputs.properties.v.secret`:          "true",
				`resources["shop:index/aAction:AAction"].inputProperties.triggers["$ref"]`: `"pulumi.json#/Any"`,
			},
		},
		"text stays text": {
			upstream: "resources: {shop_a: {}}",
			mapping:  `resources: {shop_a: {description: "{{% x %}}\0", deprecated: "*/ \"no\""}}`,
			want:     map[string]string{a + ".description": `"{{ % x %}}"`, a + ".deprecationMessage": `"* / 'no'"`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			tree := bound(t, c.upstream, c.mapping)
			for text, want := range c.want {
				path, err := prop.ParsePath(text)
				if got, _ := json.Marshal(path.Get(tree)); err != nil || string(got) != want {
					t.Errorf("%s is %s, want %s (%v)", text, got, want, err)
				}
			}
		})
	}
}

func TestEqualShapesShareATypeOnlyInAVastMember(t *testing.T) {
	for uses, want := range map[int]int{FoldAbove: FoldAbove, FoldAbove + 1: 1} {
		var attributes strings.Builder
		for i := range uses {
			fmt.Fprintf(&attributes, "b%d: {x: string}, ", i)
		}
		tree := bound(t, "resources: {shop_a: {"+attributes.String()+"}}", "")
		types := prop.Path{"types"}.Get(tree).(prop.Map)
		if len(types) != want {
			t.Errorf("%d uses make %d types, want %d", uses, len(types), want)
		}
	}
}
