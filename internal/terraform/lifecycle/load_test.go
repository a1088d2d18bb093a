package lifecycle

import (
	"encoding/json"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

func TestWhenTheProviderIsAskedToUpgrade(t *testing.T) {
	own := func(state tf.JSONObject) Stored { return Stored{State: state, Version: 1, IsOwn: true} }
	plain := tf.JSONObject{"id": "stored", "size": one}
	for name, c := range map[string]struct {
		stored     Stored
		hasDynamic bool
		isAsked    bool
	}{
		"this release wrote the state":  {stored: own(plain)},
		"something else did":            {stored: Stored{State: plain, Version: 1}, isAsked: true},
		"it is of an older version":     {stored: Stored{State: plain, IsOwn: true}, isAsked: true},
		"the schema has a dynamic type": {stored: own(plain), hasDynamic: true, isAsked: true},
		"a fraction":                    {stored: own(tf.JSONObject{"size": json.Number("0.1")}), isAsked: true},
		"a number that no float holds": {
			stored: own(tf.JSONObject{"steps": []any{tf.JSONObject{"port": json.Number("9007199254740993")}}}), isAsked: true,
		},
		"an edit that does not fit":   {stored: own(tf.JSONObject{"size": "1"}), isAsked: true},
		"an edit of a write-only one": {stored: own(tf.JSONObject{"token": "t"}), isAsked: true},
	} {
		client := fakeBox(t, func(reply proto.Message) error {
			reply.(*wire.ValueReply).Value = encode(boxOf, obj{"id": "upgraded"})
			return nil
		})
		client.Schema.Version, client.Schema.Dynamic, client.Schema.WriteOnly = 1, c.hasDynamic, true
		loaded, err := client.Load(t.Context(), c.stored)
		want := obj{"id": "stored", "size": one, "steps": list{}, "rules": list{}}
		if c.isAsked {
			want = obj{"id": "upgraded", "steps": list{}, "rules": list{}}
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		same(t, name, loaded.Value, want)
	}
}
