package prop

import (
	"slices"
	"testing"
)

func TestFail3PathsSurviveTheEnginesParser(t *testing.T) {
	keys := []string{""}
	for i := 0; len(keys[i]) < 4; i++ {
		for _, c := range `a\".[]* ` {
			keys = append(keys, keys[i]+string(c))
		}
	}
	for _, key := range keys {
		for _, path := range []Path{{"tags", key}, {"tags", key, 0, key, "a.b"}} {
			want := path.Parsable()
			if got, err := ParsePath(want.String()); err != nil || !slices.Equal(got, want) {
				t.Fatalf("%q came back as %q (%v)", want, got, err)
			}
		}
	}
	path := Path{"tags", `C:\`}
	if len(path.Parsable()) != 2 || path.StoredKey() != `tags["C:\"]` {
		t.Errorf("the path is %s, and its stored key %s", path.Parsable(), path.StoredKey())
	}
}
