package engine

import (
	"context"
	"crypto/rand"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Plan is the Check and the Diff that begin a step, without the step.
func (p *Provider) Plan(ctx context.Context, state State, goal Goal) (Step, error) {
	news, err := p.check(ctx, goal, state)
	if err != nil {
		return Step{}, err
	}
	diff, err := p.diff(ctx, state, news, goal.IgnoreChanges)
	return Step{Diff: diff, State: state}, err
}

func (p *Provider) check(ctx context.Context, goal Goal, old State) (prop.Map, error) {
	request := &pulumirpc.CheckRequest{
		Urn: urn(goal.Type, goal.Name), Type: goal.Type, Name: goal.Name,
		Olds: p.encode(old.Inputs), News: p.encode(goal.Inputs),
		RandomSeed: make([]byte, 32), Autonaming: goal.Autonaming,
	}
	if old.Exists() {
		request.OldOutputs = p.encode(old.Outputs)
	}
	_, _ = rand.Read(request.RandomSeed)
	reply, err := p.Client.Check(ctx, request)
	if err == nil {
		err = failures(reply.GetFailures())
	}
	if err != nil {
		return nil, err
	}
	return p.decode(reply.GetInputs(), goal.Inputs)
}

func (p *Provider) diff(ctx context.Context, old State, news prop.Map, ignore []string) (*pulumirpc.DiffResponse, error) {
	return p.Client.Diff(ctx, &pulumirpc.DiffRequest{
		Id: old.ID, Urn: urn(old.Type, old.Name), Type: old.Type, Name: old.Name,
		Olds: p.elided(old.Outputs), OldInputs: p.elided(old.Inputs), News: p.elided(news), IgnoreChanges: ignore,
	})
}
