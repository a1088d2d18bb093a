package lifecycle

import (
	"cmp"
	"context"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// PlanAction asks whether an action could run with this config, which may have unknowns.
func (c *Client) PlanAction(ctx context.Context, config tf.Value) error {
	return c.call(ctx, "PlanAction", c.configRequest(config), &wire.DiagnosticsReply{})
}

// InvokeAction runs an action, passing on its progress as it comes.
func (c *Client) InvokeAction(ctx context.Context, config tf.Value, progress func(string)) error {
	if err := c.core.writes.enter(); err != nil {
		return err
	}
	defer c.core.writes.leave()

	var event wire.ActionEvent
	outcome := fault(nil, "ended the action without saying how it went")
	onEvent := func() (more bool) {
		if completed := event.GetCompleted(); completed != nil {
			outcome = c.report(completed.GetDiagnostics())
			return false
		}
		progress(event.GetProgress().GetMessage())
		return true
	}
	// Like an apply, an action is asked to stop and is never hung up on.
	err := c.core.Upstream.Stream(context.WithoutCancel(ctx), "InvokeAction", c.configRequest(config), &event, onEvent)
	return cmp.Or(err, outcome)
}
