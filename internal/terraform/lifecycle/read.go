package lifecycle

import (
	"context"

	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// errDeferred is for a provider that puts its work off until a later run. Trestle never offers it that choice.
var errDeferred = fault(nil, "deferred the operation, which it was not allowed to do")

// Read refreshes an instance. The object is gone only if the result has no value and there is no error.
func (c *Client) Read(ctx context.Context, current Instance) (Instance, error) {
	request := &wire.ReadRequest{
		Type:         c.Name,
		State:        c.encode(current.Value),
		Private:      current.Private,
		Identity:     c.encodeIdentity(current.Identity),
		ProviderMeta: c.meta,
		Capabilities: capabilities,
	}
	var reply wire.ReadReply
	if err := c.call(ctx, "ReadResource", request, &reply); err != nil {
		return Instance{}, err
	}
	if reply.GetDeferred() != nil {
		return Instance{}, errDeferred
	}
	read, err := c.instance(reply.GetState(), reply.GetPrivate(), reply.GetIdentity(), current.Identity)
	read.Value = normalize(c.Schema.Type, read.Value)
	read.Tainted = current.Tainted
	return read, err
}
