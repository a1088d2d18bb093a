package sim

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// tell adds a preview or an update to the transcript.
func (p *player) tell(what string, o outcome) {
	var steps []string
	for _, step := range o.Steps {
		if !step.IsProvider() {
			steps = append(steps, fmt.Sprint(step.Op, " ", labelOf(step.Name)))
		}
	}
	verdict := "failed"
	if o.green() {
		verdict = "green"
	}
	fmt.Fprintf(&p.transcript, "  %s, %s: %s\n", what, verdict, strings.Join(steps, ", "))
	for _, e := range o.writes {
		fmt.Fprintf(&p.transcript, "    cloud: %s #%d, done: %t, failed: %t, %v\n",
			e.op, e.object.serial, e.done, e.failed, e.object.values)
	}
	for _, d := range o.Diagnostics {
		message := strings.Join(strings.Fields(d.Message), " ")
		fmt.Fprintf(&p.transcript, "    %s %s: %s\n", d.Severity, labelOf(d.URN), message)
	}
	if !o.green() && len(o.Diagnostics) == 0 {
		fmt.Fprintf(&p.transcript, "    %v\n", o.Err)
	}
}

// countRun counts what a run exercised. A type, an option or an input counts when its resource takes a step.
func (p *player) countRun(r *round) {
	p.counts["runs"]++
	if r.update.green() {
		p.counts["runs that were green"]++
	}
	p.countFields("history", r.history, "About", "Runs")
	p.countFields("run", r.run, "Resources", "Faults")
	for _, label := range r.history.labels() {
		steps := r.update.steps(label)
		for _, op := range steps {
			p.counts["step: "+string(op)]++
		}
		if resource := r.run.resource(label); resource != nil && len(steps) > 0 {
			p.counts["type: "+resource.Type]++
			p.countFields("resource", *resource, "Label", "Type")
		}
	}
	for _, fault := range slices.Concat(r.preview.faults, r.update.faults) {
		p.counts["fault: in "+fault.Call]++
		p.counts["fault: "+string(cmp.Or(fault.Effect, "refused"))]++
		p.countFields("fault", fault, "Call", "Effect", "Label", "Skip")
	}
}

// countFields counts the fields of a struct that are set.
func (p *player) countFields(prefix string, value any, skipped ...string) {
	for field, v := range reflect.ValueOf(value).Fields() {
		if !v.IsZero() && !slices.Contains(skipped, field.Name) {
			p.counts[prefix+": "+field.Name]++
		}
	}
}
