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
	var reply wire.ValueReply
	if err := m.call(ctx, "ReadDataSource", &wire.ReadDataRequest{
		Type: m.Name, Config: m.encode(config), ProviderMeta: m.meta, Capabilities: capabilities,
	}, &reply); err != nil {
		return nil, err
	}
	return m.result(reply.GetValue())
}

func (m *Member) result(w *wire.Value) (tf.Value, error) {
	result, err := m.instance(w, nil, nil, nil)
	if err == nil && result.Value == nil {
		err = fault(nil, "returned no result")
	}
	return result.Value, err
}

// Call calls a function with one value for each parameter, a list for the variadic one.
// The path of an error starts with the index of the parameter at fault.
func (m *Member) Call(ctx context.Context, args []tf.Value) (tf.Value, error) {
	request := &wire.CallRequest{Name: m.Name}
	var paths []tf.Path
	known := true
	for i, p := range m.Schema.Parameters {
		values := []any{args[i]}
		if p.Variadic && !tf.IsUnknown(args[i]) {
			values, _ = args[i].([]any)
		}
		for j, v := range values {
			path := tf.Path{i}
			if p.Variadic {
				path = path.With(j)
			}
			if v == nil && !p.AllowNull {
				return nil, Diagnostic{Text: "must not be null", Path: path}
			}
			known = known && (tf.IsKnown(v) || p.AllowUnknown && (!p.Variadic || !tf.IsUnknown(args[i])))
			request.Arguments, paths = append(request.Arguments, encode(p.Type, v)), append(paths, path)
		}
	}
	if !known {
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

// List passes each object that matches config to found, with an id that Import accepts.
func (m *Member) List(ctx context.Context, config tf.Value, limit int64, found func(id, name string) error) error {
	if m.Identity == nil {
		return fault(nil, "lists %s but gives it no identity", m.Name)
	}
	var event wire.ListEvent
	var failure error
	request := &wire.ListRequest{Type: m.Name, Config: m.encode(config), Limit: limit}
	err := m.core.Upstream.Stream(ctx, "ListResource", request, &event, func() bool {
		identity, err := m.decodeIdentity(event.GetIdentity(), nil)
		if failure = errors.Join(m.report(event.GetDiagnostics()), err); failure == nil && identity != nil {
			id, _ := json.Marshal(identity)
			failure = found(string(id), event.GetName())
			limit--
		}
		return failure == nil && limit > 0
	})
	return errors.Join(failure, err)
}
