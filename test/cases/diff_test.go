package cases

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

func ports(numbers ...int) list {
	rules := list{}
	for _, number := range numbers {
		rules = append(rules, obj{"port": number})
	}
	return rules
}

// labellingBox is a provider that merges its default_labels into each resource's all_labels.
func labellingBox() *script.Provider {
	provider := box(block{"labels": script.MapOf(str), "all_labels": script.MapOf(str).Computed()})
	provider.Config = block{"token": str.Sensitive(), "default_labels": script.MapOf(str)}
	provider.On(script.Configure, func(configure script.Call, _ *script.Reply) {
		provider.On(script.Plan, func(plan script.Call, r *script.Reply) {
			all := obj{}
			maps.Copy(all, prop.As[obj](configure.Config["default_labels"]))
			maps.Copy(all, prop.As[obj](plan.Config["labels"]))
			r.State["all_labels"] = all
		})
	})
	return provider
}

func TestDiff(t *testing.T) {
	t.Parallel()

	scenario(t, "diff-1", func(t *testing.T) {
		before := obj{"rules": ports(1, 2, 3), "labels": obj{"a": "1", "b": "2"}}
		after := obj{"rules": ports(1, 9, 3), "labels": obj{"a": "1"}}
		withPort := func(port script.Field) *world {
			w := newWorld(t, box(block{"rule": script.InList.Block(block{"port": port, "note": str}), "labels": script.MapOf(str)}))
			w.up(enginetest.Create, before)
			return w
		}
		equal(t, withPort(num).preview(enginetest.Update, after).Changes, paths{"rules[1].port": "UPDATE", "labels.b": "DELETE"})

		step := withPort(num.ForceNew()).preview(enginetest.Replace, after)
		equal(t, step.Changes, paths{"rules[1].port": "UPDATE_REPLACE", "labels.b": "DELETE"})
		equal(t, step.Diff.GetReplaces(), []string{"rules"})
	})

	scenario(t, "diff-2", func(t *testing.T) {
		inputs := obj{"size": 3}
		w := newWorld(t, box(block{"size": num}))
		w.provider.On(script.Read, set(obj{"size": 5}))
		w.up(enginetest.Create, inputs)
		w.up(enginetest.Same, inputs)
		w.never(script.Read)

		w.another(boxToken)
		w.args = append(w.args, "--refresh")
		w.up(enginetest.Create, inputs)
		w.up(enginetest.Update, inputs)
		equal(t, []any{w.last(script.Update).Prior["size"], w.last(script.Update).Planned["size"]}, list{5, 3})

		w.provider.On(script.Read, gone)
		w.up(enginetest.Create, inputs)
		w.applied(script.Create)
	})

	scenario(t, "diff-3", func(t *testing.T) {
		provider := box(block{"mode": str})
		provider.Legacy = true
		provider.On(script.Plan, func(_ script.Call, r *script.Reply) { r.State["mode"] = strings.ToLower(r.State["mode"].(string)) })
		w, inputs := newWorld(t, provider), obj{"mode": "FAST"}
		w.up(enginetest.Create, inputs)
		equal(t, w.outputs(), obj{"mode": "fast"})
		w.refresh(enginetest.Same)
		settled := w.State
		w.up(enginetest.Same, inputs)
		equal(t, w.State, settled)
		w.refresh(enginetest.Same)
		equal(t, w.State, settled)
	})

	scenario(t, "diff-4", func(t *testing.T) {
		w := newWorld(t, box(block{"retries": num.Default(2)}))
		w.up(enginetest.Create, obj{})
		w.refresh(enginetest.Same)
		equal(t, []obj{w.inputs(), w.outputs()}, []obj{{}, {"retries": 2}})

		w.use(box(block{"retries": num.Default(4)}), "2.0.0")
		equal(t, w.up(enginetest.Update, obj{}).Changes, paths{"retries": "UPDATE"})
		equal(t, []obj{w.inputs(), w.outputs()}, []obj{{}, {"retries": 4}})

		w.use(box(block{"retries": num.OrComputed()}), "3.0.0")
		w.provider.On(script.Validate, func(c script.Call, r *script.Reply) {
			if c.Config["retries"] != nil {
				r.Error = "retries can no longer be set"
			}
		})
		w.up(enginetest.Same, obj{})
		equal(t, w.last(script.Validate).Config, obj{})
	})

	scenario(t, "diff-5", func(t *testing.T) {
		w := newWorld(t, box(block{"a": str, "b": str.OrComputed()}))
		w.up(enginetest.Create, obj{"a": "x", "b": "y"})
		equal(t, w.up(enginetest.Update, obj{}).Changes, paths{"a": "DELETE"})
		equal(t, w.last(script.Plan).Config, obj{})
		equal(t, w.last(script.Plan).Proposed, obj{"id": "k1", "b": "y"})
		equal(t, w.outputs(), obj{"b": "y"})
	})

	scenario(t, "diff-6", func(t *testing.T) {
		w := newWorld(t, box(block{"size": num, "note": str, "zones": script.ListOf(str)}))
		w.goal.IgnoreChanges = []string{"size", "zones[1]"}
		w.up(enginetest.Create, obj{"size": 3, "note": "a", "zones": list{"x"}})
		w.provider.On(script.Read, set(obj{"size": 8}))
		w.refresh(enginetest.Same) // The engine hides the drift of an ignored input, and stores it all the same.
		equal(t, w.outputs()["size"], 8)
		w.up(enginetest.Update, obj{"size": 3, "note": "b", "zones": list{"x", "y"}})
		equal(t, w.last(script.Update).Planned, obj{"id": "k1", "size": 8, "note": "b", "zones": list{"x", "y"}})
	})

	scenario(t, "diff-7", func(t *testing.T) {
		w := newWorld(t, labellingBox())
		w.Config = obj{"defaultLabels": obj{"team": "crimson"}}
		w.up(enginetest.Create, obj{})
		w.Config = obj{"defaultLabels": obj{"team": "azure"}}
		equal(t, w.preview(enginetest.Update, obj{}).Diff.GetDiffs(), []string{"allLabels"})
		contains(t, w.messages(), "allLabels", "crimson", "azure")
	})
}

