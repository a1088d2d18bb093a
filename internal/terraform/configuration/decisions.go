package configuration

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Only a string, a number or a bool can have a label. A source may also decide what has none: the length of a list,
// the keys of a map, a null, or whether an expression fails. Wherever labels are taken off and do not come back on the
// result, their sources are recorded as deciding, for the argument that is being worked out.

// decide records that some variables, data sources and resources have decided something that no label carries.
func (l *labels) decide(by Origin) {
	if !by.Varies() {
		return
	}
	for _, name := range by.Settings() {
		l.deciding[name] = true
	}
	// A loop's condition may look at thousands of resources, and a report names only the first.
	const maxResources = 3
	l.decided = joinOrigins(l.decided, by.onlySettings(), Origin{Resources: by.Resources})
	l.decided.Resources = l.decided.Resources[:min(len(l.decided.Resources), maxResources)]
}

// decisionsIn returns what decides anything while f runs. That counts for the caller only if it passes it to decide.
func (l *labels) decisionsIn(f func()) Origin {
	outer := l.decided
	l.decided = Origin{}
	f()
	inner := l.decided
	l.decided = outer
	return inner
}

// decideByEmptiness is for a text that is passed over if it is empty, as its variables may make it in another stack.
func (l *labels) decideByEmptiness(v cty.Value) {
	if !isText(v) {
		return
	}
	parts := l.parts(v.AsString())
	isNeverEmpty := func(p Part) bool {
		return p.Text != "" && (p.Source == nil || len(p.Source.Variables) == 0 || p.Source.isSimpleWord())
	}
	if !slices.ContainsFunc(parts, isNeverEmpty) {
		l.decide(Origin{Variables: OriginOf(parts).Variables})
	}
}

// decideByGaps is for a reference to a variable of the root module. Whatever is made of a null in it, of an empty
// collection, or of a part that it lacks, has no label.
func (l *labels) decideByGaps(reference hcl.Traversal, v cty.Value, diags hcl.Diagnostics) {
	// Each instance of a block may go through the same large variable.
	if _, isChecked := l.gaps[&reference[0]]; !isChecked {
		l.gaps[&reference[0]] = diags.HasErrors() || hasGap(v)
	}
	if l.gaps[&reference[0]] {
		l.decide(Origin{Variables: []string{"var." + stepName(reference, 1)}})
	}
}

func hasGap(v cty.Value) bool {
	if v.IsNull() || !v.IsKnown() || !v.CanIterateElements() {
		return v.IsNull()
	}
	return v.LengthInt() == 0 || slices.ContainsFunc(v.AsValueSlice(), hasGap)
}

// decideByLength is for a collection that is counted or looped over. It is as long as a variable whose elements it has.
func (l *labels) decideByLength(collection cty.Value) {
	if collection.IsNull() || isScalar(collection) {
		return
	}
	var by Origin
	for _, element := range collection.Elements() {
		// In [{cidr = var.net.cidr}] the variable's part is no deeper than the element's, so it is no element.
		scalar, depth := firstScalar(element)
		if !isLabelled(scalar) {
			continue
		}
		source := l.parts(scalar.AsString())[0].Source
		if source != nil && source.Kind == Input && len(source.Path) > depth {
			by.Variables = append(by.Variables, source.Variable.Name)
		}
	}
	l.decide(by)
}

// firstScalar returns the first string, number or bool in v, or else null, and how many steps lead to it.
func firstScalar(v cty.Value) (_ cty.Value, depth int) {
	if v.IsNull() || isScalar(v) {
		return v, 0
	}
	for _, element := range v.Elements() {
		if scalar, depth := firstScalar(element); !scalar.IsNull() {
			return scalar, depth + 1
		}
	}
	return null, 0
}

// keepsElements has the functions whose result has an element for each that they are given, repeats apart.
var keepsElements = []string{"compact", "distinct", "formatlist", "setproduct", "setunion", "sort", "zipmap"}

// decideByResult is for any function's result. If that is a collection or null, all arguments count as deciding its
// shape, unless the function is known to do otherwise.
func (l *labels) decideByResult(name string, args []cty.Value, result cty.Value) {
	if isScalar(result) || slices.Contains(keepsElements, name) {
		return
	}
	if name == "slice" || name == "chunklist" {
		args = args[1:]
	}
	deciding := l.export(cty.TupleVal(args)).allParts()
	if name == "jsondecode" || name == "yamldecode" { // A value inside a string of the document leaves its shape alone.
		deciding = slices.DeleteFunc(deciding, func(p Part) bool { return p.Escapes > 0 })
	}
	l.decide(OriginOf(deciding))
}

func isScalar(v cty.Value) bool { return !v.IsNull() && (!v.IsKnown() || !v.CanIterateElements()) }

// failedBy is a mistake that other values of some variables or attributes might not have made.
func failedBy(by Origin) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "the expression has no result", Extra: by}}
}

// causeOf returns what [failedBy] has been given for some mistakes.
func causeOf(diags hcl.Diagnostics) (cause Origin) {
	for _, diag := range diags {
		if by, hasCause := diag.Extra.(Origin); hasCause {
			cause = joinOrigins(cause, by)
		}
	}
	return cause
}

// chosen labels a value that a variable or a data source has picked, as in var.sizes[var.env], since another workspace
// may pick another.
// A text with a resource's attribute in it keeps its labels: a stack's config could not hold what it stands for.
// Nor could it follow a choice that an attribute makes.
func (l *labels) chosen(v cty.Value, by Origin) cty.Value {
	l.decide(Origin{Resources: by.Resources})
	if len(by.Settings()) == 0 {
		return v
	}
	if !isScalar(v) {
		l.decide(by)
	}
	return mapScalars(v, nil, func(scalar cty.Value, _ tf.Path) cty.Value {
		plain, from := l.plain(scalar)
		if len(from.Resources) > 0 {
			l.decide(by)
			return scalar
		}
		return l.computed(plain, joinOrigins(from, by.onlySettings(), Origin{Sensitive: by.Sensitive}))
	})
}
