package tf

import (
	"encoding/json"
	"strings"
	"testing"
)

func mustType(t testing.TB, text string) *Type {
	t.Helper()
	parsed, err := ParseType([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]json.Number{
		"007": "7", "-0.0": "0", "+1.50": "1.5", "1e3": "1000", "12E-3": "0.012",
		"18446744073709551615": "18446744073709551615", "0.12345678901234567890123": "0.12345678901234567890123",
		"": "", "1 000": "", "0x10": "", "1_000": "", "Inf": "", "NaN": "",
		"1e999999999": "", strings.Repeat("9", 2000): "",
	} {
		if got, err := ParseNumber(text); got != want || (err != nil) != (want == "") {
			t.Errorf("%.30q: got %q (%v), want %q", text, got, err, want)
		}
	}
}

func TestSetsAreOrderedAndOnlyKnownElementsMerge(t *testing.T) {
	n := func(text string) json.Number { return json.Number(text) }
	got := NewSet(Number, List{nil, n("10"), Unknown{}, n("9"), Unknown{}, n("10")})
	want := List{n("9"), n("10"), Unknown{}, Unknown{}, nil}
	if !Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMixedBlocksTravelAsTuples(t *testing.T) {
	blocks := &Type{Kind: KindList, Elem: NewObject([]*Attr{NewBareAttr("body", Any)}), Mixed: true}
	want := List{Object{"body": Infer("text")}, Object{"body": Infer(true)}, Object{}}
	// A provider may answer with the types filled in.
	concrete, err := Decode(Any, Encode(blocks, want))
	if d, _ := concrete.(Dynamic); err != nil || d.Type.Kind != KindTuple {
		t.Fatalf("sent %v (%v)", concrete, err)
	}
	if got, err := Decode(blocks, Encode(Any, concrete)); err != nil || !Equal(got, want) {
		t.Errorf("got %v (%v), want %v", got, err, want)
	}
}

func TestTypesPastTheLimitAreRefused(t *testing.T) {
	deep := strings.Repeat(`["list",`, MaxDepth+1) + `"string"` + strings.Repeat("]", MaxDepth+1)
	if _, err := ParseType([]byte(deep)); err == nil {
		t.Error("took a type that is too deep")
	}
}

// Whatever a provider sends is either refused or a value that can be sent back.
func FuzzDecode(f *testing.F) {
	of := mustType(f, `["object",{"any":"dynamic","pair":["tuple",["number","bool"]],"tags":["map",["set","string"]]}]`)
	f.Add(Encode(of, Object{
		"any":  Infer(JSONObject{"k": []JSON{json.Number("1.5"), nil}}),
		"pair": List{Unknown{}, true},
		"tags": Object{"a": List{"x"}},
	}))
	f.Add([]byte("\x83\xa3any\x92\xc4\x09\"dynamic\"\xc0\xa4pair\xdd\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := Decode(of, data)
		if err != nil {
			return
		}
		if again, err := Decode(of, Encode(of, v)); err != nil || !Equal(again, v) {
			t.Errorf("%v came back as %v (%v)", v, again, err)
		}
	})
}
