package cases

import (
	"regexp"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

// refuseNames has the provider refuse, in one kind of call, every name that does not match.
func refuseNames(provider *script.Provider, op script.Op, allowed string) {
	provider.On(op, func(c script.Call, r *script.Reply) {
		if name, isKnown := c.Config["name"].(string); isKnown && !regexp.MustCompile(allowed).MatchString(name) {
			r.Error, r.At = "the name is not allowed", script.Path{"name"}
		}
	})
}

func TestGeneratedNames(t *testing.T) {
	t.Parallel()

	scenario(t, "name-4", func(t *testing.T) {
		w := newWorld(t, box(block{"name": str.OrComputed().ForceNew()}))
		refuseNames(w.provider, script.Plan, `\.fifo$|^name-`)
		w.up(enginetest.Create, obj{})
		equal(t, w.last(script.Create).Config, obj{})
		w.clean(obj{})
	})

	for _, op := range []script.Op{script.Validate, script.Plan} {
		for _, allowed := range []string{`^[a-z0-9_]+$`, `^[a-z0-9-]+$`, `^[a-z0-9]+$`, `^[a-z0-9]{1,16}$`} {
			scenario(t, "name-5 "+string(op)+" "+allowed, func(t *testing.T) {
				w := newWorld(t, box(block{"name": str.Required().ForceNew()}))
				w.goal.Name = "My-Nightly_Backup-Plan"
				refuseNames(w.provider, op, allowed)
				w.up(enginetest.Create, obj{})
				equal(t, strings.HasPrefix(w.outputs()["name"].(string), "my"), true)
				w.up(enginetest.Same, obj{})
			})
		}

		scenario(t, "name-5 no name passes "+string(op), func(t *testing.T) {
			w := newWorld(t, box(block{"name": str.Required()}))
			refuseNames(w.provider, op, `^alias/`)
			err := errOf(w.tryUp(obj{}))
			failed(t, err, `the generated name "main-`, "set name in the program", "the name is not allowed")
			lacks(t, err.Error(), "<nil>")
		})
	}

	scenario(t, "a name that only the remote API refuses is said to be generated", func(t *testing.T) {
		w := newWorld(t, box(block{"name": str.Required()}))
		w.provider.On(script.Create, func(c script.Call, r *script.Reply) {
			r.State, r.Error = nil, "invalid repository "+c.Config["name"].(string)
		})
		failed(t, errOf(w.tryUp(obj{})), "was generated", "set name in the program")
	})

	for _, exists := range []bool{false, true} {
		scenario(t, "name-6", func(t *testing.T) {
			w := newWorld(t, box(block{"name": str.OrComputed().ForceNew(), "name_prefix": str.ForceNew()}))
			w.provider.On(script.Validate, func(c script.Call, r *script.Reply) {
				_, hasName := c.Config["name"].(string)
				if _, hasPrefix := c.Config["name_prefix"].(string); hasName && hasPrefix {
					r.Error, r.At = "conflicts with name_prefix", script.Path{"name"}
				}
			})
			if exists {
				w.up(enginetest.Create, obj{})
			}
			w.Options.SavePlan = true
			preview, err := w.tryPreview(obj{"namePrefix": prop.Unknown{}})
			ok(t, err)
			w.Options = enginetest.Options{Plan: preview.Plan}
			ok(t, errOf(w.tryUp(obj{"namePrefix": "p"})))
			equal(t, w.last(script.Create).Config, obj{"name_prefix": "p"})
		})
	}
}
