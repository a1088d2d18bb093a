package cases

import (
	"errors"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

func TestShape(t *testing.T) {
	t.Parallel()

	scenario(t, "shape-1", func(t *testing.T) {
		fields := block{"note": str, "status": script.InList.Block(block{"code": num.Computed()}).Max(1)}
		two := obj{"status": list{obj{"code": 1}, obj{"code": 2}}}
		provider := box(fields)
		provider.Legacy, provider.DataSources = true, map[string]block{"demo_box": fields}
		for _, op := range []script.Op{script.Plan, script.Create, script.Read, script.ReadData} {
			provider.On(op, set(two))
		}
		w := newWorld(t, provider)
		w.up(enginetest.Create, obj{})
		equal(t, w.outputs(), obj{"status": obj{"code": 1}})
		contains(t, w.warnings(), "status")
		w.refresh(enginetest.Same)
		equal(t, w.last(script.Read).Prior["status"], two["status"])
		w.clean(obj{})
		w.up(enginetest.Update, obj{"note": "n"})
		equal(t, w.last(script.Update).Prior["status"], two["status"])

		equal(t, setOutputs(w.invoke("demo:index/getBox:getBox", obj{})), obj{"status": obj{"code": 1}})
		contains(t, w.warnings(), "status")
	})

	scenario(t, "shape-2", func(t *testing.T) {
		w := newWorld(t, box(block{
			"note":   str,
			"rows":   script.ListOf(script.ListOf(str)),
			"groups": script.MapOf(script.ListOf(script.ObjectOf(block{"max_age": num}))),
			"pair":   script.TupleOf(str, num),
			"outer":  script.InList.Block(block{"inner": script.InList.Block(block{"max_age": num}).Max(1)}).Max(1),
		}))
		inputs := obj{
			"rows": list{list{"a", "b"}, list{}, list{"c"}}, "groups": obj{"g_1": list{obj{"maxAge": 1}}},
			"pair": obj{"t0": "a", "t1": 2}, "outer": obj{"inner": obj{"maxAge": 3}},
		}
		native := obj{
			"id": "k1", "rows": inputs["rows"], "groups": obj{"g_1": list{obj{"max_age": 1}}},
			"pair": list{"a", 2}, "outer": list{obj{"inner": list{obj{"max_age": 3}}}},
		}
		w.up(enginetest.Create, inputs)
		equal(t, w.outputs(), inputs)
		w.refresh(enginetest.Same)
		equal(t, w.last(script.Read).Prior, native)
		equal(t, []obj{w.inputs(), w.outputs()}, []obj{inputs, inputs})
		inputs = with(inputs, obj{"note": "n"})
		equal(t, w.up(enginetest.Update, inputs).Changes, paths{"note": "ADD"})
		equal(t, w.last(script.Update).Planned, with(native, obj{"note": "n"}))
		equal(t, w.outputs(), inputs)
	})

	scenario(t, "shape-3", func(t *testing.T) {
		w := newWorld(t, box(block{"policies": script.MapOf(script.ObjectOf(block{"max_age": num}))}))
		policies, native := obj{}, obj{}
		for _, key := range []string{"snake_key", "camelKey", "a.b", `q"r`, "*", "__x"} {
			policies[key], native[key] = obj{"maxAge": 1}, obj{"max_age": 1}
		}
		inputs := obj{"policies": policies}
		w.up(enginetest.Create, inputs)
		equal(t, w.last(script.Create).Config, obj{"policies": native})
		w.refresh(enginetest.Same)
		equal(t, []obj{w.inputs(), w.outputs()}, []obj{inputs, inputs})
		for key, path := range (paths{"a.b": `policies["a.b"].maxAge`, `q"r`: `policies["q\"r"].maxAge`, "__x": "policies.__x.maxAge"}) {
			edited := obj{"policies": with(policies, obj{key: obj{"maxAge": 2}})}
			equal(t, w.preview(enginetest.Update, edited).Changes, paths{path: "UPDATE"})
		}
	})

	scenario(t, "shape-4", func(t *testing.T) {
		item := block{"max_age": num.Required(), "uid": str.Computed()}
		w := newWorld(t, box(block{
			"note": str, "self_link": str.Computed(), "limit": script.InList.Block(item).Max(1), "rule": script.InList.Block(item).Max(2),
		}))
		good := obj{"maxAge": 1}
		for path, inputs := range map[string]obj{
			"ntoe":            {"ntoe": "a"},
			"self_link":       {"self_link": "a"},
			"selfLink":        {"selfLink": "a"},
			"note":            {"note": list{"a"}},
			"limit":           {"limit": list{good, good}},
			"rules":           {"rules": list{good, good, good}},
			"rules[1].maxAeg": {"rules": list{good, obj{"maxAge": 1, "maxAeg": 1}}},
			"rules[1].maxAge": {"rules": list{good, obj{}}},
			"rules[0].uid":    {"rules": list{obj{"maxAge": 1, "uid": "u"}}},
			"limit.maxAge":    {"limit": obj{"maxAge": true}},
		} {
			w.each(path, func(t *testing.T) { refusedInCheck(t, errOf(w.tryUp(inputs)), path) })
		}
		refusedInCheck(t, errOf(w.tryUp(obj{"ntoe": "a", "selfLink": "a", "note": list{}})), "ntoe", "selfLink", "note")
	})

	scenario(t, "shape-5", func(t *testing.T) {
		cond, value := block{"field": str}, obj{"field": "f"}
		for range 7 {
			child := script.InList.Block(cond).Max(1)
			cond, value = block{"field": str, "all": child, "any": child, "not": child}, obj{"not": value}
		}
		resource := script.Resource{Block: withID(block{"cond": script.InList.Block(cond).Max(1)})}
		w := newWorld(t, &script.Provider{Resources: map[string]script.Resource{"demo_box": resource, "demo_crate": resource, "demo_tin": resource}})
		schema, _ := w.schema()
		if shapes := 8; len(schema.Types) < shapes || len(schema.Types) > 3*shapes {
			t.Errorf("%d types for three resources of %d shapes", len(schema.Types), shapes)
		}
		for token := range schema.Types {
			if file := token[strings.LastIndex(token, ":")+1:] + "GetArgs.java"; len(file) > 255 {
				t.Errorf("%s is too long for a file name", file)
			}
		}
		w.up(enginetest.Create, obj{"cond": value})
		equal(t, w.outputs(), obj{"cond": value})
	})
}

func refusedInCheck(t *testing.T, err error, parts ...string) {
	t.Helper()
	refused, isRefusal := errors.AsType[enginetest.RefusedError](err)
	if !isRefusal {
		t.Fatalf("not a failure of the check: %v", err)
	}
	contains(t, refused.Refusals, parts...)
}
