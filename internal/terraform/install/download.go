package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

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
	lock := flock.New(target + ".lock")
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return "", fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	if found, ok := s.cached(version, o.hashes); ok {
		return found.dir, nil // The process that held the lock has installed it.
	}

	work := target + ".partial"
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
	if hash, _ := s.config.hashFolder(target); hash == r.Contents {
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

// fetchAndVerify unpacks o into dir and checks its checksums. If o must be downloaded, the zip is saved as archive.
func (s search) fetchAndVerify(ctx context.Context, o offer, archive, dir string) (receipt, error) {
	origin := o.file
	if o.url == nil {
		archive = o.file
	} else {
		origin = fetch.Display(o.url)
		progress := fetch.Progress{Name: s.addr.ForDisplay(), To: s.Progress}
		if err := fetch.File(ctx, o.url, archive, progress); err != nil {
			return receipt{}, missingIsFatal(err)
		}
	}
	archiveHash, err := hashArchive(archive)
	if err != nil {
		return receipt{}, err
	}
	contentHashes, err := unpack(archive, dir)
	if err != nil {
		return receipt{}, fmt.Errorf("unpacking %s: %w", origin, err)
	}
	got := append([]string{archiveHash}, contentHashes...)
	if !matchesAny(got, o.hashes) {
		return receipt{}, fmt.Errorf("the package at %s has the checksum %s, but its source promised %s",
			origin, archiveHash, o.hashes[0])
	}
	if _, err := executable(dir, s.addr.Type); err != nil {
		return receipt{}, fmt.Errorf("the package at %s has no file named %s%s", origin, binaryPrefix, s.addr.Type)
	}
	r := receipt{Contents: contentHashes[0], Archive: archiveHash}
	if o.platforms > 1 {
		r.Pins = append([]string{r.Contents}, o.pins...)
	}
	return r, s.checkPins(origin, got...)
}
