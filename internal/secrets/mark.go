package secrets

import (
	"maps"
	"slices"
	"sync"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Config holds the secrets of the provider's config, which are looked for in every
// result, and the settings that are in the clear. A nil Config has neither.
type Config struct {
	public []entry
	traces func() *traces // nil if the config has no secret
}

// NewConfig takes the provider's settings, with the sensitive ones marked.
func NewConfig(o *mapping.Object, settings prop.Map) *Config {
	leaves := leavesOf(o, settings)
	c := &Config{public: publicEntries(leaves)}
	if prop.HasSecret(settings) {
		c.traces = sync.OnceValue(func() *traces { return configTraces(leaves) })
	}
	return c
}

// HasSecret reports whether any setting is secret.
func (c *Config) HasSecret() bool { return c != nil && c.traces != nil }

func (c *Config) publicEntries() []entry {
	if c == nil {
		return nil
	}
	return c.public
}

// Mark returns outputs that are secret wherever a source is, and wherever the provider has copied
// a secret of a source or of its config. A source is the inputs, or outputs that were stored earlier.
func Mark(o *mapping.Object, outputs prop.Map, config *Config, sources ...prop.Map) prop.Map {
	for _, source := range sources {
		if !prop.HasSecret(source) {
			continue
		}
		outputs = markPlaces(o.Cursor(), outputs, convert.Visible(source)).(prop.Map)
		leaves := leavesOf(o, source)
		public := slices.Concat(publicEntries(leaves), config.publicEntries())
		outputs = inputTraces(leaves, sieveFor(secretTexts(leaves), outputs, public)).except(public).markCopies(outputs)
	}
	if config.HasSecret() {
		outputs = config.traces().except(firstPublicEntries(o, sources), config.public).markCopies(outputs)
	}
	return outputs
}

// MarkState is [Mark] for the state of a resource, whose first source is its inputs. It also marks the copies
// of the state's own sensitive values, such as a URL with a token in it that the provider has just issued.
func MarkState(o *mapping.Object, outputs prop.Map, config *Config, sources ...prop.Map) prop.Map {
	var sensitive []string
	if prop.HasSecret(outputs) {
		sensitive = slices.DeleteFunc(singleTexts(leavesOf(o, outputs)), func(text string) bool {
			return len(text) < minTraced || isWord(text)
		})
	}
	outputs = Mark(o, outputs, config, sources...)
	if len(sensitive) == 0 {
		return outputs
	}
	public := slices.Concat(firstPublicEntries(o, sources), config.publicEntries())
	return wholeTraces(sensitive, sieveFor(sensitive, outputs, public)).except(public).markCopies(outputs)
}

// firstPublicEntries returns what the first source, the inputs, gives in the clear.
// Stored outputs do not count, since a secret that has leaked into them must still be treated as one.
func firstPublicEntries(o *mapping.Object, sources []prop.Map) []entry {
	if len(sources) == 0 {
		return nil
	}
	return publicEntries(leavesOf(o, sources[0]))
}

// MarkAll returns properties with each one secret.
func MarkAll(properties prop.Map) prop.Map {
	marked := maps.Clone(properties)
	for name, v := range marked {
		marked[name] = prop.MakeSecret(v)
	}
	return marked
}

// MarkAt returns properties with the value at a path secret. That value must exist.
func MarkAt(properties prop.Map, path prop.Path) prop.Map { return markAt(properties, path).(prop.Map) }

func markAt(v any, path prop.Path) any {
	if len(path) == 0 {
		return prop.MakeSecret(v)
	}
	switch v := v.(type) {
	case prop.Map:
		key := path[0].(string)
		marked := maps.Clone(v)
		marked[key] = markAt(v[key], path[1:])
		return marked
	case []any:
		index := path[0].(int)
		marked := slices.Clone(v)
		marked[index] = markAt(v[index], path[1:])
		return marked
	}
	return v // It is inside a value that is secret already.
}
