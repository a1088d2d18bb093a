package adopt

import (
	"maps"
	"slices"
	"strings"
)

// A program has the shape that the variables and the attributes gave the state. This file tells the user where.

// noteDecisions reports the arguments of a resource that another's attribute has decided, and keeps those that a
// variable or a data source has decided for [Adoption.describeDecisions].
func (a *Adoption) noteDecisions(r *resource) {
	if r.inFiles == nil {
		return
	}
	for _, argument := range slices.Sorted(maps.Keys(r.inFiles.Decided)) {
		by, name := r.inFiles.Decided[argument], argument
		if f := r.member.Object.ByAttr(argument); f != nil {
			name = f.Name
		}
		for _, decider := range by.Settings() {
			if a.decided[decider] == nil {
				a.decided[decider] = map[string]bool{}
			}
			a.decided[decider][r.block+"."+name] = true
		}
		// An input that reads a config key in the place of that resource has a line of the report already.
		isReported := func(address string) bool {
			return slices.ContainsFunc(r.Flaws, func(flaw string) bool {
				return strings.HasPrefix(flaw, name+" comes from "+address+" ")
			})
		}
		if others := slices.DeleteFunc(slices.Clone(by.Resources), isReported); len(others) > 0 {
			r.Flaws = append(r.Flaws, name+" depends on a choice that an attribute of "+others[0]+" has made, "+
				"and the program keeps that as it is")
		}
	}
}

// describeDecisions returns the report's line for a variable or a data source that has decided something.
func (a *Adoption) describeDecisions(decider string) string {
	line := decider + ": it has decided a count, a key, a reference or another choice, " +
		"and the program keeps that as it is"
	if places := slices.Sorted(maps.Keys(a.decided[decider])); len(places) > 0 {
		line += "; see " + strings.Join(limited(places), ", ")
	}
	return line
}
