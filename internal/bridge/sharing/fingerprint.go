package sharing

import (
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// An earlier run can leave an old object to be deleted by the provider's former release, while a newer release has
// its replacement. If the two are one remote object, each run would delete it and make it again. The releases'
// schemas may differ, so they compare the attributes that both have.

// Config describes a provider's config by hashes. It is never stored.
type Config struct {
	// Destination is the same for two configs that reach the same remote objects. Default tags do not count.
	Destination Key
	// Forced is the same for two configs unless a change from one to the other replaces every resource.
	Forced Key
}

// ConfigOf describes a config of type t, which has these rules in the mapping.
func ConfigOf(t *tf.Type, rules map[string]*mapping.FieldRule, config tf.Value) Config {
	isForced := map[string]bool{}
	for dotted, rule := range rules {
		if name, _, _ := strings.Cut(dotted, "."); rule != nil && rule.ForceNew {
			isForced[name] = true
		}
	}
	return Config{
		Destination: settingsKey(t, config, func(a *tf.Attr) bool { return !holdsOnlyMaps(a.Type) }),
		Forced:      settingsKey(t, config, func(a *tf.Attr) bool { return isForced[a.Name] }),
	}
}

// settingsKey leaves out the settings that are not set, since another release of the provider may not have them.
func settingsKey(t *tf.Type, config tf.Value, counts func(*tf.Attr) bool) Key {
	settings := map[string]any{}
	for _, a := range t.Attrs {
		if v := tf.Get(config, a.Name); v != nil && counts(a) {
			settings[a.Name] = tf.Key(a.Type, v)
		}
	}
	return keyOf("", "config", settings)
}

func holdsOnlyMaps(t *tf.Type) bool {
	if t.IsSequence() {
		t = t.Elem
	}
	return t.Kind == tf.KindMap || t.Kind == tf.KindObject && len(t.Attrs) == 1 && holdsOnlyMaps(t.Attrs[0].Type)
}

// Fingerprint describes an object by hashes, to be sent to another provider instance.
type Fingerprint struct {
	Attributes map[string]Key
	Config
}

// FingerprintOf leaves out what is sensitive, and maps, since a read shows tags differently under another config.
// It leaves out assets too, since each process has their files in a folder of its own.
func FingerprintOf(resourceType string, o *mapping.Object, config Config, object tf.Value) Fingerprint {
	attributes := map[string]Key{}
	for _, f := range o.Fields {
		if a := f.Attr; a.Type.Kind != tf.KindMap && !f.Secret && f.Rule.Asset == nil {
			attributes[a.Name] = keyOf(resourceType, a.Name, tf.Key(a.Type, tf.Get(object, a.Name)))
		}
	}
	return Fingerprint{Attributes: attributes, Config: config}
}

// matches reports whether two fingerprints are of one remote object. Two servers can each have an object that reads
// the same, so the configs must agree too. One resource keeps its object across a change of config, unless that forces
// a replacement.
func (f Fingerprint) matches(other Fingerprint, isSameResource bool) bool {
	if f.Forced != other.Forced || !isSameResource && f.Destination != other.Destination {
		return false
	}
	compared := false
	for name, hash := range f.Attributes {
		otherHash, inBoth := other.Attributes[name]
		if inBoth && otherHash != hash {
			return false
		}
		compared = compared || inBoth
	}
	return compared
}
