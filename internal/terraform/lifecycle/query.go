package lifecycle

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// ReadData reads a data source. The config must be wholly known.
func (m *Member) ReadData(ctx context.Context, config tf.Value) (tf.Value, error) {
	request := &wire.ReadDataRequest{
		Type:         m.Name,
		Config:       m.encode(config),
		ProviderMeta: m.meta,
		Capabilities: capabilities,
	}
	var reply wire.ValueReply
	if err := m.call(ctx, "ReadDataSource", request, &reply); err != nil {
		return nil, err
	}
	return m.result(reply.GetValue())
}

// result decodes the value of a data source or an ephemeral resource, which must not be null.
func (m *Member) result(w *wire.Value) (tf.Value, error) {
	result, err := m.instance(w, nil, nil, nil)
	if err == nil && result.Value == nil {
		err = fault(nil, "returned no result")
	}
	return result.Value, err
}

// Call calls a function with one value for each parameter, a list for the variadic one.
// The path of an error starts with the index of the parameter at fault.
//
// If an argument is unknown and its parameter does not allow that, the result is unknown and no call is made.
func (m *Member) Call(ctx context.Context, args []tf.Value) (tf.Value, error) {
	request := &wire.CallRequest{Name: m.Name}
	var paths []tf.Path // of each argument of the request
	callable := true
	for i, p := range m.Schema.Parameters {
		values := []any{args[i]}
		if p.Variadic {
			values, _ = args[i].([]any)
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
	if err := m.core.Upstream.Call(ctx, "CallFunction", request, &reply); err != nil {
		return nil, err
	}
	if e := reply.GetError(); e != nil {
		failure := Diagnostic{Text: e.GetText()}
		if i := e.GetArgument(); e.Argument != nil && i >= 0 && i < int64(len(paths)) {
			failure.Path = paths[i]
		}
		return nil, failure
	}
	return decode(m.Schema.Returns, reply.GetResult())
}

// List passes up to limit objects that match config to found, each with an id that Import accepts.
func (m *Member) List(ctx context.Context, config tf.Value, limit int64, found func(id, name string) error) error {
	if m.Identity == nil {
		return fault(nil, "lists %s but gives it no identity", m.Name)
	}
	var event wire.ListEvent
	var failure error
	request := &wire.ListRequest{Type: m.Name, Config: m.encode(config), Limit: limit}
	err := m.core.Upstream.Stream(ctx, "ListResource", request, &event, func() (more bool) {
		identity, err := m.decodeIdentity(event.GetIdentity(), nil)
		failure = errors.Join(m.report(event.GetDiagnostics()), err)
		if failure == nil && identity != nil {
			id, _ := json.Marshal(identity)
			failure = found(string(id), event.GetName())
			limit--
		}
		return failure == nil && limit > 0
	})
	return errors.Join(failure, err)
}
