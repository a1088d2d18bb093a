package convert

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

func attr(name string, t *tf.Type) *tf.Attr {
	return &tf.Attr{Name: name, Type: t, Form: tf.Plain, Optional: true}
}

func block(name string, kind tf.Kind, maxItems int, attrs ...*tf.Attr) *tf.Attr {
	return &tf.Attr{Name: name, Type: &tf.Type{Kind: kind, Elem: tf.NewObject(attrs)}, Form: tf.Block, Optional: true, MaxItems: maxItems}
}

var cart = tf.NewObject([]*tf.Attr{
	{Name: "id", Type: tf.String, Form: tf.Plain, Optional: true, Computed: true},
	attr("note", tf.String), attr("serial", tf.Number), attr("body", tf.Any),
	attr("labels", &tf.Type{Kind: tf.KindMap, Elem: tf.String}),
	attr("rule", &tf.Type{Kind: tf.KindList, Elem: tf.String}),
	block("limit", tf.KindList, 1, attr("max_qty", tf.Number)),
	block("port", tf.KindSet, 0, attr("number", tf.Number), attr("host", tf.String)),
})

func parse(text []byte) (prop.Map, error) {
	var s structpb.Struct
	if err := s.UnmarshalJSON(text); err != nil {
		return nil, err
	}
	return prop.Decode(&s)
}

func mustParse(t *testing.T, text string) prop.Map {
	t.Helper()
	m, err := parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func asTree(t *testing.T, v any) any {
	t.Helper()
	text, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	tree, _ := tf.ParseJSON(text)
	return tree
}

// The samples stand for stacks that people have. They are never edited: every later release must open them.
func TestStoredSamplesOpen(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.json")
	if len(files) == 0 {
		t.Fatal("no samples")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			var sample struct {
				Outputs, Stored json.RawMessage
			}
			text, err := os.ReadFile(file)
			if err != nil || json.Unmarshal(text, &sample) != nil {
				t.Fatal("unreadable sample", err)
			}
			// A release far in the future, whose schema is of no help.
			stored, _, err := new(Converter).State(box(tf.NewObject(nil), 99, nil), "c1", mustParse(t, string(sample.Outputs)))
			if err != nil {
				t.Fatal(err)
			}
			opened := asTree(t, stored).(tf.JSONObject)
			delete(opened, "IsOwn") // No stack stores it: the bridge works it out.
			if diff := cmp.Diff(asTree(t, sample.Stored), tf.JSON(opened)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAnEditWinsOverTheIncumbentsDelta(t *testing.T) {
	const delta = `"__pulumi_raw_state_delta": {"obj": {"renamed": {"rules": "rule"}, "ps": {
		"note": {"replace": {"raw": null}},
		"body": {"replace": {"raw": {"type": ["set", "string"], "value": ["a"]}}},
		"limit": {"plu": {"i": {"obj": {}}}}}}}`
	for outputs, want := range map[string]string{
		`"body": ["a"]`:                   `{"body":{"type":["set","string"],"value":["a"]},"id":"c1","limit":[],"note":null}`,
		`"body": ["b"], "note": "edited"`: `{"body":{"type":["tuple",["string"]],"value":["b"]},"id":"c1","limit":[],"note":"edited"}`,
		`"body": ["a"], "labels": {"newKey": "x"}, "limit": {"maxQty": 2}`: `{"body":{"type":["set","string"],"value":["a"]},` +
			`"id":"c1","labels":{"newKey":"x"},"limit":[{"max_qty":2}],"note":null}`,
	} {
		stored, _, err := new(Converter).State(box(cart, 0, nil), "c1", mustParse(t, "{"+outputs+","+delta+"}"))
		if got, _ := json.Marshal(stored.State); err != nil || string(got) != want {
			t.Errorf("%s:\n got %s (%v)\nwant %s", outputs, got, err, want)
		}
	}
}

func TestUnreadableBookkeepingIsRefused(t *testing.T) {
	for outputs, want := range map[string]string{
		`{"__trestle": "{\"v\":2}"}`:                   "newer Trestle",
		`{"__trestle": "{"}`:                           "__trestle is damaged",
		`{"__meta": "{\"schema_version\":\"x\"}"}`:     "__meta is damaged",
		`{"__meta": "{\"private_state\":\"not 64\"}"}`: "__meta is damaged",
	} {
		if _, _, err := new(Converter).State(box(cart, 0, nil), "c1", mustParse(t, outputs)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", outputs, err, want)
		}
	}
}

func TestASetKeepsItsStoredOrderUntilItChanges(t *testing.T) {
	m := box(cart, 0, nil)
	ports := func(numbers ...float64) prop.Map {
		items := []any{}
		for _, n := range numbers {
			items = append(items, prop.Map{"number": n})
		}
		return prop.Map{"ports": items}
	}
	state, _ := new(Converter).Config(m.Object, ports(2, 3, 1))
	for _, c := range []struct{ old, want prop.Map }{{ports(3, 1, 2), ports(3, 1, 2)}, {ports(3, 1), ports(1, 2, 3)}, {nil, ports(1, 2, 3)}} {
		got := Visible(new(Converter).Outputs(m, Record{Instance: lifecycle.Instance{Value: state}, Old: c.old}))
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("after %v: %s", c.old, diff)
		}
	}
}

func FuzzStoredState(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.json")
	for _, file := range files {
		var sample struct{ Outputs json.RawMessage }
		text, _ := os.ReadFile(file)
		_ = json.Unmarshal(text, &sample)
		f.Add([]byte(sample.Outputs))
	}
	f.Add([]byte(`{"limit": [[{"maxQty": [1]}]], "ports": {"host": {}}, "labels": [], "__trestle": "{\"f\":{\"limit\":null,\"ports\":{\"s\":\"1tmd\"}}}"}`))
	members := []*mapping.Member{box(cart, 0, nil), box(cart, 2, &mapping.Rule{SDKv2: true})}
	f.Fuzz(func(t *testing.T, text []byte) {
		outputs, err := parse(text)
		if err != nil {
			return
		}
		for _, m := range members {
			// The same tree may also arrive as inputs, or as the old side of a refresh.
			config, _ := new(Converter).Config(m.Object, outputs)
			if _, err := tf.Decode(cart, tf.Encode(cart, config)); err != nil {
				t.Fatalf("made a config that does not fit its schema: %v", err)
			}
			shown := new(Converter).ToPulumi(m.Object, config, outputs)
			prop.Encode(Follow(m.Object, outputs, outputs, shown))
			if stored, _, err := new(Converter).State(m, "c1", outputs); err == nil {
				if _, err := json.Marshal(stored.State); err != nil {
					t.Fatalf("made a state that is no JSON: %v", err)
				}
			}
		}
	})
}
