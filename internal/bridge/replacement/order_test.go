package replacement

import (
	"encoding/json"
	"testing"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

type obj = tf.Object

var unknown = tf.Unknown{}

func n(digits string) json.Number { return json.Number(digits) }

func optional(name string, t *tf.Type) *tf.Attr {
	return &tf.Attr{Name: name, Type: t, Form: tf.Plain, Optional: true}
}

func orComputed(name string, t *tf.Type) *tf.Attr {
	return &tf.Attr{Name: name, Type: t, Form: tf.Plain, Optional: true, Computed: true}
}

func required(name string, t *tf.Type) *tf.Attr {
	return &tf.Attr{Name: name, Type: t, Form: tf.Plain, Required: true}
}

func object(attrs ...*tf.Attr) *tf.Type { return tf.NewObject(attrs) }

var thing = object(
	orComputed("id", tf.String), orComputed("name", tf.String), orComputed("region", tf.String),
	optional("parent", tf.String), optional("family", tf.String), optional("mode", tf.String), optional("vlan", tf.Number),
	optional("manifest", tf.Any), &tf.Attr{Name: "revision", Type: tf.Number, Form: tf.Plain, Computed: true},
	optional("metadata", &tf.Type{Kind: tf.KindList, Elem: object(optional("name", tf.String), optional("space", tf.String))}),
)

// replacing returns the replacement of an object by one with this config. The provider assigns the id.
func replacing(prior, config obj) Change {
	successor := obj{"id": unknown, "name": unknown, "region": unknown, "revision": unknown}
	for name, v := range config {
		successor[name] = v
	}
	return Change{Type: thing, Prior: prior, Config: config, Planned: successor, Successor: successor, Names: []string{"name"}}
}

func (c Change) with(edit func(*Change)) Change {
	edit(&c)
	return c
}

func (c Change) identified(identity obj, parts ...*tf.Attr) Change {
	c.IdentityType, c.PriorIdentity = object(parts...), identity
	return c
}

func (c Change) unique(key ...string) Change {
	c.Habits.UniqueKeys = []mapping.UniqueKey{key}
	return c
}

func manifest(version, name string) tf.Value {
	return tf.Infer(obj{"apiVersion": version, "metadata": obj{"name": name}})
}

func metadata(space, name string) tf.List { return tf.List{obj{"space": space, "name": name}} }

func TestDecide(t *testing.T) {
	const deleteFirst, createFirst = true, false
	fixedName := replacing(obj{"id": "sg-1", "name": "web", "parent": "vpc-1"}, obj{"name": "web", "parent": "vpc-1"})
	movedName := replacing(obj{"id": "sg-1", "name": "web", "parent": "vpc-1"}, obj{"name": "web", "parent": "vpc-2"})
	series := replacing(obj{"id": "web", "family": "web", "vlan": n("1"), "revision": n("1")}, obj{"family": "web", "vlan": n("1")})
	bucket := func(region string) Change {
		return replacing(obj{"id": "b-1", "family": "logs", "region": "north"}, obj{"family": "logs", "region": region}).identified(
			obj{"family": "logs", "region": "north", "account": "123"},
			required("family", tf.String), optional("region", tf.String), optional("account", tf.String))
	}
	inRegion := func(region string) Change {
		return replacing(obj{"id": "web", "name": "web", "region": "north"}, obj{"name": "web", "region": region})
	}
	inParent := func(parent string) Change {
		return replacing(obj{"id": "web", "name": "web", "parent": "api-1"}, obj{"name": "web", "parent": parent})
	}
	for name, c := range map[string]struct {
		change Change
		want   bool
	}{
		"an assigned id":                {replacing(obj{"id": "k1", "mode": "a"}, obj{"mode": "b"}), createFirst},
		"the id is an unchanged number": {replacing(obj{"id": "42", "vlan": n("42")}, obj{"vlan": n("42")}), deleteFirst},
		"the id is a changed number":    {replacing(obj{"id": "42", "vlan": n("42")}, obj{"vlan": n("43")}), createFirst},
		"the id is an unknown input":    {replacing(obj{"id": "42", "vlan": n("42")}, obj{"vlan": unknown}), createFirst},
		"the id joins nested inputs": {
			replacing(obj{"id": "blue/web", "metadata": metadata("blue", "web")}, obj{"metadata": metadata("blue", "web")}), deleteFirst,
		},
		"one of the id's inputs changes": {
			replacing(obj{"id": "blue/web", "name": "web", "parent": "blue"}, obj{"name": "web", "parent": "green"}), createFirst,
		},
		"one of them changes, among words of the provider's own": {
			replacing(obj{"id": "blue/data/web", "name": "web", "parent": "blue"}, obj{"name": "web", "parent": "green"}), createFirst,
		},
		"the input that changes is only a word of the fixed name": {
			replacing(obj{"id": "data/web-prod", "name": "web-prod", "mode": "prod"}, obj{"name": "web-prod", "mode": "test"}), deleteFirst,
		},
		"the input that changes is only a piece of a word": {
			replacing(obj{"id": "sg-142", "name": "web", "vlan": n("42")}, obj{"name": "web", "vlan": n("43")}), deleteFirst,
		},
		"the id only starts with a parent's": {replacing(obj{"id": "vpc-1|r9", "parent": "vpc-1"}, obj{"parent": "vpc-1"}), createFirst},
		"the id only starts with an input":   {replacing(obj{"id": "k1", "mode": "k", "vlan": n("1")}, obj{"mode": "k", "vlan": n("1")}), createFirst},
		"a kept and a changed input both match the id": {
			replacing(obj{"id": "a", "mode": "a", "family": "a"}, obj{"mode": "b", "family": "a"}), createFirst,
		},
		"the id is a name that the provider chose": {replacing(obj{"id": "p-7", "name": "p-7"}, obj{}), createFirst},
		"the id is a generated name": {
			replacing(obj{"id": "web-7", "name": "web-7"}, obj{"name": "web-7"}).with(func(c *Change) { c.Regenerated = c.Names }), createFirst,
		},
		"the provider takes the new spelling for the old": {
			replacing(obj{"id": "web", "family": "web"}, obj{"family": "WEB"}).with(func(c *Change) { c.Planned = c.Prior }), deleteFirst,
		},
		"a tainted object lacks the input in its state": {
			replacing(obj{"id": "42"}, obj{"vlan": n("42")}).with(func(c *Change) { c.Tainted = true }), deleteFirst,
		},
		"an update that an option may turn into a replacement": {
			replacing(obj{"id": "42", "vlan": n("42")}, obj{"vlan": n("42")}).with(func(c *Change) { c.Successor = nil }), deleteFirst,
		},

		"a fixed name":                           {fixedName, deleteFirst},
		"a fixed name that changes":              {replacing(obj{"id": "sg-1", "name": "web"}, obj{"name": "api"}), createFirst},
		"a fixed name beside an opaque identity": {fixedName.identified(obj{"id": "sg-1"}, required("id", tf.String)), deleteFirst},

		"an id that names a series, with no identity": {series, deleteFirst},
		"an id that names a series": {
			series.identified(obj{"family": "web", "revision": n("1")}, required("family", tf.String), required("revision", tf.Number)), createFirst,
		},
		"a name that names a series": {
			fixedName.identified(obj{"name": "web", "revision": n("3")}, required("name", tf.String), required("revision", tf.Number)), createFirst,
		},
		"an identity of unchanged inputs": {bucket("north"), deleteFirst},
		"an identity in another region":   {bucket("south"), createFirst},
		"the identity of a singleton": {
			replacing(obj{"id": "x"}, obj{}).identified(obj{"account": "123"}, optional("account", tf.String)), deleteFirst,
		},

		"an id that is a name, in the same region": {inRegion("north"), deleteFirst},
		"an id that is a name, in another region":  {inRegion("south"), createFirst},
		"a name that is unique in all regions":     {inRegion("south").unique("name"), deleteFirst},

		"an id that is a name, in the same parent": {inParent("api-1").unique("name", "parent"), deleteFirst},
		"an id that is a name, in another parent":  {inParent("api-2").unique("name", "parent"), createFirst},
		"an identity that lacks the parent": {
			inParent("api-2").unique("name", "parent").identified(obj{"name": "web"}, required("name", tf.String)), createFirst,
		},

		"a unique key that stays":                                 {movedName.unique("name"), deleteFirst},
		"a name that is unique only within a parent that changes": {movedName.unique("name", "parent"), createFirst},
		"a key whose first attribute is not set":                  {replacing(obj{"id": "k1", "parent": "p"}, obj{"parent": "p"}).unique("name", "parent"), createFirst},
		"a key with an attribute that this release lacks":         {fixedName.unique("name", "absent"), deleteFirst},
		"a key inside a dynamic value": {
			replacing(obj{"manifest": manifest("v1", "web")}, obj{"manifest": manifest("v2", "web")}).unique("manifest.metadata.name"), deleteFirst,
		},
		"a key inside a dynamic value that changes": {
			replacing(obj{"manifest": manifest("v1", "web")}, obj{"manifest": manifest("v1", "api")}).unique("manifest.metadata.name"), createFirst,
		},
		"a mapping's createFirst": {fixedName.with(func(c *Change) { c.Habits.Order = mapping.CreateFirst }), createFirst},
		"a mapping's deleteFirst": {bucket("south").with(func(c *Change) { c.Habits.Order = mapping.DeleteFirst }), deleteFirst},
	} {
		got := Decide(c.change)
		if got.DeleteFirst != c.want || got.DeleteFirst == (got.Reason == "") {
			t.Errorf("%s: got %+v, want delete first: %t", name, got, c.want)
		}
	}
}
