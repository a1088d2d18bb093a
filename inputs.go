package trestle

import (
	"context"

	"github.com/trestle-dev/trestle/internal/mapping"
)

// InputsHook returns a resource's inputs, before defaults and validation. It may edit the request's Inputs.
type InputsHook func(ctx context.Context, request InputsRequest) (Properties, error)

// InputsRequest is what an [InputsHook] goes by. Only Inputs may be edited.
type InputsRequest struct {
	// Type is the resource's Terraform name, and Token its token in the package.
	Type, Token string
	// SDKv2 says that the resource is a linked-in SDKv2 one, or that the mapping calls it one.
	SDKv2 bool

	Inputs Properties
	// OldInputs and OldOutputs are what the stack holds. They are empty for a new object, also in a replacement.
	OldInputs, OldOutputs Properties
	// Config is the provider's, with its defaults, and with each value in its own type and not as JSON text.
	Config Properties

	// Attribute describes the resource's top-level attribute that has a Terraform name.
	Attribute func(name string) Attribute
	// Warn shows a warning about the resource.
	Warn func(text string)
}

// Attribute is what the provider's schema says of an attribute. It is the zero Attribute if there is none.
type Attribute struct {
	// Input says that the provider takes a value for it.
	Input      bool
	Deprecated bool
}

// adapt returns the hook in the form that the mapping holds.
func (hook InputsHook) adapt() mapping.InputsHook {
	if hook == nil {
		return nil
	}
	run := guarded("Inputs", hook)
	return func(ctx context.Context, r mapping.InputsRequest) (Properties, error) {
		return run(ctx, InputsRequest{
			Type: r.Member.TFName, Token: r.Member.Token, SDKv2: r.Member.SDKv2,
			Inputs: r.Inputs, OldInputs: r.OldInputs, OldOutputs: r.OldOutputs, Config: r.Config,
			Warn: r.Warn,
			Attribute: func(name string) Attribute {
				a := r.Member.Schema.Type.Attr(name)
				if a == nil {
					return Attribute{}
				}
				return Attribute{Input: a.IsInput(), Deprecated: a.Deprecation != ""}
			},
		})
	}
}
