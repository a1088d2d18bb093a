package cases

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

var unknown, tfUnknown = prop.Unknown{}, script.Unknown{}

// unknownRow is a field, a known input for it, and an input with an unknown in it, as the program and then as the
// provider has that.
type unknownRow struct {
	field                 script.Field
	known, input, reaches any
}

func unknownRows() map[string]unknownRow {
	item, one := block{"port": num}, obj{"port": 1}
	rows := map[string]unknownRow{
		"string":            {str, "a", unknown, tfUnknown},
		"number":            {num, 1, unknown, tfUnknown},
		"dynamic":           {script.Dynamic, "a", unknown, tfUnknown},
		"list":              {script.ListOf(str), list{"a"}, unknown, tfUnknown},
		"list item":         {script.ListOf(str), list{"a"}, list{"a", unknown}, list{"a", tfUnknown}},
		"two set items":     {script.SetOf(str), list{"a"}, list{unknown, unknown}, list{tfUnknown, tfUnknown}},
		"map":               {script.MapOf(str), obj{"k": "a"}, unknown, tfUnknown},
		"map value":         {script.MapOf(str), obj{"k": "a"}, obj{"k": unknown}, obj{"k": tfUnknown}},
		"object field":      {script.ObjectOf(item), one, obj{"port": unknown}, obj{"port": tfUnknown}},
		"required list":     {script.InList.Block(item).Min(1), list{one}, unknown, tfUnknown},
		"list of two":       {script.InList.Block(item).Min(2).Max(2), list{one, one}, unknown, tfUnknown},
		"max-1 list":        {script.InList.Block(item).Max(1), one, unknown, tfUnknown},
		"max-1 set":         {script.InSet.Block(item).Min(1).Max(1), one, unknown, tfUnknown},
		"max-1 field":       {script.InList.Block(item).Max(1), one, obj{"port": unknown}, list{obj{"port": tfUnknown}}},
		"group":             {script.Group.Block(item), one, unknown, tfUnknown},
		"required in block": {script.InList.Block(block{"port": num.Required()}), list{one}, list{obj{"port": unknown}}, list{obj{"port": tfUnknown}}},
	}
	for kind, nest := range map[string]func(script.Nesting, block) script.Field{"block": script.Nesting.Block, "attribute": script.Nesting.Attribute} {
		open, tfOpen := obj{"port": unknown}, obj{"port": tfUnknown}
		rows["single "+kind] = unknownRow{nest(script.Single, item), one, unknown, tfUnknown}
		rows["single "+kind+" field"] = unknownRow{nest(script.Single, item), one, open, tfOpen}
		rows["map "+kind] = unknownRow{nest(script.InMap, item), obj{"k": one}, unknown, tfUnknown}
		rows["map "+kind+" field"] = unknownRow{nest(script.InMap, item), obj{"k": one}, obj{"k": open}, obj{"k": tfOpen}}
		for name, nesting := range map[string]script.Nesting{"list ": script.InList, "set ": script.InSet} {
			rows[name+kind] = unknownRow{nest(nesting, item), list{one}, unknown, tfUnknown}
			rows[name+kind+" fields"] = unknownRow{nest(nesting, item), list{one}, list{open, open}, list{tfOpen, tfOpen}}
		}
	}
	rows["list attribute item"] = unknownRow{script.InList.Attribute(item), list{one}, list{one, unknown}, list{one, tfUnknown}}
	return rows
}

// within puts a row one level down, in each kind of parent. Every field is called "values", which no rule renames.
func (r unknownRow) within() map[string]unknownRow {
	fields := block{"values": r.field}
	inObject := func(v any) any { return obj{"values": v} }
	inList := func(v any) any { return list{inObject(v)} }
	return map[string]unknownRow{
		"top":   r,
		"list":  {script.InList.Block(fields), inList(r.known), inList(r.input), inList(r.reaches)},
		"set":   {script.InSet.Block(fields), inList(r.known), inList(r.input), inList(r.reaches)},
		"max-1": {script.InList.Block(fields).Max(1), inObject(r.known), inObject(r.input), inList(r.reaches)},
	}
}

