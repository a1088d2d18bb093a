package trestle_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/internal/enginetest"
)

// `make test-race` runs this with the race detector, which then sees Trestle, the hooks and the provider at once.
func TestManyInFlightOnALinkedProvider(t *testing.T) {
	const width = 64
	eachShop(t, func(t *testing.T, p trestle.Provider) {
		// The hook holds each create until all have got that far, so they are in flight together.
		var arrived atomic.Int32
		all := make(chan struct{})
		awaitAll := func(_ context.Context, outputs props) (string, error) {
			if arrived.Add(1) == width {
				close(all)
			}
			select {
			case <-all:
				return outputs["name"].(string), nil
			case <-time.After(time.Minute):
				return "", errors.New("the creates did not overlap")
			}
		}
		p.Resources = map[string]trestle.Resource{"shop_cart": {ID: awaitAll}}

		label := func(name string, round int) trestle.Secret {
			return trestle.Secret{Value: fmt.Sprintf("label-of-%s-in-round-%d", name, round)}
		}
		stack := enginetest.Stack{Plugin: enginetest.Compiled("shop", p)}
		options := enginetest.Options{Parallel: width}
		for round := range 2 { // The first round creates, and the second updates.
			program := func(c *enginetest.Context) error {
				var group errgroup.Group
				for i := range width {
					name := fmt.Sprint("cart", i)
					inputs := props{"label": label(name, round), "rule": props{"limit": float64(i)}}
					group.Go(func() error {
						_, err := c.Register(enginetest.Resource{Type: cart, Name: name, Inputs: inputs})
						return err
					})
				}
				return group.Wait()
			}
			noError(t, stack.Up(t.Context(), program, options).Err)
		}
		noError(t, stack.Refresh(t.Context(), options).Err)

		states, err := stack.Resources()
		noError(t, err)
		ids := map[string]bool{}
		for _, state := range slices.DeleteFunc(states, enginetest.State.IsProvider) {
			wantEqual(t, "the label of "+state.Name, state.Outputs["label"], label(state.Name, 1))
			ids[state.ID] = true
		}
		wantEqual(t, "the number of ids", len(ids), width)
		noError(t, stack.Destroy(t.Context(), options).Err)
	})
}
