package sharing

import (
	"testing"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

func TestOwnerAmongAnotherInstancesObjects(t *testing.T) {
	tags := &tf.Type{Kind: tf.KindMap, Elem: tf.String}
	settings := tf.NewObject([]*tf.Attr{
		{Name: "host", Type: tf.String}, {Name: "region", Type: tf.String}, {Name: "tags", Type: tags},
	})
	describe := func(config, object tf.Object, names ...string) Fingerprint {
		o := fields(names...)
		for _, f := range o.Fields {
			f.Secret = f.Name == "token"
		}
		rules := map[string]*mapping.FieldRule{"region": {ForceNew: true}}
		return FingerprintOf("box", o, ConfigOf(settings, rules, config), object)
	}
	box := tf.Object{"id": "1", "size": "2", "token": "a"}
	own := describe(nil, box, "id", "size", "token")
	for name, c := range map[string]struct {
		urn   string
		other Fingerprint
		want  bool
	}{
		"the same object":                  {"new", describe(nil, box, "id", "size"), true},
		"a release with another attribute": {"new", describe(nil, tf.Object{"id": "1", "tier": "x"}, "id", "tier"), true},
		"another sensitive value":          {"new", describe(nil, tf.Object{"id": "1", "token": "b"}, "id", "token"), true},
		"another size":                     {"new", describe(nil, tf.Object{"id": "1", "size": "3"}, "id", "size"), false},
		"nothing to compare":               {"new", describe(nil, box, "tier"), false},
		"other default tags":               {"new", describe(tf.Object{"tags": tf.Object{"a": "b"}}, box, "id"), true},
		"another server":                   {"new", describe(tf.Object{"host": "south"}, box, "id"), false},
		"the same resource, a new host":    {"old", describe(tf.Object{"host": "south"}, box, "id"), true},
		"the same resource, a new region":  {"old", describe(tf.Object{"region": "south"}, box, "id"), false},
	} {
		owner := Deletion{URN: "old"}.OwnerAmong(map[string]Fingerprint{c.urn: c.other}, own)
		if (owner == c.urn) != c.want {
			t.Errorf("%s: got the owner %q", name, owner)
		}
	}
}
