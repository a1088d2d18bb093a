package bridge

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

func TestDoubt(t *testing.T) {
	now := writerOf("1.0.0", 7, `{"team":"red"}`)
	for name, c := range map[string]struct {
		facts trustFacts
		want  doubt
	}{
		"written by a step that succeeded": {trustFacts{writer: now}, ""},
		"written by a step that failed":    {trustFacts{}, unconfirmedState},
		"written by the incumbent":         {trustFacts{isForeign: true}, foreignState},
		"written by another release":       {trustFacts{writer: writerOf("1.0.1", 7, `{"team":"red"}`)}, otherWriter},
		"written for another schema":       {trustFacts{writer: writerOf("1.0.0", 8, `{"team":"red"}`)}, otherWriter},
		"written under another config":     {trustFacts{writer: writerOf("1.0.0", 7, `{}`)}, otherWriter},
		"a step has failed in this run":    {trustFacts{writer: now, stepFailed: true}, unconfirmedState},
		"its dependency was deleted first": {trustFacts{writer: now, lostDependency: true}, lostDependency},
		"an earlier run did that":          {trustFacts{writer: now, remadeDependency: true}, remadeDependency},
		"the engine has read it since":     {trustFacts{writer: now, remadeDependency: true, refreshed: true}, ""},
		"the mapping asks for a read":      {trustFacts{writer: now, alwaysRead: true}, askedFor},
		"the engine has made that read":    {trustFacts{writer: now, alwaysRead: true, refreshed: true}, ""},
	} {
		if got := c.facts.doubt(now); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestUnconfirmed(t *testing.T) {
	schema := tf.NewObject([]*tf.Attr{
		{Name: "owner", Type: tf.String, Optional: true},
		{Name: "note", Type: tf.String, Optional: true},
		{Name: "etag", Type: tf.String, Computed: true},
	})
	prior := tf.Object{"owner": "ann", "etag": "1"}
	planned := tf.Object{"owner": "bob", "note": "n", "etag": tf.Unknown{}}
	for name, c := range map[string]struct {
		update failedUpdate
		want   tf.Object
	}{
		"SDKv2 returns the plan":       {failedUpdate{legacy: true, answered: true, returned: planned}, tf.Object{"owner": "ann", "note": nil}},
		"SDKv2 returns a part of it":   {failedUpdate{legacy: true, answered: true, returned: tf.Object{"owner": "ann", "note": "n"}}, tf.Object{"note": nil}},
		"SDKv2 returns nothing":        {failedUpdate{legacy: true, answered: true}, nil},
		"another SDK returns the plan": {failedUpdate{answered: true, returned: planned}, nil},
		"no answer comes":              {failedUpdate{}, tf.Object{"owner": "bob", "note": "n"}},
	} {
		c.update.prior, c.update.planned = prior, planned
		if diff := cmp.Diff(c.want, c.update.unconfirmed(schema), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
