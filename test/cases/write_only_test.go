package cases

import (
	"fmt"
	"testing"
	"time"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

func passwordBox() *script.Provider {
	return box(block{"pass_wo": str.WriteOnly(), "pass_rev": num, "user": script.InList.Block(block{"login": str, "key_wo": str.WriteOnly()})})
}

// storedNowhere is stricter than discreet: it looks inside secrets too.
func (w *world) storedNowhere() {
	w.t.Helper()
	lacks(w.t, fmt.Sprint(w.State, w.output.Diagnostics, w.output.Stderr), spellings()...)
}

func TestWriteOnly(t *testing.T) {
	t.Parallel()

	scenario(t, "writeonly-1", func(t *testing.T) {
		w := newWorld(t, passwordBox())
		inputs := func(password string, revision int) obj {
			return obj{"passWo": secret(password), "passRev": revision, "users": list{obj{"login": "a", "keyWo": password}}}
		}
		sent := func(op script.Op, password string, revision int) {
			t.Helper()
			for _, call := range w.all(script.Validate, op) {
				equal(t, call.Config, obj{"pass_wo": password, "pass_rev": revision, "user": list{obj{"login": "a", "key_wo": password}}})
			}
			equal(t, w.last(script.Plan).Config, w.last(op).Config)
			equal(t, visible(w.last(op).Planned), obj{"pass_rev": revision, "user": list{obj{"login": "a"}}})
			equal(t, w.outputs(), obj{"passRev": revision, "users": list{obj{"login": "a"}}})
			w.storedNowhere()
		}
		lacks(t, fmt.Sprint(w.preview(enginetest.Create, inputs(planted, 1)).State), planted)
		w.up(enginetest.Create, inputs(planted, 1))
		equal(t, w.last(script.Validate).WriteOnlyAllowed, true)
		sent(script.Create, planted, 1)

		created := w.State
		w.up(enginetest.Same, inputs(planted+"2", 1))
		equal(t, w.State, created)
		w.refresh(enginetest.Same)
		equal(t, w.State, created)

		equal(t, w.up(enginetest.Update, inputs(planted+"2", 2)).Changes, paths{"passRev": "UPDATE"})
		sent(script.Update, planted+"2", 2)

		w.forceReplacement()
		w.up(enginetest.Replace, inputs(planted+"3", 2))
		sent(script.Create, planted+"3", 2)
	})

	scenario(t, "a write-only value can require a replacement", func(t *testing.T) {
		w := newWorld(t, passwordBox())
		w.up(enginetest.Create, obj{"passWo": "first"})
		w.provider.On(script.Plan, func(c script.Call, r *script.Reply) {
			if c.Config["pass_wo"] != "first" {
				r.Replace = []script.Path{{"pass_wo"}}
			}
		})
		equal(t, w.up(enginetest.Replace, obj{"passWo": planted}).Diff.GetReplaces(), []string{"passWo"})
		equal(t, w.last(script.Create).Config["pass_wo"], planted)
		w.storedNowhere()
	})

	// The engine copies the stored placeholder over the program's value, which must not pass for a password.
	scenario(t, "an ignored write-only value", func(t *testing.T) {
		w := newWorld(t, passwordBox())
		w.goal.IgnoreChanges = []string{"passWo"}
		w.up(enginetest.Create, obj{"passWo": planted, "passRev": 1})
		w.up(enginetest.Update, obj{"passWo": planted, "passRev": 2})
		equal(t, w.last(script.Update).Config["pass_wo"], nil)
		contains(t, w.warnings(), "passWo", "ignoreChanges")
	})

	scenario(t, "an ignored write-only value that is required", func(t *testing.T) {
		w := newWorld(t, box(block{"pass_wo": str.Required().WriteOnly(), "size": num}))
		w.goal.IgnoreChanges = []string{"passWo"}
		w.up(enginetest.Create, obj{"passWo": planted, "size": 1})
		w.up(enginetest.Same, obj{"passWo": planted + "2", "size": 1})
		failed(t, errOf(w.tryUp(obj{"passWo": planted, "size": 2})), "not known")
		contains(t, w.warnings(), "passWo", "ignoreChanges")
		w.applied()

		w.forceReplacement()
		w.up(enginetest.Replace, obj{"passWo": planted, "size": 1})
		equal(t, w.last(script.Create).Config["pass_wo"], planted)
	})

	scenario(t, "the placeholder's text is an ordinary value elsewhere", func(t *testing.T) {
		w := newWorld(t, passwordBox())
		w.up(enginetest.Create, obj{"passWo": planted})
		users := list{obj{"login": prop.Plain(w.inputs()["passWo"])}}
		w.up(enginetest.Update, obj{"users": users})
		equal(t, w.last(script.Update).Config, obj{"user": users})
	})

	scenario(t, "a provider that returns a write-only value", func(t *testing.T) {
		w := newWorld(t, passwordBox())
		w.provider.On(script.Create, set(obj{"pass_wo": planted}))
		err := errOf(w.tryUp(obj{"passWo": planted}))
		failed(t, err, "passWo")
		lacks(t, err.Error(), planted)
		equal(t, w.State.ID, "k1")
		w.storedNowhere()
	})

	scenario(t, "ephemeral-1", func(t *testing.T) {
		for _, failure := range []string{"", "the vault is sealed"} {
			provider, renewed := passwordBox(), make(chan bool)
			provider.Ephemerals = map[string]block{"demo_token": {"role": str, "token": str.Computed()}}
			provider.On(script.Open, func(_ script.Call, r *script.Reply) {
				r.State["token"], r.Private, r.RenewAt = planted, "lease", time.Now().Add(50*time.Millisecond)
			})
			provider.On(script.Renew, func(c script.Call, r *script.Reply) {
				if r.Private += "+"; c.Private == "lease" {
					r.RenewAt = time.Now().Add(50 * time.Millisecond)
				} else {
					close(renewed)
				}
			})
			provider.On(script.Create, func(_ script.Call, r *script.Reply) {
				await(t, renewed, "two renewals")
				r.Error = failure
			})
			w := newWorld(t, provider)
			s := enginetest.Stack{Plugin: w.plugin()}
			run := s.Up(t.Context(), func(c *enginetest.Context) error {
				opened, err := c.Invoke("demo:index/openToken:openToken", obj{"role": "admin"}, "")
				if err != nil {
					return err
				}
				equal(t, opened["token"], any(secret(planted)))
				return errOf(c.Register(w.wanting(obj{"passWo": opened["token"]})))
			}, enginetest.Options{})
			w.record(run.Output)
			w.State = lastState(t, &s)
			equal(t, run.Err != nil, failure != "")
			equal(t, opsOf(w.calls, script.Open, script.Renew, script.Close), []script.Op{script.Open, script.Renew, script.Renew, script.Close})
			equal(t, w.last(script.Open).Config, obj{"role": "admin"})
			equal(t, w.last(script.Create).Config["pass_wo"], planted)
			equal(t, w.last(script.Close).Private, "lease++")
			w.storedNowhere()
		}
	})
}
