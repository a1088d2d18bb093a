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

// Difference is the answer to Diff or DiffConfig.
type Difference struct {
	// Unknown leaves it to the engine to compare the old inputs with the new.
	Unknown bool
	Changes []diff.Change
	// Stables are the outputs that the change is sure to leave as they are.
	Stables []string
	// DeleteFirst is the order in case of a replacement. It is set for an update too,
	// because an option such as replaceOnChanges can turn any change into a replacement.
	DeleteFirst bool
}

// wholeObject is the change of a resource that is replaced though no property changes.
var wholeObject = []diff.Change{{Path: prop.Path{"id"}, Replaces: true}}

// Diff plans a change, and returns the properties that would change.
func (p *Provider) Diff(ctx context.Context, change Change) (Difference, error) {
	c, err := p.resourceCall(change.Resource, change.Old.Outputs, change.Old.Inputs, change.Inputs)
	if err != nil {
		return Difference{}, err
	}
	if c.isAction() {
		return Difference{Changes: actionChanges(change)}, nil
	}
	change.Old.Outputs = c.fromEngine(change.Old.Outputs)
	// The engine also calls Diff after a refresh, and for each dependent of a resource that is replaced delete-first.
	// In both cases the "new" inputs are old ones from the state, which may no longer fit the schema.
	// The call for a dependent has unknown inputs, and no Check comes before it.
	r := c.record()
	hasUnknown := prop.HasUnknown(change.Inputs)
	refreshing := r.refreshing && !hasUnknown
	c.noteDependencies(change.Old)
	plan, prior, err := c.planChange(ctx, change)
	if prior.Remade && !prior.isGone() {
		c.noteRemade(prior.Value)
	}
	// This is the call for a dependent. The engine calls Diff for it again after
	// the delete, and that Diff must read the object, which the delete may have changed.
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
	if err := c.refuseErasure(prior, plan); err != nil && !refreshing {
		return Difference{}, err
	}

	changes, notes := c.changes(plan, prior, change)
	isDrawn := plan.Action != lifecycle.NoOp && !prior.isGone() && !prior.Tainted
	causedByRead := isDrawn && prior.isRead && !c.member.Refresh && explainByRead(changes, change)
	var order replacement.Order
	if len(changes) > 0 && !prior.isGone() {
		order = c.order(plan, change.Inputs)
	}
	if !refreshing {
		for _, note := range notes {
			c.inform(note)
		}
		if causedByRead {
			c.tellOfRead(prior.readFor)
		}
		c.warnOfPlaceholderID(ctx, prior, change.Old)
		c.rememberDiff(change, plan, prior, order)
	}
	if !refreshing && plan.Action == lifecycle.NoOp {
		if err := c.verifyHeld(ctx); err != nil {
			return Difference{}, err
		}
	}
	return Difference{Changes: changes, Stables: c.stables(plan), DeleteFirst: order.DeleteFirst}, nil
}

// rememberDiff leaves in the record what the calls after a Diff need.
func (c *call) rememberDiff(change Change, plan *lifecycle.Plan, prior priorState, order replacement.Order) {
	replaces := plan.Action == lifecycle.Replace || prior.isGone()
	wasChecked := false
	c.updateRecord(func(r *record) {
		wasChecked = r.existing != nil
		r.existingID = change.Old.ID
		r.order = order
		r.successorPlanned = replaces
		r.prior = &prior
		// The state is dropped if nothing changes, to save memory in a large stack: no later call is likely to need it.
		// It is also dropped for a dependent, whose state is out of date once its dependency has been deleted.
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
		return append(c.stateOnlyChanges(prior, change), c.extraInputChanges(change)...), nil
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
		notes = append(notes, located(u.Path, formatValue(u.Old)+" => "+formatValue(u.New)+" (set by the provider)"))
	}
	return changes, notes
}

// explainByRead reports whether a read has caused some of the changes, and not an edit of the program.
//
// It also sets FromInputs where the stored output has the wanted value already, as it may after a failed update.
// The engine then prints the old input as the old value: "size: 1 => 2", and not "size: 2 => 2".
func explainByRead(changes []diff.Change, change Change) (causedByRead bool) {
	for i, entry := range changes {
		wanted := entry.Path.Get(change.Inputs)
		isStored := wanted != nil && prop.Equal(entry.Path.Get(change.Old.Outputs), wanted)
		isUnedited := prop.Equal(entry.Path.Get(change.Old.Inputs), wanted)
		changes[i].FromInputs = entry.FromInputs || isStored
		causedByRead = causedByRead || isStored || isUnedited
	}
	return causedByRead
}

// formatValue returns a value as JSON for a message, unless it holds a secret.
func formatValue(v any) string {
	if prop.HasSecret(v) {
		return secrets.Redacted
	}
	text, _ := json.Marshal(v)
	return string(text)
}

// stateOnlyChanges returns the changes that leave the object alone: a value has become secret or plain, or the
// state has moved to another resource type. They are reported as an update, since only an update saves outputs.
func (c *call) stateOnlyChanges(prior priorState, change Change) (changes []diff.Change) {
	hasSecret := prop.HasSecret(change.Inputs) || prop.HasSecret(change.Old.Inputs) ||
		c.provider.configSecrets().HasSecret()
	if !prior.moved && !hasSecret {
		return nil
	}
	o := c.member.Object
	outputs := c.markState(new(convert.Converter).ToPulumi(o, prior.Value, change.Old.Outputs), change.Inputs)
	lasting := c.lastingSecrets(change, prior.Value)
	// A copy of a secret that was stored in the clear gets an update too, with two exceptions. The incumbent's outputs
	// are left alone, so that a migrated stack previews no change. Outputs that a hook has edited cannot be compared.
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

// stables returns the outputs that the plan leaves as they are, or that the mapping promises an update will.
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
