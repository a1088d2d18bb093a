package bridge

// A large SDKv2 provider takes seconds to validate its config, since it checks every resource's schema in that call.
// A stack only stores a config that has passed, so the same provider need not be asked about it again.
// Configure still reports what is wrong.

// validationFacts are what the decision to have a provider's config validated rests on.
type validationFacts struct {
	isUnchanged bool // the stack has stored this config
	isLarge     bool // the provider is
	// storedVersion is the package's version in the stack, and version is [Provider.pinnedVersion].
	storedVersion, version string
	// hasAccepted says that the cache knows this very binary to have accepted the last config that it saw.
	hasAccepted bool
}

// needsValidation is false only with a sign that the provider is the one that accepted the stored config.
// For example, the stack has the config under version 6.46.0, and release 6.46.0 is about to run.
func (f validationFacts) needsValidation() bool {
	isSameRelease := f.version != "" && f.version != unversioned && f.version == f.storedVersion
	return !f.isUnchanged || !f.isLarge || !isSameRelease && !f.hasAccepted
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
