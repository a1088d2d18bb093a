package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/trestle-dev/trestle/internal/pulumi/cli"
	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/terraform/install"
	"github.com/trestle-dev/trestle/internal/terraform/install/plugins"
	"github.com/trestle-dev/trestle/internal/terraform/statefile"
)

// pkg is a provider as a package of the project.
type pkg struct {
	*source.Source
	name      string
	parameter []byte
	add       []string // the arguments of `pulumi package add`; nil if the project has it
}

// openPackage takes the project's own package for a provider, or else the release that the lock file names.
func (a *Adoption) openPackage(ctx context.Context, address string) (_ *pkg, err error) {
	parts := strings.Split(address, "/")
	if len(parts) != 3 || install.IsPath(address) {
		return nil, fmt.Errorf("the state names the provider %q, which is not host/namespace/type", address)
	}
	p := &pkg{name: parts[2]}
	words := []string{address}
	lock, isLocked := findLocked(a.lock, address)
	if isLocked {
		words = []string{lock.Address, lock.Version}
	}
	if types := a.types[address]; a.OnlyUsed && len(types) > 0 {
		words = append(words, "--include", strings.Join(slices.Compact(slices.Sorted(slices.Values(types))), ","))
	}
	if slices.ContainsFunc(a.packages, func(other *pkg) bool { return other.name == p.name }) {
		p.name = parts[1] + "-" + parts[2]
		words = append(words, "--provider-name", p.name)
	}
	p.name, err = a.choosePackageName(p.name, address)
	if err != nil {
		return nil, err
	}
	spec, added := a.project.Packages[p.name]
	switch {
	case added:
		words = spec.Parameters
	case isLocked:
		request := install.Request{
			Source:     lock.Address,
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

// findLocked returns the release of a provider that a state names. `tofu init` moves the lock file to OpenTofu's
// registry while the state still names Terraform's, so the result may have another address.
func findLocked(lock statefile.Lock, address string) (statefile.LockedProvider, bool) {
	locked, found := lock[address]
	if !found {
		locked, found = lock[install.InOtherRegistry(address)]
	}
	return locked, found
}

// downloadURL returns the address of the plugin that a package's SDK names, or "" if it names none.
func (a *Adoption) downloadURL(p *pkg) string {
	return cmp.Or(a.project.Packages[p.name].PluginDownloadURL, p.Package.PluginDownloadURL, a.Plugin.DownloadURL)
}

// installPlugin installs Trestle's plugin, unless Pulumi's home has it. `pulumi install` does not look on PATH.
func (a *Adoption) installPlugin() error {
	isOwn := func(local workspace.PluginOptions) bool { return local.Name == a.Plugin.Name }
	if a.project.Plugins != nil && slices.ContainsFunc(a.project.Plugins.Providers, isOwn) {
		return nil
	}
	slots, err := plugins.Slots(a.Plugin.Name, []string{a.Plugin.Version})
	if err != nil || slots[0].IsFilled() {
		return err
	}
	a.progress("Installing the plugin %s", slots[0])
	return slots[0].Install()
}

// installPackages adds the packages to the project. With `pulumi package add` for each, the package manager would build
// the SDK of the first again for each further one, so they are all named in Pulumi.yaml and then installed together.
func (a *Adoption) installPackages(ctx context.Context, j *journal) error {
	if err := a.installPlugin(); err != nil {
		return err
	}
	// The journal also has the packages that a failed run named in Pulumi.yaml, and did not install.
	run := j.last()
	if len(run.Packages) == 0 {
		return nil
	}
	a.progress("Installing the packages %s", strings.Join(run.Packages, ", "))
	for _, p := range a.packages {
		if p.add != nil {
			added := workspace.PackageSpec{Source: a.Plugin.Name, Version: a.Plugin.Version, Parameters: p.add}
			added.PluginDownloadURL = a.Plugin.DownloadURL // With it, `pulumi install` works in a fresh checkout.
			a.project.AddPackage(p.name, added)
		}
	}
	err := a.project.Save(a.project.file)
	if err == nil {
		err = cli.Stream(ctx, a.project.dir, nil, a.Host.Progress, "install", "--no-plugins")
	}
	for i, manifest := range run.Manifests {
		run.Manifests[i].Digest = j.digestOf(manifest.Name)
	}
	return errors.Join(err, j.save())
}