func TestUnknown(t *testing.T) {
	t.Parallel()

	scenario(t, "unknown-1", func(t *testing.T) {
		rows, fields := map[string]unknownRow{}, map[string]script.Field{}
		for name, row := range unknownRows() {
			for place, nested := range row.within() {
				if name != "dynamic" || place == "top" { // No SDK allows a dynamic value in a collection.
					rows[name+" in "+place], fields[name+" in "+place] = nested, nested.field
				}
			}
		}
		provider, tokens := table(fields)
		w := newWorld(t, provider)
		for name, row := range rows {
			w.each(name, func(t *testing.T) {
				inputs := obj{"values": row.input}
				staysUnknown := func(step enginetest.Outcome) {
					t.Helper()
					for _, call := range w.all(script.Validate, script.Plan) {
						equal(t, call.Config, obj{"values": row.reaches})
					}
					equal(t, visible(step.State.Inputs), inputs)
					equal(t, visible(step.State.Outputs), inputs)
				}
				w.another(tokens[name])
				staysUnknown(w.preview(enginetest.Create, inputs))
				w.up(enginetest.Create, obj{"values": row.known})
				step := w.preview(enginetest.Update, inputs)
				staysUnknown(step)
				equal(t, step.Diff.GetDiffs(), []string{"values"})
			})
		}
	})

	// Core cannot say that one block among others is unknown, so what matters is that none turns into an empty one.
	scenario(t, "an unknown item in a collection of blocks", func(t *testing.T) {
		item := block{"port": num.Required()}
		w := newWorld(t, box(block{"lists": script.InList.Block(item), "sets": script.InSet.Block(item), "maps": script.InMap.Block(item)}))
		for name, input := range (obj{"lists": list{obj{"port": 1}, unknown}, "sets": list{unknown, unknown}, "maps": obj{"k": unknown}}) {
			step := w.preview(enginetest.Create, obj{name: input})
			equal(t, step.State.Inputs[name], input)
			equal(t, prop.HasUnknown(step.State.Outputs[name]), true)
			lacks(t, jsonOf(prop.Transform(step.State.Outputs[name], func(v any) any {
				if v == any(unknown) {
					return "?"
				}
				return v
			})), "{}")
		}
	})

	// Core proposes such an item as an object of unknowns, and the cross-tests hold the plugin to that.
	scenario(t, "unknown items in a set of nested attributes", func(t *testing.T) {
		w := newWorld(t, box(block{"values": script.InSet.Attribute(block{"port": num})}))
		inputs := obj{"values": list{unknown, unknown}}
		step := w.preview(enginetest.Create, inputs)
		equal(t, w.last(script.Plan).Config, obj{"values": list{tfUnknown, tfUnknown}})
		equal(t, visible(step.State.Inputs), inputs)
		equal(t, visible(step.State.Outputs), obj{"values": list{obj{"port": unknown}, obj{"port": unknown}}})
	})

	scenario(t, "a secret unknown", func(t *testing.T) {
		w := newWorld(t, box(block{"limit": script.InList.Block(block{"port": num}).Max(1)}))
		step := w.preview(enginetest.Create, obj{"limit": secret(unknown)})
		equal(t, w.last(script.Plan).Config, obj{"limit": tfUnknown})
		equal(t, prop.Plain(step.State.Outputs["limit"]), any(unknown))
	})

	scenario(t, "SDKv2", func(t *testing.T) {
		blocks := func(kind schema.ValueType, limit int) *schema.Schema {
			return &schema.Schema{Type: kind, Optional: true, MaxItems: limit, Elem: &schema.Resource{
				Schema: map[string]*schema.Schema{"port": {Type: schema.TypeInt, Required: true}},
			}}
		}
		w := sdkWorld(t, sdkResource(map[string]*schema.Schema{
			"lists": blocks(schema.TypeList, 0), "sets": blocks(schema.TypeSet, 0), "limit": blocks(schema.TypeList, 1),
		}))
		inputs := obj{"lists": unknown, "sets": unknown, "limit": unknown}
		unknownIn := func(step enginetest.Outcome) {
			t.Helper()
			for name := range inputs {
				equal(t, step.State.Outputs[name], any(unknown))
			}
		}
		unknownIn(w.preview(enginetest.Create, inputs))
		w.up(enginetest.Create, obj{"lists": ports(1), "sets": ports(1), "limit": obj{"port": 1}})
		step := w.preview(enginetest.Update, inputs)
		unknownIn(step)
		equal(t, step.Changes, paths{"lists": "UPDATE", "sets": "UPDATE", "limit": "UPDATE"})
	})

	scenario(t, "unknown-2", func(t *testing.T) {
		w := newWorld(t, box(block{"parent": str.ForceNew()}))
		w.up(enginetest.Create, obj{"parent": "p"})
		equal(t, w.preview(enginetest.Replace, obj{"parent": unknown}).Changes, paths{"parent": "UPDATE_REPLACE"})
		w.up(enginetest.Same, obj{"parent": "p"})
		w.applied()
	})

	scenario(t, "unknown-3", func(t *testing.T) {
		provider := box(nil)
		provider.Config = block{"auth": script.InList.Block(block{"token": str.Required()}).Min(1).Max(1)}
		w := newWorld(t, provider)
		for _, auth := range (list{obj{"token": unknown}, unknown}) {
			w.Config = obj{"auth": auth}
			w.preview(enginetest.Create, obj{})
			w.never(script.Configure)
		}
		w.Config = obj{"auth": obj{"token": "real"}}
		w.up(enginetest.Create, obj{})
		equal(t, w.last(script.Configure).Config, obj{"auth": list{obj{"token": "real"}}})
	})
}
