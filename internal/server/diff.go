package server

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/bridge/diff"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Diff plans a change, and tells the engine what it comes to.
func (s *Server) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	c := change{id: req.GetId(), ignoreChanges: req.GetIgnoreChanges()}
	r, err := s.resource(ctx, req, wireField{req.GetOlds(), &c.outputs}, wireField{req.GetOldInputs(), &c.oldInputs}, wireField{req.GetNews(), &c.news})
	if err != nil {
		return nil, err
	}
	if r.isAction() {
		return diffResponse(actionChanges(c)), nil
	}
	// In a refresh the plan only describes drift, and must not stand in its way. There, and for a
	// dependent of a replacement, the new inputs are old ones from the state, which may no longer fit.
	_, read := s.refreshed.Load(r.urn)
	refreshing := read && !prop.HasUnknown(c.news) // A dependent may have been read in this run too.
	plan, prior, err := r.plan(ctx, c)
	planned := err == nil && !prior.Tainted && tf.IsKnown(plan.Config)
	if refreshing && !planned || errors.Is(err, errInputs) && prop.HasUnknown(c.news) {
		return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_UNKNOWN}, nil
	}
	if err != nil {
		return nil, r.explain(err)
	}

	var changes []diff.Change
	switch {
	case prior.Tainted:
		r.inform(!refreshing, "this resource will be replaced, because its create failed")
		changes = []diff.Change{{Path: prop.Path{"id"}, Replaces: true}}
	case plan.Action == lifecycle.NoOp:
		changes = r.rewrites(plan, prior, c)
	default:
		var undrawn []diff.Undrawn
		changes, undrawn = diff.Changes(diff.Plan{
			Object: r.member.Object, Prior: plan.Prior.Value, Planned: plan.Planned.Value, Causes: plan.Causes,
			OldOutputs: c.outputs, OldInputs: c.oldInputs, Inputs: c.news, Show: r.ShowValue,
		})
		for _, u := range undrawn {
			r.inform(!refreshing, located(u.Path, display(u.Old)+" => "+display(u.New)+" (set by the provider)"))
		}
	}
	reply := diffResponse(changes)
	reply.Stables = r.stables(plan)
	reply.DeleteBeforeReplace = plan.Action == lifecycle.Replace && r.deletesFirst(plan, c)
	return reply, nil
}

func (r *request) inform(wanted bool, text string) {
	if wanted {
		r.user.sayOnce(pulumirpc.LogSeverity_INFO, r.urn, text)
	}
}

func display(v any) string {
	if prop.HasSecret(v) {
		return redacted
	}
	text, _ := json.Marshal(v)
	return string(text)
}

// rewrites returns the changes that need no apply, but an update all the same, since only that saves
// outputs: a value has become secret or ceased to be, or the state has moved to another type.
func (r *request) rewrites(plan *lifecycle.Plan, prior loaded, c change) (changes []diff.Change) {
	moved := r.terraform.Moves(prior.stored)
	if !moved && !prop.HasSecret(c.news) && !prop.HasSecret(c.oldInputs) {
		return nil
	}
	o := r.member.Object
	outputs := convert.Conceal(o, new(convert.Converter).Show(o, plan.Prior.Value, c.outputs), c.news)
	lasting := r.lasting(c, plan.Prior.Value)
	for _, f := range o.Fields {
		old, now := c.outputs[f.Name], outputs[f.Name]
		hidden := prop.HasSecret(c.news[f.Name]) && prop.Exposes(old, now)
		revealed := prop.HasSecret(c.oldInputs[f.Name]) && prop.HasSecret(old) && !prop.HasSecret([]any{now, c.news[f.Name], lasting[f.Name]})
		if hidden || revealed || moved && !prop.Equal(old, now) {
			changes = append(changes, diff.Change{Path: prop.Path{f.Name}})
		}
	}
	return changes
}

// stables lists the outputs that the change is sure to leave as they are.
func (r *request) stables(plan *lifecycle.Plan) (names []string) {
	after := plan.Planned.Value
	if plan.Action == lifecycle.Replace {
		after = plan.Successor
	}
	for _, f := range r.member.Object.Fields {
		before := tf.Get(plan.Prior.Value, f.Attr.Name)
		promised := f.Rule.Stable && plan.Action != lifecycle.Replace
		if before != nil && !f.Rule.Omit && (promised || tf.Equal(before, tf.Get(after, f.Attr.Name))) {
			names = append(names, f.Name)
		}
	}
	return names
}

// inputChange is the change of a top-level input where there is no plan to consult.
func inputChange(name string, olds, news prop.Map, replaces bool) diff.Change {
	c := diff.Change{Path: prop.Path{name}, Replaces: replaces, FromInputs: true}
	if olds[name] == nil {
		c.Kind = diff.Add
	} else if news[name] == nil {
		c.Kind = diff.Delete
	}
	return c
}

var diffKinds = map[diff.Kind]map[bool]pulumirpc.PropertyDiff_Kind{
	diff.Add:    {false: pulumirpc.PropertyDiff_ADD, true: pulumirpc.PropertyDiff_ADD_REPLACE},
	diff.Delete: {false: pulumirpc.PropertyDiff_DELETE, true: pulumirpc.PropertyDiff_DELETE_REPLACE},
	diff.Update: {false: pulumirpc.PropertyDiff_UPDATE, true: pulumirpc.PropertyDiff_UPDATE_REPLACE},
}

func diffResponse(changes []diff.Change) *pulumirpc.DiffResponse {
	reply := &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_NONE, HasDetailedDiff: true, DetailedDiff: map[string]*pulumirpc.PropertyDiff{}}
	replaces := map[string]bool{}
	for _, c := range changes {
		if len(c.Path) == 0 {
			c.Path = prop.Path{"id"}
		}
		root := c.Path[0].(string)
		reply.Changes, replaces[root] = pulumirpc.DiffResponse_DIFF_SOME, replaces[root] || c.Replaces
		reply.DetailedDiff[c.Path.String()] = &pulumirpc.PropertyDiff{Kind: diffKinds[c.Kind][c.Replaces], InputDiff: c.FromInputs}
	}
	reply.Diffs = slices.Sorted(maps.Keys(replaces))
	reply.Replaces = slices.DeleteFunc(slices.Clone(reply.Diffs), func(root string) bool { return !replaces[root] })
	return reply
}
