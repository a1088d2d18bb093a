package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// These errors tell the user that the state may not describe all that an apply did.
var (
	errMayExist = Diagnostic{Text: "the object may exist although the state cannot name it: " +
		"look for it, and import or delete it before you try again"}
	// ErrMayHaveChanged is a part of the error of an update whose outcome the provider did not tell.
	ErrMayHaveChanged = errors.New("the change may exist although the provider did not confirm it, " +
		"so the resource is read before its next plan")
)

// Apply carries out a create or an update, within timeout if that is not zero.
//
// A failed apply may have made or changed something, so there can be both an
// instance and an error. The zero Instance means that the prior record stands.
func (c *Client) Apply(ctx context.Context, plan *Plan, timeout time.Duration) (Instance, error) {
	creates := plan.Action == Create
	operation := "update"
	if creates {
		operation = "create"
	}
	limit := c.limit(operation, timeout)
	planned := limit.addTo(plan.Planned)
	reply, err := c.askApply(ctx, plan.Prior.Value, planned, limit.addToValue(plan.Config))
	if errors.Is(err, ErrStopped) {
		return Instance{}, err
	}
	if err != nil {
		return unknownOutcome(plan, err)
	}

	providerErr := c.reportReply(reply)
	applied, replyErr := c.appliedInstance(plan, reply)
	err = errors.Join(providerErr, replyErr)
	switch {
	case applied.Value == nil && err == nil:
		return unknownOutcome(plan, fault(nil, "returned no object from the %s", operation))
	case applied.Value == nil && (replyErr != nil || c.core.writes.isForbidden()):
		// A provider that is stopped while it waits for its API cannot tell what the API went on to do.
		return unknownOutcome(plan, err)
	case applied.Value == nil:
		return Instance{}, err
	case err == nil && !reply.GetLegacy():
		err = checkApplied(c.Schema.Type, planned.Value, applied.Value)
	case creates && replyErr != nil && !applied.isIdentified():
		err = errors.Join(err, errMayExist)
	}
	applied.Value = limit.removeFrom(applied.Value, plan.Planned.Value)
	applied.Tainted = creates && err != nil
	return applied, err
}

// unknownOutcome is the result of an apply that may have done anything. An update returns the
// prior instance with its error, so that the caller records that the instance is now in doubt.
func unknownOutcome(plan *Plan, cause error) (Instance, error) {
	if plan.Action == Create {
		return Instance{}, errors.Join(cause, errMayExist)
	}
	return plan.Prior, errors.Join(cause, ErrMayHaveChanged)
}

// isIdentified reports whether the instance has what a provider usually finds an object by.
func (i Instance) isIdentified() bool {
	id := tf.Get(i.Value, "id")
	return i.Identity != nil || id != nil && id != ""
}

// appliedInstance decodes the reply to an apply. If the state cannot be decoded whole,
// it returns as much of it as it can, together with the error.
func (c *Client) appliedInstance(plan *Plan, reply *wire.ApplyReply) (Instance, error) {
	state, decodeErr := decode(c.Schema.Type, reply.GetState())
	identity, identityErr := c.decodeIdentity(reply.GetIdentity(), plan.Prior.Identity)
	if decodeErr != nil {
		salvaged := salvage(c.Schema.Type, reply.GetState())
		if len(salvaged) > 0 || plan.Action == Create && identity != nil {
			state = fillIn(c.Schema.Type, salvaged, plan)
		}
	}
	state, stateErr := c.storable(state)
	err := errors.Join(decodeErr, stateErr, identityErr)
	return Instance{Value: state, Private: reply.GetPrivate(), Identity: identity}, err
}

func salvage(t *tf.Type, w *wire.Value) tf.Object {
	if len(w.GetMsgpack()) > 0 {
		return tf.Salvage(t, w.GetMsgpack())
	}
	return tf.SalvageJSON(t, w.GetJson())
}

// fillIn makes a whole object of the attributes that could be decoded.
//
// After a create the others get their planned values, since a delete may need one, such as a region.
// After an update they keep their prior values, so that the next plan asks for the change again.
func fillIn(t *tf.Type, salvaged tf.Object, plan *Plan) tf.Value {
	fallback := plan.Prior.Value
	if plan.Action == Create {
		fallback, _ = clearUnknowns(t, plan.Planned.Value)
	}
	state := tf.Object{}
	for _, a := range t.Attrs {
		v, decoded := salvaged[a.Name]
		if !decoded {
			v = tf.Get(fallback, a.Name)
		}
		tf.Put(state, a.Name, v)
	}
	return state
}

// Delete destroys an object, within timeout if that is not zero.
func (c *Client) Delete(ctx context.Context, prior Instance, timeout time.Duration) error {
	prior = c.limit("delete", timeout).addTo(prior)
	planned, err := c.planDelete(ctx, prior)
	if err != nil {
		return err
	}
	reply, err := c.askApply(ctx, prior.Value, planned, nil)
	if err != nil {
		return err
	}
	providerErr := c.reportReply(reply)
	remains, decodeErr := decode(c.Schema.Type, reply.GetState())
	if err := cmp.Or(providerErr, decodeErr); err != nil {
		return err
	}
	if remains != nil {
		return fault(nil, "returned the object from its delete, so it may still exist")
	}
	return nil
}

// planDelete returns the planned instance of a delete, which has private state and an identity but no value.
// Only a provider that has asked for it gets to plan a delete.
func (c *Client) planDelete(ctx context.Context, prior Instance) (Instance, error) {
	if !c.core.Upstream.Capabilities().GetPlanDestroy() {
		return Instance{Private: prior.Private, Identity: prior.Identity}, nil
	}
	plan, _, err := c.askPlan(ctx, prior, nil)
	if err != nil {
		return Instance{}, err
	}
	if plan.Planned.Value != nil {
		return Instance{}, fault(nil, "planned to keep an object that is to be deleted")
	}
	return plan.Planned, nil
}

// askApply makes the call. An error means that it was not started, or that no answer came.
func (c *Client) askApply(
	ctx context.Context, prior tf.Value, planned Instance, config tf.Value,
) (*wire.ApplyReply, error) {
	request := &wire.ApplyRequest{
		Type:         c.Name,
		Prior:        c.encode(prior),
		Planned:      c.encode(planned.Value),
		Config:       c.encode(config),
		Private:      planned.Private,
		Identity:     c.encodeIdentity(planned.Identity),
		ProviderMeta: c.meta,
	}
	if err := c.core.writes.enter(); err != nil {
		return nil, err
	}
	defer c.core.writes.leave()

	// Hanging up would lose what the provider has made. It is asked to stop instead, and answers.
	var reply wire.ApplyReply
	err := c.core.Upstream.Call(context.WithoutCancel(ctx), "ApplyResourceChange", request, &reply)
	if c.Quotable != nil && (err != nil || len(reply.GetDiagnostics()) > 0) {
		c.Quotable(planned.Value) // The plan may have chosen a sensitive value that a failed apply does not return.
	}
	return &reply, err
}
