package infer

import "github.com/trestle-dev/trestle/internal/terraform/tf"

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
		if in.field.Attr.WriteOnly || tf.Equal(o.value[in.field.Attr.Name], after) {
			continue
		}
		doubt := certain
		switch {
		case tf.IsUnknown(after) || in.field.Attr.Computed && !tf.IsKnown(after):
			doubt = unknown
		case !in.isSet() && tf.IsZero(after) && (in.field.Attr.Computed || tf.IsZero(in.value)):
			doubt = zeroed
		case planned == nil:
			doubt = unpaired
		}
		found = append(found, difference{in, doubt})
		if c.has(in) {
			for i, item := range in.counterparts(after) {
				found = append(found, in.items[i].differences(c, item)...)
			}
		}
	}
	return found
}

// counterparts returns, for each of the input's objects, the one that stands for it in a planned value, or nil.
func (in *input) counterparts(planned tf.Value) []tf.Value {
	var partners []int
	if in.field.Attr.Type.Kind == tf.KindSet && len(in.items) > 0 {
		partners = pair(in.field.Attr.Type, in.value, planned)
	}
	found := make([]tf.Value, len(in.items))
	for i, o := range in.items {
		step := o.step
		if partners != nil {
			step = partners[step.(int)]
		}
		found[i] = at(planned, step)
	}
	return found
}
