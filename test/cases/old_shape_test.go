package cases

import (
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

// shape is one way for a schema to hold a single object, with that object as the program and the provider have it.
type shape struct {
	field          script.Field
	pulumi, native any
}

func (s shape) shapes() map[string]shape {
	fields := block{"values": s.field, "max_age": num}
	pulumi, native := obj{"values": s.pulumi, "maxAge": 7}, obj{"values": s.native, "max_age": 7}
	return map[string]shape{
		"single":     {script.Single.Block(fields), pulumi, native},
		"max-1 list": {script.InList.Block(fields).Max(1), pulumi, list{native}},
		"max-1 set":  {script.InSet.Block(fields).Max(1), pulumi, list{native}},
		"list":       {script.InList.Block(fields), list{pulumi}, list{native}},
		"set":        {script.InSet.Block(fields), list{pulumi}, list{native}},
	}
}

// shapeChanges returns every change from one shape to another: at the top, inside each shape, inside a map, and
// inside a parent that changes the opposite way.
func shapeChanges() (before, after map[string]shape) {
	before, after = map[string]shape{}, map[string]shape{}
	leaves := shape{script.MapOf(str), obj{"keep_me": "a"}, obj{"keep_me": "a"}}.shapes()
	inMap := func(s shape) shape {
		return shape{script.InMap.Block(block{"values": s.field}), obj{"a_b": obj{"values": s.pulumi}}, obj{"a_b": obj{"values": s.native}}}
	}
	for from, old := range leaves {
		for to, current := range leaves {
			if from == to {
				continue
			}
			add := func(place string, old, current shape) {
				before[from+" to "+to+place], after[from+" to "+to+place] = old, current
			}
			add("", old, current)
			add(" in map", inMap(old), inMap(current))
			add(" in the reverse", old.shapes()[to], current.shapes()[from])
			for _, parent := range []string{"max-1 list", "set"} {
				add(" in "+parent, old.shapes()[parent], current.shapes()[parent])
			}
		}
	}
	item, pulumi, native := block{"max_age": num}, obj{"maxAge": 7}, obj{"max_age": 7}
	for name, pair := range map[string][2]shape{
		"nested attribute": {{script.Single.Attribute(item), pulumi, native}, {script.InList.Attribute(item), list{pulumi}, list{native}}},
		"object type":      {{script.ObjectOf(item), pulumi, native}, {script.SetOf(script.ObjectOf(item)), list{pulumi}, list{native}}},
	} {
		before[name+" to many"], after[name+" to many"] = pair[0], pair[1]
		before[name+" to one"], after[name+" to one"] = pair[1], pair[0]
	}
	return before, after
}

func shapeTable(shapes map[string]shape) (*script.Provider, map[string]string) {
	fields := map[string]script.Field{}
	for name, shape := range shapes {
		fields[name] = shape.field
	}
	return table(fields)
}

func TestOldShapes(t *testing.T) {
	t.Parallel()

	scenario(t, "every change of shape", func(t *testing.T) {
		before, after := shapeChanges()
		oldProvider, tokens := shapeTable(before)
		newProvider, _ := shapeTable(after)
		old, w := newWorld(t, oldProvider), emptyWorld(t)
		w.use(newProvider, "2.0.0")
		for name, now := range after {
			old.another(tokens[name])
			old.up(enginetest.Create, obj{"values": before[name].pulumi})
			bare := old.State
			bare.Outputs = with(old.outputs(), obj{"id": old.State.ID})

			for kind, state := range map[string]enginetest.State{"as written": old.State, "with no bookkeeping": bare} {
				w.each(name+"/"+kind, func(t *testing.T) {
					inputs, native := obj{"values": now.pulumi}, obj{"id": state.ID, "values": now.native}
					w.goal, w.State = enginetest.Resource{Type: state.Type, Name: state.Name}, state
					w.refresh(enginetest.Same)
					equal(t, w.last(script.Read).Prior, native)
					equal(t, w.outputs(), inputs)
					w.State = state
					w.clean(inputs)
					equal(t, w.last(script.Plan).Prior, native)
					w.destroy()
					equal(t, w.last(script.Delete).Prior, native)
				})
			}
		}
	})

	scenario(t, "a block that is renamed with its shape, with no bookkeeping", func(t *testing.T) {
		disk, item := script.InList.Block(block{"max_age": num}), obj{"maxAge": 1}
		w := newWorld(t, box(block{"disk": disk.Max(1), "pool": script.InList.Block(block{"disk": disk})}))
		w.State = enginetest.State{Type: boxToken, Name: "main", ID: "k1", Outputs: obj{"id": "k1", "disks": list{item}, "pool": obj{"disk": item}}}
		w.clean(obj{"disk": item, "pools": list{obj{"disks": list{item}}}})
		disks := list{obj{"max_age": 1}}
		equal(t, w.last(script.Plan).Prior, obj{"id": "k1", "disk": disks, "pool": list{obj{"disk": disks}}})
	})

	scenario(t, "two items where the schema now allows one", func(t *testing.T) {
		rules := script.InList.Block(block{"port": num})
		w := newWorld(t, box(block{"rule": rules}))
		w.up(enginetest.Create, obj{"rules": ports(1, 2)})
		created := w.State

		w.use(box(block{"rule": rules.Max(1)}), "2.0.0")
		w.up(enginetest.Update, obj{"rule": obj{"port": 1}})
		equal(t, w.last(script.Update).Prior["rule"], any(ports(1, 2)))

		// No single object can hold both, and to pick one would drop the other unseen.
		w.use(box(block{"rule": script.Single.Block(block{"port": num})}), "3.0.0")
		w.State = created
		failed(t, errOf(w.tryRefresh()), "rule")
		equal(t, w.State, created)
	})
}
