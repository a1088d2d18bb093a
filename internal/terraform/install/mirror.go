package install

import (
	"context"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/opentofu/svchost"

	"github.com/trestle-dev/trestle/internal/terraform/install/fetch"
)

// filesystemMirror is a folder of packages, each packed or unpacked.
type filesystemMirror struct {
	search
	root string
}

type mirroredPackage struct {
	version, platform, path string
	packed                  bool
}

func (m filesystemMirror) String() string { return "the mirror " + m.root }

// folders lists those that hold the provider. As in OpenTofu, letter case does not count: DataDog stands for datadog.
func (m filesystemMirror) folders() []string {
	dirs := []string{m.root}
	for _, part := range []string{m.addr.Hostname.ForDisplay(), m.addr.Namespace, m.addr.Type} {
		var inner []string
		for _, dir := range dirs {
			for _, name := range namesIn(dir) {
				if strings.EqualFold(name, part) {
					inner = append(inner, filepath.Join(dir, name))
				}
			}
		}
		dirs = inner
	}
	return dirs
}

// packages lists unpacked packages before packed ones, which are more work to install.
func (m filesystemMirror) packages() []mirroredPackage {
	var unpacked, packed []mirroredPackage
	for _, dir := range m.folders() {
		for _, name := range namesIn(dir) {
			path := filepath.Join(dir, name)
			if pkg, ok := m.packedAt(path); ok {
				packed = append(packed, pkg)
				continue
			}
			for _, platform := range namesIn(path) {
				// A plugin cache may serve as a mirror, and has lock files beside its packages.
				if !strings.Contains(platform, ".") {
					pkg := mirroredPackage{version: inFull(name), platform: platform}
					pkg.path = filepath.Join(path, platform)
					unpacked = append(unpacked, pkg)
				}
			}
		}
	}
	return append(unpacked, packed...)
}

// packedAt reads a file name such as terraform-provider-demo_1.2.3_linux_amd64.zip.
func (m filesystemMirror) packedAt(path string) (mirroredPackage, bool) {
	rest, isZip := strings.CutSuffix(filepath.Base(path), ".zip")
	prefix := binaryPrefix + m.addr.Type + "_"
	if !isZip || len(rest) < len(prefix) || !strings.EqualFold(rest[:len(prefix)], prefix) {
		return mirroredPackage{}, false
	}
	version, platform, _ := strings.Cut(rest[len(prefix):], "_")
	return mirroredPackage{version: inFull(version), platform: platform, path: path, packed: true}, true
}

// findUnpacked finds this platform's folder of a version, if it matches the pinned checksums.
func (m filesystemMirror) findUnpacked(version string) (dir string, ok bool) {
	for _, pkg := range m.packages() {
		if !pkg.packed && pkg.version == version && pkg.platform == platform && m.checkFolder(pkg.path) == nil {
			return pkg.path, true
		}
	}
	return "", false
}

func (m filesystemMirror) versions(context.Context) ([]string, error) {
	var versions []string
	for _, pkg := range m.packages() {
		versions = append(versions, pkg.version)
	}
	return versions, nil
}

func (m filesystemMirror) locate(_ context.Context, version string) (offer, error) {
	packages := slices.DeleteFunc(m.packages(), func(pkg mirroredPackage) bool { return pkg.version != version })
	own := slices.IndexFunc(packages, func(pkg mirroredPackage) bool { return pkg.platform == platform })
	if own < 0 {
		return offer{}, fetch.ErrNotFound
	}
	o := offer{dir: packages[own].path}
	if packages[own].packed {
		o = offer{file: packages[own].path}
	}
	if !m.Pin {
		return o, nil
	}
	platforms := map[string]bool{}
	for _, pkg := range packages {
		hashOf := m.config.hashFolder
		if pkg.packed {
			hashOf = hashArchive
		}
		hash, err := hashOf(pkg.path)
		if err != nil {
			return offer{}, err
		}
		o.pins = append(o.pins, hash)
		platforms[pkg.platform] = true
		if pkg.packed && pkg.platform == platform && o.file != "" {
			o.hashes = []string{hash}
		}
	}
	o.platforms = len(platforms)
	return o, nil
}

// networkMirror speaks the provider network mirror protocol.
type networkMirror struct {
	search
	base *url.URL
}

func (m networkMirror) String() string { return "the mirror " + fetch.Display(m.base) }

func (m networkMirror) get(ctx context.Context, name string, into any) (*url.URL, error) {
	host, err := svchost.ForComparison(svchost.ForDisplay(m.base.Host))
	if err != nil {
		host = svchost.Hostname(m.base.Host) // It is an IPv6 address, which the library does not take.
	}
	token, err := m.config.token(ctx, host)
	if err != nil {
		return nil, err
	}
	target := m.base.JoinPath(m.addr.Hostname.String(), m.addr.Namespace, m.addr.Type, name)
	return fetch.JSON(ctx, target, token, into)
}

func (m networkMirror) versions(ctx context.Context) ([]string, error) {
	var index struct{ Versions map[string]struct{} }
	_, err := m.get(ctx, "index.json", &index)
	return slices.Collect(maps.Keys(index.Versions)), err
}

func (m networkMirror) locate(ctx context.Context, version string) (offer, error) {
	var release struct {
		Archives map[string]struct {
			URL    string
			Hashes []string
		}
	}
	base, err := m.get(ctx, version+".json", &release)
	if err != nil {
		return offer{}, err
	}
	own, ok := release.Archives[platform]
	if !ok {
		return offer{}, fetch.ErrNotFound
	}
	o := offer{hashes: own.Hashes}
	for name, archive := range release.Archives {
		if name == platform || len(archive.Hashes) > 0 {
			o.pins = append(o.pins, archive.Hashes...)
			o.platforms++
		}
	}
	o.url, err = resolveLink(base, "url", own.URL)
	return o, err
}
