package prop

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestValuesSurviveTheWire(t *testing.T) {
	want := Map{"null": nil, "list": []any{1.5, true, "", Unknown{}}, "secret": Secret{Map{"inner": Secret{"x"}}}, "empty": Map{}}
	got, err := Decode(Encode(want))
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestNestingPastTheLimitIsRefused(t *testing.T) {
	nested := func(depth int) Map {
		m := Map{}
		for range depth {
			m = Map{"inner": m}
		}
		return m
	}
	if _, err := Decode(Encode(nested(MaxDepth))); err != nil {
		t.Error(err)
	}
	if _, err := Decode(Encode(nested(MaxDepth + 1))); err == nil {
		t.Error("took a value that is too deep")
	}
}

func TestPair(t *testing.T) {
	rule := func(port float64, more ...string) Map {
		m := Map{"port": port, "protocol": "tcp"}
		for _, key := range more {
			m[key] = key
		}
		return m
	}
	for name, c := range map[string]struct {
		as, bs []any
		want   []int
	}{
		"reordered":                  {[]any{"a", "b"}, []any{"b", "a"}, []int{1, 0}},
		"nothing alike":              {[]any{"a"}, []any{"b"}, []int{-1}},
		"a number written as text":   {[]any{"80", Secret{"x"}}, []any{"x", 80.0}, []int{1, 0}},
		"outputs add to inputs":      {[]any{rule(1), rule(2)}, []any{rule(2, "uid"), rule(1, "uid")}, []int{1, 0}},
		"an edit takes what is left": {[]any{rule(9), rule(1)}, []any{rule(1, "uid"), rule(2, "uid")}, []int{1, 0}},
		"inner order does not count": {[]any{[]any{"a", "b"}, []any{"a"}}, []any{[]any{"a"}, []any{"b", "a"}}, []int{1, 0}},
	} {
		if got := Pair(c.as, c.bs); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestPairFindsEveryPartnerInALargeSet(t *testing.T) {
	const n = 5000
	as, bs := make([]any, n), make([]any, n)
	for i := range as {
		as[i] = Map{"row": fmt.Sprint("r", i/100), "column": fmt.Sprint("c", i%100)}
		bs[n-1-i] = Map{"row": fmt.Sprint("r", i/100), "column": fmt.Sprint("c", i%100), "uid": fmt.Sprint(i)}
	}
	for i, j := range Pair(as, bs) {
		if j != n-1-i {
			t.Fatalf("element %d went to %d", i, j)
		}
	}
}

func TestExposes(t *testing.T) {
	for _, c := range []struct {
		old, now any
		want     bool
	}{
		{"a", Secret{"a"}, true},
		{Secret{"a"}, "a", false},
		{Secret{[]any{"a"}}, []any{Secret{"a"}}, false},
		{[]any{Secret{"a"}}, Secret{[]any{"a"}}, false},
		{Map{"a": Secret{"a"}, "b": "b"}, Secret{Map{"a": "a", "b": "b"}}, true},
	} {
		if got := Exposes(c.old, c.now); got != c.want {
			t.Errorf("Exposes(%v, %v) = %v", c.old, c.now, got)
		}
	}
}

func FuzzPath(f *testing.F) {
	for _, text := range []string{"a.b[0].c", `tags["a.b"]`, `["root key"]`, `m["q\"r"]`, "rules[*].port", "*", "a[", `a["`, "a[-1]", ""} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path, err := ParsePath(text)
		if err != nil {
			return
		}
		path.Get(Map{"a": []any{Map{}}})
		// Pulumi's syntax has no way to write a backslash before a quote.
		if again, err := ParsePath(path.String()); !strings.Contains(text, `\`) && (err != nil || !slices.Equal(again, path)) {
			t.Errorf("%q is spelt %q, which reads as %v (%v)", text, path, again, err)
		}
	})
}
