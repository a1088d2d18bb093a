//go:build live && linux

package bench

import (
	"context"
	"errors"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// A client makes the calls of one kind of step at a time, so that a timing holds the plugin's work and none of the
// engine's. It decides nothing: each benchmark says which step it means.
type client struct {
	*enginetest.Client
	acceptsSecrets bool
}

func (c *client) encode(properties prop.Map) *structpb.Struct {
	if !c.acceptsSecrets {
		properties = prop.As[prop.Map](prop.Plain(properties))
	}
	return prop.Encode(properties)
}

// configure returns the config to store. Stored is nil for a new provider.
func (c *client) configure(ctx context.Context, packageName string, stored, inputs prop.Map) prop.Map {
	urn := enginetest.URN("pulumi:providers:"+packageName, "default")
	olds := c.encode(stored)
	checked := must(c.CheckConfig(ctx, &pulumirpc.CheckRequest{Urn: urn, Olds: olds, News: c.encode(inputs)}))
	check(refused(checked.GetFailures()))
	config := must(prop.Decode(checked.GetInputs()))
	if stored != nil {
		_, err := c.DiffConfig(ctx, &pulumirpc.DiffRequest{Urn: urn, Olds: olds, OldInputs: olds, News: c.encode(config)})
		if status.Code(err) != codes.Unimplemented {
			check(err)
		}
	}
	reply := must(c.Configure(ctx, &pulumirpc.ConfigureRequest{
		Urn: &urn, Args: prop.Encode(config), AcceptSecrets: true, SendsOldInputs: true, SendsOldInputsToDelete: true,
	}))
	c.acceptsSecrets = reply.GetAcceptSecrets()
	return config
}

func refused(failures []*pulumirpc.CheckFailure) error {
	if len(failures) == 0 {
		return nil
	}
	return fmt.Errorf("the plugin refused its inputs: %v", failures)
}

func (c *client) checkInputs(ctx context.Context, old enginetest.State, goal enginetest.Resource) (prop.Map, error) {
	request := &pulumirpc.CheckRequest{
		Urn: enginetest.URN(goal.Type, goal.Name), Type: goal.Type, Name: goal.Name,
		Olds: c.encode(old.Inputs), News: c.encode(goal.Inputs), RandomSeed: make([]byte, 32),
	}
	if old.Exists() {
		request.OldOutputs = c.encode(old.Outputs)
	}
	reply, err := c.Check(ctx, request)
	if err != nil {
		return nil, err
	}
	inputs, err := prop.Decode(reply.GetInputs())
	return inputs, errors.Join(err, refused(reply.GetFailures()))
}

func (c *client) diff(ctx context.Context, old enginetest.State, inputs prop.Map) (*pulumirpc.DiffResponse, error) {
	return c.Diff(ctx, &pulumirpc.DiffRequest{
		Id: old.ID, Urn: enginetest.URN(old.Type, old.Name), Type: old.Type, Name: old.Name,
		Olds: c.encode(old.Outputs), OldInputs: c.encode(old.Inputs), News: c.encode(inputs),
	})
}

// plan is Check and Diff. It returns the checked inputs.
func (c *client) plan(ctx context.Context, old enginetest.State, goal enginetest.Resource) (prop.Map, error) {
	inputs, err := c.checkInputs(ctx, old, goal)
	if err != nil {
		return nil, err
	}
	_, err = c.diff(ctx, old, inputs)
	return inputs, err
}

func (c *client) create(ctx context.Context, goal enginetest.Resource) enginetest.State {
	return c.checkAndCreate(ctx, goal, false)
}

func (c *client) previewCreate(ctx context.Context, goal enginetest.Resource) {
	c.checkAndCreate(ctx, goal, true)
}

func (c *client) checkAndCreate(ctx context.Context, goal enginetest.Resource, preview bool) enginetest.State {
	inputs := must(c.checkInputs(ctx, enginetest.State{}, goal))
	reply := must(c.Create(ctx, &pulumirpc.CreateRequest{
		Urn: enginetest.URN(goal.Type, goal.Name), Type: goal.Type, Name: goal.Name,
		Properties: c.encode(inputs), Preview: preview,
	}))
	outputs := must(prop.Decode(reply.GetProperties()))
	return enginetest.State{Type: goal.Type, Name: goal.Name, ID: reply.GetId(), Inputs: inputs, Outputs: outputs}
}

func (c *client) update(ctx context.Context, state enginetest.State, goal enginetest.Resource) enginetest.State {
	inputs := must(c.plan(ctx, state, goal))
	reply := must(c.Update(ctx, &pulumirpc.UpdateRequest{
		Id: state.ID, Urn: enginetest.URN(state.Type, state.Name), Type: state.Type, Name: state.Name,
		Olds: c.encode(state.Outputs), OldInputs: c.encode(state.Inputs), News: c.encode(inputs),
	}))
	state.Inputs, state.Outputs = inputs, must(prop.Decode(reply.GetProperties()))
	return state
}

func (c *client) read(ctx context.Context, state enginetest.State) enginetest.State {
	request := &pulumirpc.ReadRequest{
		Id: state.ID, Urn: enginetest.URN(state.Type, state.Name), Type: state.Type, Name: state.Name,
		Properties: c.encode(state.Outputs),
	}
	if len(state.Inputs) > 0 {
		request.Inputs = c.encode(state.Inputs)
	}
	reply := must(c.Read(ctx, request))
	if reply.GetId() == "" {
		panic("the plugin did not find " + state.ID)
	}
	state.ID = reply.GetId()
	state.Inputs, state.Outputs = must(prop.Decode(reply.GetInputs())), must(prop.Decode(reply.GetProperties()))
	return state
}

// refresh is Read, and the Diff back to the old inputs with which the engine shows drift.
func (c *client) refresh(ctx context.Context, state enginetest.State) enginetest.State {
	read := c.read(ctx, state)
	must(c.diff(ctx, read, state.Inputs))
	return read
}

// importByID is Read and Check, as `pulumi import` makes them: its Check gets no outputs.
func (c *client) importByID(ctx context.Context, token, name, id string) {
	found := c.read(ctx, enginetest.State{Type: token, Name: name, ID: id})
	old := enginetest.State{Inputs: found.Inputs}
	must(c.checkInputs(ctx, old, enginetest.Resource{Type: token, Name: name, Inputs: found.Inputs}))
}

func (c *client) delete(ctx context.Context, state enginetest.State) {
	must(c.Delete(ctx, &pulumirpc.DeleteRequest{
		Id: state.ID, Urn: enginetest.URN(state.Type, state.Name), Type: state.Type, Name: state.Name,
		Properties: c.encode(state.Outputs), OldInputs: c.encode(state.Inputs),
	}))
}

func (c *client) invoke(ctx context.Context, token string, args prop.Map) {
	reply := must(c.Invoke(ctx, &pulumirpc.InvokeRequest{Tok: token, Args: c.encode(args)}))
	check(refused(reply.GetFailures()))
}
