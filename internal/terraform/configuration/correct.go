package configuration

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/trestle-dev/trestle/internal/terraform/statefile"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// A state does not record the variables that it was applied with, and the user may have given one with -var.
// But if name = "${var.env}-logs" and the state has "prod-logs", then var.env was "prod".

// evidence is what the state shows of one variable, or of one string, number or bool inside a variable.
type evidence struct {
	source      *Source
	value       tf.JSON // what it must have been, for the attribute below to be as the state has it
	where       string
	isConfirmed bool // An attribute fits the present value.
	isDisputed  bool // Two attributes need different values.
}

// witness gathers evidence, by the variable's name and the path into it.
type witness struct {
	found map[string]*evidence
	where string // the attribute that is being compared
}

// correctVariables gives each variable the value that the state shows, if the state shows one value, and nowhere the
// present one. It reports whether it has changed any.
func (c *Configuration) correctVariables(state *statefile.State) (changed bool) {
	w := &witness{found: map[string]*evidence{}}
	for _, resource := range state.Resources {
		for _, instance := range resource.Instances {
			r := c.resources[instance.Address]
			if r == nil || instance.Deposed != "" {
				continue
			}
			for _, name := range r.Arguments.Names() {
				if !r.ignores(name) {
					w.where = instance.Address + "." + name
					w.compare(r.Arguments.Get(name), tf.GetJSON(instance.Stored.State, name))
				}
			}
		}
	}
	corrections := map[*Variable]map[string]*evidence{}
	for key, e := range w.found {
		if v := e.source.Variable; !e.isConfirmed && !e.isDisputed {
			if corrections[v] == nil {
				corrections[v] = map[string]*evidence{}
			}
			corrections[v][key] = e
		}
	}
	for _, name := range c.Variables() {
		if v := c.variables[name]; corrections[v] != nil {
			c.correct(v, corrections[v])
		}
	}
	return len(corrections) > 0
}

func (c *Configuration) correct(v *Variable, corrections map[string]*evidence) {
	if v.value.IsKnown() {
		first := corrections[slices.Min(slices.Collect(maps.Keys(corrections)))]
		c.Notes = append(c.Notes, fmt.Sprintf("%s: its value is taken from %s, since the files give another; "+
			"if the state was applied with a -var-file, name that with --var-file", v.Name, first.where))
	}
	v.set(mapScalars(v.value, nil, func(scalar cty.Value, path tf.Path) cty.Value {
		if e := corrections[evidenceKey(v, path)]; e != nil {
			return fromJSON(e.value)
		}
		return scalar
	}))
}

func evidenceKey(v *Variable, path tf.Path) string {
	return fmt.Sprintf("%s%#v", v.Name, []tf.Selector(path))
}

// ignores reports whether ignore_changes covers a top-level attribute, or a part of it.
func (r *Resource) ignores(name string) bool {
	return slices.ContainsFunc(r.IgnoreChanges, func(path tf.Path) bool { return len(path) == 0 || path[0] == name })
}

// compare lays what the files say of a value beside the state's.
func (w *witness) compare(written *Value, stored tf.JSON) {
	switch stored := stored.(type) {
	case nil:
	case tf.JSONObject:
		for key, entry := range written.Single().fields() {
			w.compare(entry, stored[key])
		}
	case []tf.JSON:
		if items := written.Items(); len(items) == 1 && len(stored) == 1 { // Providers reorder longer lists.
			w.compare(items[0], stored[0])
		}
	default:
		w.compareText(written.parts(), stored)
	}
}

func (w *witness) compareText(parts []Part, stored tf.JSON) {
	const maxParts = 100 // Each variable is tried against the whole text.
	text := scalarText(stored)
	if text == "" || len(parts) > maxParts { // A provider may store nothing for a value.
		return
	}
	if written := joinParts(parts); isSameDocument(written, text) { // It may also write JSON in its own way.
		text = written
	} else if len(parts) > 1 && isDocument(text) {
		return
	}
	for i, part := range parts {
		if part.Source == nil || part.Source.Kind != Input || part.Text != part.Source.Text() {
			continue
		}
		solved, isSolved := solve(parts, i, text)
		switch {
		case !isSolved:
		case len(parts) == 1 && solved == scalarText(stored):
			w.record(part.Source, stored)
		default:
			w.record(part.Source, solved)
		}
	}
}

func isSameDocument(a, b string) bool {
	if !isDocument(a) || !isDocument(b) {
		return false
	}
	treeA, _ := tf.ParseJSON([]byte(a))
	treeB, _ := tf.ParseJSON([]byte(b))
	return reflect.DeepEqual(treeA, treeB)
}

func (w *witness) record(source *Source, value tf.JSON) {
	key := evidenceKey(source.Variable, source.Path)
	e := w.found[key]
	if e == nil {
		e = &evidence{source: source, value: value, where: w.where}
		w.found[key] = e
	}
	e.isConfirmed = e.isConfirmed || source.Value != nil && scalarText(value) == source.Text()
	e.isDisputed = e.isDisputed || scalarText(value) != scalarText(e.value)
}
