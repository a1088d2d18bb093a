package script

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// visitor sees one field of an object, beside the object at the same place in another tree.
type visitor func(f Field, name string, object, other Object, path Path)

// walk visits every field at every depth. Nothing has the same place as an item of a set, so it is paired with itself.
func (b Block) walk(object, other Object, path Path, visit visitor) {
	if object == nil {
		return
	}
	for name, f := range b {
		path := append(slices.Clone(path), name)
		visit(f, name, object, other, path)
		descend := func(item, otherItem any, steps ...any) {
			inner, _ := item.(Object)
			otherInner, _ := otherItem.(Object)
			f.fields.walk(inner, otherInner, slices.Concat(path, steps), visit)
		}
		switch f.nesting {
		case Single, Group:
			descend(object[name], other[name])
		case InMap:
			items, _ := object[name].(Object)
			others, _ := other[name].(Object)
			for key, item := range items {
				descend(item, others[key], Key(key))
			}
		case InList, InSet:
			items, _ := object[name].([]any)
			others, _ := other[name].([]any)
			if f.nesting == InSet {
				others = items
			}
			others = slices.Concat(others, make([]any, len(items)))
			for i, item := range items {
				descend(item, others[i], i)
			}
		}
	}
}

// plan accepts what is proposed, with defaults. If that is a change, computed values that are still null are unknown.
func (b Block) plan(call Call) (planned Object, replace []Path) {
	planned = clone(call.Proposed)
	b.walk(planned, call.Config, nil, func(f Field, name string, object, config Object, _ Path) {
		if f.writeOnly {
			delete(object, name)
		} else if f.fallback != nil && config[name] == nil {
			object[name] = fromValue(f.Type(), toValue(f.Type(), f.fallback))
		}
	})
	if reflect.DeepEqual(planned, call.Prior) {
		return planned, nil
	}
	b.walk(planned, call.Prior, nil, func(f Field, name string, object, prior Object, path Path) {
		if f.computed && object[name] == nil {
			object[name] = Unknown{}
		}
		if f.forceNew && call.Prior != nil && !reflect.DeepEqual(object[name], prior[name]) {
			replace = append(replace, path)
		}
	})
	return planned, replace
}

// apply makes up what the plan left unknown. The nth object to need that has the id "kn", the number n, and strings
// such as "url-n". Other types stay null.
func (p *Provider) apply(b Block, planned Object) Object {
	state, n := clone(planned), int64(0)
	b.walk(state, nil, nil, func(f Field, name string, object, _ Object, _ Path) {
		if object[name] != (Unknown{}) {
			return
		}
		if n == 0 {
			n = p.serial.Add(1)
		}
		switch {
		case f.Type().Is(tftypes.Number):
			object[name] = float64(n)
		case !f.Type().Is(tftypes.String):
			delete(object, name)
		case name == "id":
			object[name] = fmt.Sprint("k", n)
		default:
			object[name] = fmt.Sprint(name, "-", n)
		}
	})
	return state
}
