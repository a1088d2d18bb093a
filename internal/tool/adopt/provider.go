package adopt

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/source"
)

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
