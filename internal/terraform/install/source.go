package install

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/trestle-dev/trestle/internal/terraform/install/fetch"
)

// source is a mirror or a registry. If it lacks the provider or the version, its error is fetch.ErrNotFound.
type source interface {
	fmt.Stringer
	versions(ctx context.Context) ([]string, error)
	locate(ctx context.Context, version string) (offer, error)
}

// offer is a source's package for this platform: a folder, a zip on disk or a zip at a URL.
type offer struct {
	dir, file string
	url       *url.URL
	hashes    []string // if there are any, the zip must match one
	pins      []string // the checksums of this version on every platform
	platforms int      // how many platforms the pins cover
}

// sources lists the places to look, in the user's order.
func (s search) sources() []source {
	var sources []source
	for _, m := range s.config.methods {
		if !m.covers(s.addr) {
			continue
		}
		switch m.kind {
		case "filesystem_mirror":
			sources = append(sources, filesystemMirror{s, m.path})
		case "network_mirror":
			sources = append(sources, networkMirror{s, m.url})
		case "oci_mirror":
			sources = append(sources, ociMirror{})
		case "direct":
			// Without a provider_installation block, OpenTofu never asks the registry for a provider of which
			// a local folder holds any version.
			if s.config.methodsFile != "" || !slices.ContainsFunc(sources, holdsProvider) {
				sources = append(sources, &registry{search: s})
			}
		}
	}
	return sources
}

func holdsProvider(src source) bool {
	mirror, ok := src.(filesystemMirror)
	return ok && len(mirror.packages()) > 0
}

// ociMirror always fails. Skipping it instead could install from a place that the user meant to avoid.
type ociMirror struct{}

var errOCI = errors.New("the CLI config sends it to an oci_mirror, which is not supported; " +
	"exclude it there, and offer it by a network_mirror, a filesystem_mirror or direct")

func (ociMirror) String() string                                { return "the OCI mirror" }
func (ociMirror) versions(context.Context) ([]string, error)    { return nil, errOCI }
func (ociMirror) locate(context.Context, string) (offer, error) { return offer{}, errOCI }

// resolveLink resolves a URL that the document at base holds under the key name.
func resolveLink(base *url.URL, name, reference string) (*url.URL, error) {
	target, err := base.Parse(reference)
	if err != nil || reference == "" || target.Scheme != "https" && target.Scheme != "http" {
		return nil, fmt.Errorf("%s gave no valid %s", fetch.Display(base), name)
	}
	return target, nil
}

// missingIsFatal hides fetch.ErrNotFound in err, so that the search does not go on to the next source.
// A source that links to a file that is not there is broken, and the user should hear of it.
func missingIsFatal(err error) error {
	if errors.Is(err, fetch.ErrNotFound) {
		return errors.New(err.Error())
	}
	return err
}
