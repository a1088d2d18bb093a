package sharing

import (
	"testing"

	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

func TestCandidates(t *testing.T) {
	deletion := Deletion{URN: "old", Type: "user", ID: "1"}
	for name, c := range map[string]struct {
		candidate            Candidate
		foundID              string // by a read of the object to delete
		mayOwn, mayBeDamaged bool
	}{
		"created with the same id":            {Candidate{"old", "user", "1", true, nil}, "1", false, false},
		"created with another id":             {Candidate{"old", "user", "2", true, nil}, "1", false, false},
		"created over it, with another id":    {Candidate{"old", "user", "2", true, nil}, "2", true, false},
		"an earlier run's replacement":        {Candidate{"old", "user", "2", false, nil}, "1", false, true},
		"imported under a new name":           {Candidate{"new", "user", "1", false, nil}, "1", true, true},
		"another type with the same id":       {Candidate{"new", "group", "1", false, nil}, "1", false, false},
		"another resource with the same name": {Candidate{"new", "user", "2", false, nil}, "1", false, false},
	} {
		mayOwn := deletion.MayBeOwnedBy(c.candidate, tf.Object{"id": c.foundID}, tf.Object{"id": c.candidate.ID})
		mayBeDamaged := deletion.MayHaveHarmedBefore(c.candidate)
		if mayOwn != c.mayOwn || mayBeDamaged != c.mayBeDamaged {
			t.Errorf("%s: may own %t, may be damaged %t", name, mayOwn, mayBeDamaged)
		}
	}
}

func TestReadAlike(t *testing.T) {
	rule := func(o tf.Object) tf.Object { return tf.Object{"id": "1", "rule": tf.List{o}} }
	for name, c := range map[string]struct {
		a, b tf.Value
		want bool
	}{
		"no tags, and empty ones":   {tf.Object{"id": "1"}, tf.Object{"id": "1", "tags": tf.Object{}}, true},
		"no tags, and one":          {tf.Object{"id": "1"}, tf.Object{"id": "1", "tags": tf.Object{"a": "b"}}, false},
		"an empty text in a block":  {rule(tf.Object{"to": "x"}), rule(tf.Object{"to": "x", "note": ""}), true},
		"another value in a block":  {rule(tf.Object{"to": "x"}), rule(tf.Object{"to": "y"}), false},
		"an object, and none found": {tf.Object{"id": "1"}, nil, false},
	} {
		if ReadAlike(c.a, c.b) != c.want || ReadAlike(c.b, c.a) != c.want {
			t.Errorf("%s: want %t", name, c.want)
		}
	}
}

func TestWentTo(t *testing.T) {
	secret := &lifecycle.Client{Name: "secret", Schema: &upstream.Schema{Type: tf.NewObject([]*tf.Attr{
		{Name: "id", Type: tf.String, Computed: true},
		{Name: "url", Type: tf.String, Computed: true},
		{Name: "path", Type: tf.String, Required: true},
		{Name: "data", Type: tf.String, Required: true},
	})}}
	at := func(server Key, id, url, data string) Key {
		object := tf.Object{"id": id, "url": url, "path": "db", "data": data}
		return AddressOf(secret, Config{Destination: server}, lifecycle.Instance{Value: object})
	}
	deleted := at("north", "kv/db", "a/kv/db", "x")
	for name, c := range map[string]struct {
		deleted, live Key
		want          bool
	}{
		"the same place, with other data": {deleted, at("north", "kv/db", "a/kv/db", "y"), true},
		"another server":                  {deleted, at("south", "kv/db", "a/kv/db", "x"), false},
		"the same id in another parent":   {deleted, at("north", "kv/db", "b/kv/db", "x"), false},
		"an id that is made of no input":  {at("north", "none", "", "x"), at("north", "none", "", "x"), false},
	} {
		if got := (Deletion{Address: c.deleted}).WentTo(c.live); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
