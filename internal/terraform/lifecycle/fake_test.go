package lifecycle

import (
	"context"
	"encoding/json"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

type (
	obj  = tf.Object
	list = tf.List
)

const one, two = json.Number("1"), json.Number("2")

var (
	unknown = tf.Unknown{}
	ruleOf  = tf.NewObject([]*tf.Attr{
		{Name: "port", Type: tf.Number, Form: tf.Plain, Optional: true, Computed: true},
		{Name: "note", Type: tf.String, Form: tf.Plain, Optional: true},
		{Name: "id", Type: tf.String, Form: tf.Plain, Computed: true},
	})
	textMap = &tf.Type{Kind: tf.KindMap, Elem: tf.String}
	boxOf   = tf.NewObject([]*tf.Attr{
		{Name: "id", Type: tf.String, Form: tf.Plain, Computed: true},
		{Name: "size", Type: tf.Number, Form: tf.Plain, Optional: true},
		{Name: "body", Type: tf.Any, Form: tf.Plain, Optional: true},
		{Name: "token", Type: tf.String, Form: tf.Plain, Optional: true, WriteOnly: true},
		{Name: "tags", Type: textMap, Form: tf.Plain, Optional: true},
		{Name: "labels", Type: textMap, Form: tf.Plain, Optional: true, Computed: true},
		{Name: "zones", Type: &tf.Type{Kind: tf.KindList, Elem: tf.String}, Form: tf.Plain, Optional: true},
		{Name: "steps", Type: &tf.Type{Kind: tf.KindList, Elem: ruleOf}, Form: tf.Block, Optional: true},
		{Name: "rules", Type: &tf.Type{Kind: tf.KindSet, Elem: ruleOf}, Form: tf.Block, Optional: true},
	})
)

// fake is a provider that answers every call but those for its schema with one function.
type fake struct {
	grpc.ClientConnInterface
	answer func(reply proto.Message) error
}

func (f fake) Invoke(_ context.Context, _ string, _, reply any, _ ...grpc.CallOption) error {
	switch reply.(type) {
	case *wire.SchemaReply, *wire.IdentitySchemasReply:
		return nil
	}
	return f.answer(reply.(proto.Message))
}

func fakeBox(t *testing.T, answer func(reply proto.Message) error) *Client {
	t.Helper()
	provider, err := upstream.Open(t.Context(), func(context.Context) (*upstream.Conn, error) {
		return &upstream.Conn{GRPC: fake{answer: answer}, Protocol: 6, Close: func() {}}, nil
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(provider.Close)
	return &Client{Name: "demo_box", Schema: &upstream.Schema{Type: boxOf}, core: &Core{Upstream: provider}}
}

func same(t *testing.T, name string, got, want tf.Value) {
	t.Helper()
	if !tf.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", name, got, want)
	}
}
