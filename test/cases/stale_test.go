package cases

import (
	"archive/tar"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/archive"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

// databaseWorld is a provider with SDKv2's habits. Its read tells the owner, and hands the password back as it was given.
func databaseWorld(t *testing.T) (*world, *shelf) {
	api := newShelf("key")
	provider := api.serve(box(block{"key": str.Required(), "owner": str, "password": str.Sensitive()}))
	provider.Legacy = true
	w := newWorld(t, provider)
	w.up(enginetest.Create, database("ann", "first"))
	readOwnerOnly(provider, api)
	return w, api
}

func readOwnerOnly(provider *script.Provider, api *shelf) {
	provider.On(script.Read, func(_ script.Call, r *script.Reply) { r.State["owner"] = api.at("shop")["owner"] })
}

func database(owner, password string) obj {
	return obj{"key": "shop", "owner": owner, "password": password}
}

// failWithPlan returns the planned values with an error, and changes nothing.
func failWithPlan(_ script.Call, r *script.Reply) { r.Error = "no such role" }

func TestTrustInState(t *testing.T) {
	t.Parallel()

	scenario(t, "an update keeps an ignored value that something else has changed", func(t *testing.T) {
		api := newShelf("key")
		w := newWorld(t, api.serve(box(block{"key": str.Required(), "image": str, "note": str})))
		w.goal.IgnoreChanges = []string{"image"}
		service := func(note string) obj { return obj{"key": "shop", "image": "v1", "note": note} }
		w.up(enginetest.Create, service("first"))
		api.put("shop", obj{"id": "shop", "key": "shop", "image": "v2", "note": "first"})

		w.up(enginetest.Same, service("first"))
		equal(t, len(callsOf(w.calls, script.Read)), 0)
		equal(t, w.up(enginetest.Update, service("second")).Changes, paths{"note": "UPDATE"})
		equal(t, api.at("shop"), obj{"id": "shop", "key": "shop", "image": "v2", "note": "second"})
	})

	for attribute, wanted := range map[string]obj{"owner": database("bob", "first"), "password": database("ann", "second")} {
		for _, refreshBetween := range []bool{false, true} {
			scenario(t, "stale-1 "+attribute, func(t *testing.T) {
				w, api := databaseWorld(t)
				w.provider.On(script.Update, failWithPlan)
				for range 2 {
					failed(t, errOf(w.tryUp(wanted)), "no such role")
					if refreshBetween {
						ok(t, errOf(w.tryRefresh()))
					}
				}
				readOwnerOnly(api.serve(w.provider), api)
				equal(t, w.up(enginetest.Update, wanted).Changes, paths{attribute: "UPDATE"})
				equal(t, api.at("shop")[attribute], wanted[attribute])
				w.clean(wanted)
				w.never(script.Read)
			})
		}
	}

	scenario(t, "an error hook's retry applies the change", func(t *testing.T) {
		w, api := databaseWorld(t)
		w.provider.On(script.Update, failWithPlan)
		w.goal.OnError = func(string, []string) bool {
			readOwnerOnly(api.serve(w.provider), api)
			return true
		}
		w.up(enginetest.Update, database("bob", "second"))
		equal(t, api.at("shop"), with(database("bob", "second"), obj{"id": "shop"}))
	})

	scenario(t, "an update that got no answer is undone when the program is", func(t *testing.T) {
		w, api := databaseWorld(t)
		w.provider.On(script.Update, func(_ script.Call, r *script.Reply) {
			api.put("shop", r.State)
			r.Fail = status.Error(codes.Internal, "the line went dead")
		})
		failed(t, errOf(w.tryUp(database("bob", "second"))), "the line went dead")
		readOwnerOnly(api.serve(w.provider), api)
		w.up(enginetest.Update, database("ann", "first"))
		equal(t, api.at("shop"), with(database("ann", "first"), obj{"id": "shop"}))
	})

	scenario(t, "stale-2 only a change of config that is not secret leads to a read", func(t *testing.T) {
		provider := box(nil)
		provider.Config = block{"token": str.Sensitive(), "user": str, "team": str}
		w := newWorld(t, provider)
		w.Config = obj{"token": "first", "user": secret("ann"), "team": "red"}
		w.up(enginetest.Create, obj{})
		created := w.State.Outputs

		w.Config = obj{"token": "second", "user": secret("bob"), "team": "red"}
		w.up(enginetest.Same, obj{})
		w.never(script.Read)
		w.refresh(enginetest.Same)
		equal(t, w.State.Outputs, created)

		delete(w.Config, "team")
		w.up(enginetest.Same, obj{})
		w.inOrder(script.Read, script.Plan)
		w.refresh(enginetest.Same)
		w.clean(obj{})
		w.never(script.Read)
	})

	scenario(t, "an object that such a read finds gone is created again", func(t *testing.T) {
		w, api := vlanWorld(t, false)
		api.remove("42")
		w.use(vlanProvider(api), "2.0.0")
		w.up(enginetest.Replace, vlan("a", "n"))
		w.applied(script.Create)
		contains(t, w.messages(), "no longer exists")
		equal(t, api.at("42")["note"], "n")
	})

	scenario(t, "a delete that fails and has removed the object is recorded", func(t *testing.T) {
		w, api := vlanWorld(t, false)
		w.provider.On(script.Delete, func(_ script.Call, r *script.Reply) {
			api.remove("42")
			r.Error = "timed out"
		})
		w.destroy()
		contains(t, w.warnings(), "the object is gone", "timed out")
		w.up(enginetest.Create, vlan("a", "n"))
	})

	scenario(t, "a mapping's refresh applies to state that was written without it", func(t *testing.T) {
		w, api := vlanWorld(t, false)
		api.put("42", with(api.at("42"), obj{"note": "drifted"}))
		w.useMapping("{refresh: true}")
		w.up(enginetest.Update, vlan("a", "n"))
		equal(t, api.at("42")["note"], "n")
	})

	scenario(t, "stale-5", func(t *testing.T) {
		w := newWorld(t, box(block{"source": str.ForceNew(), "bundle": str.ForceNew(), "note": str}))
		w.useMapping("{fields: {source: {asset: {}}, bundle: {asset: {archive: tar}}}}")
		readFiles := func(c script.Call, _ *script.Reply) {
			source, _ := os.ReadFile(c.Config["source"].(string))
			bundle, _ := os.ReadFile(c.Config["bundle"].(string))
			packed := tar.NewReader(bytes.NewReader(bundle))
			_, _ = packed.Next()
			if member, _ := io.ReadAll(packed); string(source) != planted || string(member) != planted {
				t.Errorf("the files hold %q and %q", source, member)
			}
		}
		w.provider.On(script.Create, readFiles)
		w.provider.On(script.Update, readFiles)
		file, err := asset.FromText(planted)
		ok(t, err)
		bundle, err := archive.FromAssets(obj{"file": file})
		ok(t, err)

		reattach := w.env
		for _, step := range []struct {
			op   enginetest.Op
			note string
		}{{enginetest.Create, "n"}, {enginetest.Same, "n"}, {enginetest.Update, "m"}, {enginetest.Same, "m"}} {
			temp := t.TempDir()
			w.env = append([]string{"TMPDIR=" + temp}, reattach...)
			w.up(step.op, obj{"note": step.note, "source": secret(prop.Asset(file.Serialize())), "bundle": prop.Asset(bundle.Serialize())})
			w.refresh(enginetest.Same)
			left, err := filepath.Glob(filepath.Join(temp, "*"))
			ok(t, err)
			equal(t, left, nil)
		}
	})
}
