package cases

import (
	"fmt"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

func tokenSource() *script.Provider {
	provider := box(block{"note": str})
	provider.DataSources = map[string]block{"demo_token": {"token": str.Computed().Sensitive(), "user": str.Computed(), "realm": str}}
	provider.On(script.ReadData, set(obj{"token": planted, "user": "admin"}))
	return provider
}

// guardedBox has sensitive fields in a set block, a map of objects and its configuration, and keeps one in private.
func guardedBox() *script.Provider {
	login := block{"user": str, "password": str.Sensitive()}
	provider := box(block{"note": str, "logins": script.InSet.Block(login), "realms": script.InMap.Attribute(login), "tags": script.SetOf(str)})
	provider.Config = block{"token": str.Sensitive(), "proxy": script.InList.Block(login).Max(1)}
	provider.On(script.Create, keepPrivate("session="+planted))
	return provider
}

func TestSecret(t *testing.T) {
	t.Parallel()

	scenario(t, "secret-1", func(t *testing.T) {
		w := newWorld(t, tokenSource())
		result := w.invoke("demo:index/getToken:getToken", obj{"realm": secret("inner")})
		equal(t, visible(result), obj{"token": secret(planted), "user": "admin", "realm": secret("inner")})
		w.up(enginetest.Create, obj{"note": result["token"]})
		equal(t, w.last(script.Create).Config, obj{"note": planted})
		equal(t, w.outputs(), obj{"note": secret(planted)})
		w.discreet()
	})

	scenario(t, "secret-2", func(t *testing.T) {
		w := newWorld(t, guardedBox())
		login := func(user string) obj { return obj{"user": user, "password": planted + user} }
		w.Config = obj{"token": planted, "proxy": login("proxy")}
		sensitive := obj{"logins": list{login("b"), login("a")}, "realms": obj{"r": login("r")}}
		inputs := with(sensitive, obj{"tags": list{"z", secret(planted), "a"}})

		preview := w.preview(enginetest.Create, inputs)
		w.discreet(clearText(preview.State))
		w.up(enginetest.Create, inputs)
		w.discreet()
		contains(t, clearText(w.State), "user:a", "user:r")

		w.provider.On(script.Read, func(c script.Call, r *script.Reply) {
			reverseOnRead("logins")(c, r)
			r.State["tags"] = list{"new", planted, "z", "a"}
		})
		w.refresh(enginetest.Update)
		w.discreet()
		equal(t, w.last(script.Read).Private, "session="+planted)

		rotated := with(inputs, obj{"logins": list{login("b"), obj{"user": "a", "password": planted + "2"}}})
		preview = w.preview(enginetest.Update, rotated)
		w.discreet(clearText(preview.State), preview.Diff)
		w.provider.On(script.Update, func(_ script.Call, r *script.Reply) { r.Error = "half done" })
		err := errOf(w.tryUp(rotated))
		failed(t, err, "half done")
		w.discreet(err)

		w.provider.On(script.Read, set(sensitive))
		ok(t, w.tryImport("k9"))
		w.discreet()
		equal(t, at(t, w.State.Inputs, "realms.r.password"), any(secret(planted+"r")))
	})

	scenario(t, "secret-2 changing only secretness", func(t *testing.T) {
		w := newWorld(t, box(block{"note": str, "labels": script.MapOf(str)}))
		w.up(enginetest.Create, obj{"note": planted, "labels": obj{"a": planted}})
		hidden := obj{"note": secret(planted), "labels": obj{"a": secret(planted)}}
		ok(t, errOf(w.tryUp(hidden)))
		w.applied()
		w.discreet()
		w.clean(hidden)

		plain := prop.Plain(hidden).(obj)
		ok(t, errOf(w.tryUp(plain)))
		w.applied()
		equal(t, w.outputs(), plain)
	})

	scenario(t, "secret-3", func(t *testing.T) {
		w := newWorld(t, box(block{"note": str, "size": num, "pin": num.Sensitive(), "limit": script.InList.Block(block{"port": num}).Max(1)}))
		for _, row := range []struct {
			inputs obj
			want   []string
		}{
			{obj{"note": secret(obj{planted: planted})}, []string{"note", "string", "object"}},
			{obj{"size": secret(planted)}, []string{"size", "number", "string"}},
			{obj{"pin": planted}, []string{"pin", "number", "string"}},
			{obj{"limit": secret(obj{"port": planted})}, []string{"limit", "number"}},
		} {
			err := errOf(w.tryUp(row.inputs))
			refusedInCheck(t, err, row.want...)
			w.discreet(err)
		}
	})

	scenario(t, "a provider that repeats a secret", func(t *testing.T) {
		for name, row := range map[string]struct{ config, inputs obj }{
			"marked by the program": {nil, obj{"note": secret(planted)}},
			"sensitive":             {nil, obj{"password": planted}},
			"write-only":            {nil, obj{"passWo": planted}},
			"in its configuration":  {obj{"token": planted}, obj{}},
		} {
			scenario(t, name, func(t *testing.T) {
				provider := box(block{"note": str, "size": num, "password": str.Sensitive(), "pass_wo": str.WriteOnly()})
				provider.Config = block{"token": str.Sensitive()}
				w := newWorld(t, provider)
				w.Config = row.config
				blurt := func(_ script.Call, r *script.Reply) {
					r.Warning, r.Error = "weak: "+planted, fmt.Sprintf("refused %q", planted)
				}
				for _, op := range []script.Op{script.Validate, script.Plan, script.Create, script.Update} {
					if op == script.Update {
						w.up(enginetest.Replace, row.inputs)
					}
					provider.On(op, blurt)
					err := errOf(w.tryUp(with(row.inputs, obj{"size": 1})))
					failed(t, err, "refused")
					w.discreet(err)
					provider.On(op, nil)
				}
			})
		}
	})

	scenario(t, "a secret's keys and computed changes stay hidden", func(t *testing.T) {
		w := newWorld(t, box(block{"env": script.MapOf(str).Sensitive(), "labels": script.MapOf(str), "key": str.Computed().Sensitive(), "serial": num.Computed().Sensitive()}))
		w.provider.On(script.Create, set(obj{"key": planted, "serial": tooBig}))
		w.up(enginetest.Create, obj{"env": obj{planted: "1"}, "labels": secret(obj{planted: "1"})})
		w.discreet()
		lacks(t, fmt.Sprint(clearText(w.State), w.output.Diagnostics), string(tooBig))

		w.provider.On(script.Plan, set(obj{"key": planted + "2"}))
		step := w.preview(enginetest.Update, obj{"env": obj{planted: "2"}, "labels": secret(obj{planted: "2"})})
		w.discreet(step.Diff)
		equal(t, prop.HasSecret(step.State.Outputs["key"]), true)
	})
}

func TestSecretsThatLast(t *testing.T) {
	t.Parallel()
	w := newWorld(t, box(block{"login": str.OrComputed(), "url": str.Computed(), "size": num}))
	w.provider.On(script.Create, set(obj{"url": "boxes.test/" + planted}))
	start := func() {
		w.another(boxToken)
		w.up(enginetest.Create, obj{"login": secret(planted)})
	}
	staysHidden := func(inputs obj) {
		for size := range 2 {
			inputs["size"] = size
			w.discreet(clearText(w.preview(enginetest.Update, inputs).State))
			w.up(enginetest.Update, inputs)
			w.discreet()
		}
		w.refresh(enginetest.Same)
		w.discreet()
	}

	w.each("the program changes it, and outputs keep the old text", func(*testing.T) {
		start()
		staysHidden(obj{"login": secret("another word")})
	})

	w.each("the program drops it, and the provider keeps it", func(*testing.T) {
		start()
		w.up(enginetest.Same, obj{})
		staysHidden(obj{})
	})

	w.each("the program makes it plain", func(t *testing.T) {
		start()
		w.up(enginetest.Update, obj{"login": planted})
		equal(t, w.outputs(), obj{"login": planted, "url": "boxes.test/" + planted})
		w.refresh(enginetest.Same)
	})
}

func TestSecretsAndIDs(t *testing.T) {
	t.Parallel()

	scenario(t, "text that is secret by chance leaves the id alone", func(t *testing.T) {
		const id = "projects/crimson/regions/europe-west/boxes/k1"
		provider := box(block{"env": script.MapOf(str), "token": str, "region": str.Computed(), "settings": script.MapOf(str).Computed().Sensitive()})
		provider.Config = block{"project": str}
		provider.On(script.Create, set(obj{"id": id, "region": "europe-west", "settings": obj{"SELF": id}}))
		w := newWorld(t, provider)
		w.Config = obj{"project": "crimson"}
		w.up(enginetest.Create, obj{"env": secret(obj{"REGION": "europe-west", "KEY": planted}), "token": secret("crimson")})
		equal(t, w.State.ID, id)
		w.discreet()
	})

	scenario(t, "a sensitive value that an import goes by is not an id", func(t *testing.T) {
		for _, attribute := range []string{"id", "bytes"} {
			provider := &script.Provider{Resources: map[string]script.Resource{"demo_box": {Block: block{attribute: str.Computed().Sensitive()}}}}
			provider.On(script.Import, func(c script.Call, r *script.Reply) { r.State = obj{attribute: c.ID} })
			w := newWorld(t, provider)
			ok(t, w.tryImport(planted))
			w.discreet()
		}
	})
}
