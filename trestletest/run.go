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
	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

const resourceName = "test"

// run is a case under way, with its stack.
type run struct {
	Case
	stack enginetest.Single
}

func newRun(c Case) (*run, error) {
	config, err := prop.FromGo(c.Config)
	if err != nil {
		return nil, err
	}
	packageName, _, _ := strings.Cut(c.Type, ":")
	stack := enginetest.Single{Plugin: enginetest.Compiled(packageName, c.Provider), Config: prop.As[prop.Map](config)}
	return &run{Case: c, stack: stack}, nil
}

func (r *run) step(ctx context.Context, s Step) error {
	inputs, err := prop.FromGo(s.Inputs)
	if err != nil {
		return err
	}
	goal := enginetest.Resource{Type: r.Type, Name: resourceName, Inputs: prop.As[prop.Map](inputs)}
	done, err := r.stack.Preview(ctx, goal)
	if err == nil {
		done, err = r.stack.Up(ctx, goal)
	}
	if refused, isRefusal := errors.AsType[enginetest.RefusedError](err); isRefusal {
		// The engine prints the refused value beside each reason, and a test's log is no place for a sensitive one.
		err = errors.New(refused.Refusals)
	}
	switch {
	case s.Error != "" && err == nil:
		return fmt.Errorf("it succeeded, but should fail with %q", s.Error)
	case s.Error != "" && strings.Contains(err.Error(), s.Error):
		return nil
	case err != nil:
		return err
	case s.Op != "" && s.Op != string(done.Op):
		return fmt.Errorf("the operation is %s %v, want %s", done.Op, done.Changes, s.Op)
	}
	if err := s.check(outputs(r.stack.State)); err != nil {
		return err
	}
	if err := wantNoChange(ctx, r.stack, goal, "up"); err != nil {
		return err
	}
	if _, err := r.stack.Refresh(ctx); err != nil {
		return fmt.Errorf("refresh: %w", err)
	}
	if err := wantNoChange(ctx, r.stack, goal, "refresh"); err != nil {
		return err
	}
	if !s.Import && s.ImportID == nil {
		return nil
	}
	return r.reimport(ctx, s)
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

// reimport imports the resource into a copy of the stack.
func (r *run) reimport(ctx context.Context, s Step) error {
	id := r.stack.State.ID
	if s.ImportID != nil {
		id = s.ImportID(prop.Plain(outputs(r.stack.State)).(prop.Map))
	}
	other := r.stack
	imported, err := other.Import(ctx, r.Type, resourceName, id)
	if err != nil && s.ImportID == nil {
		return fmt.Errorf("import: %w\nIf the import takes something other than the resource's id, set ImportID", err)
	}
	if err != nil {
		return fmt.Errorf("import: %w", err)
	}
	if refusals := imported.Refusals(); refusals != "" {
		return fmt.Errorf("import: %s", refusals)
	}
	got, want := outputs(other.State), outputs(r.stack.State)
	for name := range got {
		if want[name] == nil {
			want[name] = nil // What only the import has is a difference too.
		}
	}
	maps.DeleteFunc(want, func(name string, v any) bool {
		bothZero := prop.IsZero(v) && prop.IsZero(got[name]) // A read cannot tell unset from empty.
		return bothZero || slices.Contains(s.ImportIgnore, name)
	})
	if err := compare("imported output", got, want); err != nil {
		return err
	}
	goal := enginetest.Resource{Type: r.Type, Name: resourceName, Inputs: other.State.Inputs}
	return wantNoChange(ctx, other, goal, "import")
}

func (r *run) destroy(ctx context.Context) error {
	if !r.stack.State.Exists() {
		return nil
	}
	before := r.stack
	if _, err := r.stack.Destroy(ctx); err != nil || r.StateOnly {
		return err
	}
	// A refresh of the stack as it was must now find the resource gone.
	if _, err := before.Refresh(ctx); err != nil {
		return err
	}
	if before.State.Exists() {
		return fmt.Errorf("a read still finds %q; if the resource lives in its state alone, set StateOnly",
			before.State.ID)
	}
	return nil
}

func wantNoChange(ctx context.Context, stack enginetest.Single, goal enginetest.Resource, after string) error {
	step, err := stack.Preview(ctx, goal)
	switch {
	case err != nil:
		return fmt.Errorf("the preview after %s: %w", after, err)
	case step.Op != enginetest.Same:
		return fmt.Errorf("the preview after %s is not clean: %s %v", after, step.Op, step.Changes)
	}
	return nil
}

// outputs returns what a program sees of a resource.
func outputs(state enginetest.State) prop.Map {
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
