package install

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Stamp fingerprints a file, or all files under a folder, without reading them. The result is fit
// for a file name, and changes when the bytes do, even if size and modification time are put back.
func Stamp(path string) (string, error) {
	root, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := os.Stat(file)
		if err != nil {
			return err
		}
		id, err := fileIdentity(file)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(sum, "%q %d %d %s\n", file, info.Size(), info.ModTime().UnixNano(), id)
		return err
	})
	if err != nil {
		return "", err
	}
	return hex.EncodeToString(sum.Sum(nil)[:16]), nil
}
