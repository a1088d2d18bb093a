package cases

import (
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

func TestGet(t *testing.T) {
	t.Parallel()
	get := func(w *world, id string, given obj) (found enginetest.Object) {
		stack := &enginetest.Stack{Plugin: w.plugin()}
		ok(w.t, stack.Up(w.t.Context(), func(c *enginetest.Context) (err error) {
			found, err = c.Get(enginetest.Resource{Type: boxToken, Name: "other", Inputs: given}, id)
			return err
		}, enginetest.Options{}).Err)
		return found
	}

	scenario(t, "fail-6 the importer runs, and the given property wins over its own", func(t *testing.T) {
		w := newWorld(t, box(block{"shelf": str, "region": str}))
		w.provider.On(script.Import, set(obj{"id": "k7", "shelf": "top", "region": "north"}))
		found := get(w, "top/k7", obj{"region": "south"})
		equal(t, visible(found.Outputs), obj{"shelf": "top", "region": "south"})
	})

	scenario(t, "a resource without an importer is read from what is given", func(t *testing.T) {
		w := newWorld(t, box(block{"region": str}))
		w.provider.On(script.Import, refuse("this resource cannot be imported"))
		equal(t, get(w, "k7", obj{"region": "south"}).ID, "k7")
	})
}

func TestIgnoreChangesThatDoNotParse(t *testing.T) {
	t.Parallel()
	scenario(t, "fail-3", func(t *testing.T) {
		w := newWorld(t, box(block{"tags": script.MapOf(str)}))
		w.goal.IgnoreChanges = []string{"tags['a']"}
		w.up(enginetest.Create, obj{"tags": obj{"a": "1"}})
		w.up(enginetest.Update, obj{"tags": obj{"a": "2"}})
		contains(t, w.warnings(), "ignoreChanges has no effect", "tags['a']")
	})
}
