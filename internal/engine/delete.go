package engine

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// Delete destroys a resource and empties its state.
func (p *Provider) Delete(ctx context.Context, state *State) error {
	if err := p.deleteReplaced(ctx, state); err != nil {
		return err
	}
	if state.Exists() && !state.PendingReplacement {
		if err := p.delete(ctx, *state); err != nil {
			return err
		}
	}
	*state = State{}
	return nil
}

func (p *Provider) deleteReplaced(ctx context.Context, state *State) error {
	for len(state.Replaced) > 0 {
		if err := p.delete(ctx, state.Replaced[0]); err != nil {
			return err
		}
		state.Replaced = state.Replaced[1:]
	}
	state.Replaced = nil
	return nil
}

func (p *Provider) delete(ctx context.Context, state State) error {
	_, err := p.Client.Delete(ctx, &pulumirpc.DeleteRequest{
		Id: state.ID, Urn: urn(state.Type, state.Name), Type: state.Type, Name: state.Name,
		Properties: p.elided(state.Outputs), OldInputs: p.elided(state.Inputs), Timeout: state.Timeouts.Delete.Seconds(),
	})
	return err
}
