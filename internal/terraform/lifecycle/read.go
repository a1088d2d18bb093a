package lifecycle

import (
	"context"
	"fmt"
	"strings"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// errDeferred answers a provider that puts work off though Trestle did not allow it.
var errDeferred = fault(nil, "deferred the operation, which it was not allowed to do")

// Read refreshes an instance. Only the zero Instance without an error means that the object is gone.
func (m *Member) Read(ctx context.Context, current Instance) (Instance, error) {
	var reply wire.ReadReply
	if err := m.call(ctx, "ReadResource", &wire.ReadRequest{
		Type: m.Name, State: m.encode(current.Value), Private: current.Private, Identity: m.encodeIdentity(current.Identity),
		ProviderMeta: m.meta, Capabilities: capabilities,
	}, &reply); err != nil {
		return Instance{}, err
	}
	if reply.GetDeferred() != nil {
		return Instance{}, errDeferred
	}
	read, err := m.instance(reply.GetState(), reply.GetPrivate(), reply.GetIdentity(), current.Identity)
	read.Value, read.Tainted = normalize(m.Schema.Type, read.Value), current.Tainted
	return read, err
}

// Import finds an existing object by its id, or by its identity written as a JSON object.
// It returns the zero Instance if there is none.
func (m *Member) Import(ctx context.Context, id string) (Instance, error) {
	stub, err := m.ImportStub(ctx, id)
	if err != nil || stub.Value == nil {
		return Instance{}, err
	}
	return m.Read(ctx, stub)
}

// ImportStub is the first half of Import. An importer gives little more than the id, and a read fills in the rest.
func (m *Member) ImportStub(ctx context.Context, id string) (Instance, error) {
	request := &wire.ImportRequest{Type: m.Name, Id: id, Capabilities: capabilities}
	if tree, err := tf.ParseJSON([]byte(id)); err == nil && m.Identity != nil && strings.HasPrefix(id, "{") {
		identity, err := m.parseIdentity(tree)
		if err != nil {
			return Instance{}, err
		}
		request.Id, request.Identity = "", m.encodeIdentity(identity)
	}
	var reply wire.ImportReply
	if err := m.call(ctx, "ImportResourceState", request, &reply); err != nil {
		return Instance{}, err
	}
	found := reply.GetImported()
	switch {
	case len(found) == 0:
		return Instance{}, nil
	case len(found) > 1:
		return Instance{}, fmt.Errorf("this id yields %d objects, but a resource is exactly one: use an id that names one", len(found))
	case found[0].GetType() != m.Name && found[0].GetType() != "":
		return Instance{}, fmt.Errorf("this id names an object of type %s, not %s", found[0].GetType(), m.Name)
	}
	return m.instance(found[0].GetState(), found[0].GetPrivate(), found[0].GetIdentity(), nil)
}

func (m *Member) parseIdentity(tree any) (tf.Value, error) {
	identity, err := tf.FromJSON(m.Identity.Type, tree)
	var members []string
	for _, a := range m.Identity.Type.Attrs {
		members = append(members, fmt.Sprintf("%q (%s)", a.Name, a.Type.Kind))
		if err == nil && a.Required && tf.Get(identity, a.Name) == nil {
			err = fmt.Errorf("%s is required", a.Name)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the id is no identity of %s, which has %s: %w", m.Name, strings.Join(members, ", "), err)
	}
	return identity, nil
}

// GenerateConfig asks the provider for a config that describes an imported object. It is nil if the provider writes none.
func (m *Member) GenerateConfig(ctx context.Context, state tf.Value) (tf.Value, error) {
	if !m.core.Upstream.Capabilities().GetGenerateConfig() {
		return nil, nil
	}
	var reply wire.ValueReply
	if err := m.call(ctx, "GenerateResourceConfig", &wire.GenerateConfigRequest{Type: m.Name, State: m.encode(state)}, &reply); err != nil {
		return nil, err
	}
	return decode(m.Schema.Type, reply.GetValue())
}
