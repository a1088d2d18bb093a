package bridge

import (
	"context"
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/bridge/naming"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// A package that the incumbent compiled over SDKv2 stores defaults among the inputs. Each object there has a
// "defaults list" that names them: {tier: "basic", __defaults: ["tier"]}. An existing resource gets the same
// values again in every run, so that a new release with another default does not replace it.

// listsDefaults reports whether this resource's inputs are stored with defaults lists.
func (c *call) listsDefaults() bool {
	return c.member.SDKv2 && c.provider.source.Package.IncumbentInputs
}

// isListed reports whether a value that Trestle filled in belongs in the defaults list. A default from the provider's
// config does not, since it must change with that config. [naming.Namer.Record] lists the top-level names itself.
func isListed(s convert.Slot) bool {
	if d := s.Field.Rule.Default; d != nil {
		return d.Config == ""
	}
	return len(s.Path) > 1
}

// listDefaults gives each object in prepared inputs a new defaults list, in place.
func (c *call) listDefaults(prepared prop.Map, filled []prop.Path) {
	delete(prepared, convert.DefaultsKey)
	if !c.listsDefaults() {
		return
	}
	convert.Rewrite(c.member.Object, prepared, func(s convert.Slot) any {
		s.Parent[convert.DefaultsKey] = []any{}
		return s.Value
	})
	for _, path := range filled {
		listDefault(prepared, path)
	}
}

func parentOf(inputs prop.Map, path prop.Path) prop.Map {
	return prop.As[prop.Map](path[:len(path)-1].Get(inputs))
}

func listDefault(inputs prop.Map, path prop.Path) {
	if parent := parentOf(inputs, path); parent != nil {
		convert.ListDefault(parent, prop.As[string](path[len(path)-1]))
	}
}

// wasDefault reports whether old inputs have a value at path, and list it as one that the program did not set.
func wasDefault(oldInputs prop.Map, path prop.Path) bool {
	listed := prop.As[[]any](parentOf(oldInputs, path)[convert.DefaultsKey])
	return slices.Contains(listed, path[len(path)-1]) && path.Get(oldInputs) != nil
}

// keepsDefault reports whether an input that the program leaves out keeps its old value over the mapping's default.
func (c *call) keepsDefault(s convert.Slot, oldInputs prop.Map) bool {
	if !c.listsDefaults() || !isListed(s) || s.Path.Get(oldInputs) == nil {
		return false
	}
	// An import, and the incumbent's refresh, leave no defaults list. The old value may then be a default, so it stays.
	// That does not hold inside an array: its items may have moved, and must not take each other's values.
	hasList := parentOf(oldInputs, s.Path)[convert.DefaultsKey] != nil
	return wasDefault(oldInputs, s.Path) || !hasList && !naming.IsInList(s.Path)
}

// keepProviderDefaults copies a default of the provider's from the old inputs, if the object would change without it.
//
// No schema holds the defaults, so a plan has to tell. Say the old inputs list tier: "basic". If the provider
// still fills in "basic", the input can go. If it now fills in "gold", which would change the object, the input stays.
func (c *call) keepProviderDefaults(
	ctx context.Context, inputs prop.Map, old naming.Resource, awaitPrior func(),
) prop.Map {
	if old.OldInputs[convert.DefaultsKey] == nil || c.isAction() {
		return inputs
	}
	restoredAt := map[any][]prop.Path{} // by top-level property
	restored := convert.Rewrite(c.member.Object, inputs, func(s convert.Slot) any {
		isProviders := s.Field.IsInput() && !s.Field.IsFilled() && s.Field.Attr.Name != "name"
		if s.Value != nil || !isProviders || !wasDefault(old.OldInputs, s.Path) {
			return s.Value
		}
		restoredAt[s.Path[0]] = append(restoredAt[s.Path[0]], s.Path)
		return s.Path.Get(old.OldInputs)
	})
	if len(restoredAt) == 0 {
		return inputs
	}

	awaitPrior()
	quiet := c.quiet()
	prior, err := quiet.loadOnce(ctx, "", old.OldOutputs)
	if err != nil {
		return inputs // Diff loads the state again, and reports what is wrong.
	}
	plan := quiet.tryPlan(ctx, prior, inputs)
	for _, f := range c.member.Object.Fields {
		if plan == nil || restoredAt[f.Name] == nil || leavesAlone(plan, f.Attr.Name) {
			continue
		}
		candidate := maps.Clone(inputs)
		candidate[f.Name] = restored[f.Name]
		_, invalid := quiet.validate(ctx, candidate)
		better := quiet.tryPlan(ctx, prior, candidate)
		if invalid != nil || better == nil {
			continue
		}
		if leavesAlone(better, f.Attr.Name) || len(better.Causes) < len(plan.Causes) {
			inputs, plan = candidate, better
			for _, path := range restoredAt[f.Name] {
				listDefault(inputs, path)
			}
		}
	}
	return inputs
}

// tryPlan returns nil for inputs that cannot be planned.
func (c *call) tryPlan(ctx context.Context, prior priorState, inputs prop.Map) *lifecycle.Plan {
	config, err := c.config(inputs)
	if err != nil {
		return nil
	}
	plan, err := c.plan(ctx, prior.Instance, config, nil)
	if err != nil {
		return nil
	}
	return plan
}

func leavesAlone(plan *lifecycle.Plan, attribute string) bool {
	return tf.Equal(tf.Get(plan.Prior.Value, attribute), tf.Get(plan.Planned.Value, attribute))
}
