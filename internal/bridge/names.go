package bridge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/bridge/naming"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Only the provider knows which names it accepts, and beside which other inputs. This file asks it.

// trial is a program's inputs with one choice of names, and what the provider said to them.
type trial struct {
	namer   *naming.Namer
	inputs  prop.Map
	invalid error // from validation
	refused error // from the plan, which is only made of valid inputs
}

func (t trial) isAccepted() bool { return t.invalid == nil && t.refused == nil }

func (t trial) isBetterThan(other trial) bool {
	count := func(err error) int { return len(lifecycle.Split(err)) }
	if count(t.invalid) != count(other.invalid) {
		return count(t.invalid) < count(other.invalid)
	}
	return count(t.refused) < count(other.refused)
}

func (t trial) gave(matches func(naming.Name) bool) bool {
	return slices.ContainsFunc(t.namer.Given, matches)
}

func isNew(name naming.Name) bool      { return name.New }
func isOptional(name naming.Name) bool { return name.Optional }

// nameAndValidate prepares and validates inputs, with the first choice of names that the provider accepts.
func (c *call) nameAndValidate(ctx context.Context, inputs prop.Map, resource naming.Resource) (prop.Map, error) {
	// Some providers object to a name only when they plan, so a new name is planned too, as is each alternative to it.
	planning := false
	try := func(inputs prop.Map, namer naming.Namer) trial {
		namer.Resource = resource
		t := trial{namer: &namer}
		var config tf.Object
		t.inputs, t.invalid = c.prepare(ctx, inputs, resource.OldInputs, t.namer)
		if t.invalid == nil {
			config, t.invalid = c.validate(ctx, t.inputs)
		}
		planning = planning || t.gave(isNew) && !c.isAction()
		if t.invalid == nil && planning {
			t.refused = c.refusal(ctx, config)
		}
		return t
	}

	best := try(inputs, naming.Namer{})
	consider := func(namer naming.Namer) {
		if t := try(inputs, namer); t.isBetterThan(best) {
			best = t
		}
	}
	if best.invalid != nil && best.gave(isOptional) {
		consider(naming.Namer{}) // A passing failure must not decide the object's name.
	}
	if !best.isAccepted() && best.gave(isOptional) {
		unnamed := try(inputs, naming.Namer{RequiredOnly: true})
		// A name that is too long stays an error, unless other inputs rule out a short one as well.
		isTooLong := best.namer.Err != nil && resource.Mode != naming.Disabled
		if isTooLong && !unnamed.isBetterThan(try(inputs, naming.Namer{Stem: "a"})) {
			return best.inputs, best.namer.Err
		}
		if unnamed.isBetterThan(best) {
			best = unnamed
		}
	}
	for _, style := range naming.Styles[1:] {
		if !best.isAccepted() && best.gave(func(name naming.Name) bool { return name.Restylable && !name.Optional }) {
			consider(naming.Namer{RequiredOnly: best.namer.RequiredOnly, Style: style})
		}
	}
	if best.inputs == nil {
		return nil, best.invalid
	}
	if err := c.blameNames(best); err != nil {
		return best.inputs, errors.Join(best.namer.Err, err)
	}

	// An unknown input may turn out to rule the name out, as namePrefix does. A saved plan would
	// then be broken, unless the name is unknown too. An existing name is doubted only on evidence,
	// since an unknown name previews a replacement.
	if best.gave(isOptional) && prop.HasUnknown(best.inputs) {
		undecided := best.gave(isNew)
		if guess := c.guessAddedInputs(inputs, resource.OldInputs); !undecided && guess != nil {
			undecided = try(guess, naming.Namer{RequiredOnly: true}).isBetterThan(try(guess, naming.Namer{}))
		}
		if undecided {
			best.inputs = c.withUnknownOptionalNames(best)
		}
	}
	best.namer.Record(best.inputs)
	return best.inputs, best.namer.Err
}

// refusal returns the provider's objection to creating an object from this config.
// It asks twice, so that a passing failure does not decide the object's name.
func (c *call) refusal(ctx context.Context, config tf.Object) error {
	_, err := c.quiet().plan(ctx, lifecycle.Instance{}, config, nil)
	if err != nil {
		_, err = c.quiet().plan(ctx, lifecycle.Instance{}, config, nil)
	}
	return err
}

// blameNames returns a trial's errors, and says of those about a generated name that it was generated.
// The plan's other errors are left for Create to report.
func (c *call) blameNames(t trial) error {
	var errs []error
	for _, err := range lifecycle.Split(errors.Join(t.invalid, t.refused)) {
		f, isFailure := c.asFailure(err)
		i := slices.IndexFunc(t.namer.Given, func(name naming.Name) bool {
			return isFailure && name.New && (slices.Equal(f.Path, name.Path) || strings.Contains(f.Reason, name.Text))
		})
		if i >= 0 {
			// The failure names no property, because the engine would print the program's value of it, and there
			// is none.
			name := t.namer.Given[i]
			errs = append(errs, convert.Failure{Reason: fmt.Sprintf(
				"the provider refuses the generated name %q, so set %s in the program: %s",
				name.Text,
				name.Path,
				f.Reason,
			)})
		} else if t.invalid != nil {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// generatedNameHint explains a create that fails over a generated name which only the remote API refuses.
func (c *call) generatedNameHint(createErr error, inputs prop.Map) error {
	if createErr == nil {
		return nil
	}
	for _, f := range c.member.Object.Fields {
		name := prop.As[string](inputs[f.Name])
		if name != "" && naming.IsRenewed(inputs, prop.Path{f.Name}) && naming.MayBeRefused(name, createErr.Error()) {
			return fmt.Errorf("the name %q was generated; if it is what is refused, set %s in the program",
				name, f.Name)
		}
	}
	return nil
}

var guesses = map[*tf.Type]any{tf.String: "x", tf.Number: 1.0, tf.Bool: true}

// guessAddedInputs puts a value in place of each top-level input that is new and still unknown.
// It returns nil if there is none.
func (c *call) guessAddedInputs(inputs, oldInputs prop.Map) (guessed prop.Map) {
	for name, v := range inputs {
		f := c.member.Object.ByName(name)
		if f == nil || guesses[f.Type()] == nil || oldInputs[name] != nil || !prop.HasUnknown(v) {
			continue
		}
		if guessed == nil {
			guessed = maps.Clone(inputs)
		}
		guessed[name] = guesses[f.Type()]
	}
	return guessed
}

func (c *call) withUnknownOptionalNames(t trial) prop.Map {
	return convert.Rewrite(c.member.Object, t.inputs, func(s convert.Slot) any {
		if t.gave(func(name naming.Name) bool { return name.Optional && slices.Equal(name.Path, s.Path) }) {
			return prop.Unknown{}
		}
		return s.Value
	})
}
