package bridge

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/secrets"
	"github.com/trestle-dev/trestle/internal/source"
)

// Connect returns a configured provider for a command to call, with no engine in between.
// The config is in the form that a stack gives it. The caller closes src.
func Connect(ctx context.Context, src *source.Source, config prop.Map, warn func(string)) (*Provider, error) {
	redactor := new(secrets.Redactor)
	p := New(src, Options{Secrets: redactor, Log: func(_ Severity, _, text string) {
		if warn != nil {
			warn(redactor.Redact(text))
		}
	}})
	c, err := p.configCall("", config)
	if err != nil {
		return nil, err
	}
	checked, err := c.providerConfig(ctx, config)
	if err == nil {
		err = c.terraform.Validate(ctx, checked.value)
	}
	if err == nil {
		err = p.Configure(ctx, "", config)
	}
	return p, p.Redact(c.explain(err))
}

// Redact returns an error of this provider as a command may print it.
func (p *Provider) Redact(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(p.options.Secrets.Redact(err.Error()))
}

// Settings returns the values of these config keys, parsed from text. The sensitive ones are secret.
func (p *Provider) Settings(keys []string) (prop.Map, error) {
	c, err := p.configCall("")
	if err != nil {
		return nil, err
	}
	config := p.config.Load()
	all := c.mark(c.converter.ToPulumi(c.member.Object, config.value, nil), config.inputs)
	maps.DeleteFunc(all, func(name string, _ any) bool { return !slices.Contains(keys, name) })
	return all, nil
}
