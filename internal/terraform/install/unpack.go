package install

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/sumdb/dirhash"
)

const (
	maxUnpackedSize = 4 << 30
	maxEntries      = 10_000
)

// unpack extracts a zip into the new folder dir, and returns the "h1:" checksums that stand for it.
func unpack(archive, dir string) ([]string, error) {
	reader, err := zip.OpenReader(archive)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	if err := checkEntries(reader.File); err != nil {
		return nil, err
	}
	hasFolders := false
	for _, entry := range reader.File {
		if entry.Mode().IsDir() {
			hasFolders = true
		} else if err := extract(entry, filepath.Join(dir, entry.Name)); err != nil {
			return nil, err
		}
	}
	hash, err := dirhash.HashDir(dir, "", dirhash.Hash1)
	if err != nil || !hasFolders {
		return []string{hash}, err
	}
	// Computed from the zip, as a mirror does it, the checksum also counts entries for folders.
	packed, err := dirhash.HashZip(archive, dirhash.Hash1)
	return []string{hash, packed}, err
}

// checkEntries can rely on declared sizes, because archive/zip fails a file that outgrows its own.
func checkEntries(entries []*zip.File) error {
	if len(entries) == 0 || len(entries) > maxEntries {
		return fmt.Errorf("it has %d entries; want from 1 to %d", len(entries), maxEntries)
	}
	var room uint64 = maxUnpackedSize
	for _, entry := range entries {
		switch {
		case !filepath.IsLocal(entry.Name):
			return fmt.Errorf("the entry %q points outside the package", entry.Name)
		case !entry.Mode().IsRegular() && !entry.Mode().IsDir():
			return fmt.Errorf("the entry %q is a link or a device", entry.Name)
		case entry.UncompressedSize64 > room:
			return fmt.Errorf("its contents are larger than the limit of %d GiB", maxUnpackedSize>>30)
		}
		room -= entry.UncompressedSize64
	}
	return nil
}

func extract(entry *zip.File, path string) error {
	mode := fs.FileMode(0o644)
	if entry.Mode()&0o111 != 0 || strings.HasPrefix(entry.Name, binaryPrefix) { // zips from Windows have no modes
		mode = 0o755
	}
	contents, err := entry.Open()
	if err != nil {
		return err
	}
	defer contents.Close()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, contents)
	// The checksum is remembered from now on, so the bytes must outlast a power cut.
	return errors.Join(err, file.Sync(), file.Close())
}
