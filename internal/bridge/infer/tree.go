package infer

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// input is one attribute, in one place of the state, that a config may set.
type input struct {
	field     *mapping.Field
	value     tf.Value // unknown if a config may need it and the state lacks it, as for a write-only value
	parent    *input
	path      tf.Path
	attribute string    // the path without its indexes and keys, such as .rule.port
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
			path:      path.With(a.Name),
			attribute: parent.attribute + "." + a.Name,
		}
		if a.WriteOnly || in.value == nil && a.Required && f.Rule.Default == nil {
			in.value = tf.Unknown{}
		}
		isID := len(path) == 0 && a.Name == "id" && a.Computed // SDKv2 declares it optional, but it is no input.
		hasNoBlocks := a.IsBlock() && a.Type.Elem != nil && isZero(in.value)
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

// isZero reports whether v is null, false, zero or empty.
func isZero(v tf.Value) bool {
	switch v := v.(type) {
	case tf.List:
		return len(v) == 0
	case tf.Object:
		return len(v) == 0
	}
	return v == nil || v == false || v == "" || v == json.Number("0")
}

// pair returns, for each element of the set a, the index of the most alike element of b, or -1.
func pair(t *tf.Type, a, b tf.Value) []int {
	as, _ := tf.ToJSON(t, a).([]tf.JSON)
	bs, _ := tf.ToJSON(t, b).([]tf.JSON)
	return prop.Pair(as, bs)
}

// isSet reports whether the input holds something that only a config, or a default, can have put there.
func (in *input) isSet() bool {
	return !in.field.Attr.Computed && !isZero(in.value) && !tf.IsUnknown(in.value)
}

// choice holds the inputs that a config sets, each with whether it was taken on a guess.
// An input counts only if its parents are chosen too: rule.port is not in a config without rule.
type choice map[*input]bool

func (c choice) has(in *input) bool {
	_, chosen := c[in]
	return chosen
}

// with returns a copy of c with these inputs and their parents.
func (c choice) with(inputs []*input, guess bool) choice {
	c = maps.Clone(c)
	for _, in := range inputs {
		for ; in.field != nil; in = in.parent {
			if !c.has(in) {
				c[in] = guess
			}
		}
	}
	return c
}

func (c choice) without(inputs []*input) choice {
	c = maps.Clone(c)
	for _, in := range inputs {
		delete(c, in)
	}
	return c
}

// counts reports whether the input is in the config.
func (c choice) counts(in *input) bool { return in.field == nil || c.has(in) && c.counts(in.parent) }

// config returns the chosen part of the object.
func (o *object) config(c choice) tf.Object {
	config := tf.Object{}
	for _, in := range o.inputs {
		if c.has(in) {
			config[in.field.Attr.Name] = in.config(c)
		}
	}
	return config
}

func (in *input) config(c choice) tf.Value {
	items := slices.Clone(tf.Items(in.value))
	entries := maps.Clone(entriesOf(in.value))
	for _, o := range in.items {
		switch step := o.step.(type) {
		case int:
			items[step] = o.config(c)
		case string:
			entries[step] = o.config(c)
		default:
			return o.config(c)
		}
	}
	switch {
	case items != nil:
		return items
	case entries != nil:
		return entries
	}
	return in.value
}

// A difference is an input that a plan would change. The stronger its evidence, the lower its doubt.
type difference struct {
	*input
	doubt int
}

// The doubts, from the least. One real change makes a provider plan others, such as an unknown
// updated_at, which vanish once the real one is undone. So the search tries the surest difference first.
const (
	certain  = iota // the plan has another value, or drops one that was set
	unpaired        // it was set in an element that the plan does not have
	zeroed          // the plan drops a zero or a computed value
	unknown         // the plan leaves it to apply
)

// differences lists the inputs that the planned object does not have as the state has them.
func (o *object) differences(c choice, planned tf.Value) (found []difference) {
	for _, in := range o.inputs {
		after := tf.Get(planned, in.field.Attr.Name)
		if tf.Equal(o.value[in.field.Attr.Name], after) {
			continue
		}
		doubt := certain
		switch {
		case tf.IsUnknown(after) || in.field.Attr.Computed && !tf.IsKnown(after):
			doubt = unknown
		case !in.isSet() && isZero(after) && (in.field.Attr.Computed || isZero(in.value)):
			doubt = zeroed
		case planned == nil:
			doubt = unpaired
		}
		found = append(found, difference{in, doubt})
		if c.has(in) {
			found = append(found, in.itemDifferences(c, after)...)
		}
	}
	return found
}

func (in *input) itemDifferences(c choice, planned tf.Value) (found []difference) {
	var partners []int
	if in.field.Attr.Type.Kind == tf.KindSet && len(in.items) > 0 {
		partners = pair(in.field.Attr.Type, in.value, planned)
	}
	for _, o := range in.items {
		step := o.step
		if partners != nil {
			step = partners[step.(int)]
		}
		found = append(found, o.differences(c, at(planned, step))...)
	}
	return found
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
