package notes

import (
	"errors"
	"io/fs"
	"os"
)

// A folder is the provider's whole "cloud". No file name can lead out of it.
type folder string

// in runs do on the folder, making it first if need be.
func (f folder) in(do func(*os.Root) error) error {
	if err := os.MkdirAll(string(f), 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return err
	}
	defer root.Close()
	return do(root)
}

// create refuses to take over a file that is already there.
func (f folder) create(name, content string) error {
	return f.in(func(root *os.Root) error {
		file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err != nil {
			return err
		}
		_, err = file.WriteString(content)
		return errors.Join(err, file.Close())
	})
}

func (f folder) write(name, content string) error {
	return f.in(func(root *os.Root) error { return root.WriteFile(name, []byte(content), 0o644) })
}

func (f folder) read(name string) (string, error) {
	var content []byte
	err := f.in(func(root *os.Root) (err error) {
		content, err = root.ReadFile(name)
		return err
	})
	return string(content), err
}

// remove counts a file that has already gone as removed.
func (f folder) remove(name string) error {
	err := f.in(func(root *os.Root) error { return root.Remove(name) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
