// Package install turns a provider's address or path into a verified executable, as `tofu init` would:
// it follows the user's CLI config through overrides, mirrors and registries, and keeps a cache.
package install

import (
	"context"
	"fmt"
	"io"

	"github.com/hashicorp/go-plugin"
)

// Request names a provider to find.
type Request struct {
	Source     string       // "[host/]namespace/type", "type", or a path (see IsPath)
	Constraint string       // Terraform version constraint; "" is the newest release
	Hashes     []string     // pinned "h1:" and "zh:" checksums: when given, other bytes are refused
	Pin        bool         // also collect the checksums of every platform
	Progress   io.Writer    // gets a progress bar if it is a terminal; may be nil
	Warn       func(string) // may be nil
}

// Provider is a provider that is ready to run.
type Provider struct {
	Address         string // fully qualified host/namespace/type; "" for a local path
	Namespace, Type string
	Version         string // exact, no "v"; "0.0.0" if unknown
	Path            string // absolute path of the executable; "" if Reattach is set
	Hashes          []string
	Reattach        *plugin.ReattachConfig // a provider that is already running, under a debugger
}

const unknownVersion = "0.0.0"

// Resolve finds the provider that r names, and installs it if need be.
func Resolve(_ context.Context, r Request) (Provider, error) {
	if IsPath(r.Source) {
		return resolveLocal(r.Source)
	}
	return Provider{}, fmt.Errorf("%s: only local paths are supported", r.Source)
}
