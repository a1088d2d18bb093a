// Package infer finds the smallest config that a provider accepts for an existing object and plans no change for.
// It knows no resource: it starts from what the schema requires, adds what a plan would change,
// searches only when the provider objects, and takes out again what it added on a guess.
package infer

import (
	"cmp"
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// maxTrials bounds the configs that one search puts to the provider. Most need two or three.
const maxTrials = 150

// Problem is an existing object, and the calls by which the search asks its provider.
type Problem struct {
	Object *mapping.Object
	State  lifecycle.Instance
	Extras

	Validate func(config tf.Object) error
	// Plan is given only configs that are valid.
	Plan func(prior lifecycle.Instance, config tf.Object) (*lifecycle.Plan, error)
	// Generate returns the provider's own idea of a config, or nil.
	Generate func() tf.Value
}

// Extras ask for more inputs than a clean plan needs, as far as the provider accepts them.
type Extras struct {
	// Wanted, if set, picks attributes to keep.
	Wanted func(f *mapping.Field, v tf.Value) bool
	// Defining keeps the computed inputs that a new object could not be given later, such as a network's range.
	Defining bool
}

// Result is the best config found. It plans no change if the other fields are empty.
type Result struct {
	Config    tf.Object
	Missing   []tf.Path // what the config needs and the state does not hold
	Changed   []tf.Path // what the provider would change
	Objection error
}

// Find returns the smallest config for an object.
func Find(p Problem) Result {
	s := newSearch(p, p.State.Value)
	best := s.grow(s.try(s.start()))
	if !best.clean() {
		// The provider's own config may write a value in another form than its state does.
		if generated := p.Generate(); generated != nil {
			other := newSearch(p, generated)
			known := other.filter(func(in *input) bool { return !tf.IsUnknown(in.value) })
			t := other.try(other.start().with(known, true))
			if t.clean() {
				s, best = other, t
			}
		}
	}
	best = s.prune(best)
	if p.Defining && best.clean() {
		best = s.define(best)
	}
	missing := s.filter(func(in *input) bool { return tf.IsUnknown(in.value) && best.choice.counts(in) })
	result := Result{
		Config:    s.root.config(best.choice.without(missing)),
		Changed:   best.changed,
		Objection: best.objection,
	}
	for _, in := range missing {
		result.Missing = append(result.Missing, in.path)
	}
	return result
}

type search struct {
	Problem
	*tree
	trials  int
	needed  map[*input]bool // a plan would surely change them
	refused map[*input]bool // taken out because the provider objected, and so never tried again
}

func newSearch(p Problem, values tf.Value) *search {
	return &search{Problem: p, tree: newTree(p.Object, values), needed: map[*input]bool{}, refused: map[*input]bool{}}
}

func (s *search) filter(keep func(*input) bool) []*input {
	return slices.DeleteFunc(slices.Clone(s.all), func(in *input) bool { return !keep(in) })
}

// start chooses the required inputs and the object's name. If the name were left out, a new one would be generated.
func (s *search) start() choice {
	c := choice{}
	for _, in := range s.all {
		f := in.field
		isTopLevelText := len(in.path) == 1 && f.Attr.Type == tf.String && !isZero(in.value)
		isName := isTopLevelText && in.value == tf.Get(s.State.Value, "id")
		isNameOrAsked := isName || s.Wanted != nil && s.Wanted(f, in.value)
		wanted := f.AutoName != nil || isNameOrAsked && f.Attr.Deprecation == ""
		if f.Attr.Required && f.Rule.Default == nil || wanted {
			c[in] = false
		}
	}
	return c
}

// trial is what the provider makes of one choice.
type trial struct {
	choice      choice
	objection   error
	invalid     bool // validation refused the config, so there was no plan
	replaces    bool
	changed     []tf.Path
	differences []difference
}

func (s *search) try(c choice) trial {
	s.trials++
	t := trial{choice: c}
	config := s.root.config(c)
	t.objection = s.Validate(config)
	if t.objection != nil {
		t.invalid = true
		return t
	}
	plan, err := s.Plan(s.State, config)
	t.objection = err
	if err != nil || plan.Action == lifecycle.NoOp {
		return t
	}
	t.replaces = plan.Action == lifecycle.Replace
	t.differences = s.root.differences(c, plan.Planned.Value)
	for _, a := range s.Object.Type.Attrs {
		if !tf.Equal(tf.Get(s.State.Value, a.Name), tf.Get(plan.Planned.Value, a.Name)) {
			t.changed = append(t.changed, tf.Path{a.Name})
		}
	}
	return t
}

func (t trial) clean() bool { return t.objection == nil && len(t.changed) == 0 }

// compare orders trials from the best to the worst.
func (t trial) compare(u trial) int { return slices.Compare(t.faults(), u.faults()) }

// weight turns a boolean into a number that can be compared.
var weight = map[bool]int{true: 1}

// faults counts what is wrong with a trial, the gravest kind first.
func (t trial) faults() []int {
	return []int{
		weight[t.invalid],
		len(lifecycle.Split(t.objection)),
		weight[t.replaces],
		len(t.changed) + len(t.differences),
	}
}

// grow adds inputs until the plan is clean or nothing is left to try, and returns the best trial on the way.
func (s *search) grow(t trial) trial {
	best := t
	for moved := true; moved && !t.clean() && s.trials < maxTrials; {
		if t.objection != nil {
			t, moved = s.repair(t)
		} else {
			t, moved = s.follow(t)
		}
		if t.compare(best) <= 0 {
			best = t
		}
	}
	if best.objection != nil { // No plan says what is needed, so the likely inputs serve the user better than none.
		full := s.try(best.choice.with(s.likely(best.choice), false))
		if full.compare(best) <= 0 {
			return full
		}
	}
	return best
}

func (s *search) isFree(c choice, in *input) bool { return !c.has(in) && !s.refused[in] }

// follow adds the inputs that the plan gives the strongest evidence for.
func (s *search) follow(t trial) (trial, bool) {
	var byDoubt [unknown + 1][]*input
	chosen := map[string]bool{}
	for in := range t.choice {
		chosen[in.attribute] = true
	}
	for _, d := range t.differences {
		if s.isFree(t.choice, d.input) && !tf.IsUnknown(d.value) {
			byDoubt[d.doubt] = append(byDoubt[d.doubt], d.input)
		}
	}
	for doubt, inputs := range byDoubt {
		if len(inputs) == 0 {
			continue
		}
		var sure, guesses []*input
		for _, in := range inputs {
			// A computed or deprecated input may only mirror another one. And if another element of
			// a set has this attribute already, the difference may come from pairing the wrong elements.
			if a := in.field.Attr; doubt != certain || a.Computed || a.Deprecation != "" || chosen[in.attribute] {
				guesses = append(guesses, in)
			} else {
				sure = append(sure, in)
				s.needed[in] = true
			}
		}
		return s.try(t.choice.with(sure, false).with(guesses, true)), true
	}
	return t, false
}

// prune takes out the guesses that turn out not to be needed. It tries the least wanted first,
// and then the values that occur most often, since those are likely to be defaults.
func (s *search) prune(t trial) trial {
	guesses := group(s.filter(func(in *input) bool { return t.choice[in] }), func(in *input) string {
		return in.attribute + "=" + tf.Key(in.field.Attr.Type, in.value)
	})
	slices.SortStableFunc(guesses, func(a, b []*input) int {
		return cmp.Or(cmp.Compare(b[0].reluctance(), a[0].reluctance()), cmp.Compare(len(b), len(a)))
	})
	for _, same := range guesses {
		if s.trials >= maxTrials || !slices.ContainsFunc(same, t.choice.counts) {
			continue
		}
		smaller := s.try(t.choice.without(same))
		if smaller.compare(t) <= 0 {
			t = smaller
		}
	}
	return t
}

// define adds each computed input whose change would replace the object, unless it is the provider's default.
func (s *search) define(t trial) trial {
	var defaults tf.Value
	if fresh, err := s.Plan(lifecycle.Instance{}, s.root.config(t.choice)); err == nil {
		defaults = fresh.Planned.Value
	}
	for _, in := range s.root.inputs {
		a := in.field.Attr
		isDefault := tf.Equal(in.value, tf.Get(defaults, a.Name))
		if t.choice.has(in) || in.reluctance() != computed || in.items != nil || isDefault {
			continue
		}
		with := t.choice.with([]*input{in}, false)
		probe := s.root.config(with)
		probe[a.Name] = tf.Unknown{} // An unknown stands for any other value.
		if s.Validate(probe) != nil {
			continue
		}
		if plan, err := s.Plan(s.State, probe); err == nil && plan.Action == lifecycle.Replace {
			next := s.try(with)
			if next.clean() {
				t = next
			}
		}
	}
	return t
}
