package infer

import (
	"errors"
	"slices"
	"sync"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// maxProbes bounds the configs that are tried to learn defaults. Without them a config is only longer than it need be.
const maxProbes = 4

// Defaults holds what the provider has planned for the attributes that a new object of one type left out.
// It only tells which inputs are worth leaving out: the plans for each object still decide. The zero value is empty.
type Defaults struct {
	mu          sync.Mutex
	byAttribute map[string]tf.Value // The value is nil if there is no default.
}

func (d *Defaults) get(attribute string) (_ tf.Value, isKnown bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	value, isKnown := d.byAttribute[attribute]
	return value, isKnown
}

func (d *Defaults) set(attribute string, value tf.Value) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.byAttribute == nil {
		d.byAttribute = map[string]tf.Value{}
	}
	d.byAttribute[attribute] = value
}

// tidy takes out of a config what it can do without.
func (s *search) tidy(t trial) trial {
	t = s.dropGuesses(t)
	if t.anew == nil {
		return t // Nothing tells what a new object would get.
	}
	if s.Configured == nil {
		t = s.dropDefaults(t)
	}
	return s.dropHollowBlocks(t)
}

// drop takes inputs out, unless that makes anything worse.
func (s *search) drop(t trial, inputs []*input) trial {
	if s.trials >= maxTrials || !slices.ContainsFunc(inputs, t.choice.counts) {
		return t
	}
	smaller := s.try(t.choice.without(inputs))
	if smaller.compare(t) > 0 {
		return t
	}
	return smaller
}

// dropGuesses takes out the guesses that turn out not to be needed.
func (s *search) dropGuesses(t trial) trial {
	guesses := group(s.filter(func(in *input) bool { return t.choice[in] }), func(in *input) string {
		return in.attribute + "=" + tf.Key(in.field.Attr.Type, in.value)
	})
	for _, same := range s.leastWantedFirst(guesses) {
		t = s.drop(t, same)
	}
	return t
}

// dropHollowBlocks takes out the blocks that say nothing and that the provider makes by itself.
// An empty block that has a meaning, such as `allow {}`, stays, because the plan would remove it.
// So does one that the files have: `inline_policy {}` says that there must be none, which no plan shows today.
func (s *search) dropHollowBlocks(t trial) trial {
	nested := s.filter(func(in *input) bool { return in.items != nil && !in.field.Attr.Required })
	// The innermost go first, which may leave their parents hollow.
	for _, same := range slices.Backward(group(nested, func(in *input) string { return in.attribute })) {
		hollow := slices.DeleteFunc(same, func(in *input) bool {
			isMarker := len(in.field.Object().Fields) == 0
			isInFiles := in.isTopLevel() && s.Configured.names(in)
			saysSomething := func(o *object) bool { return !t.choice.isHollow(o) }
			return isMarker || isInFiles || slices.ContainsFunc(in.items, saysSomething)
		})
		t = s.drop(t, hollow)
	}
	return t
}

// dropDefaults takes out the inputs that the provider would fill in alike.
func (s *search) dropDefaults(t trial) trial {
	candidates := s.filter(func(in *input) bool { return t.choice.counts(in) && s.mayHaveDefault(in) })
	s.learnDefaults(t.choice, candidates)
	alike := slices.DeleteFunc(candidates, func(in *input) bool {
		value, _ := s.Defaults.get(in.attribute)
		return !tf.Equal(value, in.value) || s.isWanted(in)
	})
	// A block keeps its values if they are all defaults. Without the block, the server's own defaults would apply.
	bare := t.choice.without(alike)
	alike = slices.DeleteFunc(alike, func(in *input) bool { return !in.isTopLevel() && bare.isHollow(in.owner) })

	// A default may depend on other inputs. Those that turn out to differ get one chance to be put back.
	for range 2 {
		if len(alike) == 0 {
			break
		}
		smaller := s.try(t.choice.without(alike))
		if smaller.compare(t) <= 0 && len(smaller.deviations) <= len(t.deviations) {
			return smaller
		}
		alike = slices.DeleteFunc(alike, smaller.blames())
	}
	return t
}

// blames returns a test for the inputs that a trial gives a reason to think are needed.
func (t trial) blames() func(*input) bool {
	isNamed := namedIn(errors.Join(t.objection, t.refusal))
	differs := map[string]bool{}
	for _, d := range t.differences {
		differs[d.attribute] = true
	}
	for _, d := range t.deviations {
		differs[d.input.attribute] = true
	}
	return func(in *input) bool { return isNamed(in) || differs[in.attribute] }
}

// mayHaveDefault follows each SDK's rules. In the Plugin Framework only a computed attribute has a default.
// In SDKv2 a plain value may have one, and the provider's code may fill in a computed attribute at the top level.
func (s *search) mayHaveDefault(in *input) bool {
	switch a := in.field.Attr; {
	case in.items != nil || in.field.AutoName != nil:
		return false
	case in.field.Rule.Default != nil:
		return true
	case a.Required:
		return false
	case !isLegacy(s.Object):
		return a.Computed
	case a.Computed:
		return in.isTopLevel()
	default:
		return a.Type.Elem == nil
	}
}

// learnDefaults plans a new object without the candidates whose defaults are not known yet.
// No schema holds the defaults, so a plan has to tell.
func (s *search) learnDefaults(c choice, candidates []*input) {
	if s.Defaults == nil {
		s.Defaults = &Defaults{}
	}
	open := slices.DeleteFunc(slices.Clone(candidates), func(in *input) bool {
		_, isKnown := s.Defaults.get(in.attribute)
		return isKnown
	})
	for range maxProbes {
		if len(open) == 0 {
			break
		}
		planned, err := s.planAnew(c.without(open))
		if err != nil {
			// The provider needs some of them, as it may need one of several.
			count := len(open)
			open = slices.DeleteFunc(open, namedIn(err))
			if len(open) == count {
				break
			}
			continue
		}
		values := map[string]tf.Value{}
		collectValues(s.Object, planned, "", values)
		for _, in := range open {
			s.Defaults.set(in.attribute, values[in.attribute])
		}
		break
	}
}

func (s *search) planAnew(c choice) (tf.Value, error) {
	config, _, err := s.Validate(s.root.config(c))
	if err != nil {
		return nil, err
	}
	plan, err := s.Plan(lifecycle.Instance{}, config)
	if err != nil {
		return nil, err
	}
	return plan.Planned.Value, nil
}

// collectValues notes a known value of each attribute in an object, by its dotted path.
func collectValues(o *mapping.Object, v tf.Value, parent string, values map[string]tf.Value) {
	for _, f := range o.Fields {
		attribute, value := dotted(parent, f.Attr.Name), tf.Get(v, f.Attr.Name)
		if value != nil && tf.IsKnown(value) {
			values[attribute] = value
		}
		if value == nil || f.Object() == nil {
			continue
		}
		for _, step := range objectSteps(f.Attr.Type, value) {
			collectValues(f.Object(), at(value, step), attribute, values)
		}
	}
}
