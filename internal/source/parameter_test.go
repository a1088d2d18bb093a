package source

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// samples are values that people's SDKs and stacks hold, one a line. Lines are only ever added.
func samples(t testing.TB) []string {
	t.Helper()
	text, err := os.ReadFile("testdata/parameters.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

func TestStoredParametersOpenWhole(t *testing.T) {
	for _, sample := range samples(t) {
		p, err := ParseParameter([]byte(sample))
		if err != nil {
			t.Fatal(err)
		}
		if again, err := p.Bytes(); string(again) != strings.TrimSpace(sample) {
			t.Errorf("%s\nbecame\n%s (%v)", sample, again, err)
		}
	}
}

func TestBadParametersAreRefused(t *testing.T) {
	for value, want := range map[string]string{
		``:                                  "damaged",
		`{}`:                                "either a remote or a local",
		`{"local":{},"remote":{}}`:          "either a remote or a local",
		`{"trestle":{"format":2,"dir":{}}}`: "newer Trestle",
	} {
		if _, err := ParseParameter([]byte(value)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", value, err, want)
		}
	}
}

func TestParseArgs(t *testing.T) {
	a, err := ParseArgs([]string{"acme/shop", "~> 2.1", "--", "--include", "a,b", "--include=c", "--provider-name", "store"})
	if err != nil || a.Source != "acme/shop" || a.Version != "~> 2.1" || a.ProviderName != "store" || !slices.Equal(a.Include, []string{"a", "b", "c"}) {
		t.Errorf("got %+v (%v)", a, err)
	}
	for _, words := range [][]string{nil, {"a", "b", "c"}, {"acme/shop", "--inclde=a"}} {
		if _, err := ParseArgs(words); err == nil || !strings.Contains(err.Error(), "usage:") {
			t.Errorf("%q: got %v, want the usage", words, err)
		}
	}
}

func FuzzParameter(f *testing.F) {
	for _, sample := range samples(f) {
		f.Add([]byte(sample))
	}
	f.Fuzz(func(t *testing.T, value []byte) {
		p, err := ParseParameter(value)
		if err != nil {
			return
		}
		written, err := p.Bytes()
		if err == nil {
			_, err = ParseParameter(written)
		}
		if err != nil {
			t.Errorf("%s was read but cannot be written and read again: %v", value, err)
		}
	})
}
