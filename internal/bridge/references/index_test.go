package references

import (
	"fmt"
	"slices"
	"testing"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// A search that went through the resources one by one would take many minutes here.
func TestAnIndexOfManyResources(t *testing.T) {
	const objects = 20_000
	arn := func(i int) string { return fmt.Sprintf("arn:north-1:%d-worker-role", i) }
	var x Index[string]
	for i := range objects {
		number := fmt.Sprint(i)
		x.Add("embeds "+number, prop.Map{"policy": "allow " + arn(i) + " to read"})
		x.Add("short id "+number, prop.Map{"targets": []any{prop.MakeSecret(number)}})
		x.Add("all parts "+number, prop.Map{"group": "team", "member": "m" + number + "m"})
		x.Add("one part "+number, prop.Map{"group": "other", "member": "m" + number + "m"})
		// Each search must see what was added since the last.
		got := x.Dependents(Values{Texts: []string{arn(i), number}, IDParts: []string{"team", "m" + number + "m"}})
		if !slices.Equal(got, []string{"embeds " + number, "short id " + number, "all parts " + number}) {
			t.Fatalf("%d: got %v", i, got)
		}
	}
}
