package source

import (
	"context"
	"fmt"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/install"
)

// resolvePinned finds the release that the lock pins. If the request names another source or version, that is
// an error, unless it asks for a new pin. It also returns the pin for the next lock, or nil.
func (h Host) resolvePinned(
	ctx context.Context, request install.Request, lock *mapping.Lock,
) (install.Provider, *mapping.Pin, error) {
	if isPinned(request, lock) {
		pin := lock.Upstream
		pinned := install.Request{Source: pin.Source, Constraint: pin.Version, Hashes: pin.Hashes}
		pinned.IsBuiltIn = request.IsBuiltIn
		provider, err := h.resolve(ctx, pinned)
		return provider, pin, err
	}
	if lock != nil && lock.Upstream != nil && !install.IsPath(request.Source) && !request.Pin {
		return install.Provider{}, nil, fmt.Errorf(
			"trestle.lock pins %s %s, but the mapping's upstream has changed since: "+
				"run `trestle lock` and build again",
			lock.Upstream.Source, lock.Upstream.Version)
	}
	provider, err := h.resolve(ctx, request)
	if len(provider.Hashes) == 0 {
		return provider, nil, err
	}
	return provider, &mapping.Pin{
		Source:     request.Source,
		Constraint: request.Constraint,
		Version:    provider.Version,
		Hashes:     provider.Hashes,
	}, err
}

// isPinned reports whether the lock has a pin that was made for this request.
func isPinned(request install.Request, lock *mapping.Lock) bool {
	if lock == nil || lock.Upstream == nil {
		return false
	}
	pin := lock.Upstream
	return request.Source == pin.Source && (request.Constraint == pin.Constraint || request.Constraint == pin.Version)
}
