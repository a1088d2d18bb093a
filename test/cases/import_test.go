package cases

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

func identifiedBox(version int64, identity block) *script.Provider {
	return &script.Provider{Resources: map[string]script.Resource{
		"demo_box": {Block: withID(block{"note": str}), Identity: identity, IdentityVersion: version},
	}}
}

// zoned returns an SDKv2 resource whose read finds these values, and a zone under two names that conflict.
func zoned(fields map[string]*schema.Schema, values obj) *schema.Resource {
	fields["zone"] = &schema.Schema{Type: schema.TypeString, Optional: true, Computed: true, ConflictsWith: []string{"zone_id"}}
	fields["zone_id"] = &schema.Schema{Type: schema.TypeString, Optional: true, Computed: true, ConflictsWith: []string{"zone"}}
	resource := sdkResource(fields)
	resource.ReadContext = func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		var err error
		for name, value := range with(values, obj{"zone": "a", "zone_id": "z1"}) {
			err = errors.Join(err, d.Set(name, value))
		}
		return diag.FromErr(err)
	}
	return resource
}

// secondRun runs a program in a stack that has its provider already.
func secondRun(t *testing.T, w *world, program func(*enginetest.Context) error) (*enginetest.Stack, error) {
	s := &enginetest.Stack{Plugin: w.plugin()}
	other := enginetest.Resource{Type: w.goal.Type, Name: "other", Inputs: obj{}}
	first := func(c *enginetest.Context) error { return errOf(c.Get(other, "k1")) }
	ok(t, s.Up(t.Context(), first, enginetest.Options{}).Err)
	return s, errOf(w.command(func() (enginetest.Outcome, error) {
		return enginetest.Outcome{}, s.Up(t.Context(), program, enginetest.Options{}).Err
	}))
}

