package bridge

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/trestle-dev/trestle/internal/bridge/sharing"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// An update that drops an item from a list may take it from another resource too. See [sharing.Item].
// This file reads that other resource, and puts the item back.

// verifyDropped verifies the objects that hold an item which a change drops. It goes by the inputs, because the
// engine keeps the old ones after a failed update. The next run therefore verifies again.
func (c *call) verifyDropped(ctx context.Context, change Change) (err error) {
	p, resourceType, o := c.provider, c.member.TFName, c.member.Object
	before := sharing.ItemsOf(resourceType, o, change.Old.Inputs)
	after := sharing.ItemsOf(resourceType, o, change.Inputs)
	for object, items := range p.records.holders.Drop(sharing.Without(before, after)) {
		if p.isLive(object) {
			err = errors.Join(err, p.restoreItems(ctx, object, items))
		}
	}
	return err
}

// verifyHeld verifies the resource's live object against the items that have been dropped so far.
// It is called once the run has nothing more to write to that object, so that a repair cannot overlap its own step.
func (c *call) verifyHeld(ctx context.Context) error {
	p := c.provider
	object := p.records.live.Get(c.urn)
	if object == nil {
		return nil
	}
	items := p.records.holders.Add(object)
	if len(items) == 0 {
		return nil
	}
	return p.restoreItems(ctx, object, items)
}

// restoreItems updates an object if a read shows that it has lost one of the items.
func (p *Provider) restoreItems(ctx context.Context, object *liveObject, items []sharing.Item) error {
	s, err := p.loadSurvivor(ctx, object)
	if err != nil {
		return unverifiedItems(object, err)
	}
	s.verifying.Lock()
	defer s.verifying.Unlock()
	found, err := s.read(ctx)
	if err != nil {
		return unverifiedItems(object, err)
	}
	property := sharing.LostProperty(items, new(convert.Converter).ToPulumi(s.member.Object, found.Value, nil))
	if property == "" {
		return nil
	}
	loss := "lost an item of " + property + " when another resource dropped it from a list that the two share"
	isApplied, err := s.updateAgain(ctx, found)
	if err != nil {
		return errors.Join(fmt.Errorf("%s %s: run `pulumi up --refresh` to restore it", s.URN, loss), err)
	}
	if isApplied {
		s.repairedAt = time.Now()
		s.call.warn("this object " + loss + ", so it was applied again")
	}
	return nil
}

var errNoUpdateRestores = errors.New("an update cannot restore it")

// updateAgain applies nothing if the provider plans no change. It may only spell the item in another way.
func (s *survivor) updateAgain(ctx context.Context, found lifecycle.Instance) (isApplied bool, _ error) {
	c := s.call
	config, err := c.config(c.withWriteOnly(s.Inputs))
	if err != nil {
		return false, c.explain(err)
	}
	plan, err := c.plan(ctx, found, config, c.ignoredPaths(s.IgnoreChanges))
	switch {
	case err != nil || plan.Action == lifecycle.NoOp:
		return false, c.explain(err)
	case plan.Action != lifecycle.Update || !tf.IsKnown(config):
		return false, errNoUpdateRestores
	}
	_, err = c.terraform.Apply(ctx, plan, 0)
	return err == nil, c.explain(err)
}

// wasRepaired reports whether the resource's live object has been written again since its step.
// The step's outputs may then show the loss, so the engine is asked to refresh them at the start of the next run.
func (c *call) wasRepaired() bool {
	object := c.provider.records.live.Get(c.urn)
	return object != nil && object.isRepairedSince(time.Time{})
}

func unverifiedItems(object *liveObject, err error) error {
	return errors.Join(fmt.Errorf("%s has an item that another resource has dropped in this run, "+
		"and it is not known whether it is intact: run `pulumi up --refresh`", object.URN), err)
}
