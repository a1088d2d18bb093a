package install

import (
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/mod/sumdb/dirhash"
)

// matchesAny reports whether one of a package's checksums is among those wanted.
// If no checksum is wanted, as when a provider is first added, every package matches.
func matchesAny(got, wanted []string) bool {
	return len(wanted) == 0 || slices.ContainsFunc(got, func(hash string) bool {
		return hash != "" && slices.Contains(wanted, hash)
	})
}

// checkPins refuses a package that has none of the pinned checksums.
func (s search) checkPins(origin string, got ...string) error {
	if matchesAny(got, s.Hashes) {
		return nil
	}
	return fmt.Errorf("the package at %s (%s) matches none of the checksums pinned for it. "+
		"Either its bytes have changed, or the pins do not cover it in this form on %s. "+
		"If you trust it, delete the package's folder in sdks, and `upstream` from trestle.lock if you have one; "+
		"then run `pulumi install` or `trestle lock` again. That also upgrades, unless you ask for an exact version",
		origin, got[0], platform)
}

func (s search) checkFolder(dir string) error {
	if len(s.Hashes) == 0 {
		return nil
	}
	hash, err := s.config.hashFolder(dir)
	if err != nil {
		return err
	}
	return s.checkPins(dir, hash)
}

// hashFolder gives the "h1:" checksum of an unpacked package. A large one takes seconds to read, so the
// result is remembered under the folder's stamp.
func (c *config) hashFolder(dir string) (string, error) {
	stamp, err := Stamp(dir)
	if err != nil {
		return "", err
	}
	var hash string
	if readRecord(filepath.Join(c.cacheDir, checksumsFolder, stamp), &hash) {
		return hash, nil
	}
	dir, err = filepath.EvalSymlinks(dir)
	if err != nil {
		return "", err
	}
	hash, err = dirhash.HashDir(dir, "", dirhash.Hash1)
	if err != nil {
		return "", err
	}
	// If the folder changed while it was read, this hash is wrong. That does no harm: the folder has a new stamp too.
	c.rememberHash(stamp, hash)
	return hash, nil
}

func (c *config) rememberHash(stamp, hash string) {
	// If the cache is read-only, the next run just hashes the folder again.
	_ = writeRecord(filepath.Join(c.cacheDir, checksumsFolder, stamp), hash)
}
