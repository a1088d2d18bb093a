package sim

import (
	"fmt"
	"strings"

	"github.com/trestle-dev/trestle/internal/enginetest"
)

// Violation is a breach of one of the invariants.
type Violation struct {
	Kind Kind
	// Label and Type name the resource, if the breach is about one.
	Label, Type string
	Detail      string
	// Run counts from 1. A breach in the retries after a run counts towards that run.
	Run int

	// steps are those that should not have been, if the breach is about steps.
	steps []enginetest.Op
	// sign is the part of a secret that was found, if the breach is a leak.
	sign string
}

// Kind is a way to breach an invariant. It begins with the invariant's number.
type Kind string

func (v Violation) String() string {
	return fmt.Sprintf("run %d, %s: %s %s: %s", v.Run, v.Kind, v.Type, v.Label, v.Detail)
}

// Report is what became of a history.
type Report struct {
	// Violation is the first that no exception explains, or nil. The history is not played beyond it.
	Violation *Violation
	// Counts says how often each thing happened: steps, options, faults, ways out and exceptions.
	Counts map[string]int
	// Transcript tells each preview and update: its steps, its writes to the cloud, and what it said.
	Transcript string
}

// Play plays a history against a plugin, and judges each run.
func Play(h History, plugin Plugin) Report {
	p := &player{counts: map[string]int{}}
	w := newWorld(h, plugin)
	var violation *Violation
	for i, run := range h.Runs {
		fmt.Fprintf(&p.transcript, "run %d\n", i+1)
		violation = p.play(w, run)
		if violation != nil {
			violation.Run = i + 1
		}
		if violation != nil || w.broken {
			break
		}
	}
	return Report{Violation: violation, Counts: p.counts, Transcript: p.transcript.String()}
}

type player struct {
	counts     map[string]int
	transcript strings.Builder
}

// round is one update, with all that the judge knows of it.
type round struct {
	// The world is as the update left it.
	*world
	run    Run
	before *world
	update outcome
	// preview is nil for a retry, which skips it.
	preview *outcome
}

func (p *player) play(w *world, run Run) *Violation {
	r := &round{world: w, run: w.prepare(run)}
	r.before = w.clone()
	r.preview = new(w.preview(r.run))
	p.tell("preview", *r.preview)
	violation := p.updateAndJudge(r, r.preview.Plan)
	p.countRun(r)
	if violation != nil || w.broken {
		return violation
	}
	return p.checkConvergence(r)
}

func (p *player) updateAndJudge(r *round, plan []byte) *Violation {
	var err error
	r.update, err = r.world.update(r.run, plan)
	p.tell("update", r.update)
	if err != nil {
		return &Violation{Kind: objectLost, Detail: "the state cannot be read: " + err.Error()}
	}
	if r.update.failedWith("checkpoint that is not valid") || r.update.failedWith(engineCrashed) {
		r.broken = true
		return p.firstUnexplained(r, []Violation{{Kind: engineBroke, Detail: r.update.Err.Error()}})
	}
	r.noteStrays()
	invariants := []func() []Violation{r.checkMatch, r.checkRecorded, r.checkRecreation, r.checkPreview, r.checkSecrecy}
	for _, invariant := range invariants {
		if violation := p.firstUnexplained(r, invariant()); violation != nil {
			return violation
		}
	}
	return nil
}

func (p *player) firstUnexplained(r *round, violations []Violation) *Violation {
	for _, violation := range violations {
		name := r.exceptionFor(violation)
		if name == "" {
			return &violation
		}
		p.counts["exception: "+name]++
		fmt.Fprintf(&p.transcript, "    excepted as %q: %s\n", name, violation.Detail)
	}
	return nil
}

func breach(kind Kind, r Resource, format string, args ...any) Violation {
	return Violation{Kind: kind, Label: r.Label, Type: r.Type, Detail: fmt.Sprintf(format, args...)}
}
