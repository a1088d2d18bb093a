// Package trestletest runs acceptance tests against a bridged provider from go test. It needs no Pulumi CLI:
// Pulumi's own engine runs in the test's process, and starts the provider afresh for each command.
package trestletest

import (
	"testing"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/internal/enginetest"
)

// Case is the life of one resource.
type Case struct {
	Provider trestle.Provider
	Config   trestle.Properties
	// Type is the resource's token, such as "shop:index/cart:Cart" or "shop:index:Cart".
	Type  string
	Steps []Step
	// StateOnly says that the resource lives in its state alone, so a read after the destroy would prove nothing.
	StateOnly bool
}

// Step previews and applies inputs. A preview must then find nothing to do, both before and after a refresh.
type Step struct {
	Inputs trestle.Properties
	// Op, if set, is what the step must do: "create", "update", "replace" or "same".
	Op string
	// Outputs must be among the resource's outputs. Its id is "id", and secrets show as their values.
	Outputs trestle.Properties
	// Check, if set, is given all the outputs, in the same form.
	Check func(outputs trestle.Properties) error
	// Error, if set, is text in the error with which the step must fail.
	Error string

	// Import also imports the resource by its id. That must give the same outputs, and inputs that preview no change.
	Import bool
	// ImportID, if set, makes the id to import by from the outputs. It is for a resource whose import takes
	// something other than its id. It implies Import.
	ImportID func(outputs trestle.Properties) string
	// ImportIgnore lists the outputs that an import cannot recover.
	ImportIgnore []string
}

// Run checks the provider's mapping and takes the steps in order. Whatever happens it
// then destroys the resource, and a read must find it gone.
func Run(t testing.TB, c Case) {
	t.Helper()
	Schema(t, c.Provider)
	r, err := newRun(c)
	if err != nil {
		t.Errorf("config: %v", err)
		return
	}
	defer func() {
		t.Helper()
		if err := r.destroy(t.Context()); err != nil {
			t.Errorf("destroy: %v", err)
		}
	}()
	for i, step := range c.Steps {
		if err := r.step(t.Context(), step); err != nil {
			t.Errorf("step %d: %v", i+1, err)
			return
		}
	}
}

// Schema returns the package schema as JSON. It fails the test if the mapping or a hook does not fit the provider.
func Schema(t testing.TB, provider trestle.Provider) (schema string) {
	t.Helper()
	schema, err := enginetest.Compiled("", provider).Schema(t.Context())
	if err != nil {
		t.Fatalf("schema: %v", err)
	}
	return schema
}
