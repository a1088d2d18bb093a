package trestle_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/internal/engine"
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
		scripted, calls := modernShop(), map[script.Op]script.Call{}
		last := func(op script.Op) script.Call {
			for _, call := range scripted.Calls() {
				calls[call.Op] = call
			}
			return calls[op]
		}
		t.Run(name, func(t *testing.T) {
			const safe = "shop:index/safe:Safe"
			plugin, ctx := configured(t, link(scripted), nil), t.Context()
			up := func(state *engine.State, token string, inputs props) {
				t.Helper()
				_, err := plugin.Up(ctx, state, engine.Goal{Type: token, Name: "mine", Inputs: inputs})
				noError(t, err)
			}

			result, err := plugin.Invoke(ctx, "shop:index/shout:shout", props{"word": "hi"})
			noError(t, err)
			wantEqual(t, "the function's result", result, props{"result": "hi!"})

			opened, err := plugin.Invoke(ctx, "shop:index/openCode:openCode", props{})
			noError(t, err)
			wantEqual(t, "the ephemeral result", opened, props{"code": trestle.Secret{Value: "hunter2"}})

			var state engine.State
			up(&state, safe, props{"codeWo": opened["code"]})
			wantEqual(t, "the write-only value sent", last(script.Create).Config, props{"code_wo": "hunter2"})
			wantEqual(t, "whether it is stored", strings.Contains(fmt.Sprint(state), "hunter2"), false)

			_, err = plugin.Refresh(ctx, &state)
			noError(t, err)
			wantEqual(t, "the identity sent", last(script.Read).Identity, props{"key": "k"})

			listed, err := plugin.List(ctx, safe, props{}, 0)
			noError(t, err)
			wantEqual(t, "the list", listed, []engine.Listed{{ID: `{"key":"k"}`, Name: "Safe"}})
			imported, err := plugin.Import(ctx, safe, "found", `{"key":"k"}`)
			noError(t, err)
			wantEqual(t, "the imported id", imported.ID, "k")

			up(&state, "shop:index/vault:Vault", props{})
			noError(t, plugin.Delete(ctx, &state))
			wantEqual(t, "the moved state", last(script.Delete).Prior, props{"id": "shop_safe"})

			up(&engine.State{}, "shop:index/ringAction:RingAction", props{})
			wantEqual(t, "whether the action's progress shows", strings.Contains(fmt.Sprint(plugin.Logs()), "ringing"), true)
		})
		wantEqual(t, "what "+name+" closed at its end", last(script.Close).Type, "shop_code")
	}
}
