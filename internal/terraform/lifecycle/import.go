package lifecycle

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// Import finds an existing object by its id, or by its identity written as a JSON object,
// such as {"name": "logs"}. It returns the zero Instance if there is no such object.
func (c *Client) Import(ctx context.Context, id string) (Instance, error) {
	stub, err := c.ImportStub(ctx, id)
	if err != nil || stub.Value == nil {
		return Instance{}, err
	}
	return c.Read(ctx, stub)
}

// ImportStub is the first half of Import. An importer gives little more than the id, and a read fills in the rest.
func (c *Client) ImportStub(ctx context.Context, id string) (Instance, error) {
	request, err := c.importRequest(id)
	if err != nil {
		return Instance{}, err
	}
	var reply wire.ImportReply
	if err := c.call(ctx, "ImportResourceState", request, &reply); err != nil {
		return Instance{}, err
	}
	found, err := c.chooseImported(reply.GetImported())
	if found == nil {
		return Instance{}, err
	}
	return c.instance(found.GetState(), found.GetPrivate(), found.GetIdentity(), nil)
}

func (c *Client) importRequest(id string) (*wire.ImportRequest, error) {
	request := &wire.ImportRequest{Type: c.Name, Capabilities: capabilities}
	tree, err := tf.ParseJSON([]byte(id))
	isJSONObject := err == nil && strings.HasPrefix(id, "{")
	if !isJSONObject || c.Identity == nil {
		request.Id = id
		return request, nil
	}
	identity, err := c.parseIdentity(tree)
	request.Identity = c.encodeIdentity(identity)
	return request, err
}

// chooseImported returns the one object of the client's type, or nil if the importer found nothing. Some importers
// also return related objects, such as a security group's rules. Those are left out, with a warning.
func (c *Client) chooseImported(found []*wire.Imported) (*wire.Imported, error) {
	var wanted []*wire.Imported
	var otherTypes []string
	for _, object := range found {
		if object.GetType() == c.Name || object.GetType() == "" {
			wanted = append(wanted, object)
		} else {
			otherTypes = append(otherTypes, object.GetType())
		}
	}
	slices.Sort(otherTypes)
	others := strings.Join(slices.Compact(otherTypes), ", ")
	switch {
	case len(found) == 0:
		return nil, nil
	case len(wanted) == 0:
		return nil, fmt.Errorf("this id names an object of type %s, not %s", others, c.Name)
	case len(wanted) > 1:
		return nil, fmt.Errorf(
			"this id yields %d objects, but a resource is exactly one: use an id that names one", len(wanted))
	}
	if others != "" && c.Warn != nil {
		c.Warn(Diagnostic{Text: "this id also yields objects of type " + others + ", which are not imported with it"})
	}
	return wanted[0], nil
}

func (c *Client) parseIdentity(tree tf.JSON) (tf.Value, error) {
	identity, err := tf.FromJSON(c.Identity.Type, tree)
	var members []string
	for _, a := range c.Identity.Type.Attrs {
		members = append(members, fmt.Sprintf("%q (%s)", a.Name, a.Type.Kind))
		if err == nil && a.Required && tf.Get(identity, a.Name) == nil {
			err = fmt.Errorf("%s is required", a.Name)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the id is no identity of %s, which has %s: %w",
			c.Name, strings.Join(members, ", "), err)
	}
	return identity, nil
}

// GenerateConfig asks the provider for a config that describes an imported object.
// It returns nil if the provider cannot write one.
func (c *Client) GenerateConfig(ctx context.Context, state tf.Value) (tf.Value, error) {
	if !c.core.Upstream.Capabilities().GetGenerateConfig() {
		return nil, nil
	}
	request := &wire.GenerateConfigRequest{Type: c.Name, State: c.encode(state)}
	var reply wire.ValueReply
	if err := c.call(ctx, "GenerateResourceConfig", request, &reply); err != nil {
		return nil, err
	}
	return decode(c.Schema.Type, reply.GetValue())
}
