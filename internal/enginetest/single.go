package enginetest

import (
	"context"
	"reflect"
	"slices"

	pkgresource "github.com/pulumi/pulumi/pkg/v3/resource"
	"github.com/pulumi/pulumi/pkg/v3/resource/deploy"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

const providerName = "provider"

// Single is a stack of one resource under one explicit provider, for tests that follow that resource's life.
// A copy of it is a separate stack with the same history.
type Single struct {
	Plugin  Plugin
	Config  prop.Map
	Options Options

	// State is the resource after the last run. A test may change it, which edits the checkpoint before the next run.
	State State
	// Provider is the provider after the last run.
	Provider State

	stack Stack
	// release is the one that the stored provider names.
	release release
}

// Preview shows what Up would do.
func (s *Single) Preview(ctx context.Context, goal Resource) (Outcome, error) {
	return s.update(ctx, (*Stack).Preview, goal)
}

// Up brings the resource to its goal. A goal with another type or name than the state's has an alias to that one.
func (s *Single) Up(ctx context.Context, goal Resource) (Outcome, error) {
	return s.update(ctx, (*Stack).Up, goal)
}

// Refresh reads the resource into its state.
func (s *Single) Refresh(ctx context.Context) (Outcome, error) {
	return s.runWithoutProgram(ctx, func() Result { return s.stack.Refresh(ctx, s.Options) })
}

// Destroy deletes the resource. The provider stays, so that a test can put the state back and go on.
func (s *Single) Destroy(ctx context.Context) (Outcome, error) {
	options := s.Options
	options.Excludes = []string{s.providerURN()}
	return s.runWithoutProgram(ctx, func() Result { return s.stack.Destroy(ctx, options) })
}

// Import forgets the resource, and puts in its place the one that `pulumi import` finds.
// Inputs that fail their check do not stop it, as they do not stop the CLI.
func (s *Single) Import(ctx context.Context, token, name, id string) (Outcome, error) {
	s.State = State{}
	object := Existing{Type: token, Name: name, ID: id, Provider: s.providerURN()}
	return s.runWithoutProgram(ctx, func() Result { return s.stack.Import(ctx, s.Options, object) })
}

// Configure is an up that leaves the resource alone.
func (s *Single) Configure(ctx context.Context) (Outcome, error) {
	return s.runBesideResource(ctx, func(*Context, string) error { return nil })
}

// Invoke calls a function in an up that leaves the resource alone.
func (s *Single) Invoke(ctx context.Context, token string, args prop.Map) (result prop.Map, _ Outcome, _ error) {
	outcome, err := s.runBesideResource(ctx, func(c *Context, provider string) (err error) {
		result, err = c.Invoke(token, args, provider)
		return err
	})
	return result, outcome, err
}

// updater is Stack.Preview or Stack.Up.
type updater func(*Stack, context.Context, Program, Options) Result

func (s *Single) update(ctx context.Context, update updater, goal Resource) (Outcome, error) {
	if stored := URN(s.State.Type, s.State.Name); s.State.Exists() && stored != URN(goal.Type, goal.Name) {
		goal.Aliases = append(slices.Clone(goal.Aliases), stored)
	}
	var seen Object
	program := s.withProvider(func(c *Context, provider string) (err error) {
		goal.Provider = provider
		seen, err = c.Register(goal)
		return err
	})
	outcome, err := s.run(ctx, func() Result { return update(&s.stack, ctx, program, s.Options) })
	outcome.State = State{
		Type:    goal.Type,
		Name:    goal.Name,
		ID:      seen.ID,
		Inputs:  outcome.checked(),
		Outputs: seen.Outputs,
	}
	return outcome, err
}

// runBesideResource runs a program that does not declare the resource. The engine would delete
// that, so it is taken out of the checkpoint for the length of the run.
func (s *Single) runBesideResource(ctx context.Context, rest func(c *Context, provider string) error) (Outcome, error) {
	kept := s.State
	defer func() { s.State = kept }()
	s.State = State{}
	return s.run(ctx, func() Result { return s.stack.Up(ctx, s.withProvider(rest), Options{}) })
}

// runWithoutProgram runs a command that takes its provider from the checkpoint.
// If the checkpoint has none yet, or has another release, an up brings it there first.
func (s *Single) runWithoutProgram(ctx context.Context, command func() Result) (Outcome, error) {
	if !s.Provider.Exists() || !reflect.DeepEqual(s.release, s.Plugin.release()) {
		if outcome, err := s.Configure(ctx); err != nil {
			return outcome, err
		}
	}
	return s.run(ctx, command)
}

func (s *Single) withProvider(rest func(c *Context, provider string) error) Program {
	return func(c *Context) error {
		provider, err := c.Provider(providerName, s.Config)
		if err != nil {
			return err
		}
		if !c.Preview {
			s.release = s.Plugin.release()
		}
		return rest(c, provider.Reference())
	}
}

func (s *Single) providerURN() string { return URN(s.Plugin.providerType(), providerName) }

func (s *Single) run(ctx context.Context, command func() Result) (Outcome, error) {
	if s.State.Exists() && !s.Provider.Exists() {
		// The test has written a state by hand, and the checkpoint can hold that only under a provider.
		if outcome, err := s.Configure(ctx); err != nil {
			return outcome, err
		}
	}
	s.stack.Plugin = s.Plugin
	if err := s.applyEdit(); err != nil {
		return Outcome{}, err
	}
	outcome := summarize(command())
	var err error
	s.Provider, s.State, err = s.stored()
	if err != nil {
		return outcome, err
	}
	return outcome, outcome.Err
}

// stored returns the provider and the resource as the checkpoint has them.
func (s *Single) stored() (provider, resource State, err error) {
	states, err := s.stack.Resources()
	for _, state := range states {
		switch {
		case state.PendingDelete:
		case state.IsProvider():
			provider = state
		default:
			resource = state
		}
	}
	return provider, resource, err
}

// applyEdit writes State to the checkpoint if the test has changed it.
func (s *Single) applyEdit() error {
	provider, stored, err := s.stored()
	if err != nil || reflect.DeepEqual(stored, s.State) {
		return err
	}
	return s.stack.Edit(func(snapshot *deploy.Snapshot) error {
		snapshot.Resources = slices.DeleteFunc(snapshot.Resources, func(r *pkgresource.State) bool {
			return r.Custom && r.Provider != ""
		})
		if !s.State.Exists() {
			return nil
		}
		edited, err := encodeState(s.State)
		edited.Provider = Object{URN: s.providerURN(), ID: provider.ID}.Reference()
		snapshot.Resources = append(snapshot.Resources, edited)
		return err
	})
}
