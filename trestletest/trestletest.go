// Package trestletest runs acceptance tests against a bridged provider from go test. It needs no Pulumi CLI:
// it makes the calls that Pulumi's engine would make, to a provider that starts afresh after each step.
package trestletest

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/internal/engine"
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
	// ImportIgnore lists the outputs that an import cannot recover.
	ImportIgnore []string
}

// Run checks the provider's mapping and takes the steps in order. Whatever happens it
// then destroys the resource, and a read must find it gone.
func Run(t testing.TB, c Case) {
	t.Helper()
	Schema(t, c.Provider)
	r := &run{Case: c}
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
	err := serve(t.Context(), provider, func(p *engine.Provider) (err error) {
		schema, err = p.Schema(t.Context())
		return err
	})
	if err != nil {
		t.Fatalf("schema: %v", err)
	}
	return schema
}

// serve runs the provider for as long as use takes.
func serve(ctx context.Context, provider trestle.Provider, use func(*engine.Provider) error) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	served := make(chan error, 1)
	go func() { served <- trestle.Serve(ctx, provider, listener) }()
	err = attach(ctx, listener.Addr().String(), use)
	stop()
	return cmp.Or(<-served, err) // A provider that did not start is why nothing reached it.
}

func attach(ctx context.Context, address string, use func(*engine.Provider) error) error {
	conn, err := grpc.NewClient("passthrough:///"+address, grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err != nil {
		return err
	}
	defer conn.Close()
	p, err := engine.Attach(ctx, conn)
	if err != nil {
		return err
	}
	return errors.Join(use(p), p.Close())
}
