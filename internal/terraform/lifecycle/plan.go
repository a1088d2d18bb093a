package lifecycle

import (
	"context"
	"errors"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// Action is what a plan would do.
type Action int

// The actions.
const (
	NoOp Action = iota
	Create
	Update
	Replace
)

// Plan is the provider's answer to a config.
type Plan struct {
	Action  Action
	Prior   Instance
	Config  tf.Value // with ignored changes undone
	Planned Instance // for a replacement, the change as if it were made in place

	Causes    []tf.Path // the attributes that force a replacement
	Successor tf.Value  // the object that would take the prior one's place

	legacy bool
}

// Plan works out what it takes to get from prior to config, leaving the ignored paths as they are.
func (c *Client) Plan(ctx context.Context, prior Instance, config tf.Value, ignored []tf.Path) (*Plan, error) {
	if prior.Value == nil || prior.Tainted {
		fresh, err := c.planChange(ctx, Instance{}, config, nil)
		if err == nil && prior.Tainted {
			fresh.Action, fresh.Prior, fresh.Successor = Replace, prior, fresh.Planned.Value
		}
		return fresh, err
	}
	plan, err := c.planChange(ctx, prior, config, ignored)
	if err != nil || plan.Action != Replace {
		return plan, err
	}
	if err := c.ForceReplace(ctx, plan, config, plan.Causes); err != nil {
		return nil, err
	}
	return plan, nil
}

// ForceReplace makes a plan a replacement. It plans the new object from
// nothing, so that a fault in it shows before the old one is deleted.
func (c *Client) ForceReplace(ctx context.Context, plan *Plan, config tf.Value, causes []tf.Path) error {
	fresh, err := c.Quiet().planChange(ctx, Instance{Private: plan.Planned.Private}, config, nil)
	if err != nil {
		return err
	}
	plan.Action, plan.Causes, plan.Successor = Replace, causes, fresh.Planned.Value
	return nil
}

// IsLegacy reports whether the plan comes from SDKv2, which core excuses from its checks.
func (p *Plan) IsLegacy() bool { return p.legacy }

func (c *Client) planChange(ctx context.Context, prior Instance, config tf.Value, ignored []tf.Path) (*Plan, error) {
	t := c.Schema.Type
	config = ignoreChanges(t, prior.Value, config, ignored)
	plan, replacing, err := c.askPlan(ctx, prior, config)
	if err != nil {
		return nil, err
	}
	if plan.Planned.Value == nil || tf.IsUnknown(plan.Planned.Value) {
		return nil, fault(nil, "planned no object")
	}
	if plan.legacy {
		// The legacy SDK cannot help breaking the rules, and may plan an ignored path all the same.
		plan.Planned.Value = c.withoutWriteOnly(ignoreChanges(t, prior.Value, plan.Planned.Value, ignored))
	} else if err := checkPlan(t, prior.Value, config, plan.Planned.Value); err != nil {
		return nil, err
	}
	if prior.Value == nil {
		plan.Action = Create
		return plan, nil
	}
	return plan, plan.decide(t, replacing)
}

// askPlan makes the call. A nil config asks for the plan of a delete.
func (c *Client) askPlan(ctx context.Context, prior Instance, config tf.Value) (*Plan, []*wire.Path, error) {
	// Core leaves write-only values in the proposal. It is the provider that must take them out of the plan.
	proposed := propose(c.Schema.Type, true, prior.Value, config)
	var reply wire.PlanReply
	if err := c.call(ctx, "PlanResourceChange", &wire.PlanRequest{
		Type:         c.Name,
		Prior:        c.encode(prior.Value),
		Proposed:     c.encode(proposed),
		Config:       c.encode(config),
		Private:      prior.Private,
		Identity:     c.encodeIdentity(prior.Identity),
		ProviderMeta: c.meta,
		Capabilities: capabilities,
	}, &reply); err != nil {
		return nil, nil, err
	}
	if reply.GetDeferred() != nil {
		return nil, nil, errDeferred
	}
	planned, err := decode(c.Schema.Type, reply.GetPlanned())
	identity, identityErr := c.decodeIdentity(reply.GetIdentity(), prior.Identity)
	return &Plan{
		Prior: prior, Config: config, legacy: reply.GetLegacy(),
		Planned: Instance{Value: planned, Private: reply.GetPrivate(), Identity: identity},
	}, reply.GetRequiresReplace(), errors.Join(err, identityErr)
}

// decide sets the action. Providers list paths that would force a replacement whether
// or not they change, so only those that do count. To appear or vanish is a change, even as null.
func (p *Plan) decide(t *tf.Type, replacing []*wire.Path) error {
	for _, w := range replacing {
		path := decodePath(w)
		before, _, inPrior := lookup(t, p.Prior.Value, path)
		after, writeOnly, inPlanned := lookup(t, p.Planned.Value, path)
		if !inPrior && !inPlanned {
			return fault(path, "asked for a replacement over an attribute that does not exist")
		}
		if writeOnly || inPrior != inPlanned || !tf.Equal(before, after) {
			p.Causes = append(p.Causes, path)
		}
	}
	switch {
	case len(p.Causes) > 0:
		p.Action = Replace
	case !tf.Equal(p.Prior.Value, p.Planned.Value):
		p.Action = Update
	}
	return nil
}

func lookup(t *tf.Type, v tf.Value, path tf.Path) (_ tf.Value, writeOnly, found bool) {
	for _, step := range path {
		var a *tf.Attr
		if t, a, v, found = tf.Step(t, v, step); !found {
			return nil, false, false
		}
		writeOnly = writeOnly || a != nil && a.WriteOnly
	}
	return v, writeOnly, true
}
