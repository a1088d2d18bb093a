package install

import (
	"archive/zip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/readahead"
	"golang.org/x/mod/sumdb/dirhash"
	"golang.org/x/sync/errgroup"
)

const (
	maxUnpackedSize = 4 << 30
	maxEntries      = 10_000
)

// archive is a provider's zip. It stays open from its check to its unpacking, so both see the same file.
type archive struct {
	file *os.File
	hash string // the "zh:" checksum
}

func openArchive(path string) (archive, error) {
	file, err := os.Open(path)
	if err != nil {
		return archive{}, err
	}
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return archive{}, errors.Join(err, file.Close())
	}
	return archive{file: file, hash: fmt.Sprintf("zh:%x", sum.Sum(nil))}, nil
}

// hashArchive gives the "zh:" checksum of a zip.
func hashArchive(path string) (string, error) {
	a, err := openArchive(path)
	if err != nil {
		return "", err
	}
	return a.hash, a.file.Close()
}

// entries lists the zip's files by their paths once unpacked, and all its entries by their names as written.
func (a archive) entries() (files, all map[string]*zip.File, err error) {
	info, err := a.file.Stat()
	if err != nil {
		return nil, nil, err
	}
	reader, err := zip.NewReader(a.file, info.Size())
	if err != nil {
		return nil, nil, err
	}
	// Inflating is most of an install's work, and this takes less time over it than the standard library.
	reader.RegisterDecompressor(zip.Deflate, flate.NewReader)
	if err := checkEntries(reader.File); err != nil {
		return nil, nil, err
	}
	files, all = map[string]*zip.File{}, map[string]*zip.File{}
	for _, entry := range reader.File {
		all[entry.Name] = entry
		if entry.Mode().IsDir() {
			continue
		}
		name := path.Clean(filepath.ToSlash(entry.Name))
		if files[name] != nil {
			return nil, nil, fmt.Errorf("it has two entries for %q", name)
		}
		files[name] = entry
	}
	return files, all, nil
}

// contentHashes returns the "h1:" checksums that stand for the zip. It reads all the contents, and writes nothing.
func (a archive) contentHashes() ([]string, error) {
	files, all, err := a.entries()
	if err != nil {
		return nil, err
	}
	read := func(_ string, entry *zip.File) (io.ReadCloser, error) { return entry.Open() }
	unpacked, err := hashEntries(files, read)
	if err != nil || len(all) == len(files) {
		return []string{unpacked}, err
	}
	// A mirror computes the checksum from the zip, where entries for folders count too, so it states another one.
	packed, err := hashEntries(all, read)
	return []string{unpacked, packed}, err
}

// unpack extracts the zip into the new folder dir, and returns that folder's "h1:" checksum.
// Each file is hashed while it is written, so none is read twice.
func (a archive) unpack(dir string) (string, error) {
	files, _, err := a.entries()
	if err != nil {
		return "", err
	}
	return hashEntries(files, func(name string, entry *zip.File) (io.ReadCloser, error) {
		extracted, toHash := io.Pipe()
		go func() { toHash.CloseWithError(extract(entry, filepath.Join(dir, name), toHash)) }()
		return extracted, nil
	})
}

func hashEntries(entries map[string]*zip.File, open func(string, *zip.File) (io.ReadCloser, error)) (string, error) {
	return dirhash.Hash1(slices.Collect(maps.Keys(entries)), func(name string) (io.ReadCloser, error) {
		return open(name, entries[name])
	})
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

// extract writes an entry's contents to a new file at path, and to copied.
func extract(entry *zip.File, path string, copied io.Writer) error {
	mode := fs.FileMode(0o644)
	if entry.Mode()&0o111 != 0 || strings.HasPrefix(entry.Name, binaryPrefix) { // A zip from Windows has no modes.
		mode = 0o755
	}
	contents, err := entry.Open()
	if err != nil {
		return err
	}
	defer contents.Close()
	// One core inflates the next part while another writes and hashes this one.
	ahead := readahead.NewReader(contents)
	defer ahead.Close()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	return errors.Join(writeDurably(file, io.TeeReader(ahead, copied)), file.Close())
}

// flushSize is how much is written before the disk is asked to take it.
const flushSize = 32 << 20

// writeDurably returns once the contents are on the disk. The package is not hashed again after this, so a power cut
// must not leave it half written. The disk takes each part while the next one is being unpacked.
func writeDurably(file *os.File, contents io.Reader) error {
	var flushes errgroup.Group
	for {
		_, err := io.CopyN(file, contents, flushSize)
		flushes.Go(file.Sync)
		if errors.Is(err, io.EOF) {
			return flushes.Wait()
		}
		if err != nil {
			return errors.Join(err, flushes.Wait())
		}
	}
}
