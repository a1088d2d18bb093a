package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	pgperrors "github.com/ProtonMail/go-crypto/openpgp/errors"

	"github.com/trestle-dev/trestle/internal/terraform/install/fetch"
)

// registry speaks the provider registry protocol to the host in the provider's address.
type registry struct {
	search
	service *url.URL // nil until it is discovered
}

// release is the registry's description of one package.
type release struct {
	Protocols    []string
	Filename     string
	Shasum       string
	DownloadURL  string `json:"download_url"`
	ShasumsURL   string `json:"shasums_url"`
	SignatureURL string `json:"shasums_signature_url"`
	SigningKeys  struct {
		Keys []struct {
			Armor string `json:"ascii_armor"`
		} `json:"gpg_public_keys"`
	} `json:"signing_keys"`
	Packages map[string]struct{ Hashes []string }

	base *url.URL // against which its links resolve
}

func (r *registry) String() string { return "the registry " + r.addr.Hostname.ForDisplay() }

func (r *registry) get(ctx context.Context, path string, into any) (*url.URL, error) {
	token, err := r.config.token(ctx, r.addr.Hostname)
	if err == nil && r.service == nil {
		r.service, err = r.discover(ctx, token)
	}
	if err != nil {
		return nil, err
	}
	return fetch.JSON(ctx, r.service.JoinPath(r.addr.Namespace, r.addr.Type, path), token, into)
}

// discover returns the URL of the host's registry: the one that the CLI config declares, or else the host's answer.
func (r *registry) discover(ctx context.Context, token string) (*url.URL, error) {
	base := &url.URL{Scheme: "https", Host: r.addr.Hostname.String(), Path: "/.well-known/terraform.json"}
	var services struct {
		Providers string `json:"providers.v1"`
	}
	declaredURL, isDeclared := r.config.services[r.addr.Hostname]
	services.Providers = declaredURL
	if !isDeclared {
		var err error
		base, err = fetch.JSON(ctx, base, token, &services)
		if err != nil && !errors.Is(err, fetch.ErrNotFound) {
			return nil, err
		}
	}
	if services.Providers == "" {
		return nil, fmt.Errorf("%s offers no provider registry", r.addr.Hostname.ForDisplay())
	}
	return resolveLink(base, "providers.v1", services.Providers)
}

func (r *registry) versions(ctx context.Context) ([]string, error) {
	var list struct {
		Versions []struct{ Version string }
		Warnings []string
	}
	_, err := r.get(ctx, "versions", &list)
	for _, warning := range list.Warnings {
		r.warnf("%s says: %s", r, warning)
	}
	var versions []string
	for _, v := range list.Versions {
		versions = append(versions, v.Version)
	}
	return versions, err
}

func (r *registry) locate(ctx context.Context, version string) (offer, error) {
	var rel release
	var err error
	rel.base, err = r.get(ctx, version+"/download/"+runtime.GOOS+"/"+runtime.GOARCH, &rel)
	if err != nil {
		return offer{}, err
	}
	if len(rel.Protocols) > 0 && !slices.ContainsFunc(rel.Protocols, isSupportedProtocol) {
		return offer{}, fmt.Errorf("version %s speaks plugin protocol %s, not 5 or 6; choose another version",
			version, strings.Join(rel.Protocols, ", "))
	}
	sums, err := r.signedSums(ctx, rel)
	if err != nil {
		return offer{}, err
	}
	o := offer{hashes: []string{"zh:" + strings.ToLower(rel.Shasum)}}
	if sums[rel.Filename] != o.hashes[0] {
		return offer{}, fmt.Errorf("the checksum that %s gives for %s is not the one in the release's SHA256SUMS",
			r, rel.Filename)
	}
	for name, hash := range sums {
		if strings.HasSuffix(name, ".zip") {
			o.pins = append(o.pins, hash)
			o.platforms++
		}
	}
	// A teammate on another platform may use an unpacked mirror, which only an "h1:" checksum can verify. The signed
	// sums have none, so those that the registry lists beside a signed checksum are pinned too.
	for name, pkg := range rel.Packages {
		if name != platform && matchesAny(pkg.Hashes, o.pins) {
			o.pins = append(o.pins, pkg.Hashes...)
		}
	}
	o.url, err = resolveLink(rel.base, "download_url", rel.DownloadURL)
	return o, err
}

func isSupportedProtocol(protocol string) bool {
	major, _, _ := strings.Cut(protocol, ".")
	return major == "5" || major == "6"
}

// signedSums reads the release's SHA256SUMS, as "zh:" checksums by file name.
func (r *registry) signedSums(ctx context.Context, rel release) (map[string]string, error) {
	document, err := rel.file(ctx, "shasums_url", rel.ShasumsURL)
	if err != nil {
		return nil, err
	}
	if err := r.checkSignature(ctx, rel, document); err != nil {
		return nil, err
	}
	sums := map[string]string{}
	for line := range strings.Lines(string(document)) {
		if fields := strings.Fields(line); len(fields) == 2 {
			sums[strings.TrimPrefix(fields[1], "*")] = "zh:" + strings.ToLower(fields[0])
		}
	}
	return sums, nil
}

func (r *registry) checkSignature(ctx context.Context, rel release, document []byte) error {
	if len(rel.SigningKeys.Keys) == 0 {
		// Many providers in the default registry have no key, so OpenTofu accepts that of this one registry.
		if r.addr.Hostname != defaultHost || os.Getenv("OPENTOFU_ENFORCE_GPG_VALIDATION") == "true" {
			return fmt.Errorf("%s lists no key to check the signature of %s", r, rel.Filename)
		}
		r.warnf("the signature was not checked, since the registry lists no key")
		return nil
	}
	signature, err := rel.file(ctx, "shasums_signature_url", rel.SignatureURL)
	if err != nil {
		return err
	}
	var keys openpgp.EntityList
	var unreadable error
	for _, key := range rel.SigningKeys.Keys {
		ring, err := openpgp.ReadArmoredKeyRing(strings.NewReader(key.Armor))
		keys = append(keys, ring...)
		unreadable = errors.Join(unreadable, err)
	}
	_, err = openpgp.CheckDetachedSignature(keys, bytes.NewReader(document), bytes.NewReader(signature), nil)
	expired := errors.Is(err, pgperrors.ErrKeyExpired) || errors.Is(err, pgperrors.ErrSignatureExpired)
	if expired && os.Getenv("OPENTOFU_ENFORCE_GPG_EXPIRATION") != "true" {
		r.warnf("the key or the signature of %s has expired", rel.Filename)
	} else if err != nil {
		return fmt.Errorf("the signature of %s is not valid: %w", rel.Filename, errors.Join(err, unreadable))
	}
	return nil
}

// file downloads a small file of the release. It may be on any host, so the registry's token is not sent.
func (rel release) file(ctx context.Context, name, reference string) ([]byte, error) {
	target, err := resolveLink(rel.base, name, reference)
	if err != nil {
		return nil, err
	}
	data, _, err := fetch.Document(ctx, target, "")
	return data, missingIsFatal(err)
}
