package bridge

import (
	"context"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// Resource names a resource of a stack. Pulumi sees an action as a resource too.
type Resource struct {
	URN   string
	Token string
}

// Object is a resource as a stack stores it.
type Object struct {
	ID              string
	Inputs, Outputs prop.Map
	// RefreshBeforeUpdate asks the engine to read the object at the start of the next run.
	RefreshBeforeUpdate bool
}

// call holds what one of the engine's calls is about: a resource type, a function or the provider's config.
// The field member describes that in Pulumi's terms, and the field terraform makes the provider's calls about it.
type call struct {
	provider  *Provider
	urn       string
	member    *mapping.Member
	terraform *lifecycle.Client
	converter *convert.Converter
	given     []prop.Map // the properties that came with the call
}

// resourceCall begins a call about a resource, and learns the secrets in the properties that came with it.
func (p *Provider) resourceCall(r Resource, given ...prop.Map) (*call, error) {
	member, err := p.source.Package.Lookup(r.Token, upstream.Resource, upstream.Action)
	if err != nil {
		return nil, err
	}
	return p.newCall(r.URN, member, given...)
}

// configCall begins a call about the provider's config.
func (p *Provider) configCall(urn string, given ...prop.Map) (*call, error) {
	member, err := p.source.Package.Provider()
	if err != nil {
		return nil, err
	}
	return p.newCall(urn, member, given...)
}

func (p *Provider) newCall(urn string, member *mapping.Member, given ...prop.Map) (*call, error) {
	return p.newCallAs(member.Class, urn, member, given...)
}

// newCallAs lets the class differ from the member's own, since listing a resource type has a schema of its own.
func (p *Provider) newCallAs(
	class upstream.Class, urn string, member *mapping.Member, given ...prop.Map,
) (*call, error) {
	p.options.Secrets.Learn(member.Object, p.configSecrets(), given...)
	terraform, err := p.source.Core.Client(class, member.TFName)
	if err != nil {
		return nil, err
	}
	c := &call{provider: p, urn: urn, member: member, terraform: terraform, given: given}
	c.converter = &convert.Converter{
		Assets: &p.assets,
		Warn:   func(path prop.Path, text string) { c.warn(located(path, text)) },
	}
	terraform.Warn = func(d lifecycle.Diagnostic) {
		text := c.explain(d).Error()
		if !containsAny(text, member.Rule.DropWarnings) {
			c.warn(text)
		}
	}
	terraform.Quotable = c.learnState
	return c, nil
}

// quiet returns a copy of the call that gives no warnings. Trestle uses it to try inputs that the user did not write.
func (c *call) quiet() *call {
	return &call{
		provider: c.provider, urn: c.urn, member: c.member, given: c.given,
		terraform: c.terraform.Quiet(), converter: c.converter.Quiet(),
	}
}

func (c *call) isAction() bool { return c.member.Class == upstream.Action }

func (c *call) warn(text string) { c.provider.logOnce(Warning, c.urn, text) }

func (c *call) inform(text string) { c.provider.logOnce(Info, c.urn, text) }

// config converts inputs to the config that the provider gets.
func (c *call) config(inputs prop.Map) (tf.Object, error) {
	return c.converter.Config(c.member.Object, inputs)
}

// runHook returns properties as an author's hook has changed them. A hook that is nil or returns nil changes nothing.
func runHook(ctx context.Context, hook mapping.Hook, properties prop.Map) (prop.Map, error) {
	if hook == nil {
		return properties, nil
	}
	// A hook may edit what it is given, so it gets a copy.
	clone := prop.Transform(properties, func(v any) any { return v }).(prop.Map)
	changed, err := hook(ctx, clone)
	if err != nil || changed == nil {
		return properties, err
	}
	return changed, nil
}
