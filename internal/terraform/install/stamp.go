package install

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/djherbis/times"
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
		// Given a name, the times library needs write access on Windows. Given an open file, it does not.
		opened, err := os.Open(file)
		if err != nil {
			return err
		}
		defer opened.Close()
		info, statErr := opened.Stat()
		at, err := times.StatFile(opened)
		if err := cmp.Or(statErr, err); err != nil {
			return err
		}
		// A program can put the modification time back, but not the change time.
		modified, changed := at.ModTime().UnixNano(), at.ChangeTime().UnixNano()
		_, err = fmt.Fprintf(sum, "%q %d %d %d\n", file, info.Size(), modified, changed)
		return err
	})
	if err != nil {
		return "", err
	}
	return hex.EncodeToString(sum.Sum(nil)[:16]), nil
}
