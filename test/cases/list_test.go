package cases

import (
	"errors"
	"fmt"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

func TestList(t *testing.T) {
	t.Parallel()
	provider := identifiedBox(0, block{"box_key": str.Required(), "shelf": num})
	provider.Resources["demo_crate"] = script.Resource{Block: withID(nil)}
	provider.Lists = map[string]block{"demo_box": {"name_prefix": str}}
	var boxes []script.Reply
	for i := range 3 {
		boxes = append(boxes, script.Reply{Name: fmt.Sprint("Box ", i), Identity: obj{"box_key": fmt.Sprint("k", i), "shelf": i}})
	}
	provider.On(script.List, func(_ script.Call, r *script.Reply) { r.More = boxes })
	w := newWorld(t, provider)
	find := func(token string, query obj, limit int64) (found []enginetest.Listed, err error) {
		err = w.direct(func(plugin *enginetest.Client) error {
			found, err = plugin.ListAll(t.Context(), token, query, limit)
			return err
		})
		return found, err
	}

	w.each("ids can be imported", func(t *testing.T) {
		found, err := find(boxToken, obj{"namePrefix": "B"}, 0)
		ok(t, err)
		w.inOrder(script.Validate, script.List)
		equal(t, w.last(script.List).Config, obj{"name_prefix": "B"})
		equal(t, w.last(script.List).Limit >= 3, true) // To a provider, 0 is a limit like any other.
		equal(t, len(found), 3)
		provider.On(script.Import, func(c script.Call, r *script.Reply) { r.State["id"] = c.Identity["box_key"] })
		for i, listed := range found {
			equal(t, listed.Name, boxes[i].Name)
			equal(t, fromJSON(t, listed.ID), boxes[i].Identity)
			ok(t, w.tryImport(listed.ID))
			equal(t, w.last(script.Import).Identity, boxes[i].Identity)
		}
	})
	w.each("the limit holds though the provider ignores it", func(t *testing.T) {
		found, err := find(boxToken, obj{}, 2)
		ok(t, err)
		equal(t, list{len(found), w.last(script.List).Limit}, list{2, int64(2)})
	})
	w.each("an unknown query", func(t *testing.T) {
		equal(t, errors.Is(errOf(find(boxToken, obj{"namePrefix": unknown}, 0)), enginetest.ErrUnknownQuery), true)
		w.never(script.List)
	})
	w.each("errors", func(t *testing.T) {
		failed(t, errOf(find(boxToken, obj{"nmaePrefix": "B"}, 0)), "nmaePrefix")
		failed(t, errOf(find("demo:index/crate:Crate", obj{}, 0)), "list")
		provider.On(script.List, func(_ script.Call, r *script.Reply) { r.More = []script.Reply{boxes[0], {Error: "throttled"}} })
		failed(t, errOf(find(boxToken, obj{}, 0)), "throttled")
	})
}
