package cases

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

// TestHCL tries what Pulumi's HCL host needs of the plugin. The host itself is not run.
func TestHCL(t *testing.T) {
	t.Parallel()

	scenario(t, "hcl-1", func(t *testing.T) {
		provider := box(nil)
		provider.Functions = map[string]*tfprotov6.Function{
			"join_all": {
				Parameters:        []*tfprotov6.FunctionParameter{{Name: "glue", Type: str.Type(), AllowNullValue: true}},
				VariadicParameter: &tfprotov6.FunctionParameter{Name: "parts", Type: script.ListOf(num).Type()},
				Return:            &tfprotov6.FunctionReturn{Type: str.Type()},
			},
			"parse": {
				Parameters: []*tfprotov6.FunctionParameter{{Name: "raw_value", Type: script.Dynamic.Type()}},
				Return:     &tfprotov6.FunctionReturn{Type: script.ObjectOf(block{"max_age": num}).Type()},
			},
		}
		w := newWorld(t, provider)
		var info struct {
			Functions obj
			Provider  struct{ Functions obj }
		}
		ok(t, w.direct(func(client *enginetest.Client) error {
			reply, err := client.GetMapping(w.ctx, &pulumirpc.GetMappingRequest{Key: "terraform"})
			ok(t, err)
			return json.Unmarshal(reply.GetData(), &info)
		}))
		equal(t, info.Functions, obj{
			"join_all": obj{"tok": "demo:index/joinAll:joinAll"}, "parse": obj{"tok": "demo:index/parse:parse"},
		})
		equal(t, info.Provider.Functions, obj{
			"join_all": obj{
				"parameters":        list{obj{"name": "glue", "type": "string", "allowNullValue": true}},
				"variadicParameter": obj{"name": "parts", "type": list{"list", "number"}, "allowNullValue": false},
				"return":            "string",
			},
			"parse": obj{
				"parameters": list{obj{"name": "raw_value", "type": "dynamic", "allowNullValue": false}},
				"return":     list{"object", obj{"max_age": "number"}},
			},
		})
	})

	scenario(t, "hcl-2", func(t *testing.T) {
		provider := box(nil)
		provider.DataSources = map[string]script.Block{"demo_zone": {"name": str, "note": str}}
		w := newWorld(t, provider)
		const token = "demo:index/getZone:getZone"
		schema, _ := w.schema()
		outputs := prop.Path{"outputs", "properties"}.Get(schema.Functions[token]).(obj)
		equal(t, slices.Sorted(maps.Keys(outputs)), []string{"name", "note"})
		equal(t, w.invoke(token, obj{"name": "a"}), obj{"name": "a", "note": nil})
	})

	item := block{"port": num, "note": str}
	fields := block{
		"name": str, "note": str, "password": str.Sensitive(), "labels": script.MapOf(str),
		"limit": script.InList.Block(item).Max(1), "auth": script.Single.Block(item), "rule": script.InSet.Block(item),
	}
	inputs := obj{"name": "a", "labels": obj{"unset": nil}, "rules": list{obj{"port": 1}}}
	outputs := obj{
		"name": "a", "note": nil, "password": nil, "labels": obj{"unset": nil},
		"limit": nil, "auth": nil, "rules": list{obj{"port": 1.0, "note": nil}},
	}

	scenario(t, "hcl-4", func(t *testing.T) {
		w := newWorld(t, box(fields))
		equal(t, visible(w.preview(enginetest.Create, inputs).State.Outputs), outputs)
		w.up(enginetest.Create, inputs)
		equal(t, visible(w.State.Outputs), outputs)
		equal(t, visible(w.preview(enginetest.Same, inputs).State.Outputs), outputs)
		w.refresh(enginetest.Same)
		equal(t, visible(w.State.Outputs), outputs)

		renamed, updated := with(inputs, obj{"name": "b"}), with(outputs, obj{"name": "b"})
		equal(t, visible(w.preview(enginetest.Update, renamed).State.Outputs), updated)
		w.up(enginetest.Update, renamed)
		equal(t, visible(w.State.Outputs), updated)
	})

	scenario(t, "hcl-4: a preview promises no null that SDKv2 may turn into an empty value", func(t *testing.T) {
		provider := box(block{"name": str, "mode": str.ForceNew(), "note": str, "size": num, "labels": script.MapOf(str)})
		provider.Legacy = true
		provider.On(script.Create, set(obj{"note": ""}))
		w := newWorld(t, provider)
		previewed := func(op enginetest.Op, inputs obj) obj { return visible(w.preview(op, inputs).State.Outputs) }
		first := obj{"name": "a", "mode": "a"}
		equal(t, previewed(enginetest.Create, first), with(first, obj{"labels": nil}))
		w.up(enginetest.Create, first)

		stayedNull := obj{"size": nil, "labels": nil}
		withoutName, otherMode := obj{"mode": "a", "note": ""}, obj{"name": "a", "mode": "b"}
		equal(t, previewed(enginetest.Update, withoutName), with(withoutName, stayedNull))
		equal(t, previewed(enginetest.Replace, otherMode), with(otherMode, stayedNull))
	})

	scenario(t, "hcl-4: state without nulls shows no change", func(t *testing.T) {
		w := newWorld(t, box(fields))
		w.up(enginetest.Create, inputs)
		for _, name := range []string{"note", "password", "limit", "auth"} {
			delete(w.State.Outputs, name)
		}
		w.State.Outputs["rules"] = list{obj{"port": 1.0}}
		w.clean(inputs)
		w.refresh(enginetest.Same)
		equal(t, visible(w.State.Outputs), outputs)
	})

	scenario(t, "hcl-4: a null adds nothing to the state that is upgraded", func(t *testing.T) {
		// The outputs call these sizes and rules[0].ports, and names are not looked up in another schema version.
		old := block{"size": script.ListOf(num), "rule": script.InList.Block(block{"port": script.ListOf(num), "note": str})}
		w := newWorld(t, boxAtVersion(1, old))
		given := obj{"rules": list{obj{"note": "a"}}}
		w.up(enginetest.Create, given)
		w.use(boxAtVersion(2, old), "2.0.0")
		w.clean(given)
		equal(t, fromJSON(t, w.last(script.Upgrade).Stored), obj{"id": "k1", "size": nil, "rule": list{obj{"port": nil, "note": "a"}}})
	})
}
