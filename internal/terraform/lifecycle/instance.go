package lifecycle

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// Instance is one remote object, as the provider last described it. The zero Instance is no object.
type Instance struct {
	Value    tf.Value
	Private  []byte
	Identity tf.Value
	Tainted  bool // its create failed, so it must be replaced
}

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

// Load brings a stored instance up to the provider's present schema. Core does so on
// every load, even at the same version.
func (m *Member) Load(ctx context.Context, s Stored) (Instance, error) {
	load := m.upgrade
	if m.Moves(s) {
		load = m.move
	}
	loaded, err := load(ctx, s)
	if err == nil && loaded.Value == nil {
		err = fault(nil, "returned no state for the stored one")
	}
	// Core reads before it plans, which normalizes. Pulumi may plan at once.
	loaded.Value, loaded.Tainted = normalize(m.Schema.Type, loaded.Value), s.Tainted
	return loaded, err
}

func (m *Member) upgrade(ctx context.Context, s Stored) (Instance, error) {
	if s.Version > m.Schema.Version {
		return Instance{}, fmt.Errorf("the state was written by a newer provider (schema version %d; this one knows %d): "+
			"go back to that version of the provider or a later one", s.Version, m.Schema.Version)
	}
	state, err := rawState(s.State)
	if err != nil {
		return Instance{}, err
	}
	var reply wire.ValueReply
	if err := m.call(ctx, "UpgradeResourceState", &wire.UpgradeRequest{Type: m.Name, Version: s.Version, Raw: state}, &reply); err != nil {
		return Instance{}, err
	}
	upgraded, err := m.instance(reply.GetValue(), s.Private, nil, nil)
	if err == nil {
		upgraded.Identity, err = m.upgradeIdentity(ctx, s)
	}
	return upgraded, err
}

func (m *Member) upgradeIdentity(ctx context.Context, s Stored) (tf.Value, error) {
	switch {
	case s.Identity == nil || m.Identity == nil:
		return nil, nil
	case s.IdentityVersion > m.Identity.Version:
		return nil, fmt.Errorf("the state was written by a newer provider (identity version %d; this one knows %d)", s.IdentityVersion, m.Identity.Version)
	case s.IdentityVersion == m.Identity.Version:
		if identity, err := tf.FromJSON(m.Identity.Type, s.Identity); err == nil {
			return identity, nil
		}
	}
	raw, err := rawState(s.Identity)
	if err != nil {
		return nil, err
	}
	var reply wire.UpgradeIdentityReply
	if err := m.call(ctx, "UpgradeResourceIdentity", &wire.UpgradeRequest{Type: m.Name, Version: s.IdentityVersion, Raw: raw}, &reply); err != nil {
		return nil, err
	}
	return m.decodeIdentity(reply.GetIdentity(), nil)
}

func (m *Member) move(ctx context.Context, s Stored) (Instance, error) {
	refusal := fmt.Errorf("the provider cannot move state from %s to %s: remove the alias to replace the resource, or import it under its new type", s.Type, m.Name)
	if !m.core.Upstream.Capabilities().GetMoveState() {
		return Instance{}, refusal
	}
	state, err := rawState(s.State)
	identity, identityErr := rawState(s.Identity)
	if err := errors.Join(err, identityErr); err != nil {
		return Instance{}, err
	}
	var reply wire.MoveReply
	if err := m.call(ctx, "MoveResourceState", &wire.MoveRequest{
		Type: m.Name, SourceProvider: s.Provider, SourceType: s.Type, SourceVersion: s.Version, SourceState: state,
		SourcePrivate: s.Private, SourceIdentity: identity, SourceIdentityVersion: s.IdentityVersion,
	}, &reply); err != nil {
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

// instance decodes what the provider says of an object into something fit to store.
// If it has to clear a value for that, it returns the rest together with an error.
func (m *Member) instance(state *wire.Value, private []byte, identity *wire.Identity, oldIdentity tf.Value) (Instance, error) {
	v, err := decode(m.Schema.Type, state)
	if v == nil {
		return Instance{}, err
	}
	var errs []error
	if !tf.IsKnown(v) {
		v = clearUnknowns(m.Schema.Type, v, nil, &errs)
	}
	if cleared := m.withoutWriteOnly(v); m.Schema.WriteOnly && !tf.Equal(cleared, v) {
		for _, a := range m.Schema.Type.Attrs {
			if !tf.Equal(tf.Get(cleared, a.Name), tf.Get(v, a.Name)) {
				errs = append(errs, fault(tf.Path{a.Name}, "returned a write-only value"))
			}
		}
		v = cleared
	}
	decoded, err := m.decodeIdentity(identity, oldIdentity)
	return Instance{Value: v, Private: private, Identity: decoded}, errors.Join(append(errs, err)...)
}

func (m *Member) encodeIdentity(v tf.Value) *wire.Identity {
	if v == nil || m.Identity == nil {
		return nil
	}
	return &wire.Identity{Data: encode(m.Identity.Type, v)}
}

// decodeIdentity keeps the old identity if the provider gives none.
func (m *Member) decodeIdentity(w *wire.Identity, old tf.Value) (tf.Value, error) {
	if m.Identity == nil {
		return nil, nil
	}
	v, err := decode(m.Identity.Type, w.GetData())
	if v == nil {
		return old, err
	}
	return v, nil
}

func (m *Member) withoutWriteOnly(v tf.Value) tf.Value {
	if !m.Schema.WriteOnly {
		return v
	}
	return tf.MapAttrs(m.Schema.Type, v, func(a *tf.Attr, v tf.Value) tf.Value {
		if a.WriteOnly {
			return nil
		}
		return v
	})
}

// normalize gives absent blocks their proper value, where the legacy SDK leaves null.
func normalize(t *tf.Type, v tf.Value) tf.Value {
	return tf.MapAttrs(t, v, func(a *tf.Attr, v tf.Value) tf.Value {
		if v == nil {
			return a.Absent()
		}
		return v
	})
}

func clearUnknowns(t *tf.Type, v tf.Value, path tf.Path, errs *[]error) tf.Value {
	switch v := v.(type) {
	case tf.Unknown:
		*errs = append(*errs, fault(path, "left this value unknown"))
		return nil
	case tf.Dynamic:
		return tf.NewDynamic(v.Type, clearUnknowns(v.Type, v.Value, path, errs))
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = clearUnknowns(t.Item(i), item, path.With(i), errs)
		}
		return tf.NewSequence(t, items)
	case tf.Object:
		o := make(tf.Object, len(v))
		for k := range v {
			itemType, attr, item, _ := tf.Step(t, v, k)
			if item = clearUnknowns(itemType, item, path.With(k), errs); item != nil || attr == nil {
				o[k] = item
			}
		}
		return o
	}
	return v
}
