package references

import (
	"fmt"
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
	values := ToChanged(tf.NewObject(attrs), recorded, now)
	for name, c := range map[string]struct {
		inputs prop.Map
		want   bool
	}{
		"the id":                            {prop.Map{"target": "alerts"}, true},
		"the id as a secret in a list":      {prop.Map{"targets": []any{prop.MakeSecret("alerts")}}, true},
		"the ARN inside a policy":           {prop.Map{"policy": `{"topic": "arn:north-1:alerts"}`}, true},
		"another object of the same region": {prop.Map{"target": "arn:north-1:other"}, false},
		"the end of the id":                 {prop.Map{"target": "lerts"}, false},
		"the id and a stale value":          {prop.Map{"target": "alerts", "uid": "u-1"}, false},
		"a short stale value by chance":     {prop.Map{"target": "alerts", "uid": "u-10"}, true},
	} {
		var x Index[string]
		x.Add(name, c.inputs)
		if got := x.Dependents(values) != nil; got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestAStaleValueInsideABlock(t *testing.T) {
	spec := tf.NewObject([]*tf.Attr{
		{Name: "address", Type: tf.String, Computed: true}, {Name: "port", Type: tf.String, Optional: true},
	})
	schema := tf.NewObject([]*tf.Attr{{Name: "spec", Type: &tf.Type{Kind: tf.KindList, Elem: spec}}})
	service := func(address, port string) tf.Object {
		return tf.Object{"spec": tf.List{tf.Object{"address": address, "port": port}}}
	}
	if stale := ToChanged(schema, service("10.0.0.1", "80"), service("10.0.0.2", "80")).Stale; stale["spec"] != "10.0.0.1" {
		t.Errorf("with another address: got %v", stale)
	}
	if stale := ToChanged(schema, service("10.0.0.1", "80"), service("10.0.0.1", "81")).Stale; len(stale) > 0 {
		t.Errorf("with another input: got %v", stale)
	}
}

func TestAShortIDAtTheStartOfAPath(t *testing.T) {
	schema := tf.NewObject([]*tf.Attr{{Name: "id", Type: tf.String, Computed: true}})
	mount := To(schema, tf.Object{"id": "kv"})
	for path, want := range map[string]bool{"kv": true, "kv/app/db": true, "kv2/app": false, "akv/app": false, "kvs": false} {
		var x Index[string]
		x.Add(path, prop.Map{"path": path})
		if got := x.Dependents(mount) != nil; got != want {
			t.Errorf("%s: got %t", path, got)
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
	var deleted Set
	deleted.Add(To(schema, tf.Object{"id": "agi-a1-GET", "api": "a1", "method": "GET", "type": "MOCK"}))
	deleted.Add(To(schema, tf.Object{"id": "agi-a2-PUT", "api": "a2", "method": "PUT", "type": "MOCK"}))
	deleted.Add(To(schema, tf.Object{"id": "agi-a1-7", "api": "a1", "method": "POST", "type": "MOCK"}))
	for method, want := range map[string]bool{"GET": true, "PUT": false, "POST": false} {
		if got := deleted.IsIn(prop.Map{"api": "a1", "method": method}); got != want {
			t.Errorf("the response to %s: got %t", method, got)
		}
	}
}

// A search that went through the objects one by one would take minutes here.
func TestASetOfManyObjects(t *testing.T) {
	const objects = 50_000
	arn := func(i int) string { return fmt.Sprintf("arn:north-1:%d-worker-role", i) }
	var deleted Set
	for i := range objects {
		deleted.Add(Values{Texts: []string{arn(2 * i)}, IDParts: []string{"team", fmt.Sprint("member", i)}})
	}
	for i := range objects {
		if got := deleted.IsIn(prop.Map{"group": "team", "policy": "allow " + arn(i) + " to read"}); got != (i%2 == 0) {
			t.Fatalf("%s: got %t", arn(i), got)
		}
	}
}
