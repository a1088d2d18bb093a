package infer

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// move adds inputs to a choice, or takes them out.
type move struct {
	inputs []*input
	adds   bool
	// mayTrade says that the move is worth making even if it only trades one objection for another.
	// Adding cert may turn "needs cert" into "cert needs key", and many providers tell one fault at a time.
	mayTrade bool
}

// repair makes the first move that gives a better trial, or else the first that trades an objection for another.
func (s *search) repair(t trial, moves []move) (trial, bool) {
	var fallback func() (trial, bool)
	for _, m := range moves {
		if s.trials >= maxTrials || fallback != nil && !m.mayTrade {
			break
		}
		c := t.choice.without(m.inputs)
		if m.adds {
			c = t.choice.with(m.inputs, true)
		}
		next := s.try(c)
		take := func() (trial, bool) {
			for _, in := range m.inputs {
				s.refused[in] = !m.adds
			}
			return next, true
		}
		if next.compare(t) < 0 {
			return take()
		}
		if fallback == nil && m.mayTrade && trades(next, t) {
			fallback = take
		}
	}
	if fallback != nil {
		return fallback()
	}
	return t, false
}

// trades reports whether a trial has got as far as the one before it, and has met another objection there.
func trades(next, t trial) bool {
	if t.objection != nil {
		return next.invalid == t.invalid && answers(next.objection, t.objection)
	}
	return next.objection == nil && len(next.changed) <= len(t.changed) && answers(next.refusal, t.refusal)
}

// answers reports whether some part of the old objection is gone.
func answers(now, old error) bool {
	remaining := map[string]bool{}
	for _, err := range lifecycle.Split(now) {
		remaining[describe(err)] = true
	}
	return slices.ContainsFunc(lifecycle.Split(old), func(err error) bool { return !remaining[describe(err)] })
}

func describe(err error) string {
	d, _ := errors.AsType[lifecycle.Diagnostic](err)
	return fmt.Sprint(d.Path, err)
}

var word = regexp.MustCompile(`\w+`)

// namedIn returns a test for the inputs that a message names. The protocol has no form for
// "one of these" or "not both", but providers name the attributes in their messages.
func namedIn(message error) func(*input) bool {
	words := map[string]bool{}
	for _, err := range lifecycle.Split(message) {
		for _, w := range word.FindAllString(describe(err), -1) {
			words[w] = true
		}
	}
	return func(in *input) bool { return words[in.field.Attr.Name] }
}

// movesOf makes one move for each attribute, the most promising first.
// Its zeros move by themselves, since they may be refused where its other values are needed.
func (s *search) movesOf(like move, picks func(*input) bool) (moves []move) {
	groups := group(s.filter(picks), func(in *input) string { return fmt.Sprint(in.attribute, tf.IsZero(in.value)) })
	for _, like.inputs = range s.leastWantedFirst(groups) {
		moves = append(moves, like)
	}
	if like.adds {
		slices.Reverse(moves)
	}
	return moves
}

func (c choice) canDrop(in *input) bool { return c.counts(in) && !in.field.Attr.Required }

// moves lists what might answer an objection, the most promising first.
// A zero says the least, so it is the first to go and the last to be added.
func (s *search) moves(c choice, objection error) []move {
	isNamed := namedIn(objection)
	additions := func(named, zeros bool) []move {
		return s.movesOf(move{adds: true, mayTrade: named}, func(in *input) bool {
			return s.isFree(c, in) && isNamed(in) == named && tf.IsZero(in.value) == zeros
		})
	}
	removals := func(named, zeros bool) []move {
		return s.movesOf(move{mayTrade: named}, func(in *input) bool {
			return c.canDrop(in) && isNamed(in) == named && tf.IsZero(in.value) == zeros
		})
	}
	const named, unnamed, zeros, values = true, false, true, false
	return slices.Concat(
		removals(named, zeros), additions(named, values), additions(named, zeros), removals(named, values),
		removals(unnamed, zeros), additions(unnamed, values), removals(unnamed, values),
	)
}

// changeMoves take out the computed inputs that the provider would change because they are set.
// It may store a value in another form than it takes.
func (s *search) changeMoves(t trial) []move {
	changed := map[*input]bool{}
	for _, d := range t.differences {
		changed[d.input] = true
	}
	return s.movesOf(move{}, func(in *input) bool {
		return changed[in] && in.field.Attr.Computed && t.choice.canDrop(in)
	})
}

// anewMoves answer the plan for a new object. They take out what the provider refuses for one, such as
// the iops of a disk type that has fixed ones, and add what it asks for or would give another value.
func (s *search) anewMoves(t trial) []move {
	if t.refusal != nil {
		isNamed := namedIn(t.refusal)
		isWanting := func(in *input) bool { return isNamed(in) && in.hasContent() && s.isFree(t.choice, in) }
		return slices.Concat(
			s.movesOf(move{adds: true}, isWanting),
			s.movesOf(move{mayTrade: true}, func(in *input) bool { return isNamed(in) && t.choice.canDrop(in) }),
		)
	}
	deviates := map[*input]bool{}
	for _, d := range t.deviations {
		deviates[d.input] = d.IsCertain && !isEmpty(d.Existing)
	}
	return s.movesOf(move{adds: true}, func(in *input) bool { return deviates[in] && s.isFree(t.choice, in) })
}

// warningMoves take out the zeros that the provider warns of, or it would do so in every preview.
// A list that the files leave empty stays even if it is deprecated, since it keeps others from adding to it.
func (s *search) warningMoves(t trial) []move {
	isNamed := namedIn(t.warnings)
	return s.movesOf(move{}, func(in *input) bool {
		return isNamed(in) && tf.IsZero(in.value) && t.choice.canDrop(in) && !s.isEmptied(in)
	})
}
