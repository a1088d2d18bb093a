package engine

import (
	"context"
	"errors"
	"fmt"
	"io"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Refresh reads a resource into its state. The step's diff leads from what was read back to the previous inputs,
// which is how the engine asks for it; the CLI shows it inverted.
func (p *Provider) Refresh(ctx context.Context, state *State) (Step, error) {
	if !state.Exists() || state.PendingReplacement {
		return Step{Op: Same, State: *state}, nil
	}
	read, err := p.read(ctx, *state)
	if err != nil {
		return Step{}, err
	}
	if !read.Exists() {
		*state = State{Replaced: state.Replaced}
		return Step{Op: Delete}, nil
	}
	step := Step{Op: Same, State: read}
	if step.Diff, err = p.diff(ctx, read, state.Inputs, nil); err != nil {
		return Step{}, err
	}
	if verdict(step, read.Inputs, state.Inputs) != Same {
		step.Op = Update
	}
	*state = read
	return step, nil
}

// Import is `pulumi import`. Inputs that fail their check do not stop it: it returns the state and a CheckError.
func (p *Provider) Import(ctx context.Context, token, name, id string) (State, error) {
	state, err := p.readByID(ctx, State{Type: token, Name: name, ID: id})
	if err != nil {
		return State{}, err
	}
	if state.Inputs == nil {
		return State{}, errors.New("the provider returned no inputs, so it does not support import")
	}
	_, err = p.check(ctx, Goal{Type: token, Name: name, Inputs: state.Inputs}, state)
	return state, err
}

// Get is a resource's static get method; known is the state that the program passes, if any.
func (p *Provider) Get(ctx context.Context, token, name, id string, known prop.Map) (State, error) {
	return p.readByID(ctx, State{Type: token, Name: name, ID: id, Inputs: known, Outputs: known})
}

func (p *Provider) readByID(ctx context.Context, state State) (State, error) {
	read, err := p.read(ctx, state)
	if err == nil && !read.Exists() {
		err = fmt.Errorf("resource %q does not exist", state.ID)
	}
	return read, err
}

func (p *Provider) read(ctx context.Context, state State) (State, error) {
	request := &pulumirpc.ReadRequest{
		Id: state.ID, Urn: urn(state.Type, state.Name), Type: state.Type, Name: state.Name, Timeout: state.Timeouts.Read.Seconds(),
	}
	if request.Properties = p.elided(state.Outputs); len(state.Inputs) > 0 {
		request.Inputs = p.elided(state.Inputs)
	}
	reply, err := p.Client.Read(ctx, request)
	if err != nil || reply.GetId() == "" || reply.GetProperties() == nil {
		return State{}, err
	}
	state.ID, state.InitErrors, state.RefreshBeforeUpdate = reply.GetId(), nil, reply.GetRefreshBeforeUpdate()
	if state.Outputs, err = p.decode(reply.GetProperties(), state.Outputs); err != nil {
		return State{}, err
	}
	if reply.GetInputs() != nil {
		if state.Inputs, err = p.decode(reply.GetInputs(), state.Inputs); err != nil {
			return State{}, err
		}
	}
	if prop.HasUnknown([]any{state.Inputs, state.Outputs}) {
		return State{}, errUnknownResult
	}
	return state, nil
}

// Invoke calls a function during an up.
func (p *Provider) Invoke(ctx context.Context, token string, args prop.Map) (prop.Map, error) {
	return p.invoke(ctx, &pulumirpc.InvokeRequest{Tok: token, Args: p.encode(args)})
}

// PreviewInvoke calls a function during a preview.
func (p *Provider) PreviewInvoke(ctx context.Context, token string, args prop.Map) (prop.Map, error) {
	return p.invoke(ctx, &pulumirpc.InvokeRequest{Tok: token, Args: p.encode(args), Preview: true})
}

func (p *Provider) invoke(ctx context.Context, request *pulumirpc.InvokeRequest) (prop.Map, error) {
	if p.configUnknown {
		return prop.Map{}, nil
	}
	reply, err := p.Client.Invoke(ctx, request)
	if err == nil {
		err = failures(reply.GetFailures())
	}
	if err != nil {
		return nil, err
	}
	return prop.Decode(reply.GetReturn())
}

// Listed is one object that List found.
type Listed struct{ ID, Name string }

// ErrUnknownQuery is List's error for a query that cannot be run until its values are known.
var ErrUnknownQuery = errors.New("the query is not known yet")

// List finds up to limit objects of a type, or all of them if limit is 0, following continuations to the end.
func (p *Provider) List(ctx context.Context, token string, query prop.Map, limit int64) ([]Listed, error) {
	var found []Listed
	request := &pulumirpc.ListRequest{Token: token, Query: p.encode(query), Limit: limit}
	for {
		stream, err := p.Client.List(ctx, request)
		if err != nil {
			return found, err
		}
		request.ContinuationToken = ""
		for reply, err := stream.Recv(); !errors.Is(err, io.EOF); reply, err = stream.Recv() {
			switch {
			case err != nil:
				return found, err
			case reply.GetComputed() != nil:
				return nil, ErrUnknownQuery
			case reply.GetResult() != nil:
				found = append(found, Listed{ID: reply.GetResult().GetId(), Name: reply.GetResult().GetName()})
			default:
				request.ContinuationToken = reply.GetContinuation().GetContinuationToken()
			}
		}
		if request.GetContinuationToken() == "" {
			return found, nil
		}
	}
}
