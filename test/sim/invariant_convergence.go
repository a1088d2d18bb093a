package sim

import (
	"fmt"
	"slices"
)

// Invariant 4: once faults stop, running again converges, or fails with the way out.
const (
	neverSettles Kind = "4: a green run left more to do"
	noWayOut     Kind = "4: running again fails with no way out"
	wayOutFails  Kind = "4: the way out leads nowhere"
)

// retriesPerResource bounds the runs that a user needs, who follows every way out that they are given.
const retriesPerResource = 4

// checkConvergence plays that user in a copy of the world, so that the history goes on from the state that it left.
func (p *player) checkConvergence(r *round) *Violation {
	run := r.run
	run.Faults, run.Drift, run.Target, run.Replace = nil, nil, nil, nil
	run.Refresh, run.SavedPlan, run.Tidy = false, false, false
	run.Resources = slices.Clone(run.Resources)
	w := r.clone()
	w.tidy()

	last := r
	for retries := 0; !last.update.green() || len(last.run.Target) > 0; retries++ {
		if retries > retriesPerResource*len(run.Resources) {
			return p.firstUnexplained(last, []Violation{{Kind: wayOutFails, Detail: last.update.Err.Error()}})
		}
		last = &round{world: w, run: run, before: w.clone()}
		p.counts["retries"]++
		if violation := p.updateAndJudge(last, nil); violation != nil || w.broken {
			return violation
		}
		if last.update.green() {
			break
		}
		wayOut := last.follow(&run)
		if wayOut == "" {
			return p.firstUnexplained(last, []Violation{last.stuck()})
		}
		p.counts["way out: "+wayOut]++
		fmt.Fprintf(&p.transcript, "    the way out: %s\n", wayOut)
	}

	// A plain run that found nothing to do has just shown what another preview would.
	if !last.run.Refresh && last.update.changedNothing() {
		return nil
	}
	run.Refresh = false
	again := w.preview(run)
	p.tell("preview again", again)
	return p.firstUnexplained(last, leftToDo(again))
}

// follow does what a failed run told the user to do, and returns what that was. It returns nothing if there was no
// advice, or only advice that the user had taken already.
func (r *round) follow(next *Run) string {
	next.Refresh = false
	next.Resources = slices.Clone(next.Resources)
	for i, resource := range next.Resources {
		switch {
		case resource.Import && r.update.failedWith("remove the `import` declaration"):
			// The name was only fixed for the sake of the import, and must stay so.
			next.Resources[i].Import, next.Resources[i].Named = false, true
			return "remove the import option"
		case !resource.DeleteBeforeReplace && r.update.said(resource.Label, "deleteBeforeReplace"):
			next.Resources[i].DeleteBeforeReplace = true
			return "deleteBeforeReplace"
		}
	}
	switch {
	case r.update.failedWith("pulumi up --refresh"):
		next.Refresh = true
		return "pulumi up --refresh"
	case r.update.failedWith(inUse) && !r.cloud.unguarded:
		r.cloud.unguarded = true
		return "detach what holds the object"
	case r.update.failedWith(alreadyExists) && r.tidy():
		return "remove a retained object"
	}
	return ""
}

// stuck names the resource whose step failed.
func (r *round) stuck() Violation {
	violation := Violation{Kind: noWayOut, Detail: r.update.Err.Error()}
	for _, step := range r.update.Steps {
		if resource := r.run.resource(labelOf(step.Name)); resource != nil && !step.Done {
			violation.Label, violation.Type = resource.Label, resource.Type
		}
	}
	return violation
}

func leftToDo(preview outcome) (violations []Violation) {
	if !preview.green() {
		return []Violation{{Kind: neverSettles, Detail: "the next preview fails: " + preview.Err.Error()}}
	}
	for _, resource := range preview.program.Resources {
		if steps := preview.steps(resource.Label); len(steps) > 0 {
			// What comes after it may have steps only because this one's outputs are unknown.
			violation := breach(neverSettles, resource, "the next preview has %v", steps)
			violation.steps = steps
			return []Violation{violation}
		}
	}
	return nil
}
