package cases

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"github.com/pulumi/pulumi/sdk/v3/go/propertyrpc"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

// calm checks that a command did not end in a panic, caught or not.
func (w *world) calm(err error) {
	w.t.Helper()
	lacks(w.t, fmt.Sprint(err, w.output.Diagnostics), "panic", "runtime error", "goroutine ", "interface conversion", "Unavailable")
}

func TestHostileReplies(t *testing.T) {
	t.Parallel()
	fields := block{"size": num, "body": script.Dynamic, "rule": script.InList.Block(block{"port": num})}
	provider := box(fields)
	provider.PlansDestroy, provider.DataSources = true, map[string]block{"demo_box": withID(fields)}
	w := newWorld(t, provider)
	w.up(enginetest.Create, obj{"size": 1})
	created := w.State

	// A whole object in msgpack, but for the value of one field.
	object := func(name, value string) tfprotov6.DynamicValue {
		wire := "\x84"
		values := map[string]string{"id": "\xa2k1", "size": "\x02", "body": "\xc0", "rule": "\x90"}
		for _, key := range []string{"id", "body", "size", "rule"} {
			good := values[key]
			if key == name {
				good = value
			}
			wire += string([]byte{0xa0 + byte(len(key))}) + key + good
		}
		return tfprotov6.DynamicValue{MsgPack: []byte(wire)}
	}
	deepType := strings.Repeat(`["list",`, 5000) + `"string"` + strings.Repeat("]", 5000)
	replies := map[string]tfprotov6.DynamicValue{
		"a reserved byte":     {MsgPack: []byte{0xc1}},
		"cut short":           {MsgPack: object("", "").MsgPack[:9]},
		"a string":            {MsgPack: []byte("\xa1x")},
		"a huge count":        {MsgPack: []byte("\xdf\xff\xff\xff\xff")},
		"endless nesting":     {MsgPack: bytes.Repeat([]byte{0x91}, 1<<16)},
		"broken JSON":         {JSON: []byte(`{"id":`)},
		"endless JSON":        {JSON: bytes.Repeat([]byte("["), 1<<16)},
		"a foreign attribute": {JSON: []byte(`{"id":"k1","size":2,"rule":[],"colour":"red"}`)},
		"a list for a number": object("size", "\x90"),
		"a word for a number": object("size", "\xa1x"),
		"not a number":        object("size", "\xcb\x7f\xf8\x00\x00\x00\x00\x00\x00"),
		"a huge exponent":     object("size", "\xab1e999999999"),
		"a huge list":         object("rule", "\xdd\xff\xff\xff\xff"),
		"a bad dynamic type":  object("body", "\x92\xc4\x03\"x\"\x01"),
		"a deep dynamic type": object("body", "\x92\xc5"+string([]byte{byte(len(deepType) >> 8), byte(len(deepType))})+deepType+"\x90"),
	}
	// An update records the attributes that it can read from these.
	sizeIsReadable := []string{"a foreign attribute", "a huge list", "a bad dynamic type", "a deep dynamic type"}
	up := func() error { return errOf(w.tryUp(obj{"size": 2})) }
	// A create or an import needs a stack of its own.
	aside := func(command func() error) func() error {
		return func() error {
			kept := w.Single
			defer func() { w.Single = kept }()
			w.State = enginetest.State{}
			return command()
		}
	}
	for op, command := range map[script.Op]func() error{
		script.Upgrade: up, script.Plan: up, script.Update: up, script.PlanDestroy: w.tryDestroy, script.Delete: w.tryDestroy,
		script.Read:     func() error { return errOf(w.tryRefresh()) },
		script.Create:   aside(up),
		script.Import:   aside(func() error { return w.tryImport("k1") }),
		script.ReadData: func() error { return errOf(w.tryInvoke("demo:index/getBox:getBox", obj{})) },
	} {
		refused := func(name string, hook script.Hook) {
			w.each(string(op)+"/"+name, func(t *testing.T) {
				provider.On(op, hook)
				defer provider.On(op, nil)
				w.State = created
				err := command()
				failed(t, err)
				w.calm(err)
				if op == script.Update && slices.Contains(sizeIsReadable, name) {
					equal(t, list{w.State.ID, w.outputs()["size"]}, list{created.ID, 2})
					return
				}
				if op == script.Update {
					w.keeps(op, created)
					return
				}
				equal(t, list{w.State.ID, w.State.Outputs}, list{created.ID, created.Outputs})
			})
		}
		for name, wire := range replies {
			refused(name, func(_ script.Call, r *script.Reply) { r.Wire = &wire })
		}
		refused("unknown as a whole", func(_ script.Call, r *script.Reply) {
			r.Wire = &tfprotov6.DynamicValue{MsgPack: []byte("\xd4\x00\x00")}
		})
	}

	w.each("paths that lead nowhere", func(t *testing.T) {
		w.State = created
		for _, path := range []script.Path{{"absent"}, {0}, {"size", "x"}, {"rule", 7, "port"}, {"rule", -1}, {"rule", script.Key("k")}, {"body", 0, "x"}} {
			provider.On(script.Plan, func(_ script.Call, r *script.Reply) { r.Warning, r.At = fmt.Sprint("odd ", path), path })
			w.preview(enginetest.Update, obj{"size": 2})
			contains(t, w.warnings(), "odd")
			provider.On(script.Plan, func(_ script.Call, r *script.Reply) { r.Replace = []script.Path{path} })
			w.calm(errOf(w.tryPreview(obj{"size": 2})))
		}
	})
}

