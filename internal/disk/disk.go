// Package disk reads text files however they were saved, and writes files whole or not at all.
package disk

import (
	"bufio"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace puts a file at path in one step, so that a reader never sees a part of it. It does not open what is there
// already, which in a shared folder may be another user's link. It does not wait for the bytes to reach the disk.
func Replace(path string, mode fs.FileMode, parts ...[]byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	w := bufio.NewWriterSize(file, 64<<10)
	for _, part := range parts {
		_, _ = w.Write(part) // Flush reports the error.
	}
	err = errors.Join(w.Flush(), file.Chmod(mode), file.Close())
	if err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// Create writes a new file, and the folders above it. It fails if there is one already.
func Create(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	err = errors.Join(err, file.Close())
	if err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
