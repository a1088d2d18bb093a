package bridge

import (
	"context"
	"maps"
	"sync"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// priorState is a resource from a stack, brought up to the provider's present schema.
type priorState struct {
	lifecycle.Instance // the zero Instance if a read has found the object gone
	convert.Provenance

	outputs   prop.Map           // the stored outputs that it was loaded from
	converter *convert.Converter // the converter that loaded it, which knows its assets
	moved     bool               // it was stored under another resource type
	isRead    bool               // the provider has read it since
	readFor   doubt              // why, if that was before a plan
}

func (s priorState) isGone() bool { return s.Value == nil }

// load converts stored outputs to state, and has the provider upgrade that if need be.
func (c *call) load(ctx context.Context, id string, outputs prop.Map) (priorState, error) {
	hooked, err := runHook(ctx, c.member.Rule.FromState, outputs)
	if err != nil {
		return priorState{}, err
	}
	stored, provenance, err := c.converter.State(c.member, id, hooked)
	if err != nil {
		return priorState{}, err
	}
	c.learn(c.unconfirmedSecrets(provenance))
	stored.IsOwn = provenance.Writer == c.trusted().Writer
	instance, err := c.terraform.Load(ctx, stored)
	return priorState{
		Instance: c.relocateAssets(instance), Provenance: provenance,
		outputs: outputs, converter: c.converter.Quiet(), moved: c.terraform.Moves(stored),
	}, err
}

// loadOnce is load, unless an earlier call in this run has loaded the same outputs.
func (c *call) loadOnce(ctx context.Context, id string, outputs prop.Map) (priorState, error) {
	if prior := c.record().prior; prior != nil && prop.Equal(prior.outputs, outputs) {
		c.converter.LearnAssets(prior.converter)
		return *prior, nil
	}
	return c.load(ctx, id, outputs)
}

// preload has the provider upgrade a resource's state in the background, while it validates the new inputs.
// For a large SDKv2 resource each of the two takes as long as a plan, so running them together saves time.
func (c *call) preload(ctx context.Context, outputs prop.Map) (wait func()) {
	var pending sync.WaitGroup
	id := c.member.Object.ByAttr("id")
	needsID := id != nil && outputs[id.Name] == nil // Check is not given the id.
	if len(outputs) == 0 || needsID || c.isAction() || c.provider.config.Load() == nil {
		return pending.Wait
	}
	pending.Go(func() {
		// Diff loads the state again after any failure here, a hook's panic included, and reports it.
		defer func() { _ = recover() }()
		loader, err := c.provider.newCall(c.urn, c.member)
		if err != nil {
			return
		}
		if prior, err := loader.loadOnce(ctx, "", outputs); err == nil {
			c.updateRecord(func(r *record) { r.prior = &prior })
		}
	})
	return pending.Wait
}

// outputs returns what the stack stores of an instance, as secret as the sources are.
// The first source is the inputs. There are outputs even if the error is not nil.
func (c *call) outputs(ctx context.Context, state convert.Record, sources ...prop.Map) (prop.Map, error) {
	state.Of, state.Provider = c.terraform, c.provider.source.Core.Address
	state.Mark = func(outputs prop.Map) prop.Map { return c.markState(outputs, sources...) }
	outputs := c.converter.Outputs(c.member, state)
	c.repeatExtraInputs(outputs, sources)
	c.learnResult(outputs)
	if c.member.Rule.Outputs == nil {
		return outputs, nil
	}
	visible := convert.Visible(outputs)
	hooked, err := c.runOutputsHook(ctx, visible)
	maps.DeleteFunc(outputs, func(name string, _ any) bool { return visible[name] != nil })
	maps.Copy(outputs, hooked)
	return outputs, err
}

// runOutputsHook marks the result again, since the author's hook may have copied a secret.
func (c *call) runOutputsHook(ctx context.Context, outputs prop.Map) (prop.Map, error) {
	if c.member.Rule.Outputs == nil {
		return outputs, nil
	}
	hooked, err := runHook(ctx, c.member.Rule.Outputs, outputs)
	return c.mark(hooked, outputs), err
}

// plannedOutputs returns the outputs that a planned value would have, as secret as the sources are.
func (c *call) plannedOutputs(
	ctx context.Context, planned tf.Value, old prop.Map, sources ...prop.Map,
) (prop.Map, error) {
	o := c.member.Object
	outputs := c.markState(c.converter.ToPulumi(o, planned, old), sources...)
	c.repeatExtraInputs(outputs, sources)
	return c.runOutputsHook(ctx, outputs)
}
