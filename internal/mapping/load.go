package mapping

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
)

const (
	fileFormat = 1
	maxSize    = 8 << 20 // of a mapping, with its aliases expanded too, and of a lock
	maxErrors  = 20
)

// Load reads a mapping file, and the lock file beside it if there is one.
func Load(path string) (*File, error) {
	text, err := readBounded(path)
	if err != nil {
		return nil, err
	}
	lock, err := readBounded(LockPath(path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return Parse(path, text, lock)
}

// LockPath returns the place of a mapping's lock file.
func LockPath(mapping string) string { return filepath.Join(filepath.Dir(mapping), lockName) }

// readBounded reads just enough of a file to tell that it is too large.
func readBounded(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxSize+1))
}

// Parse reads the text of a mapping file and of its lock file, which may be empty.
// It finds the mistakes that show without the provider; [Package.Check] finds the rest.
func Parse(filename string, text, lock []byte) (*File, error) {
	file := &File{filename: filename, lines: map[string]int{}}
	root, err := parseYAML(filename, text)
	if err != nil {
		return nil, err
	}
	if root != nil {
		file.lines[lineKey(nil)] = root.Line
		d := decoder{report: report{file: file}}
		tree := d.value(root, reflect.TypeFor[File](), "", nil)
		if err := d.err(); err != nil {
			return nil, err
		}
		text, _ = json.Marshal(tree)
		if err := json.Unmarshal(text, file); err != nil {
			return nil, fmt.Errorf("%s: %w", filename, err)
		}
	}
	if u := file.Upstream; u != nil && ((u.Source == "") == (u.Path == "") || u.Path != "" && u.Version != "") {
		return nil, file.Mistake([]string{"upstream"}, "takes either a source, with a version if you like, or a path")
	}
	if file.Lock, err = ParseLock(LockPath(filename), lock); err != nil {
		return nil, err
	}
	return file, nil
}

// Mistake returns an error about the entry with this path of keys.
func (f *File) Mistake(path []string, format string, args ...any) error {
	return errors.New(f.position(path) + strings.TrimPrefix(strings.Join(path, ".")+": ", ": ") + fmt.Sprintf(format, args...))
}

// position returns "file:line: ", or nothing for an entry that did not come from the file.
func (f *File) position(path []string) string {
	if line, ok := f.lines[lineKey(path)]; ok {
		return fmt.Sprintf("%s:%d: ", f.filename, line)
	}
	return ""
}

func lineKey(path []string) string { return strings.Join(path, "\x00") }

func with(path []string, keys ...string) []string {
	return append(path[:len(path):len(path)], keys...)
}

// report gathers the mistakes in a file, as many as a person would read.
type report struct {
	file *File
	errs []error
}

func (r *report) full() bool { return len(r.errs) >= maxErrors }

func (r *report) add(err error) {
	if err != nil && !r.full() {
		r.errs = append(r.errs, err)
	}
}

func (r *report) fail(path []string, format string, args ...any) {
	r.add(r.file.Mistake(path, format, args...))
}

// suggest spares the search for near names once nobody would see them.
func (r *report) suggest(name string, candidates []string) string {
	if r.full() {
		return ""
	}
	return Suggest(name, candidates)
}

func (r *report) err() error {
	if r.full() {
		return errors.Join(append(r.errs, errors.New("there may be more mistakes after these"))...)
	}
	return errors.Join(r.errs...)
}
