package infer

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// input is one attribute, in one place of the state, that a config may set.
type input struct {
	field     *mapping.Field
	value     tf.Value // unknown if a config may need it and the state lacks it, as for a write-only value
	parent    *input
	owner     *object
	path      tf.Path
	attribute string    // the path without its indexes and keys, such as rule.port
	items     []*object // the objects in the value, if the schema describes them
}

// object is the state, or an object inside it, with the inputs that it has.
type object struct {
	step   tf.Selector // the index or key, or nil if the object is the whole value
	value  tf.Object
	inputs []*input
}

// tree lists the inputs of a state, at every depth.
type tree struct {
	root *object
	all  []*input // outermost first
}

func newTree(o *mapping.Object, state tf.Value) *tree {
	t := &tree{}
	t.root = t.object(o, state.(tf.Object), &input{}, nil)
	return t
}

func (t *tree) object(o *mapping.Object, value tf.Object, parent *input, step tf.Selector) *object {
	made := &object{step: step, value: value}
	path := parent.path
	if step != nil {
		path = path.With(step)
	}
	for _, f := range o.Fields {
		a := f.Attr
		in := &input{
			field:     f,
			value:     value[a.Name],
			parent:    parent,
			owner:     made,
			path:      path.With(a.Name),
			attribute: dotted(parent.attribute, a.Name),
		}
		if a.WriteOnly && tf.IsZero(in.value) || in.value == nil && a.Required && f.Rule.Default == nil {
			in.value = tf.Unknown{}
		}
		isID := len(path) == 0 && a.Name == "id" && a.Computed // SDKv2 declares it optional, but it is no input.
		hasNoBlocks := a.IsBlock() && a.Type.Elem != nil && tf.IsZero(in.value)
		if !f.IsInput() || isID || in.value == nil || hasNoBlocks {
			continue
		}
		made.inputs = append(made.inputs, in)
		t.all = append(t.all, in)
		if f.Object() == nil {
			continue
		}
		for _, step := range objectSteps(a.Type, in.value) {
			if item, ok := at(in.value, step).(tf.Object); ok {
				in.items = append(in.items, t.object(f.Object(), item, in, step))
			}
		}
	}
	return made
}

func dotted(parent, name string) string { return strings.TrimPrefix(parent+"."+name, ".") }

func (t *tree) filter(keep func(*input) bool) []*input {
	return slices.DeleteFunc(slices.Clone(t.all), func(in *input) bool { return !keep(in) })
}

func (in *input) isTopLevel() bool { return in.parent.field == nil }

// leaves returns the plain values inside an input, at every depth, or the input itself if it is one.
func (in *input) leaves() (found []*input) {
	if in.items == nil {
		return []*input{in}
	}
	for _, o := range in.items {
		for _, inner := range o.inputs {
			found = append(found, inner.leaves()...)
		}
	}
	return found
}

// hasContent reports whether the input holds a value that is known and not zero, at any depth.
func (in *input) hasContent() bool {
	return slices.ContainsFunc(in.leaves(), func(leaf *input) bool {
		return !tf.IsZero(leaf.value) && !tf.IsUnknown(leaf.value)
	})
}

// objectSteps returns the index or key of each object in the collection v, or one nil step if v is an object itself.
func objectSteps(t *tf.Type, v tf.Value) (steps []tf.Selector) {
	if t.Kind == tf.KindObject {
		return []tf.Selector{nil}
	}
	if t.Elem == nil || t.Elem.Kind != tf.KindObject {
		return nil
	}
	for i := range tf.Items(v) {
		steps = append(steps, i)
	}
	for _, key := range slices.Sorted(maps.Keys(entriesOf(v))) {
		steps = append(steps, key)
	}
	return steps
}

func at(v tf.Value, step tf.Selector) tf.Value {
	switch step := step.(type) {
	case int:
		return tf.Item(v, step)
	case string:
		return tf.Get(v, step)
	}
	return v
}

// entriesOf returns the entries of a map or the attributes of an object, or nil for any other value.
func entriesOf(v tf.Value) tf.Object {
	entries, _ := v.(tf.Object)
	return entries
}

// isEmpty reports whether v is null, or a string or a collection with nothing in it.
func isEmpty(v tf.Value) bool { return tf.IsZero(v) && v != false && v != json.Number("0") }

// pair returns, for each element of the set a, the index of the most alike element of b, or -1.
func pair(t *tf.Type, a, b tf.Value) []int {
	as, _ := tf.ToJSON(t, a).([]tf.JSON)
	bs, _ := tf.ToJSON(t, b).([]tf.JSON)
	return prop.Pair(as, bs)
}

// isSet reports whether the input holds something that only a config, or a default, can have put there.
func (in *input) isSet() bool {
	return !in.field.Attr.Computed && !tf.IsZero(in.value) && !tf.IsUnknown(in.value)
}

// group gathers the inputs that have the same key, in the order of the first of each.
func group(inputs []*input, key func(*input) string) (groups [][]*input) {
	index := map[string]int{}
	for _, in := range inputs {
		k := key(in)
		if _, seen := index[k]; !seen {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], in)
	}
	return groups
}
