package adopt

import (
	"context"
	"fmt"
	"slices"
	"strings"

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
