package sim

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

// world is a stack, its cloud, and what its user knows.
type world struct {
	history History
	plugin  Plugin
	// serving is what a provider gets when it starts. Copies of a world share it, as they share the installed plugins.
	serving *struct{ *backend }

	stack enginetest.Stack
	state []entry
	cloud *cloud
	// broken says that the engine has crashed or spoilt the state, after which nothing can be judged.
	broken bool

	release int
	renames map[string]int
	// imports has the serial of each object that was made by hand for the program to adopt.
	imports map[string]int
	// strays has the serials of the objects that the user knows to be outside the state.
	strays map[int]bool
	// replacedAlong has every dependency that there has been. It is true if a delete-first takes the dependent along.
	replacedAlong map[dependency]bool
}

type dependency struct{ dependent, on string }

func newWorld(h History, plugin Plugin) *world {
	return &world{
		history: h, plugin: plugin, serving: &struct{ *backend }{}, cloud: &cloud{},
		renames: map[string]int{}, imports: map[string]int{}, strays: map[int]bool{},
		replacedAlong: map[dependency]bool{},
	}
}

// clone returns a world in which things can be tried without an effect on this one.
func (w *world) clone() *world {
	copied := *w
	copied.cloud = w.cloud.clone()
	copied.renames = maps.Clone(w.renames)
	copied.imports = maps.Clone(w.imports)
	copied.strays = maps.Clone(w.strays)
	copied.replacedAlong = maps.Clone(w.replacedAlong)
	return &copied
}

// prepare does what happens before a run. It returns the run as it can be played after those before it.
func (w *world) prepare(run Run) Run {
	w.release = max(w.release, run.Release)
	run.Release = w.release
	run.Resources = withoutDanglingReferences(run.Resources)
	w.giveUpImports(run)
	if run.Tidy {
		w.tidy()
	}
	for i := range run.Resources {
		r := &run.Resources[i]
		r.Renames = max(r.Renames, w.renames[r.Label])
		if _, seen := w.renames[r.Label]; r.Import && !seen {
			w.makeByHand(*r)
		}
		w.renames[r.Label] = r.Renames
		w.noteDependencies(*r)
	}
	if run.refreshesEverything() {
		for _, drift := range run.Drift {
			w.drift(drift)
		}
	}
	return run
}

func (r Run) refreshesEverything() bool { return r.Refresh && len(r.Target) == 0 && len(r.Faults) == 0 }

func (w *world) noteDependencies(r Resource) {
	w.replacedAlong[dependency{r.Label, r.Parent}] = true
	w.replacedAlong[dependency{r.Label, r.ReplaceWith}] = true
	link := dependency{r.Label, r.references()["link"].label}
	w.replacedAlong[link] = w.replacedAlong[link] || slices.Contains(r.ReplaceOnChanges, "link")
}

// tidy removes the strays, and reports whether there were any.
func (w *world) tidy() (removed bool) {
	for serial := range w.strays {
		removed = removed || w.cloud.has(serial)
		w.cloud.remove(serial)
	}
	clear(w.strays)
	return removed
}

// makeByHand makes an object for the resource to import. It has the resource's key and mode, and another size.
func (w *world) makeByHand(r Resource) {
	wanted := r.literals()
	given := values{"label": r.Label, "size": 7.0}
	for _, name := range tempers[r.Type].fixed() {
		if wanted[name] != nil {
			given[name] = wanted[name]
		}
	}
	made, _, _ := w.cloud.create(r.Type, given, false) // Nothing is in its way, since the label is new.
	w.imports[r.Label] = made.serial
}

// giveUpImports counts an object as a stray if the program has stopped importing it before it was adopted.
func (w *world) giveUpImports(run Run) {
	for _, o := range w.cloud.objects {
		r := run.resource(o.label())
		if w.imports[o.label()] == o.serial && (r == nil || !r.Import) && !w.recorded(o) {
			w.strays[o.serial] = true
		}
	}
}

