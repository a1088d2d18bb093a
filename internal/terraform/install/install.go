// Package install turns a provider's address or path into a verified executable, as `tofu init` would:
// it follows the user's CLI config through overrides, mirrors and registries, and keeps a cache.
package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/go-plugin"

	"github.com/trestle-dev/trestle/internal/terraform/install/fetch"
)

// Request names a provider to find.
type Request struct {
	Source     string       // "[host/]namespace/type", "type", or a path (see IsPath)
	Constraint string       // Terraform version constraint; "" is the newest release
	Hashes     []string     // pinned "h1:" and "zh:" checksums: when given, other bytes are refused
	Pin        bool         // collect the checksums of every platform, unless Hashes has them already
	IsBuiltIn  bool         // Source is compiled into a plugin, so the user cannot name another
	Progress   io.Writer    // gets a bar if it is a terminal, and else a line now and then; may be nil
	Warn       func(string) // may be nil
}

// Allows reports whether the request would accept this version of the provider that has this full address.
func (r Request) Allows(address, version string) bool {
	addr, addrErr := parseAddress(r.Source)
	allowed, constraintErr := parseConstraint(r.Constraint)
	return addrErr == nil && constraintErr == nil && addr.String() == address && allowed.allows(version)
}

// Provider is a provider that is ready to run.
type Provider struct {
	Address         string // fully qualified host/namespace/type; "" for a local path
	Namespace, Type string
	Version         string                 // exact, no "v"; "0.0.0" if unknown
	Path            string                 // absolute path of the executable; "" if Reattach is set
	Hashes          []string               // the checksums to pin; without Request.Pin, the request's own
	Reattach        *plugin.ReattachConfig // a provider that is already running, under a debugger
	// IsLocalBuild holds if the provider is no release, so that it may change while its version stays the same.
	IsLocalBuild bool
}

const (
	unknownVersion = "0.0.0"
	platform       = runtime.GOOS + "_" + runtime.GOARCH
)

// Resolve finds the provider that r names, and installs it if need be.
func Resolve(ctx context.Context, r Request) (Provider, error) {
	if IsPath(r.Source) {
		return resolveLocal(r.Source)
	}
	addr, err := parseAddress(r.Source)
	if err != nil {
		return Provider{}, err
	}
	allowed, err := parseConstraint(r.Constraint)
	if err != nil {
		return Provider{}, err
	}
	p := Provider{
		Address: addr.String(), Namespace: addr.Namespace, Type: addr.Type,
		Version: cmp.Or(allowed.exact(), unknownVersion), Hashes: r.Hashes,
	}
	p.Reattach, err = reattachConfig(addr)
	if p.Reattach != nil || err != nil {
		p.IsLocalBuild = true
		return p, err
	}
	r.Pin = r.Pin && len(r.Hashes) == 0
	if r.Warn == nil {
		r.Warn = func(string) {}
	}
	config, err := loadConfig(r.Warn)
	if err != nil {
		return Provider{}, err
	}
	s := search{Request: r, addr: addr, allowed: allowed, config: config}
	found, err := s.find(ctx)
	if err == nil {
		p.Path, err = executable(found.dir, addr.Type)
	}
	if err != nil {
		return Provider{}, fmt.Errorf("provider %s: %w", strings.TrimSpace(p.Address+" "+r.Constraint), err)
	}
	p.Version = found.version
	_, p.IsLocalBuild = config.overrides[addr]
	if r.Pin {
		p.Hashes = slices.Compact(slices.Sorted(slices.Values(found.pins)))
	}
	return p, nil
}

// search is one request for a provider that has an address.
type search struct {
	Request
	addr    address
	allowed constraint
	config  *config
}

// installed is a package that lies unpacked and verified in a folder.
type installed struct {
	dir, version string
	pins         []string
}

func (s search) warnf(format string, args ...any) {
	s.Warn(s.addr.String() + ": " + fmt.Sprintf(format, args...))
}

