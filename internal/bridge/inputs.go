package bridge

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/bridge/defaults"
	"github.com/trestle-dev/trestle/internal/bridge/naming"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// prepare applies the mapping to inputs, at every depth: defaults, generated names
// if there is a namer, and transforms. It also marks sensitive values as secret.
func (c *call) prepare(ctx context.Context, inputs, oldInputs prop.Map, namer *naming.Namer) (prop.Map, error) {
	inputs, err := runHook(ctx, c.member.Rule.BeforeCheck, inputs)
	if err == nil {
		inputs, err = c.runInputsHooks(ctx, inputs, namer)
	}
	if err != nil {
		return nil, err
	}
	var errs []error
	var filled []prop.Path
	prepared := convert.Rewrite(c.member.Object, inputs, func(s convert.Slot) any {
		plain, _ := prop.Unwrap(s.Value)
		if s.Field.Attr.WriteOnly && plain == convert.WriteOnlyPlaceholder {
			return c.ignoredWriteOnly(s, oldInputs)
		}
		v, err := c.fill(ctx, s, oldInputs, namer)
		if plain == nil && v != nil && defaults.IsListed(s) {
			filled = append(filled, s.Path)
		}
		if err == nil {
			v, err = c.loosen(s.Field, v)
		}
		if err == nil {
			v, err = applyTransform(ctx, s, v)
		}
		if err == nil && s.Field.Rule.StoreAsJSON {
			v, err = asJSONText(v)
		}
		if err != nil {
			errs = append(errs, convert.Failure{Path: s.Path, Reason: err.Error()})
		}
		if _, unknown := v.(prop.Unknown); s.Field.Secret && !unknown {
			return prop.MakeSecret(v)
		}
		return v
	})
	if namer != nil {
		c.listDefaults(prepared, filled)
	}
	c.learn(prepared)
	return prepared, errors.Join(errs...)
}

// fill returns the program's value of a property, or else its default or its generated name.
func (c *call) fill(ctx context.Context, s convert.Slot, oldInputs prop.Map, namer *naming.Namer) (any, error) {
	plain, _ := prop.Unwrap(s.Value)
	switch {
	case plain != nil && s.Field.Rule.Omit && !prop.Equal(s.Value, s.Path.Get(oldInputs)):
		return s.Value, errors.New("is not a known property")
	case plain != nil:
		return s.Value, nil
	case conflicts(s):
		return nil, nil
	case s.Field.Rule.Default != nil && c.listsDefaults() && defaults.KeepsOld(s, oldInputs):
		return s.Path.Get(oldInputs), nil
	case s.Field.Rule.Default != nil:
		return c.defaultFor(ctx, s, oldInputs)
	case namer != nil:
		return namer.Fill(s), nil
	}
	return s.Value, nil
}

// conflicts reports whether the program sets an input that rules out a default or a generated name for this one.
func conflicts(s convert.Slot) bool {
	return slices.ContainsFunc(s.Field.Rule.ConflictsWith, func(attribute string) bool {
		return s.Sibling(attribute) != nil
	})
}

// asJSONText encodes an object or a list, and leaves any other value as it is.
func asJSONText(v any) (any, error) {
	if prop.As[prop.Map](v) == nil && prop.As[[]any](v) == nil {
		return v, nil
	}
	return encodeJSON(v)
}

// encodeJSON returns a value as JSON text. The text is secret, or unknown, if any part of the value is.
func encodeJSON(v any) (any, error) {
	if prop.HasUnknown(v) {
		return prop.Unknown{}, nil
	}
	text, err := convert.JSONText(v)
	if prop.HasSecret(v) {
		return prop.MakeSecret(text), err
	}
	return text, err
}

func applyTransform(ctx context.Context, s convert.Slot, v any) (any, error) {
	transform := s.Field.Rule.Transform
	if transform == nil || v == nil || prop.HasUnknown(v) {
		return v, nil
	}
	transformed, err := transform(ctx, prop.Plain(v))
	if prop.HasSecret(v) {
		transformed = prop.MakeSecret(transformed)
	}
	return transformed, err
}

func (c *call) defaultFor(ctx context.Context, s convert.Slot, oldInputs prop.Map) (any, error) {
	d := s.Field.Rule.Default
	if i := slices.IndexFunc(d.Env, func(name string) bool { return os.Getenv(name) != "" }); i >= 0 {
		return parseText(s.Field.Type(), os.Getenv(d.Env[i])), nil
	}
	if config := c.provider.config.Load(); d.Config != "" && config != nil {
		settings, err := c.provider.source.Package.Provider()
		if err != nil {
			return nil, err
		}
		if f := settings.Object.ByAttr(d.Config); f != nil && config.inputs[f.Name] != nil {
			return config.inputs[f.Name], nil
		}
	}
	if d.Compute == nil {
		return d.Value, nil
	}
	// Code may give another value each time, which would be a change each time.
	if old := s.Path.Get(oldInputs); old != nil {
		return old, nil
	}
	return d.Compute(ctx, s.Parent)
}

// validate has prepared inputs checked, by core's rules and then by the provider.
func (c *call) validate(ctx context.Context, prepared prop.Map) (tf.Object, error) {
	config, err := c.config(prepared)
	if err != nil {
		return nil, err
	}
	errs := lifecycle.Split(c.terraform.Validate(ctx, config))
	errs = slices.DeleteFunc(errs, func(err error) bool {
		d, isDiagnostic := errors.AsType[lifecycle.Diagnostic](err)
		return isDiagnostic && containsAny(d.Text, c.member.Rule.DropErrors)
	})
	return config, errors.Join(errs...)
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
