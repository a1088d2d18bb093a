package bridge

import (
	"context"

	"github.com/trestle-dev/trestle/internal/bridge/naming"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// runInputsHooks runs the package's hook for every resource, and then the resource's own.
// Only a Check has a namer, which knows what the stack holds of the resource.
func (c *call) runInputsHooks(ctx context.Context, inputs prop.Map, namer *naming.Namer) (_ prop.Map, err error) {
	if c.member.Class != upstream.Resource {
		return inputs, nil
	}
	for _, hook := range []mapping.InputsHook{c.provider.source.Package.Inputs, c.member.Rule.Inputs} {
		if hook == nil {
			continue
		}
		request := mapping.InputsRequest{Member: c.member, Warn: c.warn}
		if namer != nil {
			request.OldInputs = namer.OldInputs
			request.OldOutputs = convert.Visible(namer.OldOutputs)
		}
		if config := c.provider.config.Load(); config != nil {
			request.Config = config.inputs
		}
		inputs, err = runHook(ctx, func(ctx context.Context, clone prop.Map) (prop.Map, error) {
			request.Inputs = clone
			return hook(ctx, request)
		}, inputs)
		if err != nil {
			return nil, err
		}
	}
	return inputs, nil
}
