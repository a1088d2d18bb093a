// Package infer works out a complete config for an existing object: one that plans no change to it,
// and that would make the same object again.
//
// It knows no resource. It starts from all that the state says, less what the server assigns or another resource
// manages (verdict.go). It then corrects that where the provider objects (repair.go) or plans a change, and at last
// takes out what the provider would fill in alike (tidy.go).
package infer

import (
	"cmp"
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// maxTrials bounds the configs that one search puts to the provider. Most need one to three.
const maxTrials = 150

// Problem is an existing object, and the calls by which the search asks its provider.
type Problem struct {
	Object *mapping.Object
	State  lifecycle.Instance
	Knowledge
	// JustRead says that the state comes from a read, so what it lacks is what the provider does not read.
	JustRead bool
	// Defaults is shared by the searches for one resource type. It may be nil.
	Defaults *Defaults

	// Validate also completes the config as a program's inputs would be.
	Validate func(config tf.Object) (completed tf.Object, warnings, objection error)
	// Plan is given only completed configs that are valid.
	Plan func(prior lifecycle.Instance, completed tf.Object) (*lifecycle.Plan, error)
	// Generate returns the provider's own idea of a config, or nil.
	Generate func() tf.Value
}

// Result is the best config found. It plans no change to State unless Missing, Changed or Objection is set.
type Result struct {
	Config tf.Object
	// State is the problem's state, with the defaults of the Assumed attributes filled in.
	State   lifecycle.Instance
	Assumed []tf.Path // what the provider has a default for and does not read

	Missing   []tf.Path // what the config needs and the state does not hold, or not intact
	Blank     []tf.Path // what the config sets to "" only to pass validation
	Changed   []tf.Path // what the provider would change
	Objection error

	// Refusal and Deviations tell how a new object with this config would fail to be like the existing one.
	Refusal    error
	Deviations []Deviation

	search *search
}

// Guess returns a config without asking the provider, which may therefore refuse it.
func Guess(o *mapping.Object, state tf.Value, known Knowledge) tf.Object {
	s := newSearch(Problem{Object: o, Knowledge: known}, state)
	start := s.start()
	return s.root.config(start.without(s.missing(start)))
}

// Find returns a complete config for an object.
func Find(p Problem) Result {
	if p.JustRead {
		p.State.Value = p.withUnreadSwitchesOff()
	}
	s := newSearch(p, p.withUnstored())
	best := s.grow(s.try(s.start()))
	best, assumed := s.assumeDefaults(best)
	if !best.clean() {
		// The provider's own config may write a value in another form than its state does.
		if generated := p.Generate(); generated != nil {
			other := newSearch(s.Problem, generated)
			known := other.filter(func(in *input) bool { return !tf.IsUnknown(in.value) })
			t := other.try(other.start().with(known, true))
			if t.clean() {
				s, best = other, t
			}
		}
	}
	s, best = s.tryWritten(best)
	best = s.tidy(best)
	missing := s.missing(best.choice)
	result := Result{
		Config: s.root.config(best.choice.without(missing)), State: s.State, Assumed: assumed,
		Blank: s.blanks(best), Changed: best.changed, Objection: best.objection,
		Refusal: best.refusal, Deviations: best.deviations, search: s,
	}
	for _, in := range slices.Concat(missing, s.mangled(best.choice)) {
		result.Missing = append(result.Missing, in.path)
	}
	return result
}

type search struct {
	Problem
	*tree
	trials   int
	verdicts map[*input]verdict
	refused  map[*input]bool // taken out because the provider objected, and so never tried again
}

func newSearch(p Problem, values tf.Value) *search {
	s := &search{Problem: p, tree: newTree(p.Object, values)}
	s.verdicts, s.refused = map[*input]verdict{}, map[*input]bool{}
	for _, in := range s.all {
		s.verdicts[in] = s.judge(in, isLegacy(p.Object))
	}
	return s
}

func (s *search) start() choice {
	c := choice{}
	for in, verdict := range s.verdicts {
		if verdict == kept {
			c[in] = false
		}
	}
	return c
}

// missing lists the inputs that a config needs and whose values the state lacks.
func (s *search) missing(c choice) []*input {
	return s.filter(func(in *input) bool { return tf.IsUnknown(in.value) && c.counts(in) })
}

// blanks lists the empty strings without which a config is not valid. A function needs one of filename and image_uri,
// and the provider reads neither for a zip file. It accepts image_uri = "", but cannot make a function from that.
func (s *search) blanks(t trial) (paths []tf.Path) {
	for _, in := range s.root.inputs {
		if t.invalid || !t.choice.has(in) || in.value != "" || s.verdicts[in] == kept {
			continue
		}
		_, _, objection := s.Validate(s.root.config(t.choice.without([]*input{in})))
		if objection != nil {
			paths = append(paths, in.path)
		}
	}
	return paths
}

// trial is what the provider makes of one choice.
type trial struct {
	choice    choice
	warnings  error
	objection error
	invalid   bool // validation refused the config, so there was no plan

	// These come from the plan for the existing object.
	planned     tf.Value
	replaces    bool
	changed     []tf.Path
	differences []difference

	// These come from the plan for a new object. Some providers have stricter rules for one.
	anew       tf.Value
	refusal    error
	deviations []Deviation
}

func (s *search) try(c choice) trial {
	s.trials++
	t := trial{choice: c}
	var config tf.Object
	config, t.warnings, t.objection = s.Validate(s.root.config(c))
	if t.objection != nil {
		t.invalid = true
		return t
	}
	plan, err := s.Plan(s.State, config)
	if err != nil {
		t.objection = err
		return t
	}
	t.planned, t.replaces = plan.Planned.Value, plan.Action == lifecycle.Replace
	if plan.Action != lifecycle.NoOp {
		t.differences = s.root.differences(c, t.planned)
		for _, a := range s.Object.Type.Attrs {
			if !tf.Equal(tf.Get(s.State.Value, a.Name), tf.Get(t.planned, a.Name)) {
				t.changed = append(t.changed, tf.Path{a.Name})
			}
		}
	}
	plan, t.refusal = s.Plan(lifecycle.Instance{}, config)
	if t.refusal == nil {
		t.anew = plan.Planned.Value
		t.deviations = s.deviations(config, t.anew)
	}
	return t
}

// clean reports whether the config leaves the existing object as it is.
func (t trial) clean() bool { return t.objection == nil && len(t.changed) == 0 }

// compare orders trials from the best to the worst.
func (t trial) compare(u trial) int { return slices.Compare(t.faults(), u.faults()) }

// weight turns a boolean into a number that can be compared.
var weight = map[bool]int{true: 1}

// faults counts what is wrong with a trial, the gravest kind first.
func (t trial) faults() []int {
	certain := 0
	for _, d := range t.deviations {
		certain += weight[d.IsCertain]
	}
	return []int{
		weight[t.invalid],
		len(lifecycle.Split(t.objection)),
		weight[t.replaces],
		len(t.changed) + len(t.differences),
		len(lifecycle.Split(t.refusal)),
		certain,
		len(lifecycle.Split(t.warnings)),
	}
}

// grow corrects a choice until nothing is wrong with it or nothing is left to try. It returns the best trial.
func (s *search) grow(t trial) trial {
	best := t
	for moved := true; moved && s.trials < maxTrials; {
		t, moved = s.step(t)
		if t.compare(best) < 0 {
			best = t
		}
	}
	return best
}

// step makes one correction, for the gravest fault that it can do something about.
func (s *search) step(t trial) (next trial, moved bool) {
	if t.objection != nil {
		return s.repair(t, s.moves(t.choice, t.objection))
	}
	if next, moved = s.follow(t); moved {
		return next, true
	}
	return s.repair(t, slices.Concat(s.changeMoves(t), s.anewMoves(t), s.warningMoves(t)))
}

func (s *search) isFree(c choice, in *input) bool { return !c.has(in) && !s.refused[in] }

// follow adds the inputs that the plan for the existing object gives the strongest evidence for.
// They are all guesses, since the plan may change one only because it changes another.
func (s *search) follow(t trial) (trial, bool) {
	var byDoubt [unknown + 1][]*input
	for _, d := range t.differences {
		if s.isFree(t.choice, d.input) && !tf.IsUnknown(d.value) {
			byDoubt[d.doubt] = append(byDoubt[d.doubt], d.input)
		}
	}
	for _, inputs := range byDoubt {
		if len(inputs) > 0 {
			return s.try(t.choice.with(inputs, true)), true
		}
	}
	return t, false
}

// assumeDefaults fills in the state where it lacks an attribute that has a default, if the plan is then clean.
// Such an attribute, like force_destroy, steers the provider and is not kept by the server. No config could give a
// clean plan without this, because any config would change it from null.
func (s *search) assumeDefaults(t trial) (_ trial, assumed []tf.Path) {
	original := s.State
	filled := maps.Clone(original.Value.(tf.Object))
	for _, f := range s.Object.Fields {
		name := f.Attr.Name
		if planned := tf.Get(t.planned, name); f.Attr.IsInput() && filled[name] == nil && tf.Text(planned) != "" {
			filled[name] = planned
			assumed = append(assumed, tf.Path{name})
		}
	}
	if !s.JustRead || t.clean() || assumed == nil {
		return t, nil
	}
	s.State.Value = filled
	if next := s.try(t.choice); next.clean() {
		return next, assumed
	}
	s.State = original
	return t, nil
}

// The ranks of an input, from the one that a user would most want to see in a program to the least.
const (
	name = iota
	plain
	computed
	leftOut
	unreadable
	zero
)

func (s *search) reluctance(in *input) int {
	switch {
	case tf.IsZero(in.value):
		return zero
	case tf.IsUnknown(in.value):
		return unreadable
	case s.verdicts[in] != kept || in.field.Attr.Deprecation != "":
		return leftOut
	case in.field.AutoName != nil:
		return name
	case in.field.Attr.Computed:
		return computed
	}
	return plain
}

// leastWantedFirst sorts groups of inputs by their first. Among equals the later comes first, so that of
// availability_zone and availability_zone_id the plainer stays.
func (s *search) leastWantedFirst(groups [][]*input) [][]*input {
	slices.Reverse(groups)
	slices.SortStableFunc(groups, func(a, b []*input) int {
		return cmp.Compare(s.reluctance(b[0]), s.reluctance(a[0]))
	})
	return groups
}
