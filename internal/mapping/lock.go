package mapping

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

const (
	lockName   = "trestle.lock"
	lockFormat = 1
	lockRemedy = "restore it from version control"
)

// Lock is trestle.lock: the tokens and shapes that a major version of a package has had. docs/mapping.md describes it.
type Lock struct {
	Format   int  `json:"format"`
	Major    int  `json:"major"`
	Upstream *Pin `json:"upstream,omitempty"`
	// Members are keyed by their place in a mapping, such as resources.shop_cart.
	Members map[string]Locked `json:"members"`
	// Shapes are those of nested objects. They are keyed by a hash, so that each is written once.
	Shapes map[string]string `json:"shapes,omitempty"`
}

// Pin is the one release, with its checksums, that a mapping's source and version constraint were resolved to.
type Pin struct {
	Source     string   `json:"source"`
	Constraint string   `json:"constraint,omitempty"`
	Version    string   `json:"version"`
	Hashes     []string `json:"hashes"`
}

// Locked is what the lock says of one member.
type Locked struct {
	Token        string   `json:"token,omitempty"`
	LegacyTokens []string `json:"legacyTokens,omitempty"`
	Aliases      []string `json:"aliases,omitempty"`
	Shape        string   `json:"shape,omitempty"`
}

func newLock(major int) *Lock {
	return &Lock{Format: lockFormat, Major: major, Members: map[string]Locked{}, Shapes: map[string]string{}}
}

// LoadLock reads a lock file. It returns nil if there is none, or if it is empty.
func LoadLock(path string) (*Lock, error) {
	text, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return parseLock(path, text)
}

// ParseLock reads the contents of a lock file. For an empty one it returns nil.
func ParseLock(filename string, content []byte) (*Lock, error) {
	text, err := decodeText(filename, content)
	if err != nil {
		return nil, err
	}
	return parseLock(filename, text)
}

func parseLock(filename string, text []byte) (*Lock, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, nil
	}
	lock := Lock{Major: -1} // 0 is a major version, so it cannot stand for a missing one.
	err := parseJSON(filename, text, &lock)
	switch {
	case lock.Format > lockFormat: // This comes first, because a newer format need not fit these types.
		return nil, newerFormat(filename, lock.Format)
	case err != nil:
		return nil, fmt.Errorf("%w: %s", err, lockRemedy)
	case lock.Format < 1 || lock.Major < 0 || lock.Members == nil:
		return nil, fmt.Errorf("%s: is not a lock file: %s", filename, lockRemedy)
	case lock.Upstream != nil && (lock.Upstream.Version == "" || len(lock.Upstream.Hashes) == 0):
		return nil, fmt.Errorf("%s: upstream lacks its version or its hashes: %s", filename, lockRemedy)
	}
	for _, key := range slices.Sorted(maps.Keys(lock.Members)) {
		m := lock.Members[key]
		for _, token := range slices.Concat([]string{m.Token}, m.LegacyTokens, m.Aliases) {
			if token != "" && strings.Count(token, ":") != 2 {
				return nil, fmt.Errorf("%s: %s: %q is not a token: %s", filename, key, token, lockRemedy)
			}
		}
	}
	return &lock, nil
}

// parseJSON is json.Unmarshal with the file and the line in its errors.
func parseJSON(filename string, text []byte, into any) error {
	err := json.Unmarshal(text, into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: %w", filename, disk.LineAt(text, syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		line := disk.LineAt(text, mismatch.Offset)
		return fmt.Errorf("%s:%d: %s is out of place here", filename, line, mismatch.Value)
	}
	return err
}

// Bytes returns the text of the lock file.
func (l *Lock) Bytes() []byte {
	text, _ := json.MarshalIndent(l, "", "  ")
	return append(text, '\n')
}

func lockKey(class upstream.Class, name string) string {
	return strings.TrimSuffix(sections[class]+"."+name, ".")
}

