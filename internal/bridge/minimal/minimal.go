// Package minimal finds the smallest config that a provider accepts for an existing object and plans no change for.
// It knows no resource: it starts from what the schema requires, adds what a plan would change,
// searches only when the provider objects, and takes out again what it added on a guess.
package minimal

import (
	"cmp"
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// maxTrials bounds the configs that one search puts to the provider. Most need two or three.
const maxTrials = 150

// Problem is an object, and the ways to ask its provider.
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

// Extras ask for more than the least, as far as the provider accepts it.
type Extras struct {
	// Wanted, if set, picks attributes to keep.
	Wanted func(f *mapping.Field, v tf.Value) bool
	// Defining keeps the computed inputs that a new object could not be given later, such as a network's range.
	Defining bool
}

// Result is the best config found. It is clean if all else is empty.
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
		// The provider may know a spelling that its state does not have.
		if generated := p.Generate(); generated != nil {
			other := newSearch(p, generated)
			known := other.filter(func(in *input) bool { return !tf.IsUnknown(in.value) })
			if t := other.try(other.start().with(known, true)); t.clean() {
				s, best = other, t
			}
		}
	}
	if best = s.prune(best); p.Defining && best.clean() {
		best = s.define(best)
	}
	missing := s.filter(func(in *input) bool { return tf.IsUnknown(in.value) && best.choice.counts(in) })
	result := Result{Config: s.root.config(best.choice.without(missing)), Changed: best.changed, Objection: best.objection}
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

// start chooses what is required, and what names the object: left out, a name would be made up anew.
func (s *search) start() choice {
	c := choice{}
	for _, in := range s.all {
		f := in.field
		isName := len(in.path) == 1 && f.Attr.Type == tf.String && !isZero(in.value) && in.value == tf.Get(s.State.Value, "id")
		wanted := f.AutoName != nil || (isName || s.Wanted != nil && s.Wanted(f, in.value)) && f.Attr.Deprecation == ""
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
	invalid     bool // the objection came of validation, so there was no plan
	replaces    bool
	changed     []tf.Path
	differences []difference
}

func (s *search) try(c choice) trial {
	s.trials++
	t, config := trial{choice: c}, s.root.config(c)
	if t.objection = s.Validate(config); t.objection != nil {
		t.invalid = true
		return t
	}
	plan, err := s.Plan(s.State, config)
	if t.objection = err; err != nil || plan.Action == lifecycle.NoOp {
		return t
	}
	t.replaces, t.differences = plan.Action == lifecycle.Replace, s.root.differences(c, plan.Planned.Value)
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

var weight = map[bool]int{true: 1}

func (t trial) faults() []int {
	return []int{weight[t.invalid], len(lifecycle.Split(t.objection)), weight[t.replaces], len(t.changed) + len(t.differences)}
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
		if full := s.try(best.choice.with(s.likely(best.choice), false)); full.compare(best) <= 0 {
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
		chosen[in.kind] = true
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
			// What is computed or deprecated may only mirror another input. And once some
			// elements of a set have an attribute, the one compared with may be the wrong one.
			if a := in.field.Attr; doubt != certain || a.Computed || a.Deprecation != "" || chosen[in.kind] {
				guesses = append(guesses, in)
			} else {
				sure, s.needed[in] = append(sure, in), true
			}
		}
		return s.try(t.choice.with(sure, false).with(guesses, true)), true
	}
	return t, false
}

// prune takes out the guesses that turn out not to be needed: the deprecated first, then the commonest, as defaults are.
func (s *search) prune(t trial) trial {
	guesses := group(s.filter(func(in *input) bool { return t.choice[in] }), func(in *input) string {
		return in.kind + "=" + tf.Key(in.field.Attr.Type, in.value)
	})
	slices.SortStableFunc(guesses, func(a, b []*input) int {
		return cmp.Or(cmp.Compare(b[0].reluctance(), a[0].reluctance()), cmp.Compare(len(b), len(a)))
	})
	for _, same := range guesses {
		if s.trials >= maxTrials || !slices.ContainsFunc(same, t.choice.counts) {
			continue
		}
		if smaller := s.try(t.choice.without(same)); smaller.compare(t) <= 0 {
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
		if t.choice.has(in) || in.reluctance() != computed || in.items != nil || tf.Equal(in.value, tf.Get(defaults, a.Name)) {
			continue
		}
		with := t.choice.with([]*input{in}, false)
		probe := s.root.config(with)
		if probe[a.Name] = (tf.Unknown{}); s.Validate(probe) != nil {
			continue
		}
		if plan, err := s.Plan(s.State, probe); err == nil && plan.Action == lifecycle.Replace {
			if next := s.try(with); next.clean() {
				t = next
			}
		}
	}
	return t
}
