package cases

import (
	"errors"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

// cutLink is a stack whose child loses its link whenever the parent is deleted. The engine knows only of a dependsOn.
type cutLink struct {
	*world
	api   *shelf
	stack *enginetest.Stack
}

var errBetween = errors.New("the program fails between the parent and the child")

func newCutLink(t *testing.T) cutLink {
	api := newShelf("slot")
	w := newWorld(t, api.serve(box(block{"slot": str.Required(), "mode": str.ForceNew(), "note": str, "link": str})))
	w.provider.On(script.Delete, func(script.Call, *script.Reply) {
		api.remove("parent")
		api.put("child", obj{"id": "child", "slot": "child"})
	})
	l := cutLink{world: w, api: api, stack: &enginetest.Stack{Plugin: w.plugin()}}
	ok(t, l.run(t, obj{"mode": "a"}, nil, enginetest.Options{}))
	return l
}

func (l cutLink) run(t *testing.T, parentInputs obj, between error, options enginetest.Options) error {
	parentInputs["slot"] = "parent"
	return l.stack.Up(t.Context(), func(c *enginetest.Context) error {
		parent, err := c.Register(enginetest.Resource{Type: boxToken, Name: "parent", Inputs: parentInputs})
		if err := errors.Join(err, between); err != nil {
			return err
		}
		return errOf(c.Register(enginetest.Resource{
			Type: boxToken, Name: "child", Inputs: obj{"slot": "child", "link": "parent"}, DependsOn: []string{parent.URN},
		}))
	}, options).Err
}

// failCreate has the parent deleted, and its create refused.
func (l cutLink) failCreate(t *testing.T) {
	l.provider.On(script.Create, refuse("quota"))
	failed(t, l.run(t, obj{"mode": "b"}, nil, enginetest.Options{}), "quota")
	l.api.serve(l.provider)
}

// TestRemade has the runs that delete an object first, and end before they come to what refers to it.
func TestRemade(t *testing.T) {
	t.Parallel()
	var plain enginetest.Options

	for name, c := range map[string]struct {
		earlierRuns func(*testing.T, cutLink)
		last        obj
	}{
		"a failed run": {func(t *testing.T, l cutLink) {
			failed(t, l.run(t, obj{"mode": "b"}, errBetween, plain))
		}, obj{"mode": "b"}},
		"a run with --target": {func(t *testing.T, l cutLink) {
			ok(t, l.run(t, obj{"mode": "b"}, nil, enginetest.Options{Targets: []string{"**::parent"}}))
		}, obj{"mode": "b"}},
		"a failed run, and another that updates the parent": {func(t *testing.T, l cutLink) {
			failed(t, l.run(t, obj{"mode": "b"}, errBetween, plain))
			failed(t, l.run(t, obj{"mode": "b", "note": "n"}, errBetween, plain))
		}, obj{"mode": "b", "note": "n"}},
		"a failed create":                {func(t *testing.T, l cutLink) { l.failCreate(t) }, obj{"mode": "b"}},
		"a failed create that is undone": {func(t *testing.T, l cutLink) { l.failCreate(t) }, obj{"mode": "a"}},
		"a failed create, and a failed run": {func(t *testing.T, l cutLink) {
			l.failCreate(t)
			failed(t, l.run(t, obj{"mode": "b"}, errBetween, plain))
		}, obj{"mode": "b"}},
		"a failed create, and two failed runs": {func(t *testing.T, l cutLink) {
			l.failCreate(t)
			for range 2 {
				failed(t, l.run(t, obj{"mode": "b"}, errBetween, plain))
			}
		}, obj{"mode": "b"}},
		"a run and a refresh with --target": {func(t *testing.T, l cutLink) {
			onlyParent := enginetest.Options{Targets: []string{"**::parent"}}
			ok(t, l.run(t, obj{"mode": "b"}, nil, onlyParent))
			ok(t, l.stack.Refresh(t.Context(), onlyParent).Err)
		}, obj{"mode": "b"}},
	} {
		scenario(t, "the link is made again after "+name, func(t *testing.T) {
			l := newCutLink(t)
			c.earlierRuns(t, l)
			equal(t, l.api.at("child")["link"], nil)
			ok(t, l.run(t, c.last, nil, plain))
			equal(t, l.api.at("child")["link"], "parent")
		})
	}

	scenario(t, "an object that stands beside its predecessor is not remade, though it has the same id", func(t *testing.T) {
		provider := box(block{"slot": str.Required(), "mode": str.ForceNew(), "link": str})
		provider.On(script.Create, func(_ script.Call, r *script.Reply) { r.State["id"] = "family-" + r.State["slot"].(string) })
		stack := &enginetest.Stack{Plugin: newWorld(t, provider).plugin()}
		for _, mode := range []string{"a", "b", "b", "b"} {
			provider.Calls()
			ok(t, stack.Up(t.Context(), parentAndChild(obj{"slot": "parent", "mode": mode}), plain).Err)
		}
		equal(t, len(callsOf(provider.Calls(), script.Read)), 0)
	})

	scenario(t, "a create that fails again is not blamed on the old object", func(t *testing.T) {
		l := newCutLink(t)
		l.failCreate(t)
		l.provider.On(script.Create, refuse("quota"))
		err := l.run(t, obj{"mode": "b"}, nil, plain)
		failed(t, err, "quota")
		lacks(t, err.Error(), "set the deleteBeforeReplace option")
	})

	scenario(t, "only the child is read, and only once in a run that refreshes", func(t *testing.T) {
		l := newCutLink(t)
		ok(t, l.run(t, obj{"mode": "b"}, nil, plain))
		l.provider.Calls()
		ok(t, l.run(t, obj{"mode": "b"}, nil, plain))
		equal(t, len(callsOf(l.provider.Calls(), script.Read)), 1)
		ok(t, l.run(t, obj{"mode": "b"}, nil, enginetest.Options{Refresh: true}))
		equal(t, len(callsOf(l.provider.Calls(), script.Read)), 2)
	})
}
