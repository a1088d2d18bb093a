package trestletest_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/test/script"
	"github.com/trestle-dev/trestle/trestletest"
)

// verdict takes a test's failures in its place.
type verdict struct {
	testing.TB
	failures strings.Builder
}

func (v *verdict) Errorf(format string, args ...any) { fmt.Fprintf(&v.failures, format+"\n", args...) }

// newStore returns a provider that keeps one box.
func newStore() *script.Provider {
	p := &script.Provider{Resources: map[string]script.Resource{"demo_box": {Block: script.Block{
		"id": script.String.Computed(), "label": script.String, "pin": script.String.Sensitive(),
	}}}}
	var box script.Object
	p.On(script.Create, func(_ script.Call, r *script.Reply) { box = r.State })
	p.On(script.Delete, func(script.Call, *script.Reply) { box = nil })
	p.On(script.Read, func(_ script.Call, r *script.Reply) { r.State = box })
	return p
}

func TestRunFindsEachFault(t *testing.T) {
	type props = trestle.Properties
	for name, c := range map[string]struct {
		step trestletest.Step
		op   script.Op
		hook script.Hook
		want string
	}{
		"none":          {step: trestletest.Step{Op: "create", Outputs: props{"label": "a", "pin": "1234"}, Import: true}},
		"operation":     {step: trestletest.Step{Op: "update"}, want: "step 1: the operation is create"},
		"output":        {step: trestletest.Step{Outputs: props{"label": "b"}}, want: `output label is "a", want "b"`},
		"secret":        {step: trestletest.Step{Outputs: props{"pin": "4321"}}, want: "output pin differs, and is secret"},
		"check":         {step: trestletest.Step{Check: func(o props) error { return errors.New("saw " + o["label"].(string)) }}, want: "saw a"},
		"missing error": {step: trestletest.Step{Error: "full"}, want: `should fail with "full"`},
		"other error": {
			step: trestletest.Step{Error: "full"}, want: "closed",
			op: script.Validate, hook: func(_ script.Call, r *script.Reply) { r.Error = "closed" },
		},
		"drift": {
			op: script.Read, hook: func(_ script.Call, r *script.Reply) { r.State["label"] = "A" },
			want: "the preview after refresh is not clean: update map[label:UPDATE]",
		},
		"import": {
			step: trestletest.Step{Import: true}, want: `imported output label is null, want "a"`,
			op: script.Read, hook: func(script.Call, *script.Reply) {},
		},
		"refused id": {
			step: trestletest.Step{Import: true}, want: "set ImportID",
			op: script.Import, hook: func(_ script.Call, r *script.Reply) { r.Error = "not an import id" },
		},
		"import id": {
			step: trestletest.Step{ImportID: func(o props) string { return "by/" + o["label"].(string) }}, want: "asked for by/a",
			op: script.Import, hook: func(c script.Call, r *script.Reply) { r.Error = "asked for " + c.ID },
		},
		"delete": {op: script.Delete, hook: func(script.Call, *script.Reply) {}, want: "destroy: a read still finds"},
	} {
		t.Run(name, func(t *testing.T) {
			store, v := newStore(), &verdict{TB: t}
			if c.hook != nil {
				store.On(c.op, c.hook)
			}
			c.step.Inputs = props{"label": "a", "pin": "1234"}
			trestletest.Run(v, trestletest.Case{
				Provider: trestle.Provider{Mapping: []byte("name: demo"), Upstream: []trestle.Upstream{trestle.Protocol6(store.Server)}},
				Type:     "demo:index:Box", Steps: []trestletest.Step{c.step},
			})
			if got := v.failures.String(); !strings.Contains(got, c.want) || c.want == "" && got != "" || strings.Contains(got, "1234") {
				t.Errorf("want the failure %q, got %q", c.want, got)
			}
			var left int
			for _, call := range store.Calls() {
				left += map[script.Op]int{script.Create: 1, script.Delete: -1}[call.Op]
			}
			if left != 0 {
				t.Errorf("%d boxes were not deleted", left)
			}
		})
	}
}
