package sim

import (
	"fmt"
	"maps"
	"slices"
)

// object is one thing in the cloud.
type object struct {
	// serial tells the object from every other that has ever existed.
	serial int
	typ    string
	// values has what a read shows, and beside that the "password" and the "content" that were received.
	// It is never changed in place, so that copies of an object may share it.
	values values
	// unfinished is left by a create that failed halfway. No read shows it and no update mends it.
	unfinished bool
}

func (o object) label() string { return text(o.values, "label") }

// event is a write that the provider asked of the cloud.
type event struct {
	op string // "create", "update" or "delete"
	// object is the one that the write reached, as the write left it. For a write that had no effect, it is as it was.
	object object
	// overwrote is the serial of the object whose place a create took.
	overwrote int
	// done says that the write had an effect, and failed that the provider reported no success. Both can be true.
	done, failed bool
	// unanswered says that the provider's reply was lost.
	unanswered bool
	// replacedBefore says that a failed delete was for an old object whose replacement had been created.
	replacedBefore bool
	// unreadable says that the run spoilt a read or was interrupted, so the plugin may not have seen the effect.
	unreadable bool
	// calledHalfMade says that the run told the user of a half-made object, and how to replace it.
	calledHalfMade bool
	// calledDamaged says that the run told the user to refresh an object whose replacement --replace had asked for.
	calledDamaged bool
	// refreshed says that the run had --refresh.
	refreshed bool
}

// cloud holds the objects, and a log of the writes to them.
type cloud struct {
	objects []object
	log     []event
	serial  int
	// unguarded stands for a user who detaches what holds an object, as the cloud's error tells them to.
	unguarded bool
}

// The cloud's refusals.
const (
	alreadyExists = "already exists"
	inUse         = "is in use: detach what holds it"
	notFound      = "was not found"
)

func (c *cloud) clone() *cloud {
	copied := *c
	copied.objects = slices.Clone(c.objects)
	copied.log = slices.Clone(c.log)
	return &copied
}

// first returns the first object of the type whose values match, or nil.
func (c *cloud) first(typ string, matches func(values) bool) *object {
	i := slices.IndexFunc(c.objects, func(o object) bool { return o.typ == typ && matches(o.values) })
	if i < 0 {
		return nil
	}
	return &c.objects[i]
}

// find returns the object that a request about the stored values reaches, or nil.
func (c *cloud) find(typ string, stored values) *object {
	return c.first(typ, func(v values) bool { return tempers[typ].addresses(stored, v) })
}

func (c *cloud) withID(typ, id string) *object {
	return c.first(typ, func(v values) bool { return v["id"] == id })
}

// obstacle returns the object that is in the way of a new one with these values, or nil.
func (c *cloud) obstacle(typ string, wanted values) *object {
	return c.first(typ, func(v values) bool { return tempers[typ].collide(wanted, v) })
}

func (c *cloud) has(serial int) bool {
	return slices.ContainsFunc(c.objects, func(o object) bool { return o.serial == serial })
}

func (c *cloud) remove(serial int) {
	c.objects = slices.DeleteFunc(c.objects, func(o object) bool { return o.serial == serial })
}

// create makes an object. It also returns the serial of the one that it overwrote, if any.
func (c *cloud) create(typ string, given values, unfinished bool) (made object, overwrote int, err error) {
	c.serial++
	made = object{serial: c.serial, typ: typ, values: assign(typ, given, c.serial), unfinished: unfinished}
	if obstacle := c.obstacle(typ, made.values); obstacle != nil {
		if !tempers[typ].overwrites {
			return made, 0, fmt.Errorf("the %s %s", typ, alreadyExists)
		}
		overwrote = obstacle.serial
		c.remove(overwrote)
	}
	c.objects = append(c.objects, made)
	return made, overwrote, nil
}

// assign adds what the cloud chooses for a new object.
func assign(typ string, given values, serial int) values {
	t := tempers[typ]
	v := maps.Clone(given)
	if t.name != "" && v["name"] == nil {
		v["name"] = fmt.Sprint("assigned-", serial)
	}
	switch {
	case t.resets:
		v["id"] = t.id[0]
	case t.id != nil:
		v["id"] = join(v, t.id)
	default:
		v["id"] = fmt.Sprint(typ, "-", serial)
	}
	v["arn"] = fmt.Sprint("arn:", v["id"])
	if t.series || t.freshARN {
		v["arn"] = fmt.Sprint(v["arn"], ":", serial)
	}
	if t.series {
		v["revision"] = float64(serial)
	}
	v["etag"] = etag(v)
	return v
}

// blank is what a type that resets has in place of an object.
func blank(typ, label string) *object {
	return &object{typ: typ, values: assign(typ, values{"label": label}, 0)}
}

// etag is an output that an update can change.
func etag(v values) string { return "etag-" + text(v, "size") }

// set changes some of an object's values. Nil removes one.
func (o *object) set(changes values) {
	o.values = maps.Clone(o.values)
	maps.Copy(o.values, changes)
	maps.DeleteFunc(o.values, func(_ string, v any) bool { return v == nil })
	o.values["etag"] = etag(o.values)
}

// delete removes an object, unless the cloud refuses.
func (c *cloud) delete(o object) error {
	holds := func(other object) bool {
		return other.values["parent"] == o.values["id"] || other.values["link"] == o.values["id"]
	}
	if tempers[o.typ].guarded && !c.unguarded && slices.ContainsFunc(c.objects, holds) {
		return fmt.Errorf("the %s %s", o.typ, inUse)
	}
	c.remove(o.serial)
	return nil
}

// lastEvent returns the latest event that matches, or the zero event.
func (c *cloud) lastEvent(matches func(event) bool) event {
	for _, e := range slices.Backward(c.log) {
		if matches(e) {
			return e
		}
	}
	return event{}
}
