// Package bridge runs a Terraform provider as a Pulumi provider. It offers Pulumi's calls as plain Go
// functions, and holds the policy where the two worlds differ: names, ids, the order of a replacement,
// trust in stored state, write-only values and assets.
package bridge

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/trestle-dev/trestle/internal/bridge/sharing"
	"github.com/trestle-dev/trestle/internal/secrets"
	"github.com/trestle-dev/trestle/internal/source"
)

// Severity is how much a message matters. A logged error does not fail a call; a returned one does.
type Severity int

// The severities.
const (
	Info Severity = iota
	Warning
	Error
)

// Options connect a Provider to the program around it.
type Options struct {
	// Log shows a message about a resource, or about none if urn is empty.
	Log func(severity Severity, urn, text string)
	// Secrets learns every secret that passes. The caller redacts messages and errors with it.
	Secrets *secrets.Redactor
	// Peers may be nil for a provider that takes no steps.
	Peers Peers
}

// Peers are the other instances of this provider in the same run. After a new release of the
// provider, the engine has the new instance create a replacement and the old instance delete its predecessor.
type Peers interface {
	// Join makes this instance known to the others, since it has objects that their deletes could harm.
	Join()
	// Sharers has each of the others call [Provider.Sharers].
	Sharers(context.Context, sharing.Deletion) (map[string]sharing.Fingerprint, error)
	// Verify has each of the others call [Provider.Verify].
	Verify(context.Context, sharing.Deletion) error
}

// Provider is one instance of a provider, with one config.
type Provider struct {
	source  *source.Source
	options Options

	config  atomic.Pointer[providerConfig]
	records records
	assets  assetStore
	logged  sync.Map // the messages that have been shown, each as a [2]string of URN and text

	// diffedConfig says that the engine has called DiffConfig for the run that Configure is about to begin.
	// It does so whenever a program uses a provider that the stack has already, and never for `pulumi import`.
	diffedConfig atomic.Bool
	// defaults holds an *infer.Defaults for each resource token that has been imported.
	defaults sync.Map

	// withheldAnID says that a resource of this run has a placeholder in place of its real id.
	withheldAnID atomic.Bool
	// outdatedIDs holds the former id of each resource whose update has changed it in this run.
	outdatedIDs sync.Map
}

// New returns a provider that is not configured yet. The caller closes src.
func New(src *source.Source, options Options) *Provider {
	return &Provider{source: src, options: options}
}

// PackageName returns the name of the Pulumi package, such as "aws".
func (p *Provider) PackageName() string { return p.source.Package.Name }

// Close removes the files that were written for assets.
func (p *Provider) Close() { p.assets.remove() }

// logOnce logs a message once for each resource, since providers repeat their warnings at each step.
func (p *Provider) logOnce(severity Severity, urn, text string) {
	_, repeated := p.logged.LoadOrStore([2]string{urn, text}, true)
	if !repeated {
		p.options.Log(severity, urn, text)
	}
}
