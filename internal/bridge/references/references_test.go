package bridge

import (
	"testing"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

func TestDependents(t *testing.T) {
	var attrs []*tf.Attr
	for _, name := range []string{"id", "arn", "region", "uid"} {
		attrs = append(attrs, &tf.Attr{Name: name, Type: tf.String, Computed: true})
	}
	recorded := tf.Object{"id": "alerts", "arn": "arn:north-1:alerts", "region": "north-1", "uid": "u-1"}
	now := tf.Object{"id": "alerts", "arn": "arn:north-1:alerts", "region": "north-1", "uid": "u-2"}
	outputs := compareOutputs(tf.NewObject(attrs), recorded, now)
	for input, want := range map[string]struct {
		refers bool
		stale  bool
	}{
		"alerts":                          {refers: true},
		`{"topic": "arn:north-1:alerts"}`: {refers: true},
		"arn:north-1:other":               {},
		"u-1":                             {stale: true},
		"u-10":                            {},
	} {
		inputs := prop.Map{"target": input}
		if refers, stale := outputs.areIn(inputs), outputs.isStaleIn(inputs); refers != want.refers || stale != want.stale {
			t.Errorf("%q: refers %t, stale %t", input, refers, stale)
		}
	}
}

func TestWhatIsAttachedHasAllThePartsOfTheID(t *testing.T) {
	schema := tf.NewObject([]*tf.Attr{
		{Name: "id", Type: tf.String, Optional: true, Computed: true},
		{Name: "api", Type: tf.String, Required: true},
		{Name: "method", Type: tf.String, Required: true},
		{Name: "type", Type: tf.String, Required: true},
	})
	integration := tf.Object{"id": "agi-a1-GET", "api": "a1", "method": "GET", "type": "MOCK"}
	outputs := compareOutputs(schema, integration, integration)
	for method, want := range map[string]bool{"GET": true, "PUT": false} {
		if got := outputs.areIn(prop.Map{"api": "a1", "method": method}); got != want {
			t.Errorf("the response to %s: got %t", method, got)
		}
	}
}
