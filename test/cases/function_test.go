package cases

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

func TestDataSource(t *testing.T) {
	t.Parallel()
	w := newWorld(t, tokenSource())
	const token = "demo:index/getToken:getToken"

	w.each("it waits for unknown arguments", func(t *testing.T) {
		result := w.previewInvoke(token, obj{"realm": unknown})
		equal(t, result["user"], any(unknown))
		equal(t, opsOf(w.calls, script.Validate, script.ReadData), []script.Op{script.Validate})
	})
	w.each("errors", func(t *testing.T) {
		refusedInCheck(t, errOf(w.tryInvoke(token, obj{"user": "root"})), "user")
		for want, hook := range map[string]script.Hook{"no such realm": refuse("no such realm"), "no result": gone, "user": set(obj{"user": tfUnknown})} {
			w.provider.On(script.ReadData, hook)
			failed(t, errOf(w.tryInvoke(token, obj{})), want)
		}
	})
}

func TestFunction(t *testing.T) {
	t.Parallel()
	type parameters = []*tfprotov6.FunctionParameter
	text := &tfprotov6.FunctionReturn{Type: str.Type()}
	provider := box(nil)
	provider.Functions = map[string]*tfprotov6.Function{
		"join_all": {
			Parameters:        parameters{{Name: "separator_text", Type: str.Type()}},
			VariadicParameter: &tfprotov6.FunctionParameter{Name: "parts", Type: num.Type()}, Return: text,
		},
		"describe": {Parameters: parameters{{Name: "value", Type: script.Dynamic.Type(), AllowNullValue: true, AllowUnknownValues: true}}, Return: text},
		"parse": {
			Parameters: parameters{{Name: "limits", Type: script.ObjectOf(block{"max_age": num}).Type()}},
			Return:     &tfprotov6.FunctionReturn{Type: script.ObjectOf(block{"max_age": num}).Type()},
		},
	}
	provider.On(script.Function, func(c script.Call, r *script.Reply) {
		if r.Result = fmt.Sprint(c.Args); c.Type == "parse" {
			r.Result = c.Args[0]
		}
	})
	w := newWorld(t, provider)
	const join, describe = "demo:index/joinAll:joinAll", "demo:index/describe:describe"

	w.each("variadic", func(t *testing.T) {
		equal(t, w.invoke(join, obj{"separatorText": "-", "parts": list{1, "2"}}), obj{"result": "[- 1 2]"})
		equal(t, w.last(script.Function).Args, list{"-", 1, 2})
		equal(t, w.invoke(join, obj{"separatorText": "-"}), obj{"result": "[-]"})
	})
	w.each("objects", func(t *testing.T) {
		equal(t, w.invoke("demo:index/parse:parse", obj{"limits": obj{"maxAge": 1}}), obj{"maxAge": 1})
		equal(t, w.last(script.Function).Args, list{obj{"max_age": 1}})
	})
	w.each("null", func(t *testing.T) {
		w.invoke(describe, obj{})
		equal(t, w.last(script.Function).Args, list{nil})
		failed(t, errOf(w.tryInvoke(join, obj{})), "separatorText")
		w.never(script.Function)
		failed(t, errOf(w.tryInvoke(join, obj{"separatorText": "-", "parts": list{1, nil}})), "parts[1]")
		w.never(script.Function)
	})
	w.each("unknown", func(t *testing.T) {
		equal(t, w.previewInvoke(join, obj{"separatorText": "-", "parts": list{unknown}}), obj{"result": unknown})
		w.never(script.Function)

		w.previewInvoke(describe, obj{"value": unknown})
		equal(t, w.last(script.Function).Args, list{tfUnknown})
	})
	w.each("secret", func(t *testing.T) {
		equal(t, prop.HasSecret(w.invoke(join, obj{"separatorText": secret(planted)})["result"]), true)
	})
	w.each("errors name the argument", func(t *testing.T) {
		for index, name := range []string{"separatorText", "parts[0]", "parts[1]"} {
			provider.On(script.Function, func(_ script.Call, r *script.Reply) { r.Error, r.At = "too long", script.Path{index} })
			failed(t, errOf(w.tryInvoke(join, obj{"separatorText": "-", "parts": list{1, 2}})), "too long", name)
		}
		failed(t, errOf(w.tryInvoke(join, obj{"separatorText": "-", "prats": list{}})), "prats")
		failed(t, errOf(w.tryInvoke("demo:index/absent:absent", obj{})), "absent")
	})
}
