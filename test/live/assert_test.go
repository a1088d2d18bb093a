//go:build live

package live

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/trestle-dev/trestle/test/stack"
)

// edited returns a program with each old text, which must be in it, changed to the new one that follows it.
func edited(t *testing.T, program string, oldNew ...string) string {
	t.Helper()
	for i := 0; i < len(oldNew); i += 2 {
		wantText(t, "the program", program, oldNew[i])
	}
	return strings.NewReplacer(oldNew...).Replace(program)
}

// each says that the same thing happens to all the named resources.
func each(op string, names ...string) stack.Changes {
	changes := stack.Changes{}
	for _, name := range names {
		changes[name] = op
	}
	return changes
}

func wantEqual(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantText(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

func wantNoText(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%s holds %q", what, part)
		}
	}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
