package cases

import (
	"errors"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

func TestAction(t *testing.T) {
	t.Parallel()
	provider := box(nil)
	provider.Actions = map[string]block{"demo_reboot": {"box_id": str.Required()}}
	w := newWorld(t, provider)
	const token = "demo:index/rebootAction:RebootAction"
	inputs := obj{"boxId": "k1", "triggers": obj{"image": "1"}}
	runs := func(inputs obj) int {
		w.t.Helper()
		ok(w.t, errOf(w.tryUp(inputs)))
		return len(callsOf(w.calls, script.Action))
	}

	w.each("runs on create and on a change", func(t *testing.T) {
		w.another(token)
		w.preview(enginetest.Create, with(inputs, obj{"boxId": unknown}))
		equal(t, runs(inputs), 1)
		w.inOrder(script.Validate, script.PlanAction, script.Action)
		equal(t, w.last(script.Action).Config, obj{"box_id": "k1"})
		w.clean(inputs)
		equal(t, runs(inputs), 0)
		w.refresh(enginetest.Same)
		w.never(script.Action)

		changed := with(inputs, obj{"triggers": obj{"image": "2"}})
		step, err := w.tryPreview(changed)
		ok(t, err)
		equal(t, step.Diff.GetDiffs(), []string{"triggers"})
		equal(t, runs(changed), 1)
		equal(t, runs(with(changed, obj{"boxId": "k2"})), 1)
		w.destroy()
		equal(t, len(callsOf(w.calls, script.Configure)), len(w.calls))
	})

	w.each("cannot be imported", func(t *testing.T) {
		w.another(token)
		failed(t, w.tryImport("k7"), "nothing behind to import")
	})

	w.each("progress is shown as it comes", func(t *testing.T) {
		shown := make(chan bool, 1)
		w.Plugin.OnMessage = func(message enginetest.Diagnostic) {
			if strings.Contains(message.Message, "shutting down") {
				shown <- true
			}
		}
		defer func() { w.Plugin.OnMessage = nil }()
		provider.On(script.Action, func(c script.Call, _ *script.Reply) {
			c.Progress("shutting down")
			await(t, shown, "the first message")
			c.Progress("starting up")
		})
		w.another(token)
		equal(t, runs(inputs), 1)
		contains(t, w.messages(), "shutting down", "starting up")
	})

	w.each("one that fails runs again", func(t *testing.T) {
		w.another(token)
		for _, inputs := range []obj{inputs, with(inputs, obj{"boxId": "k2"})} {
			provider.On(script.Action, refuse("it did not come back"))
			failed(t, errOf(w.tryUp(inputs)), "it did not come back")
			provider.On(script.Action, func(_ script.Call, r *script.Reply) { r.Fail = errors.New("cut off") })
			failed(t, errOf(w.tryUp(inputs)))
			provider.On(script.Action, nil)
			equal(t, runs(inputs), 1)
		}
	})

	w.each("inputs are checked", func(t *testing.T) {
		w.another(token)
		refusedInCheck(t, errOf(w.tryUp(obj{})), "boxId")
		provider.On(script.PlanAction, refuse("no such box"))
		failed(t, errOf(w.tryPreview(inputs)), "no such box")
	})
}
