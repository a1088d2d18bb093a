package secrets

import (
	"slices"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// IDHolds reports whether an id repeats a secret of the sources.
//
// A program cannot use an id that is withheld by mistake, so the test is narrower than for an output. It ignores
// the elements of a collection that is secret as a whole, the parts of a document, and text that the inputs or the
// config give in the clear. A secret of under six bytes counts only as the whole id: "42" is not found in "vm-42".
func IDHolds(id string, o *mapping.Object, inputs prop.Map, config *Config, sources ...prop.Map) bool {
	var texts []string
	for _, source := range sources {
		if prop.HasSecret(source) {
			texts = append(texts, singleTexts(leavesOf(o, source))...)
		}
	}
	if len(texts) == 0 {
		return false
	}
	public := slices.Concat(publicEntries(leavesOf(o, inputs)), config.publicEntries())
	tracer := wholeTraces(texts, sieveFor(texts, prop.Map{"id": id}, public)).except(public)
	return tracer.isCopy(entry{text: id})
}

// IDHoldsSensitive reports whether an id repeats the value of a sensitive or write-only attribute.
func IDHoldsSensitive(id string, o *mapping.Object, inputs prop.Map, config *Config, state tf.Value) bool {
	// Only the schema's marks count here. State has no write-only values, so the inputs are needed too.
	sensitiveInputs := convert.Rewrite(o, prop.Plain(inputs).(prop.Map), func(s convert.Slot) any {
		if s.Field.Secret {
			return prop.MakeSecret(s.Value)
		}
		return s.Value
	})
	return IDHolds(id, o, inputs, config, sensitiveInputs, new(convert.Converter).ToPulumi(o, state, nil))
}

// IsSecretValue reports whether one of the secret values among properties is exactly this text.
func IsSecretValue(text string, properties prop.Map) bool {
	isMatch := func(l leaf) bool { return l.role != plain && l.text == text }
	return slices.ContainsFunc(leavesOf(nil, properties), isMatch)
}
