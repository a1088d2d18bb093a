package convert

import (
	"encoding/json"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// oneResource is a provider with the one resource demo_box.
type oneResource struct{ schema *upstream.Schema }

func (oneResource) Names(class upstream.Class) []string {
	if class == upstream.Resource {
		return []string{"demo_box"}
	}
	return nil
}

func (c oneResource) Schema(class upstream.Class, _ string) (*upstream.Schema, error) {
	if class == upstream.Resource {
		return c.schema, nil
	}
	return nil, nil
}

func box(t *tf.Type, version int64, rule *mapping.Rule) *mapping.Member {
	file := &mapping.File{Name: "demo", Resources: map[string]*mapping.Rule{"demo_box": rule}}
	p, err := mapping.New(file, oneResource{&upstream.Schema{Type: t, Version: version}})
	if err != nil {
		panic(err)
	}
	m, err := p.Member(p.Entries[0])
	if err != nil {
		panic(err)
	}
	return m
}

// Names that pluralise, clash, or lose something in camel case.
var awkwardNames = []string{"rule", "rules", "ip_4_cidr", "a__b", "a_b", "URL_path", "_x", "status", "urn", "pulumi", "t0", "value", "type"}

func genObject(t *rapid.T, depth int, declared bool) *tf.Type {
	var attrs []*tf.Attr
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(awkwardNames), 0, 4, rapid.ID).Draw(t, "names") {
		a := tf.NewBareAttr(name, nil)
		switch {
		case declared && depth > 0 && rapid.Bool().Draw(t, "block"):
			a.Form, a.Type = tf.Block, genObject(t, depth-1, true)
			if kind := rapid.SampledFrom([]tf.Kind{tf.KindObject, tf.KindList, tf.KindSet, tf.KindMap}).Draw(t, "nesting"); kind != tf.KindObject {
				a.Type, a.MaxItems = &tf.Type{Kind: kind, Elem: a.Type}, rapid.IntRange(0, 1).Draw(t, "max")
			}
		case declared:
			a.Form, a.Sensitive = tf.Plain, rapid.Bool().Draw(t, "sensitive")
			fallthrough
		default:
			a.Type = genType(t, depth, declared)
		}
		attrs = append(attrs, a)
	}
	return tf.NewObject(attrs)
}

func genType(t *rapid.T, depth int, mayBeDynamic bool) *tf.Type {
	kind := tf.Kind(rapid.IntRange(0, int(tf.KindObject)).Draw(t, "kind"))
	switch {
	case kind == tf.KindDynamic && mayBeDynamic:
		return tf.Any
	case kind <= tf.KindDynamic || depth == 0:
		return []*tf.Type{tf.String, tf.Number, tf.Bool}[kind%3]
	case kind == tf.KindObject:
		return genObject(t, depth-1, false)
	case kind == tf.KindTuple:
		return &tf.Type{Kind: kind, Attrs: []*tf.Attr{tf.NewBareAttr("t0", genType(t, depth-1, false)), tf.NewBareAttr("t1", genType(t, depth-1, false))}}
	}
	return &tf.Type{Kind: kind, Elem: genType(t, depth-1, false)}
}

func genValue(t *rapid.T, of *tf.Type, nullable bool) tf.Value {
	if nullable && rapid.IntRange(0, 5).Draw(t, "null") == 0 {
		return nil
	}
	return genPresent(t, of, true)
}

