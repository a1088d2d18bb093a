package bridge

import (
	"context"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// A large SDKv2 provider takes seconds to validate its config, since it checks every resource's schema in that call.
// A stack only stores a config that has passed, so the same provider need not be asked about it again.
// Configure still reports what is wrong.

// validateConfig has the provider validate a config, of which the stack is to store these inputs, unless it need not.
func (c *call) validateConfig(ctx context.Context, config providerConfig, oldInputs, stored prop.Map) error {
	upstream, public := c.provider.source.Core.Upstream, c.publicConfig(config.inputs)
	asStored, _ := c.quiet().config(c.settings(stored)) // A required setting may be among those that are not stored.
	facts := validationFacts{
		isUnchanged:   len(oldInputs) > 0 && len(c.configChanges(oldInputs, stored)) == 0,
		isAllStored:   tf.Equal(asStored, config.value),
		isLarge:       upstream.IsLarge(),
		storedVersion: prop.As[string](oldInputs["version"]),
		version:       c.provider.pinnedVersion(),
		hasAccepted:   upstream.HasAccepted(public),
	}
	if !facts.needsValidation() {
		return nil
	}
	err := c.terraform.Validate(ctx, config.value)
	upstream.RecordVerdict(public, err == nil)
	return err
}

// validationFacts are what the decision to have a provider's config validated rests on.
type validationFacts struct {
	isUnchanged bool // the stack has stored this config
	isAllStored bool // no environment variable, default or hook adds to what it has stored
	isLarge     bool // the provider is
	// storedVersion is the package's version in the stack, and version is [Provider.pinnedVersion].
	storedVersion, version string
	// hasAccepted says that the cache knows this very binary to have accepted this config, secrets aside.
	hasAccepted bool
}

// needsValidation is false only with a sign that the provider is the one that accepted the stored config.
// For example, the stack has the config under version 6.46.0, and release 6.46.0 is about to run.
func (f validationFacts) needsValidation() bool {
	isSameRelease := f.version != "" && f.version != unversioned && f.version == f.storedVersion
	isKnownToPass := isSameRelease && f.isAllStored || f.hasAccepted
	return !f.isUnchanged || !f.isLarge || !isKnownToPass
}

// unversioned is the version of a package that was made from a binary's path. Any build can have it.
const unversioned = "0.0.0"

// pinnedVersion returns the package's version if that tells which release of the provider runs, and otherwise nothing.
// A compiled package holds or names one release. A mapping that the plugin serves can be pointed at another.
func (p *Provider) pinnedVersion() string {
	version := p.source.Package.Version
	if p.source.Parameter != nil && version != p.source.Release {
		return ""
	}
	return version
}
