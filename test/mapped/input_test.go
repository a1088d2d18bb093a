package mapped

import (
	"context"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/sdkv2"
)

const incumbentInputs = "incumbentInputs: true\n"

// onSDKv2 returns a world over the SDKv2 shop, in which edit has changed the attributes of a cart.
func onSDKv2(t *testing.T, edit func(cart map[string]*schema.Schema)) *world {
	w := &world{T: t}
	w.provider.Upstream = []trestle.Upstream{sdkv2.Provider(func() *schema.Provider {
		shop := SDKv2()
		if edit != nil {
			edit(shop.ResourcesMap["shop_cart"].Schema)
		}
		return shop
	})}
	w.use("")
	return w
}

func (w *world) wantOp(inputs string, want enginetest.Op) enginetest.Outcome {
	w.Helper()
	step := w.up(w.goal(cart, inputs))
	if step.Op != want {
		w.Errorf("with {%s}: %s %v, want %s", inputs, step.Op, step.Changes, want)
	}
	return step
}

func TestChangedDefaultReachesOnlyNewObjects(t *testing.T) {
	w := onSDKv2(t, nil)
	w.use(incumbentInputs + cartFields(`zone: {default: {value: a}}, billing.city: {default: {value: Oslo}}`))
	w.wantOp(`billing: {}`, enginetest.Create)
	w.want("inputs", w.stack.State.Inputs, `zone: a, __defaults: [zone], billing: {city: Oslo, __defaults: [city]}`)

	w.use(incumbentInputs + cartFields(`zone: {default: {value: b}}, billing.city: {default: {value: Bergen}}`))
	w.wantOp(`billing: {}`, enginetest.Same)
	delete(w.stack.State.Inputs, "__defaults") // As after the incumbent's refresh.
	w.wantOp(`billing: {}`, enginetest.Same)

	w.wantOp(`zone: c`, enginetest.Replace)
	w.want("inputs", w.stack.State.Inputs, `__defaults: []`)
	w.wantOp(``, enginetest.Replace)
	w.want("outputs", w.stack.State.Outputs, `zone: b`)
}

func TestProvidersOldDefaultStaysOnlyWhereItHasChanged(t *testing.T) {
	zone := "a"
	w := onSDKv2(t, func(cart map[string]*schema.Schema) { cart["zone"].Default, cart["note"].Default = zone, "n" })
	w.wantOp(``, enginetest.Create)
	w.stack.State.Inputs = w.values(`zone: a, note: n, __defaults: [note, zone]`)

	zone = "b"
	w.wantOp(``, enginetest.Same)
	w.want("inputs", w.stack.State.Inputs, `zone: a, note: null, __defaults: [zone]`)
	w.wantOp(`title: x`, enginetest.Update)
	w.wantOp(`zone: b`, enginetest.Replace)
}

