package bridge

import (
	"cmp"
	"context"
	"errors"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/secrets"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// Invoke reads a data source, opens an ephemeral resource or calls a function.
func (p *Provider) Invoke(ctx context.Context, token string, args prop.Map) (prop.Map, []Failure, error) {
	member, err := p.source.Package.Lookup(token, upstream.DataSource, upstream.Ephemeral, upstream.Function)
	if err != nil {
		return nil, nil, err
	}
	c, err := p.newCall("", member, args)
	if err != nil {
		return nil, nil, err
	}
	args, config, err := c.checkArguments(ctx, args)
	if err != nil {
		failures, err := c.failures(err)
		return nil, failures, err
	}

	var result prop.Map
	switch {
	case member.Class == upstream.Function:
		result, err = c.callFunction(ctx, config, args)
	case !tf.IsKnown(config): // Terraform does not read with unknown arguments either: it waits for the apply.
		result = prop.Map{}
		for _, f := range member.Object.Fields {
			result[f.Name] = prop.Unknown{}
		}
	case member.Class == upstream.Ephemeral:
		result, err = c.openEphemeral(ctx, config)
	default:
		result, err = c.readDataSource(ctx, config, args)
	}
	if err == nil {
		result, err = c.runOutputsHook(ctx, result)
	}
	c.learnResult(result)
	if member.Class == upstream.Ephemeral {
		result = secrets.MarkAll(result)
	}
	return c.withNulls(cmp.Or(member.Returns, member.Object), result), nil, c.explain(err)
}

func (c *call) checkArguments(ctx context.Context, args prop.Map) (prepared prop.Map, config tf.Object, err error) {
	prepared, err = c.prepare(ctx, args, nil, nil)
	switch {
	case err != nil:
	case c.member.Class == upstream.Function: // The protocol has no call to validate a function's arguments.
		config, err = c.config(prepared)
	default:
		config, err = c.validate(ctx, prepared)
	}
	return prepared, config, errors.Join(err, c.refuseFalseIDs(args))
}

func (c *call) openEphemeral(ctx context.Context, config tf.Object) (prop.Map, error) {
	value, err := c.terraform.Open(ctx, config)
	return c.converter.ToPulumi(c.member.Object, value, nil), err
}

func (c *call) readDataSource(ctx context.Context, config tf.Object, args prop.Map) (prop.Map, error) {
	value, err := c.terraform.ReadData(ctx, config)
	result := c.mark(c.converter.ToPulumi(c.member.Object, value, nil), args)
	if c.member.HasPlaceholderID() {
		result["id"] = convert.MissingID
	}
	return result, err
}

func (c *call) callFunction(ctx context.Context, config tf.Object, args prop.Map) (prop.Map, error) {
	values := make([]tf.Value, len(c.member.Arguments))
	for i, f := range c.member.Arguments {
		values[i] = config[f.Attr.Name]
	}
	value, err := c.terraform.Call(ctx, values)
	if returns := c.member.Schema.Returns; returns.Kind != tf.KindObject {
		value = tf.Object{mapping.Result: value}
	} else if tf.IsUnknown(value) {
		unknowns := tf.Object{}
		for _, a := range returns.Attrs {
			unknowns[a.Name] = value
		}
		value = unknowns
	}
	result := c.converter.ToPulumi(c.member.Returns, value, nil)
	if prop.HasSecret(args) {
		result = secrets.MarkAll(result)
	}
	return result, err
}