func TestImport(t *testing.T) {
	t.Parallel()

	scenario(t, "import-1", func(t *testing.T) {
		legacy := zoned(map[string]*schema.Schema{
			"mode": {Type: schema.TypeString, Optional: true, ValidateFunc: validation.StringInSlice([]string{"fast", "slow"}, false)},
			"url":  {Type: schema.TypeString, Computed: true},
			"port": {Type: schema.TypeInt, Required: true},
			"note": {Type: schema.TypeString, Optional: true},
		}, obj{"mode": "", "url": "u", "port": 0, "note": "n"})
		w := sdkWorld(t, legacy)
		ok(t, w.tryImport("k7"))
		program := w.inputs()
		equal(t, program, obj{"port": 0, "note": "n", "zone": "a"})
		w.up(enginetest.Same, program)
		equal(t, w.outputs(), with(program, obj{"mode": "", "zone": "a", "zoneId": "z1", "url": "u"}))
		equal(t, w.warnings(), "")
		failed(t, errOf(w.tryPreview(with(program, obj{"mode": ""}))), "mode")
		failed(t, errOf(w.tryPreview(with(program, obj{"zone": "a", "zoneId": "z1"}))), "zone")
	})

	scenario(t, "import-2", func(t *testing.T) {
		w := newWorld(t, box(block{"note": str, "url": str.Computed()}))
		w.provider.On(script.Import, func(c script.Call, r *script.Reply) {
			r.State["id"], r.Private = strings.TrimPrefix(c.ID, "grp/"), "group=grp"
			if c.ID == "twins" {
				r.More = []script.Reply{{State: obj{"id": "other"}}}
			}
		})
		w.provider.On(script.Read, set(obj{"note": "n", "url": "u"}))
		ok(t, w.tryImport("grp/7"))
		equal(t, opsOf(w.calls, script.Import, script.Upgrade, script.Read)[:2], []script.Op{script.Import, script.Read})
		equal(t, w.last(script.Read).Prior, obj{"id": "7"})
		equal(t, w.last(script.Read).Private, "group=grp")
		equal(t, list{w.State.ID, w.inputs(), w.outputs()}, list{"7", obj{"note": "n"}, obj{"note": "n", "url": "u"}})
		w.clean(obj{"note": "n"})
		equal(t, w.last(script.Plan).Private, "group=grp")

		failed(t, w.tryImport("twins"), "2 objects")
		equal(t, w.State, enginetest.State{})
		w.provider.On(script.Read, gone)
		failed(t, w.tryImport("grp/8"), "grp/8")
		equal(t, w.State, enginetest.State{})
	})

	scenario(t, "import-3", func(t *testing.T) {
		identity := obj{"realm": "r", "key": "k"}
		w := newWorld(t, identifiedBox(0, block{"realm": str.Required(), "key": str.Required()}))
		w.provider.On(script.Create, func(_ script.Call, r *script.Reply) { r.Identity = identity })
		sentWith := func(want obj, ops ...script.Op) {
			t.Helper()
			for _, op := range ops {
				equal(t, w.last(op).Identity, want)
			}
		}
		w.up(enginetest.Create, obj{})
		w.refresh(enginetest.Same)
		sentWith(identity, script.Read)
		w.up(enginetest.Update, obj{"note": "a"})
		sentWith(identity, script.Plan, script.Update)
		w.never(script.UpgradeIdentity)
		created, upgraded := w.State, obj{"full_path": "r/k"}

		w.use(identifiedBox(1, block{"full_path": str.Required()}), "2.0.0")
		w.provider.On(script.UpgradeIdentity, func(_ script.Call, r *script.Reply) { *r = script.Reply{Identity: upgraded} })
		w.up(enginetest.Update, obj{"note": "b"})
		equal(t, w.last(script.UpgradeIdentity).Version, 0)
		equal(t, fromJSON(t, w.last(script.UpgradeIdentity).Stored), identity)
		sentWith(upgraded, script.Plan, script.Update)
		w.destroy()
		sentWith(upgraded, script.Delete)
		w.never(script.UpgradeIdentity)

		w.provider.On(script.Import, set(obj{"id": "k7"}))
		ok(t, w.tryImport(`{"full_path": "r/k"}`))
		equal(t, list{w.last(script.Import).ID, w.State.ID}, list{"", "k7"})
		sentWith(upgraded, script.Import, script.Read)
		w.refresh(enginetest.Same)
		sentWith(upgraded, script.Read)
		failed(t, w.tryImport(`{"fullpath": "r/k"}`), "full_path")

		plain := box(block{"note": str})
		plain.NoIdentity = true
		w.use(plain, "0.9.0")
		w.State = created
		w.up(enginetest.Update, obj{"note": "c"})
		sentWith(nil, script.Plan, script.Update)
		ok(t, w.tryImport(`{"a":"b"}`))
		equal(t, w.last(script.Import).ID, `{"a":"b"}`)
	})

	scenario(t, "the import option", func(t *testing.T) {
		w := newWorld(t, box(block{"note": str, "size": num}))
		w.provider.On(script.Read, set(obj{"note": "n", "size": 1}))
		w.goal.Import = "k7"
		w.up(enginetest.Import, obj{"note": "n", "size": 1})
		w.applied()
		w.State = enginetest.State{}
		equal(t, w.up(enginetest.Update, obj{"note": "n", "size": 2}).Changes, paths{"size": "UPDATE"})
		equal(t, w.last(script.Update).Prior, obj{"id": "k7", "note": "n", "size": 1})
	})

	scenario(t, "adopt-1", func(t *testing.T) {
		w := newWorld(t, box(block{"prefix": str, "days": num.OrComputed()}))
		w.provider.On(script.Read, set(obj{"prefix": "a/", "days": 30}))
		w.provider.On(script.Plan, func(c script.Call, r *script.Reply) {
			// Like a lifecycle rule's days: left out, they stay until something else changes.
			if c.Config["days"] == nil && c.Config["prefix"] != c.Prior["prefix"] {
				r.State["days"] = 0
			}
		})
		ok(t, w.tryImport("k7"))
		equal(t, w.up(enginetest.Update, with(w.inputs(), obj{"prefix": "b/"})).Changes, paths{"prefix": "UPDATE"})
	})

	scenario(t, "a default that the provider does not read", func(t *testing.T) {
		fields := map[string]*schema.Schema{"grace": {Type: schema.TypeInt, Optional: true, Default: 30}}
		w := sdkWorld(t, zoned(fields, obj{}))
		ok(t, w.tryImport("k7"))
		equal(t, strings.Contains(w.warnings(), "does not read grace"), true)
		w.clean(obj{"zone": "a"})

		// A program that imports by the option may mean the default, so the provider is told of it.
		w.State, w.goal.Import = enginetest.State{}, "k7"
		w.up(enginetest.Update, obj{"zone": "a"})
	})

	scenario(t, "a get works out no inputs", func(t *testing.T) {
		w := newWorld(t, box(block{"note": str}))
		w.provider.On(script.Read, set(obj{"note": "n"}))
		s, err := secondRun(t, w, func(c *enginetest.Context) error { return errOf(c.Get(w.wanting(obj{}), "k7")) })
		ok(t, err)
		equal(t, opsOf(w.calls, script.Import, script.Read, script.Validate, script.Plan), []script.Op{script.Import, script.Read})
		equal(t, visible(lastState(t, s).Outputs), obj{"note": "n"})
	})

	scenario(t, "the import option with every change ignored", func(t *testing.T) {
		w := sdkWorld(t, zoned(map[string]*schema.Schema{"note": {Type: schema.TypeString, Optional: true}}, obj{"note": "n"}))
		w.goal.Import, w.goal.IgnoreChanges = "k7", []string{"*"}
		program := func(c *enginetest.Context) error { return errOf(c.Register(w.wanting(obj{}))) }
		s, err := secondRun(t, w, program)
		ok(t, err)
		ok(t, s.Up(t.Context(), program, enginetest.Options{}).Err)
		equal(t, lastState(t, s).Inputs, obj{"note": "n", "zone": "a"})
	})

	scenario(t, "get", func(t *testing.T) {
		w := newWorld(t, box(block{"note": str, "zone": str}))
		w.provider.On(script.Read, set(obj{"note": "n"}))
		for _, known := range []obj{{}, {"zone": "a"}} {
			var found enginetest.Object
			s := enginetest.Stack{Plugin: w.plugin()}
			ok(t, s.Up(t.Context(), func(c *enginetest.Context) (err error) {
				found, err = c.Get(w.wanting(known), "k7")
				return err
			}, enginetest.Options{}).Err)
			equal(t, list{lastState(t, &s).ID, setOutputs(found.Outputs)}, list{"k7", with(known, obj{"note": "n"})})
		}
	})
}

