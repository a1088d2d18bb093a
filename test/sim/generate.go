package sim

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
)

const (
	minRuns, maxRuns           = 5, 20
	minResources, maxResources = 2, 5
)

// Generate returns the history of a seed.
func Generate(seed uint64) History {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	h := History{SDKv2: g.percent(50), ExplicitProvider: g.percent(50)}

	// Each history has a few kinds of edit only, so that some histories are dense in each kind and each pair of kinds.
	for _, i := range g.Perm(len(edits))[:3+g.IntN(6)] {
		g.edits = append(g.edits, edits[i])
	}
	g.faultRate = pick(g, 0, 20, 40, 60)
	for range minResources + g.IntN(3) {
		g.addResource()
	}
	// Short histories are likelier, since two of them find more than one that is twice as long.
	const lengths = maxRuns - minRuns + 1
	runs := minRuns + min(g.IntN(lengths), g.IntN(lengths), g.IntN(lengths))
	for i := range runs {
		if i > 0 {
			g.editProgram(h.Runs)
		}
		h.Runs = append(h.Runs, g.run(i == 0))
	}
	return h
}

type generator struct {
	*rand.Rand
	edits     []func(*generator, *Resource)
	faultRate int

	program Run
	// types has the type of each resource so far, the removed ones too.
	types []string
	// edited has the labels of the resources that the next run changes, where a fault is likely to strike.
	edited []string
}

func (g *generator) percent(chance int) bool { return g.IntN(100) < chance }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// another picks a value that differs from the present one.
func another[T comparable](g *generator, present T, choices ...T) T {
	return pick(g, slices.DeleteFunc(choices, func(choice T) bool { return choice == present })...)
}

func (g *generator) anyResource() *Resource {
	return &g.program.Resources[g.IntN(len(g.program.Resources))]
}

// earlier returns the label of a resource that r may refer to, or now and then nothing.
func (g *generator) earlier(r *Resource) string {
	i := slices.IndexFunc(g.program.Resources, func(other Resource) bool { return other.Label == r.Label })
	if i == 0 || g.percent(15) {
		return ""
	}
	return g.program.Resources[g.IntN(i)].Label
}

// edits are the ways in which a resource changes. Values come from small sets, so that a change is often undone.
var edits = []func(*generator, *Resource){
	changeMode, changeSize, changeParent, changeLink,
	func(_ *generator, r *Resource) { r.Key = 1 - r.Key },
	func(_ *generator, r *Resource) { r.Named = true },
	func(_ *generator, r *Resource) { r.SecretName = !r.SecretName },
	func(g *generator, r *Resource) {
		r.Tags = pick(g, nil, map[string]string{"owner": "ann"}, map[string]string{"owner": "bob", "tier": "web"})
	},
	func(g *generator, r *Resource) {
		r.Token, r.SecretToken = pick(g, "", "token-one", "token-two"), g.percent(70)
	},
	func(g *generator, r *Resource) { r.Token = pick(g, plantedNames...) },
	func(_ *generator, r *Resource) { r.Password++ },
	func(g *generator, r *Resource) { r.Asset = another(g, r.Asset, "", "first text", "second text") },
	func(g *generator, r *Resource) {
		r.ReplaceOnChanges = pick(g, nil, []string{"size"}, []string{"size"}, []string{"link", "token"})
		changeSize(g, r)
	},
	func(g *generator, r *Resource) {
		r.IgnoreChanges = pick(g, nil, []string{"size"}, []string{"mode"}, []string{"tags.owner"}, []string{"link"})
	},
	func(g *generator, r *Resource) {
		r.DeleteBeforeReplace = !r.DeleteBeforeReplace
		changeMode(g, r)
	},
	func(_ *generator, r *Resource) { r.RetainOnDelete = !r.RetainOnDelete },
	func(_ *generator, r *Resource) { r.Renames++ },
	func(_ *generator, r *Resource) { r.Trigger++ },
	func(g *generator, r *Resource) { r.ReplaceWith = g.earlier(r) },
	func(g *generator, r *Resource) { r.Retries = another(g, r.Retries, 0, 1, 2) },
}

func changeMode(g *generator, r *Resource)   { r.Mode = another(g, r.Mode, "", "fast", "safe") }
func changeSize(g *generator, r *Resource)   { r.Size = another(g, r.Size, 0, 1, 2, 3) }
func changeParent(g *generator, r *Resource) { r.Parent = g.earlier(r) }

func changeLink(g *generator, r *Resource) {
	r.Link = ""
	if label := g.earlier(r); label != "" {
		r.Link = label + "." + pick(g, "id", "id", "arn", "etag")
	}
}

