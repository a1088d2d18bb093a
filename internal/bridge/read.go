package bridge

import (
	"context"
	"errors"
	"time"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// ReadRequest holds an object to refresh. For an import it has only an id.
// For a `get` it may also have some properties, the same as inputs and as outputs.
type ReadRequest struct {
	Resource
	Object  Object
	Timeout time.Duration // none if zero
}

// Read refreshes a resource, imports one, or gets one that another stack manages.
// It returns the zero Object if there is none.
func (p *Provider) Read(ctx context.Context, req ReadRequest) (Object, error) {
	old := req.Object
	c, err := p.resourceCall(req.Resource, old.Outputs, old.Inputs)
	if err != nil {
		return Object{}, err
	}
	hasBookkeeping := len(convert.Visible(old.Outputs)) < len(old.Outputs)
	var object Object
	switch {
	case c.isAction() && old.ID != actionID:
		return Object{}, errors.New("an action leaves nothing behind to import")
	case c.isAction():
		return old, nil
	case len(old.Outputs) == 0:
		object, err = c.importObject(ctx, old.ID)
	case !hasBookkeeping && prop.Equal(old.Outputs, old.Inputs):
		object, err = c.get(ctx, old.ID, old.Outputs)
	default:
		old.Outputs = c.fromEngine(old.Outputs)
		object, err = c.refresh(ctx, old, req.Timeout)
	}
	return c.forEngine(object), err
}

func (c *call) refresh(ctx context.Context, old Object, timeout time.Duration) (Object, error) {
	c.updateRecord(func(r *record) { r.wasRead, r.refreshing = true, true })
	prior, err := c.load(ctx, old.ID, old.Outputs)
	if err != nil {
		return Object{}, c.explain(err)
	}
	read, err := c.read(ctx, prior, timeout)
	if err != nil || read.isGone() {
		return Object{}, c.explain(err)
	}
	provenance := c.trusted()
	if len(read.Unconfirmed) > 0 {
		provenance = convert.Provenance{Unconfirmed: read.Unconfirmed, Secret: read.Secret}
	}
	provenance.Remade, provenance.Unread = prior.Remade, prior.Unread
	state := convert.Record{Instance: read.Instance, Provenance: provenance, Old: old.Outputs}
	sources := []prop.Map{old.Inputs, old.Outputs, c.unconfirmedSecrets(prior.Provenance)}
	outputs, outputsErr := c.outputs(ctx, state, sources...)
	id, idErr := c.id(ctx, read.Value, old.Inputs, outputs, old.ID)

	// The prior state is converted afresh too. Otherwise a list that the mapping
	// has flattened since the outputs were stored would be taken for drift.
	o, quiet := c.member.Object, c.converter.Quiet()
	was := quiet.ToPulumi(o, prior.Value, old.Outputs)
	now := c.markState(quiet.ToPulumi(o, read.Value, old.Outputs), sources...)
	inputs := WithoutWriteOnly(c.member, convert.Follow(o, old.Inputs, was, now))
	object := Object{ID: id, Inputs: inputs, Outputs: outputs, RefreshBeforeUpdate: c.member.Refresh}
	return object, errors.Join(outputsErr, idErr)
}
