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

// limit is a timeout that the caller gives for one operation. The protocol has no field for it, so for
// the length of the call it is put where the provider looks for its own: timeouts { create = "5m0s" }.
type limit struct {
	operation string
	duration  time.Duration
	declared  *tf.Type // the schema's timeouts object, if that has the operation
	warn      func(Diagnostic)
}

func (c *Client) limit(operation string, duration time.Duration) limit {
	l := limit{operation: operation, duration: duration, warn: c.Warn}
	timeouts := c.Schema.Type.Attr(timeoutsAttr)
	if duration <= 0 || timeouts == nil || timeouts.Type.Kind != tf.KindObject {
		return l
	}
	if member := timeouts.Type.Attr(operation); member != nil && member.Type == tf.String {
		l.declared = timeouts.Type
	}
	return l
}

// ReadWithin is Read with a timeout, if that is not zero.
func (c *Client) ReadWithin(ctx context.Context, current Instance, timeout time.Duration) (Instance, error) {
	l := c.limit("read", timeout)
	read, err := c.Read(ctx, l.addTo(current))
	read.Value = l.removeFrom(read.Value, current.Value)
	return read, err
}

// addTo returns the instance with the limit in its value and in its private state.
func (l limit) addTo(i Instance) Instance {
	if l.duration <= 0 {
		return i
	}
	i.Value = l.addToValue(i.Value)
	private, _ := tf.ParseJSON(i.Private)
	timeouts, isSDKv2 := tf.GetJSON(private, sdkTimeouts).(tf.JSONObject)
	switch {
	case isSDKv2:
		timeouts[l.operation] = l.duration
		i.Private, _ = json.Marshal(private)
	case l.declared == nil && l.warn != nil:
		text := "the provider takes no " + l.operation + " timeout for this resource, so the one given has no effect"
		l.warn(Diagnostic{Text: text})
	}
	return i
}

func (l limit) addToValue(v tf.Value) tf.Value {
	if l.declared == nil {
		return v
	}
	timeouts, ok := tf.Get(v, timeoutsAttr).(tf.Object)
	if !ok {
		timeouts = l.declared.Blank()
	}
	return with(v, timeoutsAttr, with(timeouts, l.operation, l.duration.String()))
}

// removeFrom gives a result its original timeouts back. Otherwise the next plan would see the limit as a change.
func (l limit) removeFrom(result, original tf.Value) tf.Value {
	if l.declared == nil || result == nil {
		return result
	}
	timeouts := tf.Get(original, timeoutsAttr)
	if !tf.IsKnown(timeouts) {
		return result
	}
	return with(result, timeoutsAttr, timeouts)
}

// with returns a copy of an object in which one attribute is set.
func with(object tf.Value, name string, v tf.Value) tf.Value {
	o := maps.Clone(object.(tf.Object))
	tf.Put(o, name, v)
	return o
}
