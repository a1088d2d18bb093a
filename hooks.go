package trestle

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// Properties are values under their Pulumi names. A value is nil, a bool, a float64, a string, a []any, more
// Properties, a [Secret] or an [Unknown]. What a hook returns may also hold whatever encoding/json can encode.
type Properties = map[string]any

// Secret is a struct whose Value must not be shown or stored in clear text.
type Secret = prop.Secret

// Unknown stands for a value that a preview cannot know yet.
type Unknown = prop.Unknown

// Hook rewrites properties. It may edit the ones it is given.
type Hook func(ctx context.Context, properties Properties) (Properties, error)

// Resource holds code for one resource. Any of it may be nil.
type Resource struct {
	// BeforeCheck rewrites the inputs, before defaults and validation.
	BeforeCheck Hook
	// Inputs does the same after BeforeCheck, and also sees the old inputs and the provider's config.
	Inputs InputsHook
	// FromState rewrites stored outputs, before the provider sees them.
	FromState Hook
	// Outputs rewrites the outputs, before the program sees them.
	Outputs Hook
	// ID computes the resource's id.
	ID func(ctx context.Context, outputs Properties) (string, error)
	// Fields holds code for attributes, by dotted path of Terraform names.
	Fields map[string]Field
}

// Field holds code for one attribute. Any of it may be nil.
type Field struct {
	// Default gives an absent input its value, which the resource then keeps. It is given the inputs beside it.
	Default func(ctx context.Context, inputs Properties) (any, error)
	// Transform rewrites an input that is set and known. It gets a secret's value, and the result is secret.
	Transform func(ctx context.Context, value any) (any, error)
}

// addHooks puts the hooks into the mapping. The mapping's check then refuses a hook under a name that does not exist.
func (p Provider) addHooks(file *mapping.File) {
	file.BeforeConfigure = guarded("BeforeConfigure", p.BeforeConfigure)
	file.Inputs = p.Inputs.adapt()
	for name, field := range p.Config {
		if _, extra := file.ExtraConfig[name]; extra {
			field.addTo(entry(&file.ExtraConfig, name))
		} else {
			field.addTo(entry(&file.Config, name))
		}
	}
	for name, r := range p.Resources {
		rule := file.EditRule(upstream.Resource, name)
		rule.BeforeCheck = guarded("BeforeCheck", r.BeforeCheck)
		rule.FromState = guarded("FromState", r.FromState)
		rule.Outputs = guarded("Outputs", r.Outputs)
		rule.ComputeID = guarded("ID", r.ID)
		rule.Inputs = r.Inputs.adapt()
		for path, field := range r.Fields {
			field.addTo(entry(&rule.Fields, path))
		}
	}
}

func (f Field) addTo(rule *mapping.FieldRule) {
	rule.Transform = guarded("Transform", f.Transform)
	if f.Default != nil {
		rule.Default = cmp.Or(rule.Default, &mapping.Default{})
		rule.Default.Compute = guarded("Default", f.Default)
	}
}

// entry returns a table's entry, and first makes the table or the entry if it is missing.
func entry[T any](table *map[string]*T, key string) *T {
	if *table == nil {
		*table = map[string]*T{}
	}
	(*table)[key] = cmp.Or((*table)[key], new(T))
	return (*table)[key]
}

// guarded wraps a hook, so that its panic is an error and its result is a Pulumi value.
func guarded[In, Out any](
	name string, hook func(context.Context, In) (Out, error),
) func(context.Context, In) (Out, error) {
	if hook == nil {
		return nil
	}
	return func(ctx context.Context, in In) (out Out, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("the package's %s hook panicked; report this to its maintainers: %v\n%s",
					name, cause, debug.Stack())
			}
		}()
		out, err = hook(ctx, in)
		if properties, ok := any(out).(Properties); err != nil || ok && properties == nil {
			return out, err
		}
		value, err := prop.FromGo(out)
		if err != nil {
			return out, fmt.Errorf("the package's %s hook returned what is not a Pulumi value: %w", name, err)
		}
		out, _ = value.(Out)
		return out, nil
	}
}
