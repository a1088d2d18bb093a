package source

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/install"
	"github.com/trestle-dev/trestle/internal/version"
)

// minIndexed is the size from which a mapping's index is cached. A smaller mapping is parsed in a few milliseconds.
const minIndexed = 32 << 10

// ParseCompiled reads the mapping and the lock that a compiled provider holds. The provider reads the same text at
// every start, so the index of a large mapping is kept in Trestle's cache, beside the providers' schemas.
func ParseCompiled(filename string, content, lock []byte) (*mapping.File, error) {
	dir, err := schemasDir()
	if err != nil || len(content) < minIndexed {
		return mapping.Parse(filename, content, lock)
	}
	name := fmt.Sprintf("mapping-%s-%s-%x", mapping.IndexFormat, version.Version, sha256.Sum256(content))
	path := filepath.Join(dir, name)
	index, isIntact := readIndex(path)
	if !isIntact {
		index, err = mapping.Index(filename, content)
		if err != nil {
			return nil, err
		}
		writeIndex(path, index)
	}
	return mapping.ParseIndexed(filename, content, index, lock)
}

func schemasDir() (string, error) {
	dir, err := install.CacheDir()
	return filepath.Join(dir, "schemas"), err
}

// readIndex reads what writeIndex wrote: a checksum, and then the index.
func readIndex(path string) (index []byte, isIntact bool) {
	stored, err := os.ReadFile(path)
	if err != nil || len(stored) < sha256.Size {
		return nil, false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // `trestle cache prune` goes by the time of last use.
	index = stored[sha256.Size:]
	checksum := sha256.Sum256(index)
	return index, bytes.HasPrefix(stored, checksum[:])
}

// writeIndex reports no error. If it fails, the next start parses the mapping again.
func writeIndex(path string, index []byte) {
	checksum := sha256.Sum256(index)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		_ = disk.Replace(path, 0o600, checksum[:], index)
	}
}
