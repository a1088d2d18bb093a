package sharing

import (
	"fmt"
	"testing"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

type tied struct {
	resourceType, id string
	inputs           prop.Map
}

var tiedFields = func() *mapping.Object {
	o := fields("name", "role", "roles", "policy", "inline", "note", "tags", "region")
	o.Fields[1].Attr.Required = true
	return o
}()

func (o *tied) Ties() Ties {
	return TiesOf(o.resourceType, tiedFields, o.id, o.inputs, o.inputs)
}

func (o *tied) removal() Deletion {
	return Deletion{Type: o.resourceType, ID: o.id, IsRemoved: true, Traits: Traits{}.WithTies(tiedFields, o.id, o.inputs)}
}

func anyLive(*tied) bool { return true }

func TestRelatives(t *testing.T) {
	tags := prop.Map{"stage": "prod"}
	deleted := &tied{"link", "paths/7", prop.Map{
		"roles": []any{"web", "api"}, "policy": prop.MakeSecret("audit"), "tags": tags, "region": "north",
	}}
	for name, c := range map[string]struct {
		live tied
		want bool
	}{
		"a parent with the same setting":       {tied{"role", "web", prop.Map{"inline": []any{prop.Map{"name": "audit"}}}}, true},
		"a parent that goes by its name":       {tied{"role", "r-1", prop.Map{"name": "web", "policy": "audit"}}, true},
		"a parent with another setting":        {tied{"role", "web", prop.Map{"policy": "admin"}}, false},
		"a parent with the same tags":          {tied{"role", "web", prop.Map{"tags": tags, "region": "north"}}, false},
		"the same link, of another type":       {tied{"other", "1", prop.Map{"role": "api", "policy": "audit"}}, true},
		"the same link, of the same type":      {tied{"link", "1", prop.Map{"role": "api", "policy": "audit"}}, false},
		"two values, of which none identifies": {tied{"other", "1", prop.Map{"note": "api", "policy": "audit"}}, false},
		"an id that ends alike":                {tied{"other", "7", nil}, true},
		"no id":                                {tied{"other", convert.MissingID, nil}, false},
	} {
		var x Relatives[*tied]
		x.Add(&c.live)
		isFound := len(x.Of(deleted.removal(), anyLive)) > 0
		isRelative := deleted.removal().IsRelative(Candidate{Type: c.live.resourceType, ID: c.live.id, Ties: c.live.Ties})
		if isFound != c.want || isRelative != c.want {
			t.Errorf("%s: found %t, is a relative %t", name, isFound, isRelative)
		}
	}
}

func TestOfManyRelativesTheClosestAreRead(t *testing.T) {
	var x Relatives[*tied]
	for i := range 100 {
		x.Add(&tied{"other", fmt.Sprint(i), prop.Map{"role": "web", "note": "read", "policy": fmt.Sprint("p", i)}})
	}
	var twenty []any
	for i := range 20 {
		twenty = append(twenty, fmt.Sprint("p", i))
	}
	for name, c := range map[string]struct {
		policy any
		want   int
	}{
		"one is closer than all others":   {"p70", 1},
		"each of many is close in itself": {twenty, 20},
		"all are equally far":             {"other", maxReads},
	} {
		deleted := &tied{"link", "old", prop.Map{"role": "web", "note": "read", "policy": c.policy}}
		if got := len(x.Of(deleted.removal(), anyLive)); got != c.want {
			t.Errorf("%s: got %d relatives, want %d", name, got, c.want)
		}
	}
}

func TestHasSamePath(t *testing.T) {
	for _, c := range []struct {
		deleted, live string
		want          bool
	}{
		{"kv/db", "kv/data/db", true},
		{"team/kv/data/app/db", "team/kv/app/db", true},
		{"kv/db", "kv/db", false},
		{"kv/db", "other/data/db", false},
		{"kv/app/db", "kv/data/web/db", false},
		{"db", "kv/db", false},
	} {
		deleted, live := &tied{"old", c.deleted, nil}, &tied{"new", c.live, nil}
		if got := deleted.removal().HasSamePath(Candidate{Type: "new", ID: c.live, Ties: live.Ties}); got != c.want {
			t.Errorf("%s and %s: got %t", c.deleted, c.live, got)
		}
	}
}
