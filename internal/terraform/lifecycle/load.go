package lifecycle

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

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
}

// Moves reports whether s was made by another resource type than the client's.
func (c *Client) Moves(s Stored) bool { return s.Type != "" && s.Type != c.Name }

// Load has the provider bring a stored instance up to its present schema.
// Core asks for that on every load, even if the schema's version has not changed.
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
	state, err := rawState(s.State)
	if err != nil {
		return Instance{}, err
	}
	request := &wire.UpgradeRequest{Type: c.Name, Version: s.Version, Raw: state}
	var reply wire.ValueReply
	if err := c.call(ctx, "UpgradeResourceState", request, &reply); err != nil {
		return Instance{}, err
	}
	upgraded, err := c.instance(reply.GetValue(), s.Private, nil, nil)
	if err == nil {
		upgraded.Identity, err = c.upgradeIdentity(ctx, s)
	}
	return upgraded, err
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
