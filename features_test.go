package trestle_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

// modernShop has each feature of the newer protocol.
func modernShop() *script.Provider {
	text, identity := script.String, props{"key": "k"}
	p := &script.Provider{
		Moves: true,
		Resources: map[string]script.Resource{
			"shop_safe":  {Block: script.Block{"id": text.Computed(), "code_wo": text.WriteOnly()}, Identity: script.Block{"key": text.Required()}},
			"shop_vault": {Block: script.Block{"id": text.Computed()}},
		},
		Ephemerals: map[string]script.Block{"shop_code": {"code": text.Computed()}},
		Lists:      map[string]script.Block{"shop_safe": {}},
		Actions:    map[string]script.Block{"shop_ring": {}},
		Functions: map[string]*tfprotov6.Function{"shout": {
			Parameters: []*tfprotov6.FunctionParameter{{Name: "word", Type: text.Type()}}, Return: &tfprotov6.FunctionReturn{Type: text.Type()},
		}},
	}
	p.On(script.Open, func(_ script.Call, r *script.Reply) { r.State["code"] = "hunter2" })
	p.On(script.Create, func(_ script.Call, r *script.Reply) { r.Identity = identity })
	p.On(script.List, func(_ script.Call, r *script.Reply) { r.More = []script.Reply{{Name: "Safe", Identity: identity}} })
	p.On(script.Import, func(c script.Call, r *script.Reply) { r.State["id"] = c.Identity["key"] })
	p.On(script.Move, func(c script.Call, r *script.Reply) { *r = script.Reply{State: props{"id": c.From}} })
	p.On(script.Function, func(c script.Call, r *script.Reply) { r.Result = fmt.Sprint(c.Args[0], "!") })
	p.On(script.Action, func(c script.Call, _ *script.Reply) { c.Progress("ringing") })
	return p
}

func TestNewerProtocolLinkedIn(t *testing.T) {
	for name, link := range map[string]func(*script.Provider) trestle.Provider{
		"protocol 6":               func(p *script.Provider) trestle.Provider { return shop(trestle.Protocol6(p.Server)) },
		"protocol 5 behind an SDK": func(p *script.Provider) trestle.Provider { return shop(shops["sdkv2"], trestle.Protocol5(p.Server5)) },
	} {
		t.Run(name, func(t *testing.T) {
			const safe = "shop:index/safe:Safe"
			scripted, ctx := modernShop(), t.Context()
			stack := newStack(link(scripted), nil)
			last := func(op script.Op) script.Call { return lastCall(scripted.Calls(), op) }

			result, _, err := stack.Invoke(ctx, "shop:index/shout:shout", props{"word": "hi"})
			noError(t, err)
			wantEqual(t, "the function's result", result, props{"result": "hi!"})

			opened, _, err := stack.Invoke(ctx, "shop:index/openCode:openCode", props{})
			noError(t, err)
			wantEqual(t, "the ephemeral result", opened, props{"code": trestle.Secret{Value: "hunter2"}})
			wantEqual(t, "what the run closed at its end", last(script.Close).Type, "shop_code")

			up(t, stack, enginetest.Resource{Type: safe, Name: "mine", Inputs: props{"codeWo": opened["code"]}})
			wantEqual(t, "the write-only value sent", last(script.Create).Config, props{"code_wo": "hunter2"})
			wantEqual(t, "whether it is stored", strings.Contains(fmt.Sprint(stack.State), "hunter2"), false)

			_, err = stack.Refresh(ctx)
			noError(t, err)
			wantEqual(t, "the identity sent", last(script.Read).Identity, props{"key": "k"})

			client := connect(t, link(scripted))
			noError(t, client.ConfigureWith(ctx, nil))
			listed, err := client.ListAll(ctx, safe, props{}, 0)
			noError(t, err)
			wantEqual(t, "the list", listed, []enginetest.Listed{{ID: `{"key":"k"}`, Name: "Safe"}})
			other := newStack(link(scripted), nil)
			_, err = other.Import(ctx, safe, "found", `{"key":"k"}`)
			noError(t, err)
			wantEqual(t, "the imported id", other.State.ID, "k")

			up(t, stack, enginetest.Resource{Type: "shop:index/vault:Vault", Name: "mine"})
			_, err = stack.Destroy(ctx)
			noError(t, err)
			wantEqual(t, "the moved state", last(script.Delete).Prior, props{"id": "shop_safe"})

			rung := up(t, stack, enginetest.Resource{Type: "shop:index/ringAction:RingAction", Name: "mine"})
			wantEqual(t, "whether the action's progress shows", strings.Contains(fmt.Sprint(rung.Diagnostics), "ringing"), true)
		})
	}
}
