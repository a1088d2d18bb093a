package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// Apply carries out a create or an update, within timeout if that is not zero.
//
// A failed apply may have made or changed something, so there can be both an
// instance and an error. The zero Instance means that the prior record stands.
func (m *Member) Apply(ctx context.Context, plan *Plan, timeout time.Duration) (Instance, error) {
	operation := "update"
	if plan.Action == Create {
		operation = "create"
	}
	limit := m.limit(operation, timeout)
	planned := limit.on(plan.Planned)
	reply, callErr := m.askApply(ctx, plan.Prior.Value, planned, limit.in(plan.Config))

	applied, err := m.instance(reply.GetState(), reply.GetPrivate(), reply.GetIdentity(), plan.Prior.Identity)
	switch err = errors.Join(callErr, err); {
	case err != nil:
	case applied.Value == nil:
		err = fault(nil, "returned no object from the %s", operation)
	case !reply.GetLegacy():
		err = checkApplied(m.Schema.Type, planned.Value, applied.Value)
	}
	applied.Value = limit.undo(applied.Value, plan.Planned.Value)
	applied.Tainted = err != nil && plan.Action == Create && applied.Value != nil
	return applied, err
}

// Delete destroys an object, within timeout if that is not zero.
func (m *Member) Delete(ctx context.Context, prior Instance, timeout time.Duration) error {
	prior = m.limit("delete", timeout).on(prior)
	planned := Instance{Private: prior.Private, Identity: prior.Identity}
	if m.core.Upstream.Capabilities().GetPlanDestroy() {
		plan, _, err := m.askPlan(ctx, prior, nil)
		if err != nil {
			return err
		}
		if planned = plan.Planned; planned.Value != nil {
			return fault(nil, "planned to keep an object that is to be deleted")
		}
	}
	reply, err := m.askApply(ctx, prior.Value, planned, nil)
	remains, decodeErr := decode(m.Schema.Type, reply.GetState())
	if err = cmp.Or(err, decodeErr); err == nil && remains != nil {
		return fault(nil, "returned the object from its delete, so it may still exist")
	}
	return err
}

func (m *Member) askApply(ctx context.Context, prior tf.Value, planned Instance, config tf.Value) (*wire.ApplyReply, error) {
	if err := m.core.writes.enter(); err != nil {
		return nil, err
	}
	defer m.core.writes.leave()
	// Hanging up would lose what the provider has made. It is asked to stop instead, and answers.
	var reply wire.ApplyReply
	return &reply, m.call(context.WithoutCancel(ctx), "ApplyResourceChange", &wire.ApplyRequest{
		Type: m.Name, Prior: m.encode(prior), Planned: m.encode(planned.Value), Config: m.encode(config),
		Private: planned.Private, Identity: m.encodeIdentity(planned.Identity), ProviderMeta: m.meta,
	}, &reply)
}