func (s search) find(ctx context.Context) (installed, error) {
	exact := s.allowed.exact()
	if dir, ok := s.config.overrides[s.addr]; ok {
		s.warnf("dev_overrides runs the build in %s, whatever its version and checksum", dir)
		return installed{dir: dir, version: cmp.Or(exact, unknownVersion)}, nil
	}
	if exact != "" {
		if found, ok := s.findOnDisk(exact); ok {
			return found, nil
		}
	}
	found, err := s.findInSources(ctx)
	if errors.Is(err, fetch.ErrUnreachable) {
		if found, ok := s.newestCached(); ok {
			s.warnf("using version %s from the cache: %v", found.version, err)
			return found, nil
		}
	}
	if errors.Is(err, fetch.ErrUnreachable) || errors.Is(err, fetch.ErrNotFound) {
		err = errors.Join(err, s.suggestOtherHost(ctx))
	}
	return found, err
}

// findOnDisk looks for an exact version without the network. Every start of the plugin comes here, so it must be fast.
func (s search) findOnDisk(version string) (installed, bool) {
	if found, ok := s.cached(version, nil); ok && (!s.Pin || len(found.pins) > 0) {
		return found, true
	}
	if s.Pin || len(s.Hashes) == 0 {
		return installed{}, false
	}
	// A package that matches the pins is the same from any source, so a mirror on disk is tried before the others.
	for _, src := range s.sources() {
		if mirror, ok := src.(filesystemMirror); ok {
			if dir, ok := mirror.findUnpacked(version); ok {
				return installed{dir: dir, version: version}, true
			}
		}
	}
	return installed{}, false
}

// findInSources takes the newest allowed version that any source lists, from the first that has its package.
func (s search) findInSources(ctx context.Context) (installed, error) {
	sources := s.sources()
	if len(sources) == 0 {
		return installed{}, fmt.Errorf("%w: no method of provider_installation in %s includes it",
			fetch.ErrNotFound, s.config.methodsFile)
	}
	var names []string
	var listed [][]string
	for _, src := range sources {
		versions, err := src.versions(ctx)
		if err != nil && !errors.Is(err, fetch.ErrNotFound) {
			return installed{}, err
		}
		names = append(names, src.String())
		listed = append(listed, versions)
		if exact := s.allowed.exact(); exact != "" && slices.Contains(versions, exact) {
			// Later sources cannot offer a better version, so they are not asked, and may be unreachable.
			if found, err := s.installFrom(ctx, src, exact); !errors.Is(err, fetch.ErrNotFound) {
				return found, err
			}
		}
	}
	all := newestFirst(slices.Concat(listed...))
	where := strings.Join(names, " or ")
	if len(all) == 0 {
		return installed{}, fmt.Errorf("%w in %s", fetch.ErrNotFound, where)
	}
	best := slices.IndexFunc(all, s.allowed.allows)
	if best < 0 {
		return installed{}, fmt.Errorf("%w in %s; the newest versions there are %s",
			fetch.ErrNotFound, where, strings.Join(all[:min(len(all), 5)], ", "))
	}
	version := all[best]
	for i, versions := range listed {
		if !slices.Contains(versions, version) {
			continue
		}
		if found, err := s.installFrom(ctx, sources[i], version); !errors.Is(err, fetch.ErrNotFound) {
			return found, err
		}
	}
	return installed{}, fmt.Errorf("version %s has no package for %s in %s", version, platform, where)
}

// suggestOtherHost returns a hint if a mirror holds the provider under the other public registry's name, as one that
// `terraform providers mirror` has filled does.
func (s search) suggestOtherHost(ctx context.Context) error {
	wanted := s.addr
	s.addr = otherPublicHost(wanted)
	s.Warn = func(string) {}
	if s.addr.IsZero() {
		return nil
	}
	for _, src := range s.sources() {
		if _, direct := src.(*registry); direct {
			continue
		}
		switch versions, _ := src.versions(ctx); {
		case len(versions) == 0:
		case s.IsBuiltIn:
			return fmt.Errorf("%s holds it as %s, but this plugin's address for it is fixed; "+
				"copy or link that folder to %s, in a mirror that includes that address", src, s.addr, wanted)
		default:
			return fmt.Errorf("%s holds it under another host; to use that, name it as %s", src, s.addr)
		}
	}
	return nil
}
