package bridge

import (
	"context"
	"strings"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// An earlier run can leave an old object to be deleted by the provider's former release, while a newer release has
// its replacement. If the two are one remote object, each run would delete it and make it again. The releases'
// schemas may differ, so they compare the attributes that both have.

// Fingerprint describes an object by hashes, to be sent to another provider instance.
type Fingerprint struct {
	Attributes map[string]string
	// Destination stands for the provider's config, and Forced for the settings whose change replaces every resource.
	Destination, Forced string
}

// fingerprint leaves out what is sensitive, and maps, since a read shows tags differently under another config.
// It leaves out assets too, since each process has their files in a folder of its own.
func (c *call) fingerprint(object tf.Value) Fingerprint {
	config := c.provider.config.Load()
	f := Fingerprint{Attributes: map[string]string{}, Destination: config.destination, Forced: config.forced}
	for _, a := range c.member.Schema.Type.Attrs {
		field := c.member.Object.ByAttr(a.Name)
		if a.Type.Kind != tf.KindMap && (field == nil || !field.Secret && field.Rule.Asset == nil) {
			f.Attributes[a.Name] = keyOf(c.member.TFName, a.Name, tf.Key(a.Type, tf.Get(object, a.Name)))
		}
	}
	return f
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

// destinationOf returns a hash of the settings that may tell where a provider keeps its objects. Default tags do not.
func destinationOf(t *tf.Type, config tf.Value) string {
	return settingsKey(t, config, func(a *tf.Attr) bool { return !holdsOnlyMaps(a.Type) })
}

// forcedOf returns a hash of the settings whose change replaces every resource.
func (p *Provider) forcedOf(t *tf.Type, config tf.Value) string {
	isForced := map[string]bool{}
	for dotted, rule := range p.source.Package.Config {
		if name, _, _ := strings.Cut(dotted, "."); rule != nil && rule.ForceNew {
			isForced[name] = true
		}
	}
	return settingsKey(t, config, func(a *tf.Attr) bool { return isForced[a.Name] })
}

// settingsKey leaves out the settings that are not set, since another release of the provider may not have them.
func settingsKey(t *tf.Type, config tf.Value, counts func(*tf.Attr) bool) string {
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

// Sharers reads the live objects that may be the one that another
// provider instance is about to delete. It returns their fingerprints by URN.
func (p *Provider) Sharers(ctx context.Context, deletion Deletion) (map[string]Fingerprint, error) {
	sharers := map[string]Fingerprint{}
	for _, object := range p.records.live.sharing(deletion.Keys) {
		if object.isFreshCopyOf(deletion) {
			continue
		}
		s, err := p.loadSurvivor(ctx, object)
		if err != nil {
			return nil, err
		}
		found, err := s.read(ctx)
		if err != nil {
			return nil, err
		}
		if found.Value != nil {
			sharers[object.URN] = s.call.fingerprint(found.Value)
		}
	}
	return sharers, nil
}
