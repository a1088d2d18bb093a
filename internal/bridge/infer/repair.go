package infer

import (
	"cmp"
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
}

// repair answers an objection with the first move that gives a better trial. Failing that, it takes an addition
// that trades the objection for another: adding cert may turn "needs cert" into "cert needs key".
func (s *search) repair(t trial) (trial, bool) {
	var fallback func() (trial, bool)
	for _, m := range s.moves(t) {
		if s.trials >= maxTrials {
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
		if fallback == nil && m.adds && next.invalid == t.invalid && answers(next.objection, t.objection) {
			fallback = take
		}
	}
	if fallback != nil {
		return fallback()
	}
	return t, false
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

// moves lists what might answer an objection, the most promising first. The protocol has no form for
// "one of these" or "not both", but providers name the attributes in their messages.
func (s *search) moves(t trial) []move {
	named := map[string]bool{}
	for _, err := range lifecycle.Split(t.objection) {
		for _, w := range word.FindAllString(describe(err), -1) {
			named[w] = true
		}
	}
	// A zero may be refused where the same attribute's other values are needed.
	alike := func(in *input) string { return fmt.Sprint(in.attribute, isZero(in.value)) }
	additions := group(s.filter(func(in *input) bool { return s.isFree(t.choice, in) }), alike)
	slices.SortStableFunc(additions, func(a, b []*input) int {
		return cmp.Compare(a[0].reluctance(), b[0].reluctance())
	})
	removals := group(s.filter(func(in *input) bool { return t.choice.counts(in) && !in.field.Attr.Required }), alike)
	slices.SortStableFunc(removals, func(a, b []*input) int {
		return cmp.Or(
			cmp.Compare(weight[s.needed[a[0]]], weight[s.needed[b[0]]]),
			cmp.Compare(b[0].reluctance(), a[0].reluctance()),
		)
	})

	var first, last []move
	for i, same := range slices.Concat(additions, removals) {
		switch m := (move{same, i < len(additions)}); {
		case named[same[0].field.Attr.Name]:
			first = append(first, m)
		case !m.adds || !isZero(same[0].value):
			last = append(last, m)
		}
	}
	if likely := s.likely(t.choice); len(likely) > 1 {
		first = append(first, move{likely, true})
	}
	return append(first, last...)
}

// likely lists the inputs that are not chosen, though a config may well have set them.
func (s *search) likely(c choice) []*input {
	var reachable func(*input) bool
	reachable = func(in *input) bool { return c.counts(in) || in.isSet() && !s.refused[in] && reachable(in.parent) }
	return s.filter(func(in *input) bool { return !c.has(in) && reachable(in) })
}

// The ranks of an input, from the one that a user would most want to see in a program to the least.
const (
	name = iota
	plain
	computed
	deprecated
	unreadable
	zero
)

func (in *input) reluctance() int {
	switch a := in.field.Attr; {
	case in.field.AutoName != nil:
		return name
	case isZero(in.value):
		return zero
	case tf.IsUnknown(in.value):
		return unreadable
	case a.Deprecation != "":
		return deprecated
	case a.Computed:
		return computed
	}
	return plain
}
