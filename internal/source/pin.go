package source

import (
	"context"
	"fmt"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/install"
)

// resolvePinned finds the release that the lock pins, if that answers the request. Only a request for new
// pins may depart from the lock. It also returns the pin for the next lock, or nil.
func (h Host) resolvePinned(ctx context.Context, request install.Request, lock *mapping.Lock) (install.Provider, *mapping.Pin, error) {
	if lock != nil && lock.Upstream != nil && !install.IsPath(request.Source) {
		pin := lock.Upstream
		if request.Source == pin.Source && (request.Constraint == pin.Constraint || request.Constraint == pin.Version) {
			provider, err := h.resolve(ctx, install.Request{Source: pin.Source, Constraint: pin.Version, Hashes: pin.Hashes})
			return provider, pin, err
		}
		if !request.Pin {
			return install.Provider{}, nil, fmt.Errorf(
				"trestle.lock pins %s %s, but the mapping's upstream has changed since: run `trestle lock` and build again", pin.Source, pin.Version)
		}
	}
	provider, err := h.resolve(ctx, request)
	if len(provider.Hashes) == 0 {
		return provider, nil, err
	}
	return provider, &mapping.Pin{Source: request.Source, Constraint: request.Constraint, Version: provider.Version, Hashes: provider.Hashes}, err
}
