package lifecycle

import (
	"encoding/json"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

func createPlan() *Plan {
	return &Plan{Action: Create, Config: obj{"size": one}, Planned: Instance{Value: obj{"id": unknown, "size": one}}}
}

func TestLost3DamagedReplyToACreate(t *testing.T) {
	var deep any = "x"
	for range 250 {
		deep = list{deep}
	}
	whole := tf.Encode(boxOf, obj{"id": "k1", "size": one})
	asJSON := func(text string) *wire.Value { return &wire.Value{Json: []byte(text)} }
	kept := obj{"id": "k1", "size": one}
	for name, c := range map[string]struct {
		state    *wire.Value
		fails    error
		want     tf.Value
		mayExist bool
	}{
		"too deep":          {state: encode(boxOf, obj{"body": tf.NewDynamic(tf.Any, deep), "id": "k1", "size": one}), want: kept},
		"a huge number":     {state: encode(boxOf, obj{"id": "k1", "size": json.Number("1e1500")}), want: kept},
		"a wrong type":      {state: encode(boxOf, obj{"id": "k1", "size": true}), want: kept},
		"cut after the id":  {state: &wire.Value{Msgpack: whole[:20]}, want: kept},
		"cut before the id": {state: &wire.Value{Msgpack: whole[:9]}, want: obj{"size": one}, mayExist: true},
		"JSON cut short":    {state: asJSON(`{"id":"k1","si`), want: kept},
		"an unknown id":     {state: encode(boxOf, obj{"id": unknown}), want: obj{}, mayExist: true},
		"nothing readable":  {state: asJSON("?"), mayExist: true},
		"no object":         {mayExist: true},
		"no answer":         {fails: errors.New("broken pipe"), mayExist: true},
	} {
		box := fakeBox(t, func(reply proto.Message) error {
			reply.(*wire.ApplyReply).State = c.state
			return c.fails
		})
		created, err := box.Apply(t.Context(), createPlan(), 0)
		same(t, name, created.Value, c.want)
		mayExist := err != nil && strings.Contains(err.Error(), "may exist")
		if err == nil || mayExist != c.mayExist || created.Tainted != (c.want != nil) {
			t.Errorf("%s: tainted is %t, and the error: %v", name, created.Tainted, err)
		}
	}
}

func TestLost4NoWriteStartsAfterStop(t *testing.T) {
	box := fakeBox(t, func(reply proto.Message) error {
		t.Errorf("the provider was asked for a %T", reply)
		return nil
	})
	box.core.Stop(t.Context())
	_, applyErr := box.Apply(t.Context(), createPlan(), 0)
	deleteErr := box.Delete(t.Context(), Instance{Value: obj{}}, 0)
	for _, err := range []error{applyErr, deleteErr, box.InvokeAction(t.Context(), obj{}, nil)} {
		if !errors.Is(err, ErrStopped) {
			t.Errorf("got %v", err)
		}
	}
}

func TestLost4AnApplyThatMissesTheStopIsToldAgain(t *testing.T) {
	var stops atomic.Int64
	var box *Client
	box = fakeBox(t, func(reply proto.Message) error {
		if _, isStop := reply.(*wire.Empty); isStop {
			stops.Add(1)
			return nil
		}
		box.core.Stop(t.Context()) // It overtakes this apply.
		for deadline := time.Now().Add(10 * time.Second); stops.Load() < 2 && time.Now().Before(deadline); {
			time.Sleep(10 * time.Millisecond)
		}
		return nil
	})
	if _, err := box.Apply(t.Context(), createPlan(), 0); err == nil || stops.Load() < 2 {
		t.Errorf("the provider was told to stop %d times, and the apply gave %v", stops.Load(), err)
	}
}

func TestFail6ImportTakesTheObjectOfTheWantedType(t *testing.T) {
	for types, want := range map[string]tf.Value{
		"demo_rule demo_box demo_rule": obj{"id": "demo_box"},
		"demo_box demo_box":            nil,
		"demo_rule":                    nil,
	} {
		box := fakeBox(t, func(reply proto.Message) error {
			r := reply.(*wire.ImportReply)
			for name := range strings.FieldsSeq(types) {
				r.Imported = append(r.Imported, &wire.Imported{Type: name, State: encode(boxOf, obj{"id": name})})
			}
			return nil
		})
		stub, err := box.ImportStub(t.Context(), "k1")
		same(t, types, stub.Value, want)
		if (err == nil) != (want != nil) {
			t.Errorf("%s: got %v", types, err)
		}
	}
}
