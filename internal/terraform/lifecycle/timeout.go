package lifecycle

import (
	"context"
	"encoding/json"
	"maps"
	"time"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

const (
	timeoutsAttr = "timeouts"
	// sdkTimeouts is the key under which SDKv2 keeps timeouts, in nanoseconds, in its private state.
	sdkTimeouts = "e2bfb730-ecaa-11e6-8f88-34363bc7c4c0"
)

// limit is a timeout that the config does not state. The protocol has no field for one,
// so for the length of a call it is put where the provider looks for its own.
type limit struct {
	operation string
	duration  time.Duration
	declared  *tf.Type // the schema's timeouts object, if that has the operation
	warn      func(Diagnostic)
}

func (m *Member) limit(operation string, duration time.Duration) limit {
	l := limit{operation: operation, duration: duration, warn: m.Warn}
	if a := m.Schema.Type.Attr(timeoutsAttr); a != nil && duration > 0 && a.Type.Kind == tf.KindObject {
		if member := a.Type.Attr(operation); member != nil && member.Type == tf.String {
			l.declared = a.Type
		}
	}
	return l
}

// ReadWithin is Read with a timeout, if that is not zero.
func (m *Member) ReadWithin(ctx context.Context, current Instance, timeout time.Duration) (Instance, error) {
	l := m.limit("read", timeout)
	read, err := m.Read(ctx, l.on(current))
	read.Value = l.undo(read.Value, current.Value)
	return read, err
}

// on returns the instance with the limit in its value and in its private state.
func (l limit) on(i Instance) Instance {
	if l.duration <= 0 {
		return i
	}
	i.Value = l.in(i.Value)
	private, _ := tf.ParseJSON(i.Private)
	if timeouts, ok := tf.Get(private, sdkTimeouts).(tf.Object); ok {
		timeouts[l.operation] = l.duration
		i.Private, _ = json.Marshal(private)
	} else if l.declared == nil && l.warn != nil {
		l.warn(Diagnostic{Text: "the provider takes no " + l.operation + " timeout for this resource, so the one given has no effect"})
	}
	return i
}

func (l limit) in(v tf.Value) tf.Value {
	if l.declared == nil {
		return v
	}
	timeouts, ok := tf.Get(v, timeoutsAttr).(tf.Object)
	if !ok {
		timeouts = l.declared.Blank()
	}
	return with(v, timeoutsAttr, with(timeouts, l.operation, l.duration.String()))
}

// undo takes the limit out of a result, lest the next plan see it as a change.
func (l limit) undo(result, original tf.Value) tf.Value {
	if l.declared == nil || result == nil {
		return result
	}
	timeouts := tf.Get(original, timeoutsAttr)
	if !tf.IsKnown(timeouts) {
		return result
	}
	return with(result, timeoutsAttr, timeouts)
}

func with(object tf.Value, name string, v tf.Value) tf.Value {
	o := maps.Clone(object.(tf.Object))
	tf.Put(o, name, v)
	return o
}
