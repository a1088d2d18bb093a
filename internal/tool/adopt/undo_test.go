package adopt

import (
	"maps"
	"strings"
	"testing"
	"time"

	pulumiresource "github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

func TestUndoLooksAtWhatHasChangedSince(t *testing.T) {
	const (
		then, later = "2026-01-01T00:00:00Z", "2026-01-02T00:00:00Z"
		provider    = "urn:pulumi:dev::p::pulumi:providers:shop::default"
		cart        = "urn:pulumi:dev::p::shop:index:Cart::cart"
	)
	entry := func(urn string, changes prop.Map) prop.Map {
		fields := prop.Map{"urn": urn, "created": then, "modified": then, "provider": provider + "::1"}
		maps.Copy(fields, changes)
		return fields
	}
	const own = "urn:pulumi:dev::p::shop:index:Cart::own"
	for name, c := range map[string]struct {
		entries        []any
		removed        string
		note, obstacle string
	}{
		"nothing": {entries: []any{entry(cart, nil)}, removed: "default cart"},
		"updated": {
			entries: []any{entry(cart, prop.Map{"modified": later})},
			removed: "default cart", note: "updated or refreshed",
		},
		"deleted":             {removed: "default", note: "no longer in the stack"},
		"replaced":            {entries: []any{entry(cart, prop.Map{"created": later})}, obstacle: "cart has been replaced"},
		"its provider in use": {entries: []any{entry(cart, nil), entry(own, nil)}, removed: "cart"},
		"half replaced": {
			entries:  []any{entry(cart, prop.Map{"created": later}), entry(cart, prop.Map{"delete": true})},
			obstacle: "cart has been replaced",
		},
		"depended on": {
			entries: []any{entry(cart, nil), entry(own, prop.Map{"dependencies": []any{cart}})},
			removed: "cart", obstacle: "own has come to depend on cart",
		},
	} {
		t.Run(name, func(t *testing.T) {
			when, err := time.Parse(time.RFC3339, then)
			ok(t, err)
			u := Undo{
				run:     &run{Finished: true, Time: when, Resources: []pulumiresource.URN{provider, cart}},
				stack:   &deployment{},
				removed: map[pulumiresource.URN]bool{},
			}
			u.stack.setEntries(append([]any{entry(provider, prop.Map{"provider": nil})}, c.entries...))
			u.chooseResources()

			var removed []string
			for _, urn := range u.run.Resources {
				if u.removed[urn] {
					removed = append(removed, urn.Name())
				}
			}
			if got := strings.Join(removed, " "); got != c.removed {
				t.Errorf("removes %q, want %q", got, c.removed)
			}
			for want, lines := range map[*string][]string{&c.note: u.notes, &c.obstacle: u.obstacles} {
				if got := strings.Join(lines, "\n"); !strings.Contains(got, *want) || *want == "" && got != "" {
					t.Errorf("says %q, want %q", got, *want)
				}
			}
		})
	}
}
