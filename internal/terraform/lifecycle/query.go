package lifecycle

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// ReadData reads a data source. The config must be wholly known.
func (c *Client) ReadData(ctx context.Context, config tf.Value) (tf.Value, error) {
	request := &wire.ReadDataRequest{
		Type:         c.Name,
		Config:       c.encode(config),
		ProviderMeta: c.meta,
		Capabilities: capabilities,
	}
	var reply wire.ValueReply
	if err := c.call(ctx, "ReadDataSource", request, &reply); err != nil {
		return nil, err
	}
	return c.result(reply.GetValue())
}

// result decodes the value of a data source or an ephemeral resource, which must not be null.
func (c *Client) result(w *wire.Value) (tf.Value, error) {
	result, err := c.instance(w, nil, nil, nil)
	if err == nil && result.Value == nil {
		err = fault(nil, "returned no result")
	}
	return result.Value, err
}

// Call calls a function with one value for each parameter, a list for the variadic one.
// The path of an error starts with the index of the parameter at fault.
//
// If an argument is unknown and its parameter does not allow that, the result is unknown and no call is made.
func (c *Client) Call(ctx context.Context, args []tf.Value) (tf.Value, error) {
	request := &wire.CallRequest{Name: c.Name}
	var paths []tf.Path // of each argument of the request
	callable := true
	for i, p := range c.Schema.Parameters {
		values := tf.List{args[i]}
		if p.Variadic {
			values, _ = args[i].(tf.List)
			callable = callable && !tf.IsUnknown(args[i]) // Not even the number of arguments is known.
		}
		for j, v := range values {
			path := tf.Path{i}
			if p.Variadic {
				path = path.With(j)
			}
			if v == nil && !p.AllowNull {
				return nil, Diagnostic{Text: "must not be null", Path: path}
			}
			callable = callable && (p.AllowUnknown || tf.IsKnown(v))
			request.Arguments = append(request.Arguments, encode(p.Type, v))
			paths = append(paths, path)
		}
	}
	if !callable {
		return tf.Unknown{}, nil
	}
	var reply wire.CallReply
	if err := c.core.Upstream.Call(ctx, "CallFunction", request, &reply); err != nil {
		return nil, err
	}
	if e := reply.GetError(); e != nil {
		failure := Diagnostic{Text: e.GetText()}
		if i := e.GetArgument(); e.Argument != nil && i >= 0 && i < int64(len(paths)) {
			failure.Path = paths[i]
		}
		return nil, failure
	}
	return decode(c.Schema.Returns, reply.GetResult())
}

// List passes up to limit objects that match config to found, each with an id that Import accepts.
func (c *Client) List(ctx context.Context, config tf.Value, limit int64, found func(id, name string) error) error {
	if c.Identity == nil {
		return fault(nil, "lists %s but gives it no identity", c.Name)
	}
	var event wire.ListEvent
	var failure error
	request := &wire.ListRequest{Type: c.Name, Config: c.encode(config), Limit: limit}
	err := c.core.Upstream.Stream(ctx, "ListResource", request, &event, func() (more bool) {
		identity, err := c.decodeIdentity(event.GetIdentity(), nil)
		failure = errors.Join(c.report(event.GetDiagnostics()), err)
		if failure == nil && identity != nil {
			id, _ := json.Marshal(identity)
			failure = found(string(id), event.GetName())
			limit--
		}
		return failure == nil && limit > 0
	})
	return errors.Join(failure, err)
}
