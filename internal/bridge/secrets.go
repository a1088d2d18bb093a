package bridge

import (
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/secrets"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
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

// learnResult is learn for outputs or a function's result.
// An ordinary word that came with the call in the clear is not learned, even if the result has it as a secret.
func (c *call) learnResult(result prop.Map) {
	c.learn(append([]prop.Map{result}, c.given...)...)
	if c.member.Class == upstream.Ephemeral {
		// All of this result is secret. It is learned as one collection, so that an echoed argument stays readable.
		all := prop.Map{"": prop.MakeSecret(slices.Collect(maps.Values(result)))}
		c.learn(append([]prop.Map{all}, c.given...)...)
	}
}

// learnState is learnResult for a value as the provider gave it.
func (c *call) learnState(state tf.Value) {
	c.learnResult(new(convert.Converter).ToPulumi(c.member.Object, state, nil))
}

// mark makes properties as secret as the sources are. The first source is the inputs.
func (c *call) mark(properties prop.Map, sources ...prop.Map) prop.Map {
	return secrets.Mark(c.member.Object, properties, c.provider.configSecrets(), sources...)
}

// markState is mark for the outputs of a resource.
func (c *call) markState(outputs prop.Map, sources ...prop.Map) prop.Map {
	return secrets.MarkState(c.member.Object, outputs, c.provider.configSecrets(), sources...)
}

// lastingSecrets returns a source for mark that keeps unchanged secret outputs secret. See [secrets.Lasting].
func (c *call) lastingSecrets(change Change, value tf.Value) prop.Map {
	return secrets.Lasting(c.member.Object, change.Old.Outputs, value, change.Old.Inputs, change.Inputs)
}

// secretAmong returns the names of those attributes that have a secret before a change or after it.
func (c *call) secretAmong(attributes tf.Object, change Change) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		f := c.member.Object.ByAttr(name)
		if f != nil && (prop.HasSecret(change.Inputs[f.Name]) || prop.HasSecret(change.Old.Outputs[f.Name])) {
			names = append(names, name)
		}
	}
	return names
}

// unconfirmedSecrets returns a source for mark with the secrets that a failed update may have written.
func (c *call) unconfirmedSecrets(provenance convert.Provenance) prop.Map {
	if len(provenance.Secret) == 0 {
		return nil
	}
	values := tf.Object{}
	for _, name := range provenance.Secret {
		tf.Put(values, name, provenance.Unconfirmed[name])
	}
	return secrets.MarkAll(new(convert.Converter).ToPulumi(c.member.Object, values, nil))
}

// holdsSensitive reports whether an id holds a value of a sensitive or write-only attribute.
func (c *call) holdsSensitive(id string, state tf.Value, inputs prop.Map) bool {
	return secrets.IDHoldsSensitive(id, c.member.Object, inputs, c.provider.configSecrets(), state)
}

// holdsSecret reports whether an id holds a secret input.
func (c *call) holdsSecret(id string, inputs prop.Map) bool {
	return secrets.IDHolds(id, c.member.Object, inputs, c.provider.configSecrets(), inputs)
}