func TestHostileState(t *testing.T) {
	t.Parallel()
	provider := identifiedBox(0, block{"key": str})
	provider.Resources["demo_box"].Block["values"] = script.InSet.Block(block{"port": num, "pair": script.TupleOf(str, num)})
	provider.Resources["demo_box"].Block["body"] = script.Dynamic
	provider.On(script.Create, func(_ script.Call, r *script.Reply) { r.Private, r.Identity = "lease=7", obj{"key": "k"} })
	w, inputs := newWorld(t, provider), obj{"note": "n", "values": ports(1), "body": list{1}}
	w.up(enginetest.Create, inputs)
	created := w.State

	junk := list{
		nil, true, -1.5, "", "{", "[]", "null", `{"schema_version":"x"}`, `{"schema_version":-1,"private_state":"!"}`, list{}, list{list{nil}},
		obj{}, obj{"obj": 1}, obj{"arr": obj{"el": obj{"-1": obj{}, "9": nil}}}, obj{"plu": obj{"i": obj{"replace": 1}}},
		secret(obj{"type": 1}), prop.Asset{sig.Key: sig.AssetSig},
	}
	for _, key := range append(sortedKeys(created.Outputs), "__pulumi_raw_state_delta", "__defaults", "stray") {
		w.each(key, func(*testing.T) {
			for _, value := range junk {
				for _, command := range w.everyCommand(inputs) {
					w.State = created
					w.State.Inputs, w.State.Outputs = with(created.Inputs, obj{key: value}), with(created.Outputs, obj{key: value})
					w.calm(command())
				}
			}
		})
	}
	w.State = created
	w.clean(inputs)
}

// The object exists by the time that these come back, so each must be recorded, and be of use afterwards.
func TestAwkwardResults(t *testing.T) {
	t.Parallel()
	w := newWorld(t, box(block{
		"text": str.Computed(), "labels": script.MapOf(str).Computed(), "size": num.Computed(), "body": script.Dynamic.Computed(),
	}))
	deep := func(depth int) script.Typed {
		body := script.Typed{Type: `"string"`, Value: "x"}
		for range depth {
			body = script.Typed{Type: `["list",` + body.Type + `]`, Value: list{body.Value}}
		}
		return body
	}
	for name, result := range map[string]obj{
		"text that is not UTF-8":         {"text": "a\xffb", "labels": obj{"\xff": "x"}},
		"an id that is not UTF-8":        {"id": "a\xffb"},
		"an empty id":                    {"id": ""},
		"Pulumi's mark for an unknown":   {"text": sig.UnknownStringValue},
		"Pulumi's mark for a secret":     {"labels": obj{sig.Key: sig.Secret, "value": "v"}},
		"a mark that Pulumi has not got": {"labels": obj{sig.Key: "other"}},
		"a number of 200 digits":         {"size": json.Number("1" + strings.Repeat("0", 200))},
		"nested to the limit":            {"body": deep(prop.MaxDepth - 3)},
	} {
		w.each(name, func(t *testing.T) {
			w.another(boxToken)
			w.provider.On(script.Create, set(result))
			w.calm(errOf(w.tryUp(obj{})))
			equal(t, w.State.Exists(), true)
			ok(t, errOf(propertyrpc.Unmarshal(prop.Encode(w.State.Outputs))))
			w.refresh(enginetest.Same)
			w.destroy()
			prior := w.last(script.Delete).Prior
			if !strings.Contains(name, "UTF-8") { // That cannot be stored as it is.
				equal(t, jsonOf(prior), jsonOf(with(prior, result)))
			}
		})
	}

	w.each("an error that is not UTF-8, with a large object", func(t *testing.T) {
		w.another(boxToken)
		w.provider.On(script.Create, func(_ script.Call, r *script.Reply) { r.State["text"], r.Error = strings.Repeat("x", 2<<20), "a\xffb" })
		failed(t, errOf(w.tryUp(obj{})))
		equal(t, w.State.Exists(), true)
	})
}
