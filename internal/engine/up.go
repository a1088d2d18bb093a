package engine

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Preview shows what Up would do.
func (p *Provider) Preview(ctx context.Context, state State, goal Goal) (Step, error) {
	return (&run{provider: p, goal: goal, state: &state, preview: true}).do(ctx)
}

// Up brings a resource to its goal. Whatever the engine would save is in state afterwards, on failure too.
func (p *Provider) Up(ctx context.Context, state *State, goal Goal) (Step, error) {
	return (&run{provider: p, goal: goal, state: state}).do(ctx)
}

// run is one resource's part in a preview or an up.
type run struct {
	provider *Provider
	goal     Goal
	state    *State
	preview  bool
	step     Step
}

func (r *run) do(ctx context.Context) (Step, error) {
	err := r.converge(ctx)
	if err == nil && !r.preview {
		err = r.provider.deleteReplaced(ctx, r.state)
	}
	r.step.State = *r.state
	return r.step, err
}

func (r *run) converge(ctx context.Context) error {
	if r.provider.configUnknown {
		r.step.Op = map[bool]Op{false: Create, true: Same}[r.state.Exists()]
		return nil
	}
	if r.state.RefreshBeforeUpdate {
		if _, err := r.provider.Refresh(ctx, r.state); err != nil {
			return err
		}
	}
	switch {
	case !r.state.Exists() && r.goal.Import != "":
		return r.adopt(ctx)
	case !r.state.Exists() || r.state.PendingReplacement:
		r.step.Op = Create
		inputs, err := r.provider.check(ctx, r.goal, State{})
		if err != nil {
			return err
		}
		return r.create(ctx, inputs, r.state.Replaced)
	case r.goal.Replace:
		return r.replace(ctx)
	}
	inputs, err := r.compare(ctx)
	switch {
	case err != nil:
		return err
	case r.step.Op == Replace:
		return r.replace(ctx)
	}
	return r.update(ctx, inputs)
}

// adopt is the import option.
func (r *run) adopt(ctx context.Context) error {
	imported, err := r.provider.readByID(ctx, State{Type: r.goal.Type, Name: r.goal.Name, ID: r.goal.Import})
	if err != nil {
		return err
	}
	*r.state = imported
	inputs, err := r.compare(ctx)
	if r.step.Op == Replace {
		err = errors.New("the inputs would replace the resource that is being imported")
	}
	if err != nil {
		return err
	}
	err = r.update(ctx, inputs)
	if r.step.Op == Same {
		r.step.Op = Import
	}
	return err
}

// compare checks the goal against the state and chooses the operation.
func (r *run) compare(ctx context.Context) (inputs prop.Map, err error) {
	goal, old := r.goal, *r.state
	if goal.Inputs, err = ignoreChanges(goal.IgnoreChanges, old.Inputs, goal.Inputs); err != nil {
		return nil, err
	}
	if inputs, err = r.provider.check(ctx, goal, old); err != nil {
		return nil, err
	}
	old.Type, old.Name = goal.Type, goal.Name
	if r.step.Diff, err = r.provider.diff(ctx, old, inputs, goal.IgnoreChanges); err != nil {
		return nil, err
	}
	r.step.Op = verdict(r.step, old.Inputs, inputs)
	if r.step.Op == Same && len(old.InitErrors) > 0 {
		r.step.Op = Update
	}
	return inputs, nil
}

func verdict(step Step, olds, news prop.Map) Op {
	changes := step.Diff.GetChanges()
	if changes == pulumirpc.DiffResponse_DIFF_NONE || changes == pulumirpc.DiffResponse_DIFF_UNKNOWN && reflect.DeepEqual(olds, news) {
		return Same
	}
	for _, kind := range step.Changes() {
		if strings.HasSuffix(kind, "_REPLACE") {
			return Replace
		}
	}
	if len(step.Diff.GetReplaces()) > 0 {
		return Replace
	}
	return Update
}

