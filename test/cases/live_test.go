//go:build live

package cases

import (
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
	"github.com/trestle-dev/trestle/test/stack"
)

// liveStack is a real stack whose package "demo" is the provider.
func liveStack(t *testing.T, provider *script.Provider) *stack.Stack {
	t.Helper()
	s := stack.New(t, stack.Trestle)
	s.Setenv("TF_REATTACH_PROVIDERS", script.Attach(t, provider.Server()))
	if output, err := s.TryAdd(script.Source, "1.0.0"); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return s
}

// mainBox is a program of one box, given its properties and options in YAML.
func mainBox(properties, options string) string {
	return `resources: {main: {type: "demo:Box", properties: {` + properties + `}, options: {` + options + `}}}`
}

func upFails(t *testing.T, s *stack.Stack, parts ...string) stack.Result {
	t.Helper()
	result := s.Try("up")
	failed(t, result.Err)
	contains(t, result.Messages(), parts...)
	return result
}

func applies(provider *script.Provider) []script.Op {
	return opsOf(provider.Calls(), script.Create, script.Update, script.Delete)
}

func TestLiveFailures(t *testing.T) {
	t.Parallel()

	scenario(t, "loss-1", func(t *testing.T) {
		provider := box(block{"size": num})
		provider.On(script.Create, halfCreate)
		s := liveStack(t, provider)
		s.Program(mainBox("size: 3", ""))
		upFails(t, s, "out of space")
		equal(t, s.State().Named("main").ID, "k1")

		provider.Calls()
		provider.On(script.Create, nil)
		s.Up().Want(stack.Changes{"main": "replace"})
		calls := provider.Calls()
		equal(t, callsOf(calls, script.Delete)[0].Prior, obj{"id": "k1"})
		equal(t, len(callsOf(calls, script.Update)), 0)
		equal(t, s.State().Named("main").ID, "k2")
	})

	scenario(t, "loss-2", func(t *testing.T) {
		provider := box(block{"a": num, "b": num})
		provider.On(script.Update, func(_ script.Call, r *script.Reply) { r.State["b"], r.Error = 1, "b is stuck" })
		s := liveStack(t, provider)
		s.Program(mainBox("a: 1, b: 1", ""))
		s.Up()
		s.Program(mainBox("a: 2, b: 2", ""))
		upFails(t, s, "b is stuck")
		equal(t, setOutputs(s.State().Named("main").Outputs), obj{"a": 2, "b": 1})
		provider.On(script.Update, nil)
		equal(t, s.Up().Want(stack.Changes{"main": "update"}).Step("main").Diffs, []string{"b"})
	})

	scenario(t, "run-1", func(t *testing.T) {
		provider := box(nil)
		started := createUntilStopped(t, provider)
		s := liveStack(t, provider)
		s.Program(mainBox("", ""))
		up := s.Start("up")
		await(t, started, "the create")
		up.Interrupt()
		failed(t, up.Wait().Err)
		equal(t, s.State().Named("main").ID, "k2")
	})

	// The stack itself fails the test if any process outlives a command.
	scenario(t, "run-2", func(t *testing.T) {
		s := stack.New(t, stack.Trestle)
		s.Add(childBinary(t))
		s.Program(mainBox("size: 1", ""))
		s.Up().Want(stack.Changes{"main": "create"})

		env, killPlugin := hangingCreate(t)
		for name, value := range env {
			s.Setenv(name, value)
		}
		s.Program(`resources: {main: {type: "demo:Box", properties: {size: 1}}, other: {type: "demo:Box"}}`)
		up := s.Start("up")
		killPlugin()
		failed(t, up.Wait().Err)
		equal(t, s.State().Named("main").ID, "k1")
	})
}

