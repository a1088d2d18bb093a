package sharing

import (
	"slices"
	"testing"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

func TestKeys(t *testing.T) {
	keys := func(urn, resourceType, id string, outputs prop.Map) []Key {
		return Stored{
			URN: urn, Type: resourceType, ID: id, Outputs: outputs, UniqueKeys: []mapping.UniqueKey{{"range", "vpc"}},
			Attribute: func(name string) any { return outputs[name] },
		}.Keys()
	}
	deleted := slices.Concat(
		keys("a", "net", "1", prop.Map{"name": "web", "range": "10/8", "vpc": "v"}),
		keys("a", "net", convert.MissingID, prop.Map{"size": 1.0}),
	)
	for name, c := range map[string]struct {
		live []Key
		want bool
	}{
		"the same resource":             {keys("a", "other", "2", nil), true},
		"the same id":                   {keys("b", "net", "1", nil), true},
		"the same id of another type":   {keys("b", "other", "1", nil), true},
		"the same name of another type": {keys("b", "other", "2", prop.Map{"name": "web"}), false},
		"no id, of another type":        {keys("b", "other", convert.MissingID, prop.Map{"size": 1.0}), false},
		"the same name, as a secret":    {keys("b", "net", "2", prop.Map{"name": prop.MakeSecret("web")}), true},
		"the same unique key":           {keys("b", "net", "2", prop.Map{"range": "10/8", "vpc": "v"}), true},
		"a part of it":                  {keys("b", "net", "2", prop.Map{"range": "10/8", "vpc": "w"}), false},
		"no id, and equal outputs":      {keys("b", "net", convert.MissingID, prop.Map{"size": 1.0}), true},
		"no id, and other outputs":      {keys("b", "net", convert.MissingID, prop.Map{"size": 2.0}), false},
	} {
		if got := slices.ContainsFunc(c.live, func(k Key) bool { return slices.Contains(deleted, k) }); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
