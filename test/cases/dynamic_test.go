package cases

import (
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

func TestDynamic(t *testing.T) {
	t.Parallel()

	scenario(t, "dynamic-1", func(t *testing.T) {
		w := newWorld(t, box(block{"body": script.Dynamic}))
		w.up(enginetest.Create, obj{})
		equal(t, w.last(script.Create).Config, obj{})
		for _, body := range []script.Typed{
			{Type: `"string"`, Value: "x"},
			{Type: `"number"`, Value: 1},
			{Type: `"string"`, Value: "1"},
			{Type: `["tuple",["string","string"]]`, Value: list{"a", "b"}},
			{Type: `["object",{}]`, Value: obj{}},
			{Type: `["object",{"inner_key":["tuple",["number","string","dynamic"]]}]`, Value: obj{"inner_key": list{1, "a", nil}}},
		} {
			inputs := obj{"body": body.Value}
			w.up(enginetest.Update, inputs)
			equal(t, w.last(script.Update).Config, obj{"body": body})
			w.refresh(enginetest.Same)
			equal(t, w.last(script.Read).Prior["body"], any(body))
			equal(t, []obj{w.inputs(), w.outputs()}, []obj{inputs, inputs})
			w.clean(inputs)
		}
		w.up(enginetest.Update, obj{})
		equal(t, w.last(script.Update).Config, obj{})
		equal(t, w.outputs(), obj{})
	})

	scenario(t, "dynamic-2", func(t *testing.T) {
		w := newWorld(t, box(block{"body": script.Dynamic, "result": script.Dynamic.Computed()}))
		w.up(enginetest.Create, obj{})
		for _, result := range []script.Typed{
			{Type: `["set","string"]`, Value: list{"a", "b"}},
			{Type: `["map","number"]`, Value: obj{"a_b": 1}},
			{Type: `["list","bool"]`, Value: list{}},
		} {
			w.provider.On(script.Read, set(obj{"result": result}))
			w.refresh(enginetest.Same)
			equal(t, w.outputs(), obj{"result": result.Value})
			w.clean(obj{})
			equal(t, w.last(script.Plan).Prior["result"], any(result))
			equal(t, jsonOf(at(t, fromJSON(t, w.last(script.Upgrade).Stored), "result.type")), result.Type)
		}

		step := w.preview(enginetest.Update, obj{"body": obj{"a": list{secret(planted), "plain"}, "b": obj{"c": unknown}}})
		equal(t, w.last(script.Plan).Config["body"].(script.Typed).Value, any(obj{"a": list{planted, "plain"}, "b": obj{"c": tfUnknown}}))
		equal(t, at(t, step.State.Outputs, "body.b.c"), any(unknown))
		w.discreet(clearText(step.State))
		w.up(enginetest.Update, obj{"body": obj{"a": list{secret(planted), "plain"}}})
		equal(t, prop.Plain(w.outputs()["body"]), any(obj{"a": list{planted, "plain"}}))
		w.discreet()
		w.refresh(enginetest.Same)
		w.discreet()
	})
}
