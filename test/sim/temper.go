package sim

import (
	"fmt"
	"strings"
)

// temper is how the cloud treats the objects of one type.
type temper struct {
	// key is a required input that replaces the object when it changes.
	key string
	// name is "required", "optional" for one that the cloud fills in, or empty if the type has no name.
	name string
	// id lists the attributes that make up the id. Without any, the cloud assigns it.
	id []string
	// unique lists the attributes that no two objects have alike.
	unique []string
	// singleton allows one object in the whole cloud.
	singleton bool
	// overwrites has a create take the place of the object that is in its way, where other types refuse.
	// A delete then removes whichever object is in that place.
	overwrites bool
	// resets has a deleted object read as one with no settings, and never as gone.
	resets bool
	// guarded refuses to delete an object while another holds its id.
	guarded bool
	// series has each create add a revision under the same id. The identity tells the revisions apart.
	series bool
	// freshARN gives each object an ARN of its own, although its id is made of its inputs.
	freshARN bool
}

// tempers has each type of the cloud, beside a real one that behaves like it.
var tempers = map[string]temper{
	// An EC2 instance.
	"server": {key: "zone"},
	// A target group.
	"network": {name: "optional", unique: []string{"name"}, guarded: true},
	// An S3 bucket.
	"bucket": {name: "required", id: []string{"name"}, unique: []string{"name"}},
	// A DNS record in its zone.
	"record": {name: "required", id: []string{"parent", "name"}, unique: []string{"parent", "name"}},
	// A NAT gateway, which holds an address that only one can hold.
	"gateway": {key: "address", unique: []string{"address"}},
	// An ECS task definition.
	"task": {key: "family", id: []string{"family"}, series: true},
	// A switch's VLAN.
	"vlan": {key: "vlan", id: []string{"vlan"}, unique: []string{"vlan"}, overwrites: true},
	// A bucket's policy.
	"policy": {
		key: "bucket", name: "required", id: []string{"bucket"}, unique: []string{"bucket"},
		overwrites: true, freshARN: true,
	},
	// A route, which gets a new id each time that it is put.
	"route": {key: "destination", unique: []string{"destination"}, overwrites: true},
	// An account's alias.
	"alias": {key: "alias", id: []string{"alias"}, singleton: true, overwrites: true},
	// An account's password policy.
	"setting": {id: []string{"account"}, singleton: true, overwrites: true, resets: true},
}

// values are the attributes of an object, by Terraform's names. An attribute that is null is absent.
type values = map[string]any

func text(v values, name string) string {
	if v[name] == nil {
		return ""
	}
	return fmt.Sprint(v[name])
}

func join(v values, names []string) string {
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = text(v, name)
	}
	return strings.Join(parts, "/")
}

// collide reports whether two objects with these values cannot exist side by side.
func (t temper) collide(a, b values) bool {
	return t.singleton || t.unique != nil && join(a, t.unique) == join(b, t.unique)
}

// addresses reports whether a request about the stored values reaches the object that has these.
func (t temper) addresses(stored, object values) bool {
	switch {
	case t.overwrites:
		return t.collide(stored, object)
	case t.series:
		return text(stored, "revision") == text(object, "revision")
	}
	return text(stored, "id") == text(object, "id")
}

// fixed lists the inputs that no update can change.
func (t temper) fixed() []string {
	names := []string{"mode", "parent"}
	if t.key != "" {
		names = append(names, t.key)
	}
	if t.name != "" {
		names = append(names, "name")
	}
	return names
}
