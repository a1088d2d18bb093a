package cases

import (
	"strconv"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

func TestAsCoreWould(t *testing.T) {
	t.Parallel()

	scenario(t, "stale-4 a name passes to another attribute", func(t *testing.T) {
		w := newWorld(t, box(block{"label": str, "display_label": str}))
		w.useMapping("{}")
		w.up(enginetest.Create, obj{"label": "a", "displayLabel": "b"})
		w.useMapping("{fields: {label: {name: slug}, display_label: {name: label}}}")
		w.clean(obj{"slug": "a", "label": "b"})
	})

	scenario(t, "fail-3 keys that end in a backslash", func(t *testing.T) {
		w := newWorld(t, box(block{"body": script.Dynamic}))
		w.up(enginetest.Create, obj{"body": obj{`a\`: "1", `b.c\`: "1"}})
		w.up(enginetest.Update, obj{"body": obj{`a\`: "2", `b.c\`: "1"}})
		w.up(enginetest.Update, obj{"body": obj{`a\`: "2", `b.c\`: "2"}})
		equal(t, w.outputs(), obj{"body": obj{`a\`: "2", `b.c\`: "2"}})
	})

	// The depths lie on both sides of the limit.
	for _, depth := range []int{196, 197, 198, 199, 250} {
		scenario(t, "lost-3 a result nested "+strconv.Itoa(depth)+" deep can be deleted", func(t *testing.T) {
			w := newWorld(t, box(block{"body": script.Dynamic}))
			w.provider.On(script.Create, func(_ script.Call, r *script.Reply) {
				var body any = "x"
				for range depth {
					body = obj{"k": body}
				}
				bodyType := strings.Repeat(`["map",`, depth) + `"string"` + strings.Repeat("]", depth)
				r.State["body"] = script.Typed{Type: bodyType, Value: body}
			})
			if _, err := w.tryUp(obj{}); depth == 250 {
				failed(t, err, "levels deep")
			}
			equal(t, w.State.ID, "k1")
			w.destroy()
			equal(t, w.last(script.Delete).Prior["id"], any("k1"))
		})
	}
}