func (r *run) replace(ctx context.Context) error {
	r.step.Op, r.step.DeleteFirst = Replace, r.step.Diff.GetDeleteBeforeReplace()
	if r.goal.DeleteBeforeReplace != nil {
		r.step.DeleteFirst = *r.goal.DeleteBeforeReplace
	}
	inputs, err := r.provider.check(ctx, r.goal, State{})
	if err != nil {
		return err
	}
	old := *r.state
	old.Type, old.Name, old.Replaced = r.goal.Type, r.goal.Name, nil
	if !r.step.DeleteFirst {
		return r.create(ctx, inputs, append(slices.Clone(r.state.Replaced), old))
	}
	if !r.preview {
		if err := r.provider.delete(ctx, old); err != nil {
			return err
		}
		r.state.PendingReplacement = true
	}
	return r.create(ctx, inputs, r.state.Replaced)
}

func (r *run) create(ctx context.Context, inputs prop.Map, replaced []State) error {
	reply, err := r.provider.Client.Create(ctx, &pulumirpc.CreateRequest{
		Urn: urn(r.goal.Type, r.goal.Name), Type: r.goal.Type, Name: r.goal.Name,
		Properties: r.provider.encode(inputs), Timeout: r.goal.Timeouts.Create.Seconds(), Preview: r.preview,
	})
	next := State{ID: reply.GetId(), Inputs: inputs, Replaced: replaced}
	if partial := partialFailure(err); partial != nil {
		next.ID = partial.GetId()
	}
	return r.save(next, reply, err)
}

// update also serves an unchanged resource, which keeps its outputs and takes the new inputs.
func (r *run) update(ctx context.Context, inputs prop.Map) error {
	next := *r.state
	next.Type, next.Name, next.Timeouts, next.Inputs = r.goal.Type, r.goal.Name, r.goal.Timeouts, inputs
	if r.step.Op == Same {
		*r.state = next
		return nil
	}
	reply, err := r.provider.Client.Update(ctx, &pulumirpc.UpdateRequest{
		Id: next.ID, Urn: urn(next.Type, next.Name), Type: next.Type, Name: next.Name,
		Olds: r.provider.elided(r.state.Outputs), OldInputs: r.provider.elided(r.state.Inputs), News: r.provider.encode(inputs),
		IgnoreChanges: r.goal.IgnoreChanges, Timeout: r.goal.Timeouts.Update.Seconds(), Preview: r.preview,
	})
	if err != nil {
		next.Inputs = r.state.Inputs
	}
	return r.save(next, reply, err)
}

// result is a reply or an error detail that carries outputs.
type result interface {
	GetProperties() *structpb.Struct
	GetRefreshBeforeUpdate() bool
}

// save records the outcome of a create or an update, unless it failed outright.
func (r *run) save(next State, reply result, failure error) (err error) {
	partial := partialFailure(failure)
	if partial != nil {
		reply = partial
	} else if failure != nil {
		return failure
	}
	next.Type, next.Name, next.Timeouts = r.goal.Type, r.goal.Name, r.goal.Timeouts
	next.InitErrors, next.RefreshBeforeUpdate = partial.GetReasons(), reply.GetRefreshBeforeUpdate()
	next.Outputs, err = r.provider.outputs(reply.GetProperties(), next.Inputs)
	switch {
	case err != nil:
	case !r.preview && next.ID == "":
		err = errors.New("the provider returned no id")
	case !r.preview && prop.HasUnknown(next.Outputs):
		err = errUnknownResult
	default:
		*r.state = next
	}
	return errors.Join(failure, err)
}

var errUnknownResult = errors.New("the provider returned an unknown value outside a preview")

func partialFailure(err error) *pulumirpc.ErrorResourceInitFailed {
	for _, detail := range status.Convert(err).Details() {
		if partial, ok := detail.(*pulumirpc.ErrorResourceInitFailed); ok {
			return partial
		}
	}
	return nil
}
