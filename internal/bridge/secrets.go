package bridge

import (
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/secrets"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Package secrets has the rules. This file gives them the call's schema and the provider's config.

// configSecrets returns nil until the provider is configured.
func (p *Provider) configSecrets() *secrets.Config {
	if config := p.config.Load(); config != nil {
		return config.secrets
	}
	return nil
}

// learn keeps the secrets among properties out of all later messages.
func (c *call) learn(properties ...prop.Map) {
	c.provider.options.Secrets.Learn(c.member.Object, c.provider.configSecrets(), properties...)
}

// learnState is learn for the sensitive values in a state or a result, as the provider gave it.
func (c *call) learnState(state tf.Value) {
	c.learn(new(convert.Converter).Show(c.member.Object, state, nil))
}

// mark makes properties as secret as the sources are. The first source is the inputs.
func (c *call) mark(properties prop.Map, sources ...prop.Map) prop.Map {
	return secrets.Mark(c.member.Object, properties, c.provider.configSecrets(), sources...)
}

// markState is mark for the outputs of a resource.
func (c *call) markState(outputs prop.Map, sources ...prop.Map) prop.Map {
	return secrets.MarkState(c.member.Object, outputs, c.provider.configSecrets(), sources...)
}

// lastingSecrets marks the outputs that a change to this value must leave secret, though its inputs may not say so.
func (c *call) lastingSecrets(change Change, value tf.Value) prop.Map {
	return secrets.Lasting(c.member.Object, change.Old.Outputs, value, change.Old.Inputs, change.Inputs)
}

// holdsSensitive reports whether an id holds a value of a sensitive or write-only attribute.
func (c *call) holdsSensitive(id string, state tf.Value, inputs prop.Map) bool {
	return secrets.IDHoldsSensitive(id, c.member.Object, inputs, c.provider.configSecrets(), state)
}

// holdsSecret reports whether an id holds a secret input.
func (c *call) holdsSecret(id string, inputs prop.Map) bool {
	return secrets.IDHolds(id, c.member.Object, inputs, c.provider.configSecrets(), inputs)
}
