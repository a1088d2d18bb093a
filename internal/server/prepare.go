package server

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// prepare applies the mapping to inputs, at every depth: defaults, generated names
// if there is a namer, and transforms. It also marks sensitive values as secret.
func (r *request) prepare(ctx context.Context, inputs, olds prop.Map, names *namer) (prop.Map, error) {
	inputs, err := runHook(ctx, r.member.Rule.BeforeCheck, inputs)
	if err != nil {
		return nil, err
	}
	var errs []error
	prepared := convert.Rewrite(r.member.Object, inputs, func(s convert.Slot) any {
		v, err := s.Value, error(nil)
		switch plain, _ := prop.Unwrap(v); {
		case s.Field.Attr.WriteOnly && plain == convert.Withheld: // ignoreChanges has copied it from the old inputs.
			return r.ignoredWriteOnly(s, olds)
		case plain != nil && s.Field.Rule.Omit && !prop.Equal(v, s.Path.Get(olds)):
			err = errors.New("is not a known property")
		case plain != nil:
		case s.Field.Rule.Default != nil:
			v, err = r.defaultFor(ctx, s, olds)
		case names != nil:
			v = names.name(s)
		}
		if transform := s.Field.Rule.Transform; transform != nil && v != nil && err == nil && !prop.HasUnknown(v) {
			secret := prop.HasSecret(v)
			if v, err = transform(ctx, prop.Plain(v)); secret {
				v = prop.Hide(v)
			}
		}
		if err != nil {
			errs = append(errs, convert.Failure{Path: s.Path, Reason: err.Error()})
		}
		if _, unknown := v.(prop.Unknown); s.Field.Secret && !unknown {
			return prop.Hide(v)
		}
		return v
	})
	r.user.learn(prepared)
	return prepared, errors.Join(errs...)
}

func (r *request) defaultFor(ctx context.Context, s convert.Slot, olds prop.Map) (any, error) {
	d := s.Field.Rule.Default
	if i := slices.IndexFunc(d.Env, func(name string) bool { return os.Getenv(name) != "" }); i >= 0 {
		if t := s.Field.Type(); t != tf.String {
			return fromText(t, os.Getenv(d.Env[i])), nil
		}
		return os.Getenv(d.Env[i]), nil
	}
	if config := r.config.Load(); d.Config != "" && config != nil {
		provider, err := r.src.Package.Provider()
		if err != nil {
			return nil, err
		}
		if f := provider.Object.ByAttr(d.Config); f != nil && config.inputs[f.Name] != nil {
			return config.inputs[f.Name], nil
		}
	}
	if d.Compute == nil {
		return d.Value, nil
	}
	// Code may give another value each time, which would be a change each time.
	if old := s.Path.Get(olds); old != nil {
		return old, nil
	}
	return d.Compute(ctx, s.Parent)
}