func TestRefresh(t *testing.T) {
	t.Parallel()

	// The engine asks for a diff back to the old inputs only to show the drift. Core plans nothing in a refresh.
	scenario(t, "drift that the provider would refuse to undo is still recorded", func(t *testing.T) {
		w := newWorld(t, box(block{"size": num}))
		w.up(enginetest.Create, obj{"size": 3})
		w.provider.On(script.Read, set(obj{"size": 8}))
		w.provider.On(script.Plan, refuse("a disk cannot shrink"))
		w.refresh(enginetest.Update)
		equal(t, w.outputs(), obj{"size": 8})
		failed(t, errOf(w.tryPreview(obj{"size": 3})), "a disk cannot shrink")
	})

	scenario(t, "it plans nothing over a write-only value that it does not have", func(t *testing.T) {
		w := newWorld(t, passwordBox())
		w.up(enginetest.Create, obj{"passWo": "first"})
		w.provider.On(script.Plan, func(c script.Call, r *script.Reply) {
			if c.Config["pass_wo"] != "first" {
				r.Replace = []script.Path{{"pass_wo"}}
			}
		})
		w.refresh(enginetest.Same)
	})

	scenario(t, "a tainted resource has not drifted", func(t *testing.T) {
		w := newWorld(t, box(block{"size": num}))
		w.provider.On(script.Create, func(_ script.Call, r *script.Reply) { r.Error = "not ready" })
		failed(t, errOf(w.tryUp(obj{"size": 3})))
		w.refresh(enginetest.Same)
		w.preview(enginetest.Replace, obj{"size": 3})
	})
}

