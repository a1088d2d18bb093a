package plugins

import (
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"
)

func TestSlotIsWherePulumiLooksWhateverHOMEIs(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	for _, home := range []string{"", t.TempDir()} {
		t.Setenv("PULUMI_HOME", home)
		want, err := workspace.GetPulumiHomeDir()
		if err != nil {
			t.Fatal(err)
		}
		slots, err := Slots(Own, []string{"1.0.0"})
		if err != nil || !strings.HasPrefix(slots[0].Path, want) {
			t.Errorf("got %+v (%v), want a path in %s", slots, err, want)
		}
	}
}
