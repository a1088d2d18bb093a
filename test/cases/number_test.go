package cases

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

const tooBig = json.Number("9007199254740993")

func TestNumber(t *testing.T) {
	t.Parallel()

	scenario(t, "number-1", func(t *testing.T) {
		exact := obj{"odd_one": tooBig, "largest": json.Number("18446744073709551615"), "ratio": json.Number("0.12345678901234567890123")}
		w := newWorld(t, box(block{"note": str, "odd_one": num.Computed(), "largest": num.Computed(), "ratio": num.Computed()}))
		w.provider.On(script.Create, set(exact))
		w.up(enginetest.Create, obj{})
		contains(t, w.warnings(), "oddOne", "largest", "ratio", "{odd_one: {type: string}}")
		equal(t, strings.Count(w.warnings(), "oddOne"), 1)
		equal(t, w.outputs()["oddOne"], any(9007199254740992.0))

		w.refresh(enginetest.Same)
		equal(t, visible(w.last(script.Read).Prior), exact)
		w.clean(obj{})
		equal(t, w.up(enginetest.Update, obj{"note": "n"}).Changes, paths{"note": "ADD"})
		equal(t, visible(w.last(script.Update).Prior), exact)
		w.destroy()
		equal(t, visible(w.last(script.Delete).Prior), with(exact, obj{"note": "n"}))
	})

	scenario(t, "number-2", func(t *testing.T) {
		w := newWorld(t, box(block{"small": num, "big": num, "tenth": num, "text": str, "word": str, "on": boolean}))
		inputs := obj{"small": "42", "big": "9007199254740995", "tenth": 0.1, "text": 7, "word": true, "on": "true"}
		w.up(enginetest.Create, inputs)
		equal(t, w.last(script.Create).Config, obj{
			"small": 42, "big": json.Number("9007199254740995"), "tenth": json.Number("0.1"), "text": "7", "word": "true", "on": true,
		})
		w.clean(inputs)
		w.refresh(enginetest.Same)
		w.clean(inputs)
		equal(t, w.preview(enginetest.Update, with(inputs, obj{"big": "9007199254740996"})).Changes, paths{"big": "UPDATE"})
		for name, value := range (obj{"small": "", "big": "1x", "tenth": true, "on": "yes"}) {
			refusedInCheck(t, errOf(w.tryUp(obj{name: value})), name)
		}
	})
}