func (p *Package) major() int {
	text, _, _ := strings.Cut(strings.TrimPrefix(p.Version, "v"), ".")
	major, _ := strconv.Atoi(text)
	return major
}

// lockBinds reports whether the package must keep the tokens and shapes in its lock. A lock made at 2.3.0 binds 2.4.0,
// and also an earlier version such as the 0.0.0 of a development build, but not 3.0.0.
func (p *Package) lockBinds() bool { return p.Lock != nil && p.major() <= p.Lock.Major }

// locked returns what the lock asks of a member. While the lock binds, each token that it records is still served.
// In a new major version they become mere aliases, and the shape is free to change.
func (p *Package) locked(key string) Locked {
	if p.Lock == nil {
		return Locked{}
	}
	recorded := p.Lock.Members[key]
	asked := Locked{Aliases: slices.Clone(recorded.Aliases)}
	for _, token := range slices.Concat(recorded.LegacyTokens, []string{recorded.Token}) {
		switch {
		case token == "":
		case p.lockBinds() && strings.HasPrefix(token, p.Name+":"): // A package can serve only tokens with its name.
			asked.LegacyTokens = append(asked.LegacyTokens, token)
		default:
			asked.Aliases = append(asked.Aliases, token)
		}
	}
	if p.lockBinds() {
		asked.Shape = recorded.Shape
	}
	return asked
}

// NewLock records the package as it is now, and keeps what the old lock says of members that are gone.
func (p *Package) NewLock() (*Lock, error) {
	if p.Lock == nil && cmp.Or(p.Version, "0.0.0") == "0.0.0" {
		return nil, errors.New("a lock holds for one major version, and the package has no version: " +
			"add version: X.Y.Z to the mapping")
	}
	return p.record()
}

// BindingLock returns a lock with only the members that would have other tokens or shapes without it, or nil if the
// package has no lock. Those are usually few, which keeps the parameter value in SDKs and stacks small.
func (p *Package) BindingLock() (*Lock, error) {
	if p.Lock == nil {
		return nil, nil
	}
	file := *p.File
	file.Lock = nil
	unlocked, err := New(&file, p.catalog)
	if err != nil {
		return nil, err
	}
	withoutLock, err := unlocked.record()
	if err != nil {
		return nil, err
	}
	withLock, err := p.record()
	if err != nil {
		return nil, err
	}
	binding := newLock(p.Lock.Major)
	for key := range p.Lock.Members {
		member, exists := withoutLock.Members[key]
		if exists && !reflect.DeepEqual(member, withLock.Members[key]) {
			binding.copyMember(key, p.Lock)
		}
	}
	return binding, nil
}

func (p *Package) record() (*Lock, error) {
	w := lockWriter{Lock: newLock(p.major()), shapeIDs: map[*Object]string{}}
	w.Upstream = p.Pin
	for _, e := range append([]*Entry{&p.config}, p.Entries...) {
		m, err := p.Member(e)
		if err != nil {
			return nil, err
		}
		w.Members[lockKey(e.Class, e.Key())] = w.member(m)
	}
	if p.lockBinds() {
		w.Major = p.Lock.Major
		for key := range p.Lock.Members {
			if _, exists := w.Members[key]; !exists {
				w.copyMember(key, p.Lock)
			}
		}
	}
	return w.Lock, nil
}

func (w *lockWriter) member(m *Member) Locked {
	locked := Locked{LegacyTokens: m.LegacyTokens}
	locked.Aliases = slices.DeleteFunc(slices.Clone(m.Aliases), func(token string) bool {
		return slices.Contains(m.LegacyTokens, token)
	})
	if m.Class != upstream.Config {
		locked.Token = m.Token
	}
	// A provider cannot limit a function's list to one item, so a new release cannot flatten one.
	if m.Class != upstream.Function {
		locked.Shape = w.encodeShape(m.Object)
	}
	return locked
}
