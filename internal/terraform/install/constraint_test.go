package install

import (
	"slices"
	"testing"
)

const overflowing = "1.99999999999999999999.0"

func TestConstraintAllows(t *testing.T) {
	for _, c := range []struct {
		constraint, version string
		want                bool
	}{
		{">=   v1.2", "1.2.0", true},
		{"", "1.0.0-rc.1", false},
		{">= 1.0.0-rc.1", "1.0.0-rc.2", false},
		{">= 0.9, 1.0.0-rc.1", "1.0.0-rc.1", true},
		{"1.0.0+build", "1.0.0+build", true},
		{"0.0.0", "0.0.0", true},
		{"", "0.0.0", true},
		{"", "1.2", false},
		{"", overflowing, false},
	} {
		parsed, err := parseConstraint(c.constraint)
		if err != nil || parsed.allows(c.version) != c.want {
			t.Errorf("%q allows %s: want %v (error: %v)", c.constraint, c.version, c.want, err)
		}
	}
}

func TestExactVersion(t *testing.T) {
	for text, want := range map[string]string{"= 1.2": "1.2.0", "v2.1.0-rc.1+b": "2.1.0-rc.1+b", "~> 1.2.3": ""} {
		if parsed, err := parseConstraint(text); err != nil || parsed.exact() != want {
			t.Errorf("%q is exactly %q, want %q (error: %v)", text, parsed.exact(), want, err)
		}
	}
}

func TestBadConstraints(t *testing.T) {
	for _, text := range []string{overflowing, ">=", "1.", "1.2.3.4", "1.2.3.4.5", "1.0.0-a/../b", ","} {
		if _, err := parseConstraint(text); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}

func TestNewestFirst(t *testing.T) {
	want := []string{"1.10.0", "1.10.0-rc.10", "1.10.0-rc.9", "1.9.0"}
	got := newestFirst([]string{"1.9.0", "1.10.0-rc.9", overflowing, "1.10.0", "1.10.0-rc.10", "1.9.0", "..", ""})
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