func TestPreview(t *testing.T) {
	t.Parallel()

	scenario(t, "paths", func(t *testing.T) {
		item := block{"max_age": num, "hosts": script.ListOf(str)}
		w := newWorld(t, box(block{
			"note": str, "zones": script.ListOf(str), "labels": script.MapOf(str), "pinned": script.MapOf(str).ForceNew(),
			"limit": script.InList.Block(item).Max(1), "auth": script.Single.Attribute(item), "routes": script.InMap.Block(item),
		}))
		base := obj{
			"note": "a", "zones": list{"x", "y"}, "labels": obj{"a": "1"}, "pinned": obj{"a": "1", "b": "2"},
			"limit": obj{"maxAge": 1, "hosts": list{"h"}}, "routes": obj{"r": obj{"maxAge": 1}},
		}
		w.up(enginetest.Create, base)
		for _, row := range []struct {
			change obj
			want   paths
		}{
			{obj{"note": nil}, paths{"note": "DELETE"}},
			{obj{"zones": list{"x", "y", "z"}}, paths{"zones[2]": "ADD"}},
			{obj{"zones": list{"x"}}, paths{"zones[1]": "DELETE"}},
			{obj{"labels": obj{"a": "1", "b c": "2"}}, paths{`labels["b c"]`: "ADD"}},
			{obj{"limit": obj{"maxAge": 1, "hosts": list{"i"}}}, paths{"limit.hosts[0]": "UPDATE"}},
			{obj{"limit": nil}, paths{"limit": "DELETE"}},
			{obj{"auth": obj{"maxAge": 1}}, paths{"auth": "ADD"}},
			{obj{"routes": obj{"r": obj{"maxAge": 2}, "s": obj{}}}, paths{"routes.r.maxAge": "UPDATE", "routes.s": "ADD"}},
		} {
			equal(t, w.preview(enginetest.Update, with(base, row.change)).Changes, row.want)
		}
		step := w.preview(enginetest.Replace, with(base, obj{"note": "b", "pinned": obj{"a": "1", "c": "3"}}))
		equal(t, step.Changes, paths{"note": "UPDATE", "pinned.b": "DELETE_REPLACE", "pinned.c": "ADD_REPLACE"})
	})

	scenario(t, "stable keys", func(t *testing.T) {
		w := newWorld(t, box(block{"note": str, "url": str.Computed(), "etag": str.Computed()}))
		w.up(enginetest.Create, obj{"note": "a"})
		w.provider.On(script.Plan, set(obj{"etag": script.Unknown{}}))
		step := w.preview(enginetest.Update, obj{"note": "b"})
		equal(t, slices.DeleteFunc(step.Diff.GetStables(), func(key string) bool { return key == "id" }), []string{"url"})
		equal(t, visible(step.State.Outputs), obj{"note": "b", "url": "url-1", "etag": prop.Unknown{}})
	})

	// The engine can only copy old inputs. Here the state has moved on without them.
	scenario(t, "ignoreChanges takes values from the state", func(t *testing.T) {
		provider := box(block{
			"note": str, "zone": str.ForceNew(), "size": num, "labels": script.MapOf(str),
			"rule": script.InList.Block(block{"port": num}), "limit": script.InList.Block(block{"max_age": num}).Max(1),
		})
		drift := obj{"size": 8, "labels": obj{"a": "1", "owner": "robot"}, "rule": ports(7, 8), "limit": list{obj{"max_age": 9}}}
		provider.Legacy = true
		provider.On(script.Create, set(drift))
		w := newWorld(t, provider)
		inputs := obj{"size": 3, "labels": obj{"a": "1"}, "rules": ports(1, 2), "limit": obj{"maxAge": 1}}
		w.up(enginetest.Create, inputs)

		w.goal.IgnoreChanges = []string{"*"}
		w.clean(inputs)
		w.goal.IgnoreChanges = []string{"size", "labels.owner", "rules[*].port", "limit.maxAge"}
		w.clean(inputs)
		equal(t, w.up(enginetest.Update, with(inputs, obj{"note": "n"})).Changes, paths{"note": "ADD"})
		equal(t, w.last(script.Update).Planned, with(drift, obj{"id": "k1", "note": "n"}))

		w.up(enginetest.Replace, with(inputs, obj{"zone": "z"}))
		equal(t, w.last(script.Create).Config["size"], 3)
	})
}
