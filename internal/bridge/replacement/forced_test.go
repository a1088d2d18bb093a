package replacement

import (
	"fmt"
	"testing"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

func TestForced(t *testing.T) {
	rule := object(optional("port", tf.Number), orComputed("zone", tf.String))
	schema := object(
		orComputed("tier", tf.String), optional("note", tf.String),
		optional("list", &tf.Type{Kind: tf.KindList, Elem: rule}),
		optional("set", &tf.Type{Kind: tf.KindSet, Elem: rule}),
		optional("map", &tf.Type{Kind: tf.KindMap, Elem: rule}),
	)
	port := func(digits string) obj { return obj{"port": n(digits)} }
	inZone := func(digits string, zone any) obj { return obj{"port": n(digits), "zone": zone} }
	for name, c := range map[string]struct {
		forceNew               string
		prior, config, planned obj
		want                   string
	}{
		"a changed value":   {"tier", obj{"tier": "a"}, obj{"tier": "b"}, nil, "[[tier]]"},
		"another attribute": {"tier", obj{"tier": "a"}, obj{"tier": "a", "note": "n"}, nil, "[]"},
		"an unknown input":  {"tier", obj{"tier": "a"}, obj{"tier": unknown}, nil, "[[tier]]"},
		"a new default":     {"tier", obj{"tier": "a"}, obj{}, obj{"tier": "b"}, "[[tier]]"},
		"a computed value that the plan leaves unknown": {"tier", obj{"tier": "a"}, obj{}, obj{"tier": unknown}, "[]"},

		"an added item": {"list.port", obj{"list": tf.List{port("1")}}, obj{"list": tf.List{port("1"), port("2")}}, nil, "[[list 1 port]]"},
		"map entries that swap": {
			"map.port", obj{"map": obj{"a": port("1"), "b": port("2")}}, obj{"map": obj{"a": port("2"), "b": port("1")}}, nil,
			"[[map a port] [map b port]]",
		},
		"a block whose computed member is left unknown": {
			"list", obj{"list": tf.List{inZone("1", "a")}}, obj{"list": tf.List{port("1")}}, obj{"list": tf.List{inZone("1", unknown)}}, "[]",
		},
		"a value in a set": {"set.port", obj{"set": tf.List{port("1")}}, obj{"set": tf.List{port("2")}}, nil, "[[set]]"},
		"another value in a set": {
			"set.port", obj{"set": tf.List{inZone("1", "a")}}, obj{"set": tf.List{inZone("1", "b")}}, nil, "[]",
		},
		"a computed value in a set that is left unknown": {
			"set.zone", obj{"set": tf.List{inZone("1", "a")}}, obj{"set": tf.List{port("2")}}, obj{"set": tf.List{inZone("2", unknown)}}, "[]",
		},
		"an element that leaves a set": {"set.port", obj{"set": tf.List{port("1"), port("2")}}, obj{"set": tf.List{port("1")}}, nil, "[[set]]"},
	} {
		if c.planned == nil {
			c.planned = c.config
		}
		rules := map[string]*mapping.FieldRule{c.forceNew: {ForceNew: true}}
		if got := fmt.Sprint(Forced(schema, rules, c.prior, c.config, c.planned)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
