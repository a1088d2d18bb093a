package bridge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/trestle-dev/trestle/internal/bridge/replacement"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

const preventRepair = "set the deleteBeforeReplace option on the replaced resource to keep this from happening again"

// repair applies a survivor's inputs again. No call can save the result, so the object must keep its id.
func (s *survivor) repair(
	ctx context.Context, found lifecycle.Instance, deletedID string,
) (_ lifecycle.Instance, wasHarmed bool, _ error) {
	c := s.call
	inputs := c.withWriteOnly(s.Inputs)
	config, err := c.config(inputs)
	if err != nil {
		return found, false, unverified(s.liveObject, c.explain(err))
	}
	ignored := c.ignoredPaths(s.IgnoreChanges)
	plan, err := c.plan(ctx, found, config, ignored)
	if err != nil {
		return found, false, unverified(s.liveObject, c.explain(err))
	}
	if plan.Action == lifecycle.Replace {
		// A provider that replaces the intact object just the same has not found damage.
		baseline, err := c.plan(ctx, s.intact, config, ignored)
		if err == nil && baseline.Action == lifecycle.Replace {
			return found, false, nil
		}
	}

	switch {
	case plan.Action == lifecycle.NoOp:
		return found, false, nil
	case !tf.IsKnown(config):
		return found, true, s.lost(found, nil)
	case plan.Action == lifecycle.Update:
		updated, err := c.terraform.Apply(ctx, plan, 0)
		if err != nil {
			return found, true, s.lost(found, c.explain(err))
		}
		return updated, true, nil
	case s.Old.ID != deletedID && !c.wouldKeepID(s.Old.ID, config):
		return found, true, s.lost(found, nil)
	case plan.Action == lifecycle.Replace:
		if err := c.terraform.Delete(ctx, found, 0); err != nil {
			return found, true, s.lost(found, c.explain(err))
		}
	}
	created, err := c.createAgain(ctx, s.recorded.Instance, inputs, 0)
	if err != nil {
		return found, true, s.lost(found, err)
	}
	return created, true, nil
}

func (s *survivor) lost(found lifecycle.Instance, cause error) error {
	harm := "is gone"
	if found.Value != nil {
		harm = "is damaged"
	}
	return errors.Join(
		fmt.Errorf("the old object was deleted, and now %s %s too, since the two shared a remote object: "+
			"run `pulumi up --refresh` to restore it, and %s", s.URN, harm, preventRepair),
		cause,
	)
}

func (s *survivor) warnOfRepair(staleAttributes []string) {
	text := "deleting an old object harmed this one, since the two shared a remote object, " +
		"so it was applied again; " + preventRepair
	for i, attribute := range staleAttributes {
		staleAttributes[i] = s.call.propertyName(attribute)
	}
	if len(staleAttributes) > 0 {
		text += ". Run `pulumi up --refresh` to record its new " + strings.Join(staleAttributes, ", ")
	}
	s.call.warn(text)
}

func (c *call) propertyName(attribute string) string { return c.member.Object.ByAttr(attribute).Name }

// wouldKeepID reports whether an object made from this config is expected to get this id.
func (c *call) wouldKeepID(id string, config tf.Value) bool {
	return id != convert.MissingID && replacement.IsMadeOfInputs(id, c.member.Schema.Type, config)
}

// createAgain makes an object that the stack already records. If the record does not lead to the
// new object, nothing would ever delete that, so it is deleted at once and the zero Instance is returned.
func (c *call) createAgain(
	ctx context.Context, recorded lifecycle.Instance, inputs prop.Map, timeout time.Duration,
) (lifecycle.Instance, error) {
	plan, err := c.planCreate(ctx, inputs)
	if err != nil {
		return lifecycle.Instance{}, c.explain(err)
	}
	created, applyErr := c.terraform.Apply(ctx, plan, timeout)
	applyErr = c.explain(applyErr)
	if created.Value == nil || c.leadsTo(ctx, recorded, created) {
		return created, applyErr
	}
	problem := errors.New("making the object again gave it another id, so it was deleted")
	if err := c.terraform.Delete(ctx, created, timeout); err != nil {
		problem = fmt.Errorf("making the object again gave it the id %q, which the stack cannot record, "+
			"so that object may exist: delete it by hand: %w", tf.Text(tf.Get(created.Value, "id")), c.explain(err))
	}
	return lifecycle.Instance{}, errors.Join(applyErr, problem)
}

// leadsTo reports whether a recorded state stands for a newly created object.
func (c *call) leadsTo(ctx context.Context, recorded, created lifecycle.Instance) bool {
	id := tf.Get(recorded.Value, "id")
	if !tf.Equal(id, tf.Get(created.Value, "id")) ||
		recorded.Identity != nil && !tf.Equal(recorded.Identity, created.Identity) {
		return false
	}
	if id != nil || recorded.Identity != nil {
		return true
	}
	found, err := c.terraform.Quiet().Read(ctx, recorded)
	return err == nil && found.Value != nil
}

// minEmbedded is the length below which a value turns up inside other text by chance.
const minEmbedded = 6

// outputValues are the values of an object that other resources may have been given.
type outputValues struct {
	texts []string
	stale map[string]string // by attribute, those that the object no longer has
}

// compareOutputs returns the id and the other values that the provider chose for an object.
func compareOutputs(t *tf.Type, recorded, now tf.Value) outputValues {
	values := outputValues{stale: map[string]string{}}
	for _, a := range t.Attrs {
		text := tf.Text(tf.Get(recorded, a.Name))
		if text == "" || a.Type == tf.Bool || !a.Computed && a.Name != "id" && a.Name != "name" {
			continue
		}
		values.texts = append(values.texts, text)
		if text != tf.Text(tf.Get(now, a.Name)) {
			values.stale[a.Name] = text
		}
	}
	return values
}

func (v outputValues) areIn(inputs prop.Map) bool {
	return slices.ContainsFunc(v.texts, func(text string) bool { return holdsText(inputs, text) })
}

// staleIn returns an attribute whose outdated value the inputs hold, if there is one.
func (v outputValues) staleIn(inputs prop.Map) string {
	for _, attribute := range slices.Sorted(maps.Keys(v.stale)) {
		if holdsText(inputs, v.stale[attribute]) {
			return attribute
		}
	}
	return ""
}

func holdsText(inputs prop.Map, text string) bool {
	for node := range prop.Nodes(inputs) {
		input, isString := node.(string)
		if isString && (input == text || len(text) >= minEmbedded && strings.Contains(input, text)) {
			return true
		}
	}
	return false
}
