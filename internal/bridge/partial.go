package bridge

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// The outputs of a failed step reach the engine inside the error, which gRPC sends in base64 as a trailer.
// A trailer over 16 MiB closes the connection, and the results of all other calls in flight are lost with it.
const (
	maxOutputsInError = 10 << 20
	// maxShrunkState is far smaller, because outputs can be many times the size of their state.
	// Each secret, for example, is wrapped in an object of its own.
	maxShrunkState = 256 << 10
)

func fitsInError(outputs prop.Map) bool { return proto.Size(prop.Encode(outputs)) <= maxOutputsInError }

// partial fails a step and still has the engine record the object.
func (c *call) partial(object Object, err error) error {
	c.updateRecord(func(r *record) {
		r.failed = &object
		r.prior = nil
	})
	c.provider.records.live.Remove(c.urn)
	hasSecret := func(properties prop.Map) bool { return prop.HasSecret(convert.Visible(properties)) }
	if slices.ContainsFunc(c.given, hasSecret) {
		// The engine stores this error unencrypted, and the provider may quote too little of a secret to be recognized.
		c.provider.options.Log(Error, c.urn, err.Error())
		err = errNotStored
	}
	return &PartialError{Object: object, Err: err}
}

var errNotStored = errors.New("the provider's error is only printed, and not stored, since the resource has secrets")

// shrink returns the instance without its largest attributes, and tainted, since it is no longer whole.
func (c *call) shrink(instance lifecycle.Instance) lifecycle.Instance {
	instance.Value = withoutLargest(c.member.Schema.Type, instance.Value, maxShrunkState)
	instance.Tainted = true
	if len(instance.Private) > maxShrunkState {
		instance.Private = nil
	}
	return instance
}

// withoutLargest keeps the smallest attributes of an object, up to a total size in bytes. Ids and names are small.
func withoutLargest(t *tf.Type, object tf.Value, limit int) tf.Value {
	sizes := map[*tf.Attr]int{}
	for _, a := range t.Attrs {
		sizes[a] = len(tf.Encode(a.Type, tf.Get(object, a.Name)))
	}
	smallestFirst := slices.SortedStableFunc(slices.Values(t.Attrs), func(a, b *tf.Attr) int {
		return cmp.Compare(sizes[a], sizes[b])
	})
	kept := maps.Clone(object.(tf.Object))
	for _, a := range smallestFirst {
		limit -= sizes[a]
		if limit < 0 {
			tf.Put(kept, a.Name, a.Absent())
		}
	}
	return kept
}
