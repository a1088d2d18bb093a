package bridge

import (
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// The engine stores what Check returns, and hands just that to Diff, Create and Update.
// So a write-only value leaves Check as a placeholder, and waits in the resource's record.

// keepWriteOnly keeps the write-only values among checked inputs for later, and returns the inputs to store.
func (c *call) keepWriteOnly(inputs prop.Map) prop.Map {
	if c.member.Schema.WriteOnly {
		c.updateRecord(func(r *record) { r.checked = inputs })
	}
	return WithoutWriteOnly(c.member, inputs)
}

// WithoutWriteOnly puts the placeholder in place of each write-only value, as a stack must hold the inputs.
func WithoutWriteOnly(member *mapping.Member, inputs prop.Map) prop.Map {
	if !member.Schema.WriteOnly {
		return inputs
	}
	return convert.Rewrite(member.Object, inputs, func(s convert.Slot) any {
		if s.Field.Attr.WriteOnly && s.Value != nil {
			return convert.WriteOnlyPlaceholder
		}
		return s.Value
	})
}

// withWriteOnly puts the write-only values back into stored inputs. Those that Check has not seen count as unknown.
func (c *call) withWriteOnly(inputs prop.Map) prop.Map {
	checked := c.record().checked
	if checked == nil {
		return inputs
	}
	return convert.Rewrite(c.member.Object, inputs, func(s convert.Slot) any {
		plain, _ := prop.Unwrap(s.Value)
		if s.Field.Attr.WriteOnly && plain == convert.WriteOnlyPlaceholder && s.Path.Get(checked) != nil {
			return s.Path.Get(checked)
		}
		return s.Value
	})
}

// ignoredWriteOnly returns the value for a write-only input under ignoreChanges. The engine has
// replaced the program's value with the stored placeholder, so the real value is not to be had.
//
// A required input of an existing object keeps the placeholder, which is enough for a plan. Otherwise the input
// becomes null. A replacement that requires it then fails its Check, before the old object is deleted.
func (c *call) ignoredWriteOnly(s convert.Slot, oldInputs prop.Map) any {
	c.warn(located(s.Path, "an update cannot send this write-only value: "+
		"take it out of ignoreChanges, as a new value is no change anyway"))
	if s.Field.Attr.Required && s.Path.Get(oldInputs) != nil {
		return s.Value
	}
	return nil
}