func (g *generator) addResource() {
	// A program that has two resources for one singleton is wrong whatever the plugin does.
	free := slices.DeleteFunc(slices.Sorted(maps.Keys(tempers)), func(typ string) bool {
		return tempers[typ].singleton && slices.Contains(g.types, typ)
	})
	label := fmt.Sprintf("%c", 'a'+len(g.types))
	typ := pick(g, free...)
	g.types = append(g.types, typ)
	g.edited = append(g.edited, label)
	imported := g.percent(10)
	g.program.Resources = append(g.program.Resources, Resource{
		Label: label, Type: typ, Named: imported || g.percent(40), Import: imported,
	})

	r := g.program.resource(label)
	if g.percent(50) && !r.Import {
		changeParent(g, r)
	}
	if g.percent(50) {
		changeLink(g, r)
	}
	for range g.IntN(4) {
		pick(g, g.edits...)(g, r)
	}
}

func (g *generator) editProgram(before []Run) {
	g.program.Resources = slices.Clone(g.program.Resources)
	// Users often take back a change that went wrong.
	if last := len(before) - 1; last > 0 && len(before[last].Faults) > 0 && g.percent(30) {
		g.program.Resources = slices.Clone(before[last-1].Resources)
		return
	}
	// The engine replaces nothing that has the import option, so users take it out before long.
	for i := range g.program.Resources {
		g.program.Resources[i].Import = g.program.Resources[i].Import && g.percent(40)
	}
	for range pick(g, 0, 1, 1, 1, 2, 2, 3) {
		g.editOnce()
	}
	g.program.Resources = withoutDanglingReferences(g.program.Resources)
}

func (g *generator) editOnce() {
	r := g.anyResource()
	switch n := g.IntN(100); {
	case n < 6 && len(g.program.Resources) < maxResources && len(g.types) < 26:
		g.addResource()
		return
	case n < 12 && len(g.program.Resources) > minResources:
		label := r.Label
		g.edited = append(g.edited, label)
		g.program.Resources = slices.DeleteFunc(g.program.Resources, func(r Resource) bool { return r.Label == label })
		return
	case n < 17:
		g.program.Release = min(g.program.Release+1, withEncryption)
	case n < 23:
		g.program.Team = another(g, g.program.Team, "", "red", "blue")
	case n < 25:
		g.program.Credential++
	case n < 40:
		changeMode(g, r)
	case n < 52:
		changeSize(g, r)
	default:
		pick(g, g.edits...)(g, r)
	}
	g.edited = append(g.edited, r.Label)
}

// run adds flags and faults to the program as it stands.
func (g *generator) run(first bool) Run {
	run := g.program
	run.SavedPlan = g.percent(15)
	if !first {
		run.Tidy = g.percent(70)
		run.Refresh = g.percent(15)
		if g.percent(10) {
			run.Target = slices.Compact([]string{g.likelyLabel(), g.anyResource().Label})
		}
		if g.percent(7) {
			run.Replace = []string{g.anyResource().Label}
			g.edited = append(g.edited, run.Replace...)
		}
	}
	if g.percent(g.faultRate) {
		for range pick(g, 1, 1, 2, 3) {
			run.Faults = append(run.Faults, g.fault())
		}
	}
	if run.refreshesEverything() && g.percent(60) {
		run.Drift = []Drift{{Label: g.anyResource().Label, Kind: pick(g, "resize", "tag", "delete")}}
	}
	g.edited = nil
	return run
}

func (g *generator) likelyLabel() string {
	if len(g.edited) > 0 && g.percent(80) {
		return pick(g, g.edited...)
	}
	return g.anyResource().Label
}

func (g *generator) fault() Fault {
	f := Fault{CtrlC: g.percent(15)}
	if g.percent(75) {
		f.Call = pick(g, "create", "update", "delete")
		f.Effect = pick(g, refused, halfDone, halfDone, lost)
		f.Skip = pick(g, 0, 0, 0, 0, 1)
	} else {
		f.Call = pick(g, "configure", "validate", "upgrade", "plan", "plan", "read", "read", "import")
		f.Effect = pick(g, refused, refused, lost)
		f.Skip = pick(g, 0, 0, 1, 2)
		f.InPreview = g.percent(15)
	}
	if f.CtrlC && g.percent(50) {
		f.Effect = finished
	}
	if f.Call != "configure" && f.Call != "import" && g.percent(40) {
		f.Label = g.likelyLabel()
	}
	return f
}
