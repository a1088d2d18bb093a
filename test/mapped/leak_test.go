package mapped

import (
	"context"
	"testing"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/internal/convert"
)

func TestSensitiveValueFromAnIDHook(t *testing.T) {
	onBothSDKs(t, "leak-8", func(w *world) {
		id := func(_ context.Context, p trestle.Properties) (string, error) {
			return "carts/" + p["password"].(string), nil
		}
		w.provider.Resources = map[string]trestle.Resource{"shop_cart": {ID: id}}
		w.up(w.goal(cart, `title: quiet, password: hunter2hunter2`))
		if w.stack.State.ID != convert.MissingID {
			w.Errorf("the id is %q", w.stack.State.ID)
		}
	})
}
