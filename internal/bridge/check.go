package bridge

import (
	"context"
	"errors"

	"github.com/trestle-dev/trestle/internal/bridge/naming"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// CheckRequest holds a program's inputs for a resource.
type CheckRequest struct {
	Resource
	Inputs prop.Map
	// Naming also holds the resource's old inputs and outputs, if it has any.
	Naming naming.Resource
}

// Checked are inputs as the stack will store them, and what is wrong with them.
type Checked struct {
	Inputs   prop.Map
	Failures []Failure
}

// Check completes a resource's inputs and validates them.
func (p *Provider) Check(ctx context.Context, req CheckRequest) (Checked, error) {
	c, err := p.resourceCall(req.Resource, req.Inputs, req.Naming.OldInputs, req.Naming.OldOutputs)
	if err != nil {
		return Checked{}, err
	}
	oldOutputs := c.fromEngine(req.Naming.OldOutputs)
	req.Naming.OldOutputs = oldOutputs
	before := c.record()
	c.updateRecord(func(r *record) {
		r.refreshing, r.imported, r.replacing = false, nil, req.isForReplacement(before)
		if len(oldOutputs) > 0 {
			r.existing = oldOutputs
		}
	})
	p.records.live.Remove(c.urn)
	switch {
	case before.imported != nil:
		return c.checkImported(ctx, req, before)
	case req.Naming.OldInputs[guessedKey] != nil && len(oldOutputs) > 0:
		return c.checkGuessed(ctx, req, before)
	}
	return c.check(ctx, req, before)
}

// isForReplacement recognizes how the engine asks for a replacement: it checks a resource again, without its state.
func (req CheckRequest) isForReplacement(before record) bool {
	return len(req.Naming.OldOutputs) == 0 && before.existing != nil
}

// check is given the resource's record as it was before this call.
func (c *call) check(ctx context.Context, req CheckRequest, before record) (Checked, error) {
	oldOutputs := req.Naming.OldOutputs
	awaitPrior := c.preload(ctx, oldOutputs)
	defer awaitPrior()
	inputs, err := c.nameAndValidate(ctx, req.Inputs, req.Naming)
	err = errors.Join(err, c.refuseFalseIDs(req.Inputs))
	if err == nil && len(oldOutputs) > 0 {
		inputs = c.keepProviderDefaults(ctx, inputs, req.Naming, awaitPrior)
	}
	if err == nil && req.isForReplacement(before) {
		err = c.prepareReplacement(ctx, inputs, before)
	}
	failures, err := c.failures(err)
	return Checked{Inputs: c.keepWriteOnly(inputs), Failures: failures}, err
}

// prepareReplacement runs at the last moment before the engine may delete the old object.
func (c *call) prepareReplacement(ctx context.Context, inputs prop.Map, r record) error {
	if r.order.DeleteFirst {
		c.inform("the old object is deleted before the new one is created, unless deleteBeforeReplace is false: " +
			c.describeOrder(r.order))
	}
	if r.successorPlanned || c.isAction() {
		return nil
	}
	// A resource option has asked for this replacement, so Diff has not planned the new object.
	_, err := c.quiet().planCreate(ctx, inputs)
	return c.explain(err)
}
