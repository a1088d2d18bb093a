package bridge

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/trestle-dev/trestle/internal/bridge/diff"
	"github.com/trestle-dev/trestle/internal/bridge/replacement"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/secrets"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Difference is what a change comes to.
type Difference struct {
	// Unknown leaves it to the engine to compare the old inputs with the new.
	Unknown bool
	Changes []diff.Change
	// Stables are the outputs that the change is sure to leave as they are.
	Stables []string
	// DeleteFirst is the order in case of a replacement, which a resource option can make of any change.
	DeleteFirst bool
}

// wholeObject is the change of a resource that is replaced though no property changes.
var wholeObject = []diff.Change{{Path: prop.Path{"id"}, Replaces: true}}

// Diff plans a change, and tells what it comes to.
func (p *Provider) Diff(ctx context.Context, change Change) (Difference, error) {
	c, err := p.resourceCall(change.Resource, change.Old.Outputs, change.Old.Inputs, change.Inputs)
	if err != nil {
		return Difference{}, err
	}
	if c.isAction() {
		return Difference{Changes: actionChanges(change)}, nil
	}
	// The engine also asks for a Diff after a refresh, and for each dependent of a replacement that deletes
	// first. In both cases the "new" inputs are old ones from the state, which may no longer fit the schema.
	// A dependent can be told by its unknown inputs, and by coming without a Check.
	r := c.record()
	hasUnknown := prop.HasUnknown(change.Inputs)
	refreshing := r.refreshing && !hasUnknown
	if p.records.refersToDeleted(change.Old.Inputs) {
		c.updateRecord(func(r *record) { r.lostDependency = true })
	}
	plan, prior, err := c.planChange(ctx, change)
	// A dependent's own Diff comes later, after the delete, and that is when it has to be read.
	if hasUnknown && r.existing == nil {
		c.updateRecord(func(r *record) { r.lostDependency = true })
	}
	isPlanned := err == nil && !prior.Tainted && tf.IsKnown(plan.Config)
	switch {
	case refreshing && !isPlanned:
		return Difference{Unknown: true}, nil // This plan only describes drift, and must not fail the refresh.
	case hasUnknown && errors.Is(err, errInputs):
		return Difference{Unknown: true}, nil
	case err != nil:
		return Difference{}, c.explain(err)
	}

	changes, notes := c.changes(plan, prior, change)
	var order replacement.Order
	if len(changes) > 0 && !prior.isGone() {
		order = c.order(plan, change.Inputs)
	}
	if !refreshing {
		for _, note := range notes {
			c.inform(note)
		}
		c.warnOfPlaceholderID(ctx, prior, change.Old)
		c.rememberDiff(change, plan, prior, order)
	}
	return Difference{Changes: changes, Stables: c.stables(plan), DeleteFirst: order.DeleteFirst}, nil
}

// rememberDiff leaves in the record what the calls after a Diff need.
func (c *call) rememberDiff(change Change, plan *lifecycle.Plan, prior priorState, order replacement.Order) {
	replaces := plan.Action == lifecycle.Replace || prior.isGone()
	wasChecked := false
	c.updateRecord(func(r *record) {
		wasChecked = r.existing != nil
		r.existingID, r.order, r.successorPlanned = change.Old.ID, order, replaces
		r.prior = &prior
		// After no change no call is likely to follow, and a large stack has many such states.
		// A dependent's state is out of date once its dependency has been deleted.
		if plan.Action == lifecycle.NoOp && !prior.isRead || !wasChecked {
			r.prior = nil
		}
	})
	if wasChecked && !replaces {
		c.keepLive(&liveObject{Change: change})
	}
}

