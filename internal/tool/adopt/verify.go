package adopt

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// indexProgram notes each declaration of the program, and the values that it will find in this stack.
func (a *Adoption) indexProgram() error {
	a.declarations = map[string]program.Resource{}
	isRead := map[string]bool{}
	noteReferences := func(v program.Value) {
		for reference := range program.References(v) {
			isRead[reference.Variable] = true
		}
	}
	for _, declaration := range a.program.Declarations {
		if r, isResource := declaration.(program.Resource); isResource {
			a.declarations[r.Variable] = r
			noteReferences(r.Inputs)
		}
	}
	for _, output := range a.program.Outputs {
		noteReferences(output.Value)
	}

	a.run = program.Run{Stack: a.project.stack, Variables: prop.Map{}}
	for _, r := range a.resources {
		outputs := maps.Clone(r.Outputs)
		outputs["id"] = r.ID
		a.run.Variables[r.identifier] = outputs
	}
	for _, c := range a.program.Config {
		if !isRead[c.Key] {
			continue
		}
		value, err := a.configValue(c)
		if err != nil {
			return err
		}
		a.run.Variables[c.Key] = value
	}
	return nil
}

// configValue returns what the program will read for a key. The stack gets a default that the program cannot hold.
func (a *Adoption) configValue(c program.Config) (value any, _ error) {
	present, isSet := a.project.config[a.project.fullKey(c.Key)]
	switch {
	case !isSet && c.Default == nil:
		return nil, fmt.Errorf("the program needs the config key %s: set it with `pulumi config set`", c.Key)
	case !isSet:
		value = program.Plain(c.Default)
		if !a.project.language.name.KeepsDefault(c) {
			a.setConfig(c.Key, value)
		}
	case c.Type.IsText():
		value = present.Value
	case json.Unmarshal([]byte(present.Value), &value) != nil:
		return nil, fmt.Errorf("the stack's config has %s already, but the program needs JSON there", c.Key)
	}
	if c.Secret {
		return prop.MakeSecret(value), nil
	}
	return value, nil
}

// verify finds where the program is not true to the objects: where the next update would change one, and where a new
// object that is made from the program would differ from it.
func (a *Adoption) verify(ctx context.Context) error {
	a.progress("Planning %s from nothing, to check the program", count(len(a.missing), "resource"))
	for _, r := range a.missing {
		inputs := a.run.Evaluate(a.declarations[r.identifier].Inputs).(prop.Map)
		if r.stored.Tainted {
			a.find(changesNow, r, "it is tainted, so the next update will replace it")
		}
		for _, change := range r.Changes {
			a.find(changesNow, r, change)
		}
		for _, name := range changedInputs(r.Inputs, inputs) {
			a.find(changesNow, r, name+" has another value in the program")
		}
		for _, flaw := range r.Flaws {
			a.find(needsALook, r, flaw)
		}
		deviations, err := r.provider.PlanAnew(ctx, r.Adopted, inputs)
		if err != nil {
			return fmt.Errorf("%s: %w", r.address, err)
		}
		a.findDeviations(r, deviations)
	}
	return nil
}

// changedInputs returns the names of the inputs for which the program gives something other than the object has.
func changedInputs(stored, given prop.Map) (names []string) {
	withoutNil := func(v any) any {
		return prop.Transform(v, func(v any) any {
			maps.DeleteFunc(prop.As[prop.Map](v), func(_ string, item any) bool { return item == nil })
			return v
		})
	}
	for name := range given {
		if !prop.Equal(withoutNil(stored[name]), withoutNil(given[name])) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
