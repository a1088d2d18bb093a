package server

import (
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// The engine stores what Check returns, and hands just that to Diff, Create and Update.
// So write-only values leave Check as a placeholder, and wait here in memory.

// setAside keeps the write-only values among checked inputs, and returns the inputs to store.
func (r *request) setAside(inputs prop.Map) prop.Map {
	if r.member.Schema.WriteOnly {
		r.checked.Store(r.urn, inputs)
	}
	return r.withhold(inputs)
}

func (r *request) withhold(inputs prop.Map) prop.Map {
	if !r.member.Schema.WriteOnly {
		return inputs
	}
	return convert.Rewrite(r.member.Object, inputs, func(s convert.Slot) any {
		if s.Field.Attr.WriteOnly && s.Value != nil {
			return convert.Withheld
		}
		return s.Value
	})
}

// ignoredWriteOnly returns what stands for a value that the engine has overwritten with the placeholder. A required one
// stays, as an unknown, which is enough to plan an existing object. A new object must fail before the old one is deleted.
func (r *request) ignoredWriteOnly(s convert.Slot, olds prop.Map) any {
	r.warn(located(s.Path, "an update cannot send this write-only value: take it out of ignoreChanges, as a new value is no change anyway"))
	if s.Field.Attr.Required && s.Path.Get(olds) != nil {
		return s.Value
	}
	return nil
}

// restore puts the write-only values back into stored inputs. Those that Check has not seen count as unknown.
func (r *request) restore(inputs prop.Map) prop.Map {
	checked, _ := r.checked.Load(r.urn)
	if checked == nil {
		return inputs
	}
	return convert.Rewrite(r.member.Object, inputs, func(s convert.Slot) any {
		if plain, _ := prop.Unwrap(s.Value); s.Field.Attr.WriteOnly && plain == convert.Withheld && s.Path.Get(checked) != nil {
			return s.Path.Get(checked)
		}
		return s.Value
	})
}
