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
	// A mirror computes the checksum from the zip, where entries for folders count too, so it states another one.
	packed, err := dirhash.HashZip(archive, dirhash.Hash1)
	return []string{hash, packed}, err
}

// checkEntries refuses a zip that is too large, or that would write outside its folder.
// It can trust the declared sizes, because archive/zip fails to read a file that is larger than declared.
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
	if entry.Mode()&0o111 != 0 || strings.HasPrefix(entry.Name, binaryPrefix) { // A zip from Windows has no modes.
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
	// The package is not hashed again after this, so a power cut must not leave it half written.
	return errors.Join(err, file.Sync(), file.Close())
}
