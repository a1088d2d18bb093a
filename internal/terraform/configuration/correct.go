package configuration

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/trestle-dev/trestle/internal/terraform/statefile"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// A state does not record the variables that it was applied with, and the user may have given one with -var.
// But if name = "${var.env}-logs" and the state has "prod-logs", then var.env was "prod".

// sighting is a value that a variable must have had, for one attribute to be as the state has it.
type sighting struct {
	value tf.JSON
	where string
}

// correctVariables gives each variable the value that the state shows, if the state shows one value, and nowhere the
// present one. It reports whether it has changed any.
func (c *Configuration) correctVariables(state *statefile.State) (changed bool) {
	sightings := map[string]map[string]sighting{} // by the variable's name and the value's text
	for _, resource := range state.Resources {
		for _, instance := range resource.Instances {
			r := c.resources[instance.Address]
			if r == nil || instance.Deposed != "" {
				continue
			}
			for _, name := range slices.Sorted(maps.Keys(r.Arguments.entries)) {
				if r.Ignores(name) {
					continue
				}
				stored := tf.GetJSON(instance.Stored.State, name)
				sight(r.Arguments.Get(name), stored, func(variable, text string, value tf.JSON) {
					if sightings[variable] == nil {
						sightings[variable] = map[string]sighting{}
					}
					sightings[variable][text] = sighting{value, instance.Address + "." + name}
				})
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sightings)) {
		v := c.variables[name]
		for text, seen := range sightings[name] {
			if len(sightings[name]) > 1 || v.value.IsKnown() && text == scalarText(v.Value()) {
				break
			}
			if v.value.IsKnown() {
				c.note("%s has another value in the state than in the files, and is taken from %s", name, seen.where)
			}
			v.set(fromJSON(seen.value))
			changed = true
		}
	}
	return changed
}

// Ignores reports whether ignore_changes covers a top-level attribute, or a part of it.
func (r *Resource) Ignores(name string) bool {
	return slices.ContainsFunc(r.IgnoreChanges, func(path tf.Path) bool { return len(path) == 0 || path[0] == name })
}

// sight compares what the files say of an attribute with the state's value, and reports what each variable in it was.
func sight(written *Value, stored tf.JSON, report func(variable, text string, value tf.JSON)) {
	if written == nil {
		return
	}
	switch stored := stored.(type) {
	case nil:
	case tf.JSONObject:
		for key, entry := range written.Single().fields() {
			sight(entry, stored[key], report)
		}
	case []tf.JSON:
		if items := written.Items(); len(items) == 1 && len(stored) == 1 { // Providers reorder longer lists.
			sight(items[0], stored[0], report)
		}
	default:
		sightInText(written.parts(), stored, report)
	}
}

func sightInText(parts []Part, stored tf.JSON, report func(variable, text string, value tf.JSON)) {
	storedText := scalarText(stored)
	const maxParts = 100 // Each variable is tried against the whole text.
	mayBeRewritten := isDocument(storedText) && !slices.ContainsFunc(parts, Part.isOpaque)
	if storedText == "" || mayBeRewritten || len(parts) > maxParts {
		return // A provider may store nothing for a value, and may write JSON in its own way.
	}
	for i, part := range parts {
		source := part.Source
		if source == nil || source.Kind != Input || len(source.Path) > 0 || part.Text != source.Text() {
			continue
		}
		if source.Value == nil && source.Variable.block != nil {
			if t, _ := typeOf(source.Variable.block); !t.IsPrimitiveType() && t != cty.DynamicPseudoType {
				continue
			}
		}
		text, isSolved := solve(parts, i, storedText)
		switch {
		case !isSolved:
		case len(parts) == 1:
			report(source.Variable.Name, text, stored)
		default:
			report(source.Variable.Name, text, text)
		}
	}
}
