package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/terraform/install/fetch"
)

// installFrom makes the package that src offers ready to run. One that is unpacked already is not copied.
func (s search) installFrom(ctx context.Context, src source, version string) (installed, error) {
	o, err := src.locate(ctx, version)
	if err != nil {
		return installed{}, err
	}
	found := installed{dir: o.dir, version: version}
	if o.dir != "" {
		err = s.checkFolder(o.dir)
	} else {
		found.dir, err = s.installArchive(ctx, version, o)
	}
	if err != nil {
		return installed{}, err
	}
	found.pins, err = s.pinsOf(found.dir, o)
	return found, err
}

// pinsOf returns the checksums to pin, if the request asks for them: those that the source knows, and that of dir.
func (s search) pinsOf(dir string, o offer) ([]string, error) {
	if !s.Pin {
		return nil, nil
	}
	if o.platforms < 2 {
		s.warnf("only the checksum for %s could be pinned, so other platforms will refuse this provider", platform)
	}
	hash, err := s.config.hashFolder(dir)
	return append(o.pins, hash), err
}

// installArchive puts a zip's contents in the cache. They appear there in one rename, after every
// check, so a process that is killed leaves nothing that could be run.
func (s search) installArchive(ctx context.Context, version string, o offer) (string, error) {
	if found, ok := s.cached(version, o.hashes); ok {
		return found.dir, nil
	}
	target := filepath.Join(s.config.caches[0].folder(s.addr), version, platform)
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return "", err
	}
	unlock, err := lockPackage(ctx, target)
	if err != nil {
		return "", err
	}
	defer unlock()
	if found, ok := s.cached(version, o.hashes); ok {
		return found.dir, nil // The process that held the lock has installed it.
	}

	// Trestle 0.1.0 takes another kind of lock, and may be at work in target + ".partial" at this moment.
	work := target + ".work.partial"
	if err := errors.Join(os.RemoveAll(work), os.Mkdir(work, 0o755)); err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	contents := filepath.Join(work, "contents")
	r, err := s.fetchAndVerify(ctx, o, filepath.Join(work, "archive.zip"), contents)
	if err != nil {
		return "", err
	}
	if err := writeRecord(s.receiptPath(version), r); err != nil {
		return "", err
	}
	// OpenTofu may have put the same files into a shared cache, and may be running them, so they are not replaced.
	if hash, _ := s.config.hashFolder(target); hash == r.Contents && s.makeRunnable(target) == nil {
		return target, nil
	}
	if err := errors.Join(os.RemoveAll(target), os.Rename(contents, target)); err != nil {
		return "", err
	}
	stamp, err := Stamp(target)
	if err != nil {
		return "", err
	}
	s.config.rememberHash(stamp, r.Contents)
	return target, nil
}

// fetchAndVerify checks o's checksums, and then unpacks it into dir. If o must be downloaded, it is saved at zipPath.
func (s search) fetchAndVerify(ctx context.Context, o offer, zipPath, dir string) (receipt, error) {
	origin := o.file
	if o.url == nil {
		zipPath = o.file
	} else {
		origin = fetch.Display(o.url)
		progress := fetch.Progress{Name: s.addr.ForDisplay(), To: s.Progress}
		if err := fetch.File(ctx, o.url, zipPath, progress); err != nil {
			return receipt{}, missingIsFatal(err)
		}
	}
	a, err := openArchive(zipPath)
	if err != nil {
		return receipt{}, err
	}
	defer a.file.Close()
	if err := s.verify(a, o, origin); err != nil {
		return receipt{}, err
	}
	r := receipt{Archive: a.hash}
	r.Contents, err = a.unpack(dir)
	if err != nil {
		return receipt{}, fmt.Errorf("unpacking %s: %w", origin, err)
	}
	if _, err := executable(dir, s.addr.Type); err != nil {
		return receipt{}, fmt.Errorf("the package at %s has no file named %s%s", origin, binaryPrefix, s.addr.Type)
	}
	if o.platforms > 1 {
		r.Pins = append([]string{r.Contents}, o.pins...)
	}
	return r, nil
}

// verify compares a zip with the checksums that its source states, and with those that are pinned.
func (s search) verify(a archive, o offer, origin string) error {
	got := []string{a.hash}
	// The zip's own checksum mostly settles it. Otherwise the contents are read, if any checksum is for those.
	needsContents := func(wanted []string) bool {
		isOfContents := func(hash string) bool { return strings.HasPrefix(hash, "h1:") }
		return !matchesAny(got, wanted) && slices.ContainsFunc(wanted, isOfContents)
	}
	// A zip that its source's checksums have refused already is not read for the sake of the pins.
	if needsContents(o.hashes) || (matchesAny(got, o.hashes) && needsContents(s.Hashes)) {
		contents, err := a.contentHashes()
		if err != nil {
			return fmt.Errorf("reading %s: %w", origin, err)
		}
		got = append(got, contents...)
	}
	if !matchesAny(got, o.hashes) {
		return fmt.Errorf("the package at %s has the checksum %s, but its source promised %s",
			origin, a.hash, o.hashes[0])
	}
	return s.checkPins(origin, got...)
}