func TestLiveReplacement(t *testing.T) {
	t.Parallel()
	deleteFirst, createFirst := []script.Op{script.Delete, script.Create}, []script.Op{script.Create, script.Delete}

	scenario(t, "replace-1", func(t *testing.T) {
		provider := uniqueBox("name")
		s := liveStack(t, provider)
		s.Program(mainBox("name: alpha, zone: a", ""))
		s.Up()
		for _, step := range []struct {
			properties, options string
			want                []script.Op
		}{
			{"name: alpha, zone: b", "", deleteFirst},
			{"zone: c", "", createFirst},
			{"zone: d", "deleteBeforeReplace: true", deleteFirst},
		} {
			provider.Calls()
			s.Program(mainBox(step.properties, step.options))
			s.Up().Want(stack.Changes{"main": "replace"})
			equal(t, applies(provider), step.want)
		}
	})

	scenario(t, "loss-7", func(t *testing.T) {
		provider := box(block{"name": str.Required(), "zone": str.ForceNew()})
		s := liveStack(t, provider)
		s.Program(mainBox("name: alpha, zone: a", ""))
		s.Up()
		provider.Calls()
		provider.On(script.Create, refuse("zone is full"))
		s.Program(mainBox("name: alpha, zone: b", ""))
		upFails(t, s, "zone is full")
		equal(t, applies(provider), deleteFirst)
		provider.On(script.Create, nil)
		s.Up()
		equal(t, applies(provider), []script.Op{script.Create})
	})

	scenario(t, "dependents are deleted first after a refresh too", func(t *testing.T) {
		provider := box(block{"name": str.Required(), "zone": str.ForceNew()})
		s := liveStack(t, provider)
		program := func(zone string) {
			s.Program(`resources:
  main: {type: "demo:Box", properties: {name: main, zone: ` + zone + `}}
  child: {type: "demo:Box", properties: {name: child, zone: "${main.id}"}}`)
		}
		program("a")
		s.Up()
		program("b")
		provider.Calls()
		s.Pulumi("up", "--yes", "--skip-preview", "--refresh")
		equal(t, applies(provider), []script.Op{script.Delete, script.Delete, script.Create, script.Create})
	})

	// Before a delete-first replacement the engine diffs each dependent, with unknowns and with no check.
	scenario(t, "replace-3", func(t *testing.T) {
		provider := box(block{"label": str.Required(), "parent": str, "pass_wo": str.WriteOnly(), "serial": str.Computed()})
		s := liveStack(t, provider)
		s.Program(`resources:
  main: {type: "demo:Box", properties: {label: main}}
  child: {type: "demo:Box", properties: {label: child, parent: "${main.serial}", passWo: word}}`)
		s.Up()
		provider.On(script.Plan, func(c script.Call, r *script.Reply) {
			if c.Config["label"] == "main" {
				r.State["serial"], r.Replace = tfUnknown, []script.Path{{"serial"}}
			}
		})
		want := stack.Changes{"main": "replace", "child": "update"}
		equal(t, s.Preview().Want(want).Step("child").New.Inputs.Get("parent"), any(stack.Unknown))
		provider.Calls()
		s.Up().Want(want)
		equal(t, callsOf(provider.Calls(), script.Update)[0].Config, obj{"label": "child", "parent": "serial-3", "pass_wo": "word"})
	})
}

func TestLiveSecrets(t *testing.T) {
	t.Parallel()

	scenario(t, "secret-1", func(t *testing.T) {
		s := liveStack(t, tokenSource())
		s.Program(`variables: {found: {"fn::invoke": {function: "demo:getToken", arguments: {}}}}
resources: {main: {type: "demo:Box", properties: {note: "${found.token}"}}}
outputs: {token: "${found.token}"}`)
		lacks(t, s.Up().Output+s.Checkpoint(), spellings()...)
		state := s.Decrypted()
		equal(t, list{state.Named("main").Outputs.Get("note"), state.Named("project-test").Outputs.Get("token")}, list{planted, planted})
	})

	scenario(t, "secret-2", func(t *testing.T) {
		provider := guardedBox()
		s := liveStack(t, provider)
		program := func(note string) {
			s.Program(`resources:
  demo: {type: "pulumi:providers:demo", defaultProvider: true, properties: {token: ` + planted + `}}
  main:
    type: demo:Box
    properties:
      note: ` + note + `
      logins: [{user: b, password: ` + planted + `b}, {user: a, password: ` + planted + `a}]
      realms: {r: {user: r, password: ` + planted + `r}}
      tags: [z, {"fn::secret": ` + planted + `}, a]`)
		}
		discreet := func(output string) {
			t.Helper()
			lacks(t, output+s.Checkpoint(), spellings()...)
		}
		program("first")
		discreet(s.Pulumi("up", "--yes", "--diff"))
		provider.On(script.Read, reverseOnRead("logins"))
		discreet(s.Refresh().Want(nil).Output)
		provider.On(script.Update, func(_ script.Call, r *script.Reply) { r.Error = "cannot set " + planted + "a" })
		program("second")
		discreet(upFails(t, s, "cannot set").Output)

		provider.On(script.Read, set(obj{"logins": list{obj{"user": "a", "password": planted}}}))
		s.Import(stack.Import{Type: boxToken, Name: "found", ID: "k9"})
		discreet("")
		equal(t, s.Decrypted().Named("found").Inputs.Get("logins.0.password"), planted)
	})

	scenario(t, "provider config that becomes secret", func(t *testing.T) {
		s := liveStack(t, labellingBox())
		program := func(label string) {
			s.Program(`resources: {demo: {type: "pulumi:providers:demo", properties: {defaultLabels: {team: ` + label + `}}}}`)
		}
		program(planted)
		s.Up()
		program(`{"fn::secret": ` + planted + `}`)
		s.Up()
		lacks(t, s.Checkpoint(), planted)
		equal(t, s.Preview().Step("demo").Op, "same")
	})

	scenario(t, "ephemeral-1 and writeonly-1", func(t *testing.T) {
		provider := passwordBox()
		provider.Ephemerals = map[string]block{"demo_token": {"token": str.Computed()}}
		provider.On(script.Open, set(obj{"token": planted}))
		s := liveStack(t, provider)
		s.Program(`variables: {opened: {"fn::invoke": {function: "demo:openToken", arguments: {}}}}
` + mainBox(`passWo: "${opened.token}"`, ""))
		s.Up()
		calls := provider.Calls()
		equal(t, opsOf(calls, script.Open, script.Create, script.Close), []script.Op{script.Open, script.Create, script.Close})
		equal(t, callsOf(calls, script.Create)[0].Config["pass_wo"], planted)
		lacks(t, s.Pulumi("stack", "export", "--show-secrets"), spellings()...)
		s.Preview().Want(nil)
	})
}

