package trestletest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/engine"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

const resourceName = "test"

// run is a case under way, with its checkpoint.
type run struct {
	Case
	config prop.Map
	state  engine.State
}

// operation is one run of the CLI.
func (r *run) operation(ctx context.Context, do func(*engine.Provider) error) error {
	return serve(ctx, r.Provider, func(p *engine.Provider) error {
		p.Name, _, _ = strings.Cut(r.Type, ":")
		inputs, err := prop.FromGo(r.Config)
		if err != nil {
			return err
		}
		config, err := p.Configure(ctx, r.config, prop.As[prop.Map](inputs))
		if err != nil {
			return fmt.Errorf("config: %w", err)
		}
		r.config = config.Inputs
		return do(p)
	})
}

func (r *run) step(ctx context.Context, s Step) error {
	inputs, err := prop.FromGo(s.Inputs)
	if err != nil {
		return err
	}
	goal := engine.Goal{Type: r.Type, Name: resourceName, Inputs: prop.As[prop.Map](inputs)}
	var done engine.Step
	err = r.operation(ctx, func(p *engine.Provider) (err error) {
		if _, err = p.Preview(ctx, r.state, goal); err == nil {
			done, err = p.Up(ctx, &r.state, goal)
		}
		return err
	})
	switch {
	case s.Error != "" && err == nil:
		return fmt.Errorf("it succeeded, but should fail with %q", s.Error)
	case s.Error != "" && strings.Contains(err.Error(), s.Error):
		return nil
	case err != nil:
		return err
	case s.Op != "" && s.Op != string(done.Op):
		return fmt.Errorf("the operation is %s %v, want %s", done.Op, done.Changes(), s.Op)
	}
	if err := s.check(outputs(r.state)); err != nil {
		return err
	}
	return r.operation(ctx, func(p *engine.Provider) error {
		if err := wantNoChange(ctx, p, r.state, goal, "up"); err != nil {
			return err
		}
		if _, err := p.Refresh(ctx, &r.state); err != nil {
			return fmt.Errorf("refresh: %w", err)
		}
		if err := wantNoChange(ctx, p, r.state, goal, "refresh"); err != nil || !s.Import {
			return err
		}
		return r.reimport(ctx, p, s.ImportIgnore)
	})
}

func (s Step) check(got prop.Map) error {
	want, err := prop.FromGo(s.Outputs)
	if err == nil {
		err = compare("output", got, prop.As[prop.Map](want))
	}
	if err == nil && s.Check != nil {
		err = s.Check(prop.Plain(got).(prop.Map))
	}
	return err
}

func (r *run) reimport(ctx context.Context, p *engine.Provider, ignore []string) error {
	imported, err := p.Import(ctx, r.Type, resourceName, r.state.ID)
	if err != nil {
		return fmt.Errorf("import: %w", err)
	}
	got, want := outputs(imported), outputs(r.state)
	for name := range got {
		if want[name] == nil {
			want[name] = nil // What only the import has is a difference too.
		}
	}
	maps.DeleteFunc(want, func(name string, v any) bool {
		return slices.Contains(ignore, name) || prop.IsZero(v) && prop.IsZero(got[name]) // A read cannot tell unset from empty.
	})
	if err := compare("imported output", got, want); err != nil {
		return err
	}
	return wantNoChange(ctx, p, imported, engine.Goal{Type: r.Type, Name: resourceName, Inputs: imported.Inputs}, "import")
}

func (r *run) destroy(ctx context.Context) error {
	if !r.state.Exists() {
		return nil
	}
	return r.operation(ctx, func(p *engine.Provider) error {
		last := r.state
		if err := p.Delete(ctx, &r.state); err != nil {
			return err
		}
		if r.StateOnly {
			return nil
		}
		_, err := p.Refresh(ctx, &last)
		if err == nil && last.Exists() {
			err = fmt.Errorf("a read still finds %q; if the resource lives in its state alone, set StateOnly", last.ID)
		}
		return err
	})
}

func wantNoChange(ctx context.Context, p *engine.Provider, state engine.State, goal engine.Goal, after string) error {
	switch step, err := p.Preview(ctx, state, goal); {
	case err != nil:
		return fmt.Errorf("the preview after %s: %w", after, err)
	case step.Op != engine.Same:
		return fmt.Errorf("the preview after %s is not clean: %s %v", after, step.Op, step.Changes())
	}
	return nil
}

// outputs returns what a program sees of a resource.
func outputs(state engine.State) prop.Map {
	visible := prop.Map{}
	maps.Copy(visible, convert.Visible(state.Outputs))
	visible["id"] = state.ID
	return visible
}

func compare(what string, got, want prop.Map) (err error) {
	for _, name := range slices.Sorted(maps.Keys(want)) {
		switch {
		case prop.Equal(got[name], want[name]):
		case prop.HasSecret([]any{got[name], want[name]}):
			err = errors.Join(err, fmt.Errorf("%s %s differs, and is secret", what, name))
		default:
			gotText, _ := json.Marshal(got[name])
			wantText, _ := json.Marshal(want[name])
			err = errors.Join(err, fmt.Errorf("%s %s is %s, want %s", what, name, gotText, wantText))
		}
	}
	return err
}