func TestListOfDefaultsInASecretHidesNoWord(t *testing.T) {
	w := onSDKv2(t, func(cart map[string]*schema.Schema) { cart["title"].Deprecated = "Set the label instead." })
	w.use(incumbentInputs + cartFields(`billing.label: {default: {value: a}}`))
	step := w.up(w.goal(cart, `title: a, billing: {secret: {city: Oslo}}`))
	if warnings := step.Messages(pulumirpc.LogSeverity_WARNING); !strings.Contains(warnings, "Set the label") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestIncumbentInputsAreLoose(t *testing.T) {
	w := onSDKv2(t, nil)
	w.use(incumbentInputs + cartFields(`note: {asset: {archive: zip}}`))
	w.wantOp(`tags: a, rules: {limits: [1, null]}`, enginetest.Create)
	w.want("outputs", w.stack.State.Outputs, `tags: [a], rules: [{limits: [1]}]`)
	_, err := w.tryUp(w.goal(cart, `note: {asset: text}`))
	w.wantError(err, "note: must be an archive")
}

func TestIncumbentInputsStoreConfigAsText(t *testing.T) {
	onBothSDKs(t, "", func(w *world) {
		w.use(incumbentInputs + `config: {retries: {default: {value: 3}}}`)
		w.config = `login: {user: me}`
		w.up(w.goal(cart, ``))
		w.want("the provider's inputs", w.stack.Provider.Inputs, `retries: "3", login: '{"user":"me"}'`)
		w.wantHeard("config", `retries: 3, login: [{user: me}]`)

		w.config = `login: {user: {secret: myself}}`
		w.up(w.goal(cart, ``))
		w.want("the provider's inputs", w.stack.Provider.Inputs, `login: {secret: '{"user":"myself"}'}`)
	})
}

func TestStoreAsJSON(t *testing.T) {
	onBothSDKs(t, "", func(w *world) {
		w.use(cartFields(`title: {altTypes: [any], storeAsJSON: true}, note: {altTypes: [any], storeAsJSON: true}`))
		w.up(w.goal(cart, `title: {b: [1], a: "<"}, note: {to: {secret: hidden}}`))
		w.want("inputs", w.stack.State.Inputs, `title: '{"a":"\u003c","b":[1]}', note: {secret: '{"to":"hidden"}'}`)
	})
}

func TestChangeOfAStoredSecretHasTheObjectRead(t *testing.T) {
	onBothSDKs(t, "", func(w *world) {
		w.use(cartFields(`title: {storeOnly: true}`))
		for _, c := range []struct {
			before, after string
			isRead        bool
		}{
			{`title: {secret: a}`, `title: {secret: a}`, false},
			{`title: {secret: a}`, ``, true},
			{`title: a`, `title: b`, false},
		} {
			w.up(w.goal(cart, c.before))
			w.heard.Delete("state")
			_, err := w.current().Preview(w.Context(), w.goal(cart, c.after))
			w.must(err)
			if _, isRead := w.heard.Load("state"); isRead != c.isRead {
				w.Errorf("from {%s} to {%s}, the object is read: %v", c.before, c.after, isRead)
			}
		}
	})
}

func TestDroppedDiagnostics(t *testing.T) {
	w := onSDKv2(t, func(cart map[string]*schema.Schema) {
		cart["title"].Deprecated, cart["note"].Deprecated = "Old title.", "Old note."
		cart["size"].AtLeastOneOf = []string{"serial", "size"}
	})
	_, err := w.tryUp(w.goal(cart, ``))
	w.wantError(err, "must be specified")

	w.use(`resources: {shop_cart: {dropWarnings: [Old title], dropErrors: [must be specified]}}`)
	warnings := w.up(w.goal(cart, `title: a, note: b`)).Messages(pulumirpc.LogSeverity_WARNING)
	if strings.Contains(warnings, "Old title") || !strings.Contains(warnings, "Old note") {
		t.Errorf("the warnings are %q, want only that of the note", warnings)
	}
}

func TestOptionalOnlyName(t *testing.T) {
	w := onSDKv2(t, func(cart map[string]*schema.Schema) {
		cart["name"] = &schema.Schema{Type: schema.TypeString, Optional: true}
	})
	w.wantOp(``, enginetest.Create)
	w.use("autoName: {optionalOnly: true}")
	w.wantOp(``, enginetest.Same) // An object keeps its lack of a name.
	w.wantOp(`zone: a`, enginetest.Replace)
	w.want("outputs", w.stack.State.Outputs, `name: "/My_Cart-[0-9a-f]{7}/"`)
}

func TestInputsHooks(t *testing.T) {
	onBothSDKs(t, "", func(w *world) {
		w.config = `endpoint: here`
		w.provider.Inputs = func(_ context.Context, r trestle.InputsRequest) (trestle.Properties, error) {
			if r.Attribute("note").Input && !r.Attribute("etag").Input && !r.Attribute("absent").Input {
				r.Inputs["note"] = r.Type + " " + prop.As[string](r.Config["endpoint"])
			}
			return r.Inputs, nil
		}
		w.provider.Resources = map[string]trestle.Resource{"shop_cart": {
			Inputs: func(_ context.Context, r trestle.InputsRequest) (trestle.Properties, error) {
				if r.OldOutputs["etag"] != nil && r.OldInputs["title"] != r.Inputs["title"] {
					r.Warn("the title stays, beside " + prop.As[string](r.Inputs["note"]))
					r.Inputs["title"] = r.OldInputs["title"]
				}
				return r.Inputs, nil
			},
		}}
		w.wantOp(`title: a`, enginetest.Create)
		w.wantHeard("inputs", `title: a, note: shop_cart here`)
		warnings := w.wantOp(`title: b`, enginetest.Same).Messages(pulumirpc.LogSeverity_WARNING)
		if !strings.Contains(warnings, "the title stays, beside shop_cart here") {
			w.Errorf("the warnings are %q", warnings)
		}
	})
}
