package lifecycle

import (
	"errors"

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

// instance decodes what the provider says of an object. If some of that is not fit to store,
// it returns the rest together with an error.
func (c *Client) instance(
	state *wire.Value, private []byte, identity *wire.Identity, priorIdentity tf.Value,
) (Instance, error) {
	v, err := decode(c.Schema.Type, state)
	if v == nil {
		return Instance{}, err
	}
	v, stateErr := c.storable(v)
	decodedIdentity, identityErr := c.decodeIdentity(identity, priorIdentity)
	return Instance{Value: v, Private: private, Identity: decodedIdentity}, errors.Join(stateErr, identityErr)
}

// storable clears the values that no state may hold, unknown and write-only ones, and reports each.
func (c *Client) storable(v tf.Value) (tf.Value, error) {
	var errs []error
	v, unknowns := clearUnknowns(c.Schema.Type, v)
	for _, path := range unknowns {
		errs = append(errs, fault(path, "left this value unknown"))
	}
	if !c.Schema.WriteOnly {
		return v, errors.Join(errs...)
	}
	cleared := c.withoutWriteOnly(v)
	for _, a := range c.Schema.Type.Attrs {
		if !tf.Equal(tf.Get(cleared, a.Name), tf.Get(v, a.Name)) {
			errs = append(errs, fault(tf.Path{a.Name}, "returned a write-only value"))
		}
	}
	return cleared, errors.Join(errs...)
}

func (c *Client) encodeIdentity(v tf.Value) *wire.Identity {
	if v == nil || c.Identity == nil {
		return nil
	}
	return &wire.Identity{Data: encode(c.Identity.Type, v)}
}

// decodeIdentity keeps the prior identity if the provider gives none.
func (c *Client) decodeIdentity(w *wire.Identity, prior tf.Value) (tf.Value, error) {
	if c.Identity == nil {
		return nil, nil
	}
	v, err := decode(c.Identity.Type, w.GetData())
	if v == nil {
		return prior, err
	}
	return v, nil
}

func (c *Client) withoutWriteOnly(v tf.Value) tf.Value {
	if !c.Schema.WriteOnly {
		return v
	}
	return tf.MapAttrs(c.Schema.Type, v, func(a *tf.Attr, v tf.Value) tf.Value {
		if a.WriteOnly {
			return nil
		}
		return v
	})
}

// normalize gives an absent block the value that a config has for it, such as an empty list.
// SDKv2 leaves null there, which would look like a change in the next plan.
func normalize(t *tf.Type, v tf.Value) tf.Value {
	return tf.MapAttrs(t, v, func(a *tf.Attr, v tf.Value) tf.Value {
		if v == nil {
			return a.Absent()
		}
		return v
	})
}

// clearUnknowns returns v with null in place of each unknown, and the paths at which they were.
func clearUnknowns(t *tf.Type, v tf.Value) (tf.Value, []tf.Path) {
	if tf.IsKnown(v) {
		return v, nil
	}
	var cleared unknownPaths
	v = cleared.clear(t, v, nil)
	return v, cleared
}

type unknownPaths []tf.Path

func (found *unknownPaths) clear(t *tf.Type, v tf.Value, path tf.Path) tf.Value {
	switch v := v.(type) {
	case tf.Unknown:
		*found = append(*found, path)
		return nil
	case tf.Dynamic:
		return tf.NewDynamic(v.Type, found.clear(v.Type, v.Value, path))
	case tf.List:
		items := make(tf.List, len(v))
		for i, item := range v {
			items[i] = found.clear(t.Item(i), item, path.With(i))
		}
		return tf.NewSequence(t, items)
	case tf.Object:
		o := make(tf.Object, len(v))
		for key := range v {
			itemType, _, item, _ := tf.Step(t, v, key)
			item = found.clear(itemType, item, path.With(key))
			if item != nil || t.Kind == tf.KindMap { // A map keeps its nulls, and an object leaves them out.
				o[key] = item
			}
		}
		return o
	}
	return v
}