func TestID(t *testing.T) {
	t.Parallel()

	scenario(t, "id-1", func(t *testing.T) {
		for name, row := range map[string]struct {
			fields         block
			inputs, native obj
			id             string // Empty if it is the plugin's to choose.
		}{
			"none":      {block{"note": str}, obj{"note": "n"}, obj{"note": "n"}, ""},
			"number":    {block{"id": num.Computed()}, obj{}, obj{"id": 12000000}, "12000000"},
			"input":     {block{"id": str.Required()}, obj{"boxId": "mine"}, obj{"id": "mine"}, "mine"},
			"sensitive": {block{"id": str.Computed().Sensitive()}, obj{}, obj{"id": planted}, ""},
		} {
			scenario(t, name, func(t *testing.T) {
				w := newWorld(t, &script.Provider{Resources: map[string]script.Resource{"demo_box": {Block: row.fields}}})
				w.provider.On(script.Create, set(row.native))
				w.up(enginetest.Create, row.inputs)
				equal(t, w.last(script.Create).Config["id"], row.inputs["boxId"])
				id := w.State.ID
				if row.id != "" {
					equal(t, id, row.id)
				}
				w.discreet()
				w.refresh(enginetest.Same)
				equal(t, list{w.State.ID, w.last(script.Read).Prior}, list{id, row.native})
				w.discreet()
				w.clean(row.inputs)
			})
		}
	})

	scenario(t, "id-2", func(t *testing.T) {
		w := newWorld(t, box(block{"size": num}))
		w.provider.On(script.Create, set(obj{"id": "r1"}))
		w.up(enginetest.Create, obj{"size": 1})
		w.provider.On(script.Plan, set(obj{"id": "r2"}))
		w.up(enginetest.Update, obj{"size": 2})
		equal(t, w.State.ID, "r1")
		unrefreshed := w.State

		// The next run begins with a read, which gives the engine the new id.
		w.provider.On(script.Plan, nil)
		w.up(enginetest.Update, obj{"size": 3})
		equal(t, list{w.State.ID, w.last(script.Read).Prior["id"], w.last(script.Update).Prior["id"]}, list{"r2", "r2", "r2"})
		for _, w.State = range []enginetest.State{w.State, unrefreshed} {
			w.destroy()
			equal(t, w.last(script.Delete).Prior["id"], "r2")
		}
	})
}
