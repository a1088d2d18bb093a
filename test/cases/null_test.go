package cases

import (
	"context"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

func TestNull(t *testing.T) {
	t.Parallel()

	scenario(t, "null-1", func(t *testing.T) {
		w := newWorld(t, box(block{"zones": script.ListOf(str), "labels": script.MapOf(str), "note": str}))
		unset, empty, id := obj{}, obj{"zones": list{}, "labels": obj{}, "note": ""}, obj{"id": "k1"}
		w.up(enginetest.Create, unset)
		equal(t, w.last(script.Create).Config, unset)
		for _, step := range [][2]obj{{unset, empty}, {empty, unset}} {
			prior, inputs := step[0], step[1]
			w.up(enginetest.Update, inputs)
			equal(t, w.last(script.Update).Config, inputs)
			equal(t, w.last(script.Update).Prior, with(prior, id))
			w.refresh(enginetest.Same)
			equal(t, w.last(script.Read).Prior, with(inputs, id))
			equal(t, w.inputs(), inputs)
			w.clean(inputs)
		}

		resource := sdkResource(map[string]*schema.Schema{"labels": {Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}}})
		resource.ReadContext = func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			return diag.FromErr(d.Set("labels", obj{}))
		}
		w = sdkWorld(t, resource)
		w.up(enginetest.Create, unset)
		w.refresh(enginetest.Same)
		equal(t, w.outputs()["labels"], any(obj{}))
		w.clean(unset)
	})

	scenario(t, "null-2", func(t *testing.T) {
		fields := block{"zones": script.ListOf(str), "labels": script.MapOf(str)}
		values := obj{"zones": list{"a", nil, "b"}, "labels": obj{"x": nil, "y": ""}}
		provider := box(fields)
		provider.Config = fields
		w := newWorld(t, provider)
		w.Config = values
		w.up(enginetest.Create, values)
		equal(t, w.last(script.Configure).Config, values)
		equal(t, w.last(script.Create).Config, values)
		w.refresh(enginetest.Same)
		equal(t, w.last(script.Configure).Config, values)
		equal(t, w.last(script.Read).Prior, with(values, obj{"id": "k1"}))
		w.clean(values)
	})

	scenario(t, "null-3", func(t *testing.T) {
		item := block{"note": str}
		w := newWorld(t, box(block{
			"limit": script.InList.Block(item).Max(1), "rules": script.InSet.Block(item), "routes": script.InMap.Block(item),
			"auth": script.Single.Block(item), "options": script.Group.Block(item),
		}))
		absent := obj{"limit": list{}, "rules": list{}, "routes": obj{}, "options": obj{}}
		w.up(enginetest.Create, obj{})
		equal(t, w.last(script.Create).Config, absent)
		w.clean(obj{})

		inputs, oneItem := obj{"limit": obj{}}, with(absent, obj{"limit": list{obj{}}})
		w.up(enginetest.Update, inputs)
		equal(t, w.last(script.Update).Config, oneItem)
		w.refresh(enginetest.Same)
		equal(t, w.last(script.Read).Prior, with(oneItem, obj{"id": "k1"}))
		equal(t, w.inputs(), inputs)
		equal(t, w.outputs()["limit"], any(obj{}))
		w.clean(inputs)
	})
}
