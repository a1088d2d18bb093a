package cases

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// equal lets a test write 1 for 1.0.
func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	floatAndInt := func(a, b any) bool {
		kinds := fmt.Sprintf("%T %T", a, b)
		return kinds == "float64 int" || kinds == "int float64"
	}
	sameNumber := cmp.Comparer(func(a, b any) bool { return jsonOf(a) == jsonOf(b) })
	if diff := cmp.Diff(want, got, cmp.FilterValues(floatAndInt, sameNumber)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func jsonOf(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

func fromJSON(t *testing.T, text string) (v obj) {
	t.Helper()
	ok(t, json.Unmarshal([]byte(text), &v))
	return v
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func failed(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	contains(t, err.Error(), parts...)
}

// errOf drops a result, so that a command can be passed to failed.
func errOf[T any](_ T, err error) error { return err }

func parsePath(t *testing.T, text string) prop.Path {
	t.Helper()
	path, err := prop.ParsePath(text)
	ok(t, err)
	return path
}

// at returns the value at a property path, looking through secrets on the way.
func at(t *testing.T, v any, path string) any {
	t.Helper()
	for _, step := range parsePath(t, path) {
		if index, isIndex := step.(int); isIndex {
			v = prop.Item(v, index)
		} else {
			v = prop.As[obj](v)[step.(string)]
		}
	}
	return v
}

// with returns a copy of an object with some keys changed.
func with(base, changes obj) obj {
	changed := maps.Clone(base)
	maps.Copy(changed, changes)
	return changed
}

// visible leaves out bookkeeping and the id, which an SDKv2 resource also has as boxId.
func visible(properties obj) obj {
	shown := maps.Clone(properties)
	maps.DeleteFunc(shown, func(key string, _ any) bool { return key == "id" || key == "boxId" || strings.HasPrefix(key, "__") })
	return shown
}

func (w *world) inputs() obj  { return visible(w.State.Inputs) }
func (w *world) outputs() obj { return setOutputs(w.State.Outputs) }

// setOutputs is visible without the nulls, at any depth. TestHCL checks those.
func setOutputs(outputs obj) obj {
	return prop.Transform(visible(outputs), func(v any) any {
		if properties, isObject := v.(obj); isObject {
			maps.DeleteFunc(properties, func(_ string, item any) bool { return item == nil })
		}
		return v
	}).(obj)
}

// keeps checks that a failed step has left the resource as it was. A failed
// update also changes the bookkeeping, so that the resource is read before its next plan.
func (w *world) keeps(op script.Op, before enginetest.State) {
	w.t.Helper()
	if op != script.Update {
		equal(w.t, w.State, before)
	}
	equal(w.t, list{w.State.ID, w.State.Inputs, w.outputs()}, list{before.ID, before.Inputs, setOutputs(before.Outputs)})
}

// lastState returns the resource that comes last in a stack's checkpoint.
func lastState(t *testing.T, s *enginetest.Stack) enginetest.State {
	t.Helper()
	states, err := s.Resources()
	ok(t, err)
	return states[len(states)-1]
}

func callsOf(calls []script.Call, ops ...script.Op) []script.Call {
	return slices.DeleteFunc(slices.Clone(calls), func(call script.Call) bool { return !slices.Contains(ops, call.Op) })
}

// all returns the last command's calls of these kinds, of which there must be some.
func (w *world) all(ops ...script.Op) []script.Call {
	w.t.Helper()
	calls := callsOf(w.calls, ops...)
	if len(calls) == 0 {
		w.t.Fatalf("the provider got no call to %q", ops)
	}
	return calls
}

func (w *world) last(op script.Op) script.Call {
	w.t.Helper()
	calls := w.all(op)
	return calls[len(calls)-1]
}

func (w *world) never(ops ...script.Op) {
	w.t.Helper()
	for _, call := range callsOf(w.calls, ops...) {
		w.t.Errorf("the provider got a call to %s", call.Op)
	}
}

func opsOf(calls []script.Call, among ...script.Op) (ops []script.Op) {
	for _, call := range callsOf(calls, among...) {
		ops = append(ops, call.Op)
	}
	return ops
}

// applied checks exactly what the last command created, updated and deleted.
func (w *world) applied(want ...script.Op) {
	w.t.Helper()
	equal(w.t, opsOf(w.calls, script.Create, script.Update, script.Delete), want)
}

// inOrder checks the order of these kinds of call, however many there were of each.
func (w *world) inOrder(want ...script.Op) {
	w.t.Helper()
	equal(w.t, slices.Compact(opsOf(w.calls, want...)), want)
}

// shown returns the last command's messages of at least this severity.
func (w *world) shown(severity pulumirpc.LogSeverity) string { return w.output.Messages(severity) }

func (w *world) messages() string { return w.shown(pulumirpc.LogSeverity_INFO) }
func (w *world) warnings() string { return w.shown(pulumirpc.LogSeverity_WARNING) }

// planted is in every value that must not be seen.
const planted = "hunter2hunter2"

// spellings returns planted as it is, and as each of its three alignments looks in base64.
func spellings() []string {
	all := []string{planted}
	for skip := range 3 {
		all = append(all, base64.StdEncoding.EncodeToString([]byte(planted[skip:skip+12])))
	}
	return all
}

// clearText returns all of a state that a checkpoint would not encrypt.
func clearText(state enginetest.State) string {
	dropSecrets := func(v any) any {
		if _, secret := prop.Unwrap(v); secret {
			return nil
		}
		return v
	}
	return fmt.Sprint(state.ID, state.InitErrors, prop.Transform(list{state.Inputs, state.Outputs}, dropSecrets))
}

// discreet checks that nothing planted is in clear text in the state, in what the last command printed, or in more.
func (w *world) discreet(more ...any) {
	w.t.Helper()
	provider := clearText(enginetest.State{Inputs: w.Provider.Inputs})
	lacks(w.t, fmt.Sprintln(clearText(w.State), provider, w.output.Diagnostics, w.output.Stderr, more), spellings()...)
}

func secret(v any) prop.Secret { return prop.Secret{Value: v} }

// Hooks that many cases share.

func refuse(message string) script.Hook {
	return func(_ script.Call, r *script.Reply) { r.State, r.Error = nil, message }
}

func set(changes obj) script.Hook {
	return func(_ script.Call, r *script.Reply) { maps.Copy(r.State, changes) }
}

func keepPrivate(private string) script.Hook {
	return func(_ script.Call, r *script.Reply) { r.Private = private }
}

func gone(_ script.Call, r *script.Reply) { r.State = nil }
