package cases

import (
	"errors"
	"fmt"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

const crateToken = "demo:index/crate:Crate"

// namesakes is a stack of a box and a crate with one id. The provider serves both from one place on a shelf.
type namesakes struct {
	*world
	api   *shelf
	stack *enginetest.Stack
}

func newNamesakes(t *testing.T) namesakes {
	api := newShelf("slot")
	provider := box(block{"slot": str.Required(), "note": str, "lid": str.Computed()})
	provider.Resources["demo_crate"] = provider.Resources["demo_box"]
	w := newWorld(t, api.serve(provider))
	w.provider.On(script.Create, func(_ script.Call, r *script.Reply) {
		r.State["id"], r.State["lid"] = "s", "on"
		api.put("s", obj{"id": "s", "slot": "s", "note": "n", "lid": "on"})
	})
	return namesakes{world: w, api: api, stack: &enginetest.Stack{Plugin: w.plugin()}}
}

func (n namesakes) run(t *testing.T, options enginetest.Options, types ...string) error {
	return n.stack.Up(t.Context(), func(c *enginetest.Context) (err error) {
		for _, token := range types {
			resource := enginetest.Resource{Type: token, Name: "it", Inputs: obj{"slot": "s", "note": "n"}}
			err = errors.Join(err, errOf(c.Register(resource)))
		}
		return err
	}, options).Err
}

// TestNamesakes has the deletes that may harm an object of another type with the same id.
func TestNamesakes(t *testing.T) {
	t.Parallel()
	var plain enginetest.Options

	for name, programs := range map[string][][]string{
		"in one run":  {{boxToken}, {crateToken}},
		"in two runs": {{boxToken}, {boxToken, crateToken}, {crateToken}},
	} {
		scenario(t, "an object survives a change of type "+name, func(t *testing.T) {
			n := newNamesakes(t)
			for _, types := range programs {
				ok(t, n.run(t, plain, types...))
				equal(t, n.api.at("s")["note"], "n")
			}
		})
	}

	scenario(t, "a repair that changes an output fails each run, and names the way out", func(t *testing.T) {
		n := newNamesakes(t)
		ok(t, n.run(t, plain, boxToken))
		made := 0
		n.provider.On(script.Create, func(_ script.Call, r *script.Reply) {
			made++
			r.State["id"], r.State["lid"] = "s", fmt.Sprint("lid", made)
			n.api.put("s", r.State)
		})
		for range 2 {
			failed(t, n.run(t, plain, crateToken), "another lid", "`pulumi state delete`", "`pulumi up --refresh`")
			equal(t, n.api.at("s")["note"], "n")
		}
	})

	for name, c := range map[string]struct {
		afterDelete obj
		wantNote    string
	}{
		"drift is left alone":                           {obj{"note": "drifted", "lid": "on"}, "drifted"},
		"even if the delete changes an output":          {obj{"note": "drifted", "lid": "off"}, "drifted"},
		"but not a setting that the delete has changed": {obj{"note": "reset", "lid": "on"}, "n"},
	} {
		scenario(t, name, func(t *testing.T) {
			n := newNamesakes(t)
			ok(t, n.run(t, plain, boxToken, crateToken))
			n.api.put("s", obj{"id": "s", "slot": "s", "note": "drifted", "lid": "on"})
			n.provider.On(script.Update, func(_ script.Call, r *script.Reply) {
				r.State["lid"] = "on"
				n.api.put("s", r.State)
			})
			n.provider.On(script.Delete, func(script.Call, *script.Reply) {
				c.afterDelete["id"], c.afterDelete["slot"] = "s", "s"
				n.api.put("s", c.afterDelete)
			})
			n.provider.Calls()
			ok(t, n.run(t, plain, crateToken))
			equal(t, len(callsOf(n.provider.Calls(), script.Delete)), 1)
			equal(t, n.api.at("s")["note"], any(c.wantNote))
		})
	}

	scenario(t, "an object that somebody has deleted is not made again", func(t *testing.T) {
		n := newNamesakes(t)
		ok(t, n.run(t, plain, boxToken, crateToken))
		n.provider.On(script.Read, func(c script.Call, r *script.Reply) {
			if c.Type == "demo_crate" {
				r.State = nil
			}
		})
		n.provider.Calls()
		ok(t, n.run(t, plain, crateToken))
		equal(t, len(callsOf(n.provider.Calls(), script.Create)), 0)
	})

	scenario(t, "if both are gone, an earlier attempt may have lost it", func(t *testing.T) {
		n := newNamesakes(t)
		ok(t, n.run(t, plain, boxToken, crateToken))
		n.api.remove("s")
		failed(t, n.run(t, plain, crateToken), "gone already", "`pulumi up --refresh`")
		equal(t, len(n.api.at("s")), 0)
		ok(t, n.run(t, enginetest.Options{Refresh: true}, crateToken))
		equal(t, n.api.at("s")["note"], "n")
	})
}