// changes returns the entries of the detailed diff, and notes on what the engine cannot draw.
func (c *call) changes(plan *lifecycle.Plan, prior priorState, change Change) (changes []diff.Change, notes []string) {
	switch {
	case prior.isGone():
		return wholeObject, []string{"the object no longer exists, so it will be created again"}
	case prior.Tainted:
		return wholeObject, []string{"this resource will be replaced, because its create failed"}
	case plan.Action == lifecycle.NoOp:
		return append(c.rewrites(prior, change), c.extraInputChanges(change)...), nil
	}
	changes, undrawn := diff.Changes(diff.Plan{
		Object:     c.member.Object,
		Prior:      plan.Prior.Value,
		Planned:    plan.Planned.Value,
		Causes:     plan.Causes,
		OldOutputs: change.Old.Outputs,
		OldInputs:  change.Old.Inputs,
		Inputs:     change.Inputs,
		ToPulumi:   c.converter.ValueToPulumi,
	})
	for _, u := range undrawn {
		notes = append(notes, located(u.Path, display(u.Old)+" => "+display(u.New)+" (set by the provider)"))
	}
	if prior.isRead && !c.member.Refresh && explainByRead(changes, change) {
		notes = append(notes, errReadFirst.Error())
	}
	return changes, notes
}

// explainByRead reports whether some of the changes come of a read, and not of an edit of the program. After a failed
// update the outputs can show the wanted value already, so it has the engine draw those changes from the old inputs.
func explainByRead(changes []diff.Change, change Change) (comeOfRead bool) {
	for i, entry := range changes {
		wanted := entry.Path.Get(change.Inputs)
		isShown := wanted != nil && prop.Equal(entry.Path.Get(change.Old.Outputs), wanted)
		changes[i].FromInputs = entry.FromInputs || isShown
		comeOfRead = comeOfRead || isShown || prop.Equal(entry.Path.Get(change.Old.Inputs), wanted)
	}
	return comeOfRead
}

func display(v any) string {
	if prop.HasSecret(v) {
		return secrets.Redacted
	}
	text, _ := json.Marshal(v)
	return string(text)
}

// rewrites returns the changes that need no apply, but an update all the same, since only an update saves
// outputs: a value has become secret or ceased to be, or the state has moved to another type.
func (c *call) rewrites(prior priorState, change Change) (changes []diff.Change) {
	hasSecret := prop.HasSecret(change.Inputs) || prop.HasSecret(change.Old.Inputs) ||
		c.provider.configSecrets().HasSecret()
	if !prior.moved && !hasSecret {
		return nil
	}
	o := c.member.Object
	outputs := c.markState(new(convert.Converter).ToPulumi(o, prior.Value, change.Old.Outputs), change.Inputs)
	lasting := c.lastingSecrets(change, prior.Value)
	// A copy of a secret that is stored in the clear is worth an update too. The incumbent's outputs are left as
	// they are, so that a stack which moves over previews clean, and a hook's outputs cannot be compared.
	repairsCopies := convert.IsOwn(change.Old.Outputs) && c.member.Rule.Outputs == nil
	for _, f := range o.Fields {
		old, now := change.Old.Outputs[f.Name], outputs[f.Name]
		becomesSecret := (repairsCopies || prop.HasSecret(change.Inputs[f.Name])) && prop.Exposes(old, now)
		wasSecret := prop.HasSecret(change.Old.Inputs[f.Name]) && prop.HasSecret(old)
		becomesPlain := wasSecret && !prop.HasSecret([]any{now, change.Inputs[f.Name], lasting[f.Name]})
		if becomesSecret || becomesPlain || prior.moved && !prop.Equal(old, now) {
			changes = append(changes, diff.Change{Path: prop.Path{f.Name}})
		}
	}
	return changes
}

func (c *call) stables(plan *lifecycle.Plan) (names []string) {
	after := plan.Planned.Value
	if plan.Action == lifecycle.Replace {
		after = plan.Successor
	}
	for _, f := range c.member.Object.Fields {
		before := tf.Get(plan.Prior.Value, f.Attr.Name)
		promised := f.Rule.Stable && plan.Action != lifecycle.Replace
		if before != nil && !f.Rule.Omit && (promised || tf.Equal(before, tf.Get(after, f.Attr.Name))) {
			names = append(names, f.Name)
		}
	}
	return names
}

// inputChange is the change of a top-level input where there is no plan to consult.
func inputChange(name string, oldInputs, inputs prop.Map, replaces bool) diff.Change {
	c := diff.Change{Path: prop.Path{name}, Replaces: replaces, FromInputs: true}
	if oldInputs[name] == nil {
		c.Kind = diff.Add
	} else if inputs[name] == nil {
		c.Kind = diff.Delete
	}
	return c
}