func TestLiveState(t *testing.T) {
	t.Parallel()

	scenario(t, "upgrade-5", func(t *testing.T) {
		provider := box(block{"note": str, "labels": script.MapOf(str)})
		s := liveStack(t, provider)
		s.Program(mainBox(`note: a, labels: {a: "1"}`, ""))
		s.Up()
		s.Edit("main", func(_, outputs stack.Values) { outputs["note"], outputs["labels"].(obj)["b"] = "edited", "2" })
		s.Refresh()
		equal(t, callsOf(provider.Calls(), script.Read)[0].Prior, obj{"id": "k1", "note": "edited", "labels": obj{"a": "1", "b": "2"}})
	})

	scenario(t, "upgrade-4", func(t *testing.T) {
		provider := box(block{"size": num})
		provider.Moves, provider.Resources["demo_crate"] = true, script.Resource{Block: withID(block{"volume": num})}
		provider.On(script.Move, func(_ script.Call, r *script.Reply) { *r = script.Reply{State: obj{"id": "k1", "volume": 4}} })
		s := liveStack(t, provider)
		s.Program(mainBox("size: 4", ""))
		s.Up()
		provider.Calls()
		s.Program(`resources: {main: {type: "demo:Crate", properties: {volume: 4}, options: {aliases: ["` + s.State().Named("main").URN + `"]}}}`)
		s.Up()
		equal(t, applies(provider), nil)
		equal(t, setOutputs(s.State().Named("main").Outputs), obj{"volume": 4})
		s.Preview().Want(nil)
	})

	scenario(t, "config-2 and unknown-3", func(t *testing.T) {
		provider := retryingBox()
		s := liveStack(t, provider)
		s.Pulumi("config", "set-all", "--path", "--plaintext", "demo:account=0012", "--plaintext", "demo:retry.count=3",
			"--plaintext", "demo:retry.on=true", "--secret", "demo:retry.key="+planted)
		s.Program(`resources:
  main: {type: "demo:Box"}
  late: {type: "pulumi:providers:demo", properties: {retry: {count: 3, on: true, key: "${main.id}"}}}
  other: {type: "demo:Box", options: {provider: "${late}"}}`)
		want := stack.Changes{"main": "create", "other": "create"}
		s.Preview().Want(want)
		provider.Calls()
		s.Up().Want(want)
		var configs []obj
		for _, call := range callsOf(provider.Calls(), script.Configure) {
			configs = append(configs, call.Config)
		}
		equal(t, configs, []obj{retryConfig, {"retry": list{obj{"count": 3, "on": true, "key": "k1"}}}})
		lacks(t, s.Checkpoint(), planted)
	})

	// To add a package is to bind its schema and generate from it.
	scenario(t, "name-3", func(t *testing.T) {
		equal(t, liveStack(t, awkwardNames()).Package("demo").Parameterization.Name, "demo")
	})
}

// The other cases are worth only as much as the engine in process is like the CLI. The two differ in the host that
// starts plugins, in the language plugin and in how the checkpoint is saved, and may differ in version.
func TestLiveCLIAgreesWithEngineInProcess(t *testing.T) {
	t.Parallel()
	fields := block{"note": str, "size": num, "zone": str.ForceNew()}
	provider := box(fields)
	s, w := liveStack(t, provider), newWorld(t, box(fields))
	w.goal.IgnoreChanges = []string{"size"}
	agree := func() {
		t.Helper()
		// Timing decides whether a stop call arrives, and whether an upgrade comes before or after the validation.
		summary := func(calls []script.Call) (all []string) {
			for _, c := range calls {
				if c.Op != script.Stop && c.Op != script.Upgrade {
					all = append(all, jsonOf(list{c.Op, c.Config, c.Prior, c.Proposed, c.Planned}))
				}
			}
			return all
		}
		equal(t, summary(w.calls), summary(provider.Calls()))
		equal(t, w.outputs(), setOutputs(s.State().Named("main").Outputs))
	}
	for _, step := range []struct {
		op     enginetest.Op
		inputs obj
	}{
		{enginetest.Create, obj{"size": 1, "zone": "a"}},
		{enginetest.Update, obj{"size": 2, "zone": "a", "note": "n"}},
		{enginetest.Replace, obj{"size": 3, "zone": "b"}},
	} {
		s.Program(mainBox(strings.Trim(jsonOf(step.inputs), "{}"), "ignoreChanges: [size]"))
		provider.Calls()
		s.Up()
		w.up(step.op, step.inputs)
		agree()
	}
	s.Refresh()
	w.refresh(enginetest.Same)
	agree()
	s.Destroy()
	w.destroy()
	agree()
}
