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
	State           any // a JSON tree
	Private         []byte
	Identity        any // a JSON tree, or nil
	IdentityVersion int64
	Tainted         bool
}

// Moves reports whether s was made by another resource type than m.
func (m *Member) Moves(s Stored) bool { return s.Type != "" && s.Type != m.Name }

// Load has the provider bring a stored instance up to its present schema.
// Core asks for that on every load, even if the schema's version has not changed.
func (m *Member) Load(ctx context.Context, s Stored) (Instance, error) {
	load := m.upgrade
	if m.Moves(s) {
		load = m.move
	}
	loaded, err := load(ctx, s)
	if err == nil && loaded.Value == nil {
		err = fault(nil, "returned no state for the stored one")
	}
	// Core normalizes in the read that it makes before every plan. Here a plan may follow without a read.
	loaded.Value = normalize(m.Schema.Type, loaded.Value)
	loaded.Tainted = s.Tainted
	return loaded, err
}

func (m *Member) upgrade(ctx context.Context, s Stored) (Instance, error) {
	if s.Version > m.Schema.Version {
		return Instance{}, fmt.Errorf(
			"the state was written by a newer provider (schema version %d; this one knows %d): "+
				"go back to that version of the provider or a later one", s.Version, m.Schema.Version)
	}
	state, err := rawState(s.State)
	if err != nil {
		return Instance{}, err
	}
	request := &wire.UpgradeRequest{Type: m.Name, Version: s.Version, Raw: state}
	var reply wire.ValueReply
	if err := m.call(ctx, "UpgradeResourceState", request, &reply); err != nil {
		return Instance{}, err
	}
	upgraded, err := m.instance(reply.GetValue(), s.Private, nil, nil)
	if err == nil {
		upgraded.Identity, err = m.upgradeIdentity(ctx, s)
	}
	return upgraded, err
}

// upgradeIdentity asks the provider only if the stored identity is of an older version, or no longer fits.
func (m *Member) upgradeIdentity(ctx context.Context, s Stored) (tf.Value, error) {
	switch {
	case s.Identity == nil || m.Identity == nil:
		return nil, nil
	case s.IdentityVersion > m.Identity.Version:
		return nil, fmt.Errorf("the state was written by a newer provider (identity version %d; this one knows %d)",
			s.IdentityVersion, m.Identity.Version)
	case s.IdentityVersion == m.Identity.Version:
		if identity, err := tf.FromJSON(m.Identity.Type, s.Identity); err == nil {
			return identity, nil
		}
	}
	raw, err := rawState(s.Identity)
	if err != nil {
		return nil, err
	}
	request := &wire.UpgradeRequest{Type: m.Name, Version: s.IdentityVersion, Raw: raw}
	var reply wire.UpgradeIdentityReply
	if err := m.call(ctx, "UpgradeResourceIdentity", request, &reply); err != nil {
		return nil, err
	}
	return m.decodeIdentity(reply.GetIdentity(), nil)
}

// move has the provider turn the state of another resource type into state of this one.
func (m *Member) move(ctx context.Context, s Stored) (Instance, error) {
	refusal := fmt.Errorf("the provider cannot move state from %s to %s: "+
		"remove the alias to replace the resource, or import it under its new type", s.Type, m.Name)
	if !m.core.Upstream.Capabilities().GetMoveState() {
		return Instance{}, refusal
	}
	state, stateErr := rawState(s.State)
	identity, identityErr := rawState(s.Identity)
	if err := errors.Join(stateErr, identityErr); err != nil {
		return Instance{}, err
	}
	request := &wire.MoveRequest{
		Type:                  m.Name,
		SourceProvider:        s.Provider,
		SourceType:            s.Type,
		SourceVersion:         s.Version,
		SourceState:           state,
		SourcePrivate:         s.Private,
		SourceIdentity:        identity,
		SourceIdentityVersion: s.IdentityVersion,
	}
	var reply wire.MoveReply
	if err := m.call(ctx, "MoveResourceState", request, &reply); err != nil {
		return Instance{}, errors.Join(refusal, err)
	}
	return m.instance(reply.GetState(), reply.GetPrivate(), reply.GetIdentity(), nil)
}

func rawState(tree any) (*wire.RawState, error) {
	if tree == nil {
		return nil, nil
	}
	text, err := json.Marshal(tree)
	if err != nil {
		return nil, errors.New("the stored state holds a value that JSON cannot")
	}
	return &wire.RawState{Json: text}, nil
}
