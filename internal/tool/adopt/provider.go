package adopt

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/terraform/install"
)

// pkg is a provider as a package of the project.
type pkg struct {
	*source.Source
	name      string
	parameter []byte
	used      map[string]bool // resource types
	add       []string        // the arguments of `pulumi package add`; nil if the project has it
}

// provider is one configuration of a package.
type provider struct {
	*bridge.Provider
	config     prop.Map // what the stack sets, with the sensitive values secret
	pkg        *pkg
	alias      string
	identifier string // in the program, if it has an alias
}

// provider starts and configures a provider when it is first needed.
func (a *Adoption) provider(ctx context.Context, config providerConfig) (p *provider, err error) {
	if known := a.byConfig[config]; known != nil {
		return known, nil
	}
	p = &provider{pkg: a.byAddress[config.address], alias: config.alias}
	var src *source.Source
	if p.pkg != nil {
		src, err = p.pkg.Parameter.Open(ctx, a.Host) // A process holds one config.
	} else if p.pkg, err = a.openPackage(ctx, config.address); err == nil {
		src, a.byAddress[config.address], a.packages = p.pkg.Source, p.pkg, append(a.packages, p.pkg)
	}
	if err != nil {
		return nil, err
	}
	a.running = append(a.running, src)

	name := p.pkg.name
	namespaces := []string{name}
	if p.alias != "" {
		namespaces, p.identifier = append(namespaces, name+"-"+p.alias), a.identifier(name, p.alias)
	}
	own := namespaces[len(namespaces)-1]
	remedy := fmt.Sprintf("`pulumi config set %s:KEY VALUE`", own)
	settings := a.project.settings(namespaces...)
	p.Provider, err = bridge.Connect(ctx, src, settings, a.Host.Warn)
	if err == nil {
		p.config, err = p.Settings(slices.Collect(maps.Keys(settings)))
	}
	if err != nil {
		return nil, fmt.Errorf(
			"provider %s: %w\nA state does not hold a provider's config: set it on the stack first, with %s",
			own,
			err,
			remedy,
		)
	}
	member, err := src.Package.Provider()
	if err != nil {
		return nil, err
	}
	if len(member.Object.Fields) > 0 && len(a.project.settings(own)) == 0 {
		a.left = append(
			a.left,
			"the config of provider "+own+": no state holds it, and the stack has none; "+
				"if it had any, set it first with "+remedy,
		)
	}
	if p.alias != "" {
		a.declareProvider(p, member.Object)
	}
	a.byConfig[config], a.providers = p, append(a.providers, p)
	return p, nil
}

// openPackage takes the project's own package for a provider, or else the release that the lock file names.
func (a *Adoption) openPackage(ctx context.Context, address string) (_ *pkg, err error) {
	parts := strings.Split(address, "/")
	if len(parts) != 3 || install.IsPath(address) {
		return nil, fmt.Errorf("the state names the provider %q, which is not host/namespace/type", address)
	}
	p, words := &pkg{name: parts[2], used: map[string]bool{}}, []string{address}
	lock, isLocked := a.lock[address]
	if isLocked {
		words = append(words, lock.Version)
	}
	if slices.ContainsFunc(a.packages, func(other *pkg) bool { return other.name == p.name }) {
		p.name = parts[1] + "-" + parts[2]
		words = append(words, "--provider-name", p.name)
	}
	spec, added := a.project.Packages[p.name]
	switch plugin, _, _ := strings.Cut(spec.Source, "@"); {
	case added && plugin != a.Plugin.Name:
		return nil, fmt.Errorf(
			"the project's package %s is not served by %s: remove it from Pulumi.yaml, or adopt into another project",
			p.name,
			a.Plugin.Name,
		)
	case added:
		words = spec.Parameters
	case isLocked:
		request := install.Request{
			Source:     address,
			Constraint: lock.Version,
			Hashes:     lock.Hashes,
			Progress:   a.Host.Progress,
			Warn:       a.Host.Warn,
		}
		if _, err := install.Resolve(ctx, request); err != nil {
			return nil, err
		}
	case a.lock != nil:
		return nil, fmt.Errorf(
			"the lock file has no entry for %s: run `tofu init`, or name the right file with --lock-file", address,
		)
	default:
		a.left = append(a.left, "the version of "+address+": no lock file names it, so the newest is taken")
	}
	args, err := source.ParseArgs(words)
	if err != nil {
		return nil, err
	}
	if p.Source, err = args.Open(ctx, a.Host); err != nil {
		return nil, err
	}
	if !added && !isLocked {
		words = slices.Insert(words, 1, p.Package.Version)
	}
	if !added {
		p.add = words
	}
	p.parameter, err = p.Parameter.Bytes()
	return p, err
}
