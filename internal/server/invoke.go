package server

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// Invoke reads a data source, opens an ephemeral resource or calls a function.
func (s *Server) Invoke(ctx context.Context, req *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	var args prop.Map
	classes := []upstream.Class{upstream.DataSource, upstream.Ephemeral, upstream.Function}
	r, err := s.begin(ctx, "", req.GetTok(), classes, wireField{req.GetArgs(), &args})
	if err != nil {
		return nil, err
	}
	args, err = r.prepare(ctx, args, nil, nil)
	var config tf.Object
	if err == nil {
		config, err = r.Config(r.member.Object, args)
	}
	if err == nil && r.member.Class != upstream.Function {
		err = r.terraform.Validate(ctx, config)
	}
	if failures, err := r.failures(err); len(failures) > 0 || err != nil {
		return &pulumirpc.InvokeResponse{Failures: failures}, err
	}

	invoke := r.query
	if r.member.Class == upstream.Function {
		invoke = r.call
	}
	result, err := invoke(ctx, config, args)
	if err == nil {
		result, err = runHook(ctx, r.member.Rule.Outputs, result)
	}
	r.user.learn(result)
	return &pulumirpc.InvokeResponse{Return: prop.Encode(result)}, r.explain(err)
}

func (r *request) query(ctx context.Context, config tf.Object, args prop.Map) (prop.Map, error) {
	o := r.member.Object
	if !tf.IsKnown(config) { // Core would wait for the apply.
		result := prop.Map{}
		for _, f := range o.Fields {
			result[f.Name] = prop.Unknown{}
		}
		return result, nil
	}
	if r.member.Class == upstream.Ephemeral {
		value, err := r.terraform.Open(ctx, config)
		return allSecret(r.Show(o, value, nil)), err
	}
	value, err := r.terraform.ReadData(ctx, config)
	result := convert.Conceal(o, r.Show(o, value, nil), args)
	if o.ByName("id") == nil {
		result["id"] = convert.MissingID
	}
	return result, err
}

func (r *request) call(ctx context.Context, config tf.Object, args prop.Map) (prop.Map, error) {
	values := make([]tf.Value, len(r.member.Arguments))
	for i, f := range r.member.Arguments {
		values[i] = config[f.Attr.Name]
	}
	value, err := r.terraform.Call(ctx, values)
	if r.member.Schema.Returns.Kind != tf.KindObject {
		value = tf.Object{mapping.Result: value}
	} else if tf.IsUnknown(value) {
		unknowns := tf.Object{}
		for _, a := range r.member.Schema.Returns.Attrs {
			unknowns[a.Name] = value
		}
		value = unknowns
	}
	result := r.Show(r.member.Returns, value, nil)
	if prop.HasSecret(args) {
		result = allSecret(result)
	}
	return result, err
}

func allSecret(m prop.Map) prop.Map {
	for name, v := range m {
		m[name] = prop.Hide(v)
	}
	return m
}
