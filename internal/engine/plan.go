package engine

import "context"

// Plan is the Check and the Diff that begin a step, without the step.
func (p *Provider) Plan(ctx context.Context, state State, goal Goal) (Step, error) {
	news, err := p.check(ctx, goal, state)
	if err != nil {
		return Step{}, err
	}
	diff, err := p.diff(ctx, state, news, goal.IgnoreChanges)
	return Step{Diff: diff, State: state}, err
}
