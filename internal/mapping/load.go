package mapping

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/disk"
)

const (
	fileFormat = 1
	maxErrors  = 20
	// maxSize bounds a mapping, before and after its aliases are expanded, and a lock.
	maxSize = 8 << 20
)

// Load reads a mapping file, and the lock file and the derived file beside it if they are there.
func Load(path string) (*File, error) {
	file, err := LoadOwn(path)
	if err != nil {
		return nil, err
	}
	file.Lock, err = LoadLock(LockPath(path))
	if err != nil {
		return nil, err
	}
	derived, err := LoadDerived(DerivedPath(path))
	if err != nil {
		return nil, err
	}
	file.LayOver(derived)
	return file, nil
}

// LoadOwn reads a mapping file alone.
func LoadOwn(path string) (*File, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	return parseMapping(path, text)
}

// Parse reads the contents of a mapping file and of its lock file, which may be empty.
// It finds the mistakes that show without the provider; [Package.Check] finds the rest.
func Parse(filename string, content, lock []byte) (*File, error) {
	text, err := decodeText(filename, content)
	if err != nil {
		return nil, err
	}
	file, err := parseMapping(filename, text)
	if err != nil {
		return nil, err
	}
	file.Lock, err = ParseLock(LockPath(filename), lock)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// LockPath returns the place of a mapping's lock file.
func LockPath(mapping string) string { return filepath.Join(filepath.Dir(mapping), lockName) }

func readText(path string) ([]byte, error) {
	text, err := disk.ReadText(path, maxSize)
	return text, explainSize(path, err)
}

func decodeText(filename string, content []byte) ([]byte, error) {
	text, err := disk.DecodeText(filename, bytes.NewReader(content), maxSize)
	return text, explainSize(filename, err)
}

// explainSize words the error for a file that is too large like the other errors about a mapping.
func explainSize(filename string, err error) error {
	if errors.Is(err, disk.ErrTooLarge) {
		return fmt.Errorf("%s: is larger than %d MiB", filename, maxSize>>20)
	}
	return err
}

func parseMapping(filename string, text []byte) (*File, error) {
	file, _, err := parseTree(filename, text)
	return file, err
}

// parseTree returns a mapping, and the JSON tree from which it was filled.
func parseTree(filename string, text []byte) (*File, map[string]any, error) {
	lines := map[string]int{}
	file := &File{filename: filename, lines: func() map[string]int { return lines }, zeros: map[string]bool{}}
	root, err := parseYAML(filename, text)
	if err != nil || root == nil {
		return file, nil, err
	}
	lines[lineKey(nil)] = root.Line
	d := decoder{report: report{file: file}, lines: lines}
	tree, _ := d.value(root, reflect.TypeFor[File](), "", nil).(map[string]any)
	if err := d.err(); err != nil {
		return nil, nil, err
	}
	treeJSON, _ := json.Marshal(tree) // The decoder makes only what JSON holds.
	if err := json.Unmarshal(treeJSON, file); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", filename, err)
	}
	if file.Upstream != nil && !file.Upstream.isValid() {
		const want = "takes either a source, with a version if you like, or a path"
		return nil, nil, file.Mistake([]string{"upstream"}, want)
	}
	return file, tree, nil
}

func (u *Upstream) isValid() bool {
	if u.Path != "" {
		return u.Source == "" && u.Version == ""
	}
	return u.Source != ""
}

// Mistake returns an error about the entry with this path of keys, as in "trestle.yaml:2: upstream.path: ...".
func (f *File) Mistake(path []string, format string, args ...any) error {
	message := fmt.Sprintf(format, args...)
	if keys := strings.Join(path, "."); keys != "" {
		message = keys + ": " + message
	}
	return errors.New(f.position(path) + message)
}

// position returns "file:line: ", or nothing for an entry that came from a flag or from Go code.
func (f *File) position(path []string) string {
	if f.lines == nil {
		return ""
	}
	if line, inFile := f.lines()[lineKey(path)]; inFile {
		return fmt.Sprintf("%s:%d: ", f.filename, line)
	}
	return ""
}

func lineKey(path []string) string { return strings.Join(path, "\x00") }

// with returns a longer path, and leaves the one that it was given as it is.
func with(path []string, keys ...string) []string {
	return append(slices.Clip(path), keys...)
}

// report gathers the mistakes in a file. It stops at maxErrors, since nobody would read more.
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
	if !r.file.isDerived(path) {
		r.add(r.file.Mistake(path, format, args...))
	}
}

// suggest is [Suggest], but skips that slow search when the report is full and would drop the mistake anyway.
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