// importIDs returns the ids for the import option. The user takes the option out once its object is gone.
func (w *world) importIDs(run Run) map[string]string {
	ids := map[string]string{}
	for _, o := range w.cloud.objects {
		if r := run.resource(o.label()); r != nil && r.Import && w.imports[r.Label] == o.serial {
			ids[r.Label] = text(o.values, "id")
		}
	}
	return ids
}

func (w *world) drift(d Drift) {
	found := current(w.state, d.Label).object(w.cloud)
	if found == nil {
		return
	}
	switch d.Kind {
	case "resize":
		found.set(values{"size": 9.0})
	case "tag":
		tags := tagsOf(found.values)
		tags["owner"] = "intruder"
		found.set(values{"tags": tags})
	case "delete":
		w.cloud.remove(found.serial)
	}
}

// operation is a preview or an update.
type operation func(*enginetest.Stack, context.Context, enginetest.Program, enginetest.Options) enginetest.Result

func (w *world) preview(run Run) outcome {
	faults := slices.DeleteFunc(slices.Clone(run.Faults), func(f Fault) bool { return !f.InPreview })
	return w.operate((*enginetest.Stack).Preview, run, faults, enginetest.Options{SavePlan: run.SavedPlan})
}

func (w *world) update(run Run, plan []byte) (outcome, error) {
	faults := slices.DeleteFunc(slices.Clone(run.Faults), func(f Fault) bool { return f.InPreview })
	result := w.operate((*enginetest.Stack).Up, run, faults, enginetest.Options{Plan: plan})
	unreadable := slices.ContainsFunc(result.faults, func(f Fault) bool { return f.Call == "read" || f.CtrlC })
	states, err := w.stack.Resources()
	w.state = entries(states)
	for i, write := range result.writes {
		label := write.object.label()
		result.writes[i].unreadable, result.writes[i].refreshed = unreadable, run.Refresh
		result.writes[i].replacedBefore = hasPendingDelete(w.state, label)
		result.writes[i].calledHalfMade = result.said(label, "a half-made object is left: run `pulumi up --replace`")
		result.writes[i].calledDamaged = slices.Contains(run.Replace, label) &&
			result.said(label, "run `pulumi up --refresh` to restore it")
	}
	return result, err
}

func (w *world) operate(operate operation, run Run, waiting []Fault, options enginetest.Options) outcome {
	ctx, ctrlC := context.WithCancel(context.Background())
	defer ctrlC()
	types := w.history.distinct(func(r Resource) string { return r.Type })
	b := &backend{sdkv2: w.history.SDKv2, types: types, cloud: w.cloud, faults: &faults{ctrlC: ctrlC, waiting: waiting}}
	w.serving.backend = b

	serving := w.serving
	start := func() *script.Provider { return serving.startProvider(run.Release) }
	w.stack.Plugin = w.plugin(mappingFor(types, run.Release), start)
	w.stack.Config = run.providerConfig()
	options.Targets, options.Replace, options.Refresh = globs(run.Target), globs(run.Replace), run.Refresh
	options.Parallel = 1

	p := &program{
		run: run, explicitProvider: w.history.ExplicitProvider, imports: w.importIDs(run), given: map[string]prop.Map{},
	}
	logged := len(w.cloud.log)
	result := surviveCrash(func() enginetest.Result { return operate(&w.stack, ctx, p.declare, options) })

	b.mu.Lock()
	defer b.mu.Unlock()
	return outcome{
		Result: result, program: run, given: p.given, writes: w.cloud.log[logged:], faults: b.faults.thatStruck(),
	}
}

// surviveCrash turns a panic of the engine's into a failed run.
func surviveCrash(run func() enginetest.Result) (result enginetest.Result) {
	defer func() {
		if cause := recover(); cause != nil {
			firstLine, _, _ := strings.Cut(fmt.Sprint(cause), "\n")
			result.Err = errors.New(engineCrashed + firstLine)
		}
	}()
	return run()
}

const engineCrashed = "the engine crashed: "