func genPresent(t *rapid.T, of *tf.Type, nullItems bool) tf.Value {
	switch of.Kind {
	case tf.KindString:
		return rapid.SampledFrom([]string{"", "a", "true", "7", "é\n\"q\""}).Draw(t, "string")
	case tf.KindNumber:
		return rapid.SampledFrom([]json.Number{"0", "-3", "0.1", "2.5", "9007199254740992", "9007199254740993", "0.12345678901234567890123"}).Draw(t, "number")
	case tf.KindBool:
		return rapid.Bool().Draw(t, "bool")
	case tf.KindDynamic:
		actual := genType(t, 2, false)
		return tf.NewDynamic(actual, genPresent(t, actual, true))
	case tf.KindTuple:
		return tf.List{genValue(t, of.Item(0), true), genValue(t, of.Item(1), true)}
	case tf.KindObject:
		o := tf.Object{}
		for _, a := range of.Attrs {
			if a.IsBlock() && a.Type.Kind != tf.KindObject {
				o[a.Name] = genPresent(t, a.Type, false)
			} else {
				tf.Put(o, a.Name, genValue(t, a.Type, true))
			}
		}
		return o
	case tf.KindMap:
		o := tf.Object{}
		for _, key := range rapid.SliceOfN(rapid.SampledFrom([]string{"snake_key", "camelKey", "a.b", `q"r`, "*", "__x", ""}), 0, 3).Draw(t, "keys") {
			o[key] = genValue(t, of.Elem, nullItems)
		}
		return o
	}
	items := make(tf.List, rapid.IntRange(0, 3).Draw(t, "length"))
	for i := range items {
		items[i] = genValue(t, of.Elem, nullItems)
	}
	return tf.NewSequence(of, items)
}

func spell(t *tf.Type, v tf.Value) string {
	text, _ := json.Marshal(tf.ToJSON(t, v))
	return string(text)
}

func overTheWire(t rapid.TB, m prop.Map) prop.Map {
	m, err := prop.Decode(prop.Encode(m))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func restored(t rapid.TB, m *mapping.Member, of *tf.Type, outputs prop.Map) tf.Value {
	stored, _, err := new(Converter).State(m, "id", outputs)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := json.Marshal(stored.State)
	tree, _ := tf.ParseJSON(text)
	v, err := tf.FromJSON(of, tree)
	if err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return v
}

func TestValuesSurviveBothEncodings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		of := genObject(t, 3, true)
		want := genPresent(t, of, true)
		fromWire, err := tf.Decode(of, tf.Encode(of, want))
		tree, _ := tf.ParseJSON([]byte(spell(of, want)))
		fromFile, fileErr := tf.FromJSON(of, tree)
		if err != nil || fileErr != nil || !tf.Equal(fromWire, want) || !tf.Equal(fromFile, want) {
			t.Fatalf("%s came back as %s (%v) and %s (%v)", spell(of, want), spell(of, fromWire), err, spell(of, fromFile), fileErr)
		}
	})
}

func TestStateSurvivesAStack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		of := genObject(t, 3, true)
		want := genPresent(t, of, true)
		m := box(of, 0, nil)
		outputs := overTheWire(t, new(Converter).Outputs(m, Record{Instance: lifecycle.Instance{Value: want}}))
		// The provider's next release has nothing in common with this one, so only the bookkeeping can help.
		for _, reader := range []*mapping.Member{m, box(genObject(t, 1, true), 1, nil)} {
			if got := restored(t, reader, of, outputs); !tf.Equal(got, want) {
				t.Fatalf("at version %d\n%s came back as\n%s from\n%v", reader.Schema.Version, spell(of, want), spell(of, got), outputs)
			}
		}
	})
}

func TestPrivateBytesSurviveBothLayouts(t *testing.T) {
	for _, sdkv2 := range []bool{false, true} {
		for private, wantSecret := range map[string]bool{
			"": false, "null": false, `{"schema_version":"2"}`: false, "\xff\x00": true, `{"b":1, "a":2}`: true, `{"private_state":"x"}`: true,
		} {
			t.Run(fmt.Sprint(sdkv2, private), func(t *testing.T) {
				m := box(tf.NewObject(nil), 2, &mapping.Rule{SDKv2: sdkv2})
				outputs := overTheWire(t, new(Converter).Outputs(m, Record{Instance: lifecycle.Instance{Value: tf.Object{}, Private: []byte(private)}}))
				stored, _, err := new(Converter).State(m, "id", outputs)
				if err != nil || string(stored.Private) != private || stored.Version != 2 {
					t.Errorf("got %q at version %d, error %v", stored.Private, stored.Version, err)
				}
				if _, secret := outputs[metaKey].(prop.Secret); secret != wantSecret {
					t.Errorf("%s is secret: %v", metaKey, secret)
				}
			})
		}
	}
}
