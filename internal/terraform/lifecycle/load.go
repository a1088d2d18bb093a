package lifecycle

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// Stored is an instance as a state file holds it, perhaps from an older schema or another type.
type Stored struct {
	Provider, Type  string // empty if not recorded
	Version         int64
	State           tf.JSON
	Private         []byte
	Identity        tf.JSON // may be nil
	IdentityVersion int64
	Tainted         bool
	// IsOwn says that this very release of the provider returned the state, from a step that succeeded.
	IsOwn bool
}

// Moves reports whether s was made by another resource type than the client's.
func (c *Client) Moves(s Stored) bool { return s.Type != "" && s.Type != c.Name }

// Load has the provider bring a stored instance up to its present schema.
func (c *Client) Load(ctx context.Context, s Stored) (Instance, error) {
	load := c.upgrade
	if c.Moves(s) {
		load = c.move
	}
	loaded, err := load(ctx, s)
	if err == nil && loaded.Value == nil {
		err = fault(nil, "returned no state for the stored one")
	}
	// Core normalizes in the read that it makes before every plan. Here a plan may follow without a read.
	loaded.Value = normalize(c.Schema.Type, loaded.Value)
	loaded.Tainted = s.Tainted
	return loaded, err
}

func (c *Client) upgrade(ctx context.Context, s Stored) (Instance, error) {
	if s.Version > c.Schema.Version {
		return Instance{}, fmt.Errorf(
			"the state was written by a newer provider (schema version %d; this one knows %d): "+
				"go back to that version of the provider or a later one", s.Version, c.Schema.Version)
	}
	state, isDecoded := c.decodeOwn(s)
	var err error
	if !isDecoded {
		state, err = c.askUpgrade(ctx, s)
	}
	if err != nil || state == nil {
		return Instance{}, err
	}
	identity, err := c.upgradeIdentity(ctx, s)
	return Instance{Value: state, Private: s.Private, Identity: identity}, err
}

// decodeOwn reads a state without the provider, if an upgrade could only return what the provider returned before.
// Core asks on every load. For a large SDKv2 resource that takes as long as a plan.
func (c *Client) decodeOwn(s Stored) (_ tf.Value, isDecoded bool) {
	// A provider may give a dynamic value another type at each load, as Kubernetes's does by the cluster's schema.
	if !s.IsOwn || s.Version != c.Schema.Version || c.Schema.Dynamic || mayBeRounded(s.State) {
		return nil, false
	}
	state, err := tf.FromJSON(c.Schema.Type, s.State)
	if err == nil {
		state, err = c.storable(state)
	}
	return state, err == nil // A state that was edited by hand may not fit. The provider has the last word on that.
}

// mayBeRounded reports whether a state has a number that SDKv2's upgrade, which reads each as a float, could change.
func mayBeRounded(tree tf.JSON) bool {
	switch tree := tree.(type) {
	case json.Number:
		const exactBits = 53
		_, err := strconv.ParseInt(string(tree), 10, exactBits)
		return err != nil
	case []tf.JSON:
		return slices.ContainsFunc(tree, mayBeRounded)
	case tf.JSONObject:
		for _, member := range tree {
			if mayBeRounded(member) {
				return true
			}
		}
	}
	return false
}

func (c *Client) askUpgrade(ctx context.Context, s Stored) (tf.Value, error) {
	state, err := rawState(s.State)
	if err != nil {
		return nil, err
	}
	request := &wire.UpgradeRequest{Type: c.Name, Version: s.Version, Raw: state}
	var reply wire.ValueReply
	if err := c.call(ctx, "UpgradeResourceState", request, &reply); err != nil {
		return nil, err
	}
	upgraded, err := c.instance(reply.GetValue(), nil, nil, nil)
	return upgraded.Value, err
}

// upgradeIdentity asks the provider only if the stored identity is of an older version, or no longer fits.
func (c *Client) upgradeIdentity(ctx context.Context, s Stored) (tf.Value, error) {
	switch {
	case s.Identity == nil || c.Identity == nil:
		return nil, nil
	case s.IdentityVersion > c.Identity.Version:
		return nil, fmt.Errorf("the state was written by a newer provider (identity version %d; this one knows %d)",
			s.IdentityVersion, c.Identity.Version)
	case s.IdentityVersion == c.Identity.Version:
		if identity, err := tf.FromJSON(c.Identity.Type, s.Identity); err == nil {
			return identity, nil
		}
	}
	raw, err := rawState(s.Identity)
	if err != nil {
		return nil, err
	}
	request := &wire.UpgradeRequest{Type: c.Name, Version: s.IdentityVersion, Raw: raw}
	var reply wire.UpgradeIdentityReply
	if err := c.call(ctx, "UpgradeResourceIdentity", request, &reply); err != nil {
		return nil, err
	}
	return c.decodeIdentity(reply.GetIdentity(), nil)
}

// move has the provider turn the state of another resource type into state of this one.
func (c *Client) move(ctx context.Context, s Stored) (Instance, error) {
	refusal := fmt.Errorf("the provider cannot move state from %s to %s: "+
		"remove the alias to replace the resource, or import it under its new type", s.Type, c.Name)
	if !c.core.Upstream.Capabilities().GetMoveState() {
		return Instance{}, refusal
	}
	state, stateErr := rawState(s.State)
	identity, identityErr := rawState(s.Identity)
	if err := errors.Join(stateErr, identityErr); err != nil {
		return Instance{}, err
	}
	request := &wire.MoveRequest{
		Type:                  c.Name,
		SourceProvider:        s.Provider,
		SourceType:            s.Type,
		SourceVersion:         s.Version,
		SourceState:           state,
		SourcePrivate:         s.Private,
		SourceIdentity:        identity,
		SourceIdentityVersion: s.IdentityVersion,
	}
	var reply wire.MoveReply
	if err := c.call(ctx, "MoveResourceState", request, &reply); err != nil {
		return Instance{}, errors.Join(refusal, err)
	}
	return c.instance(reply.GetState(), reply.GetPrivate(), reply.GetIdentity(), nil)
}

func rawState(tree tf.JSON) (*wire.RawState, error) {
	if tree == nil {
		return nil, nil
	}
	text, err := json.Marshal(tree)
	if err != nil {
		return nil, errors.New("the stored state holds a value that JSON cannot")
	}
	return &wire.RawState{Json: text}, nil
}
