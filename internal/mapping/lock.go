package mapping

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

const (
	lockName   = "trestle.lock"
	lockFormat = 1
	lockRemedy = "restore it from version control"
)

// Lock is trestle.lock: the tokens and shapes that a major version of a package has had. docs/mapping.md describes it.
type Lock struct {
	Format   int               `json:"format"`
	Major    int               `json:"major"`
	Upstream *Pin              `json:"upstream,omitempty"`
	Members  map[string]Locked `json:"members"`          // by their place in a mapping, such as resources.shop_cart
	Shapes   map[string]string `json:"shapes,omitempty"` // of nested objects, by a hash, so that each is written once
}

// Pin is the release that a mapping's source and version constraint were found to mean.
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

// ParseLock reads a lock file. For an empty one it returns nil.
func ParseLock(filename string, text []byte) (*Lock, error) {
	lock := Lock{Major: -1}
	if len(text) > maxSize {
		return nil, fmt.Errorf("%s: is larger than %d MiB", filename, maxSize>>20)
	}
	switch empty, err := parseJSON(filename, text, &lock); {
	case empty:
		return nil, nil
	case lock.Format > lockFormat:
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

func parseJSON(filename string, text []byte, into any) (empty bool, err error) {
	text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if len(bytes.TrimSpace(text)) == 0 {
		return true, nil
	}
	err = json.Unmarshal(text, into)
	line := func(offset int64) int { return 1 + bytes.Count(text[:max(offset-1, 0)], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("%s:%d: %w", filename, line(syntax.Offset), err)
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s:%d: %s is out of place here", filename, line(mismatch.Offset), mismatch.Value)
	}
	return false, err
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

// holds reports whether the lock binds this version. It binds an earlier one too, such as a build without a version.
func (p *Package) holds() bool { return p.Lock != nil && p.major() <= p.Lock.Major }

// locked returns what the lock asks of a member. A new major version leaves only aliases.
func (p *Package) locked(key string) (l Locked) {
	if p.Lock == nil {
		return l
	}
	was := p.Lock.Members[key]
	l.Aliases = slices.Clone(was.Aliases)
	for _, token := range slices.Concat(was.LegacyTokens, []string{was.Token}) {
		switch {
		case token == "":
		case p.holds() && strings.HasPrefix(token, p.Name+":"):
			l.LegacyTokens = append(l.LegacyTokens, token)
		default:
			l.Aliases = append(l.Aliases, token)
		}
	}
	if p.holds() {
		l.Shape = was.Shape
	}
	return l
}

// NewLock records the package as it is now, and keeps what the old lock says of members that are gone.
func (p *Package) NewLock() (*Lock, error) {
	if p.Lock == nil && cmp.Or(p.Version, "0.0.0") == "0.0.0" {
		return nil, errors.New("a lock holds for one major version, and the package has no version: add version: X.Y.Z to the mapping")
	}
	return p.record()
}

// BindingLock returns the part of the lock that makes a difference to this upstream, or nil. Of most locks that is little.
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
	free, freeErr := unlocked.record()
	bound, err := p.record()
	if err := cmp.Or(freeErr, err); err != nil {
		return nil, err
	}
	part := newLock(p.Lock.Major)
	for key := range p.Lock.Members {
		if _, present := free.Members[key]; present && !reflect.DeepEqual(free.Members[key], bound.Members[key]) {
			part.copyMember(key, p.Lock)
		}
	}
	return part, nil
}

func (p *Package) record() (*Lock, error) {
	w := lockWriter{Lock: newLock(p.major()), shapeIDs: map[*Object]string{}}
	w.Upstream = p.Pin
	for _, e := range append([]*Entry{&p.config}, p.Entries...) {
		m, err := p.Member(e)
		if err != nil {
			return nil, err
		}
		l := Locked{Token: m.Token, LegacyTokens: m.LegacyTokens}
		l.Aliases = slices.DeleteFunc(slices.Clone(m.Aliases), func(token string) bool { return slices.Contains(m.LegacyTokens, token) })
		if e.Class != upstream.Function { // Upstream cannot limit a function's lists.
			l.Shape = w.encodeShape(m.Object)
		}
		if e.Class == upstream.Config {
			l.Token = ""
		}
		w.Members[lockKey(e.Class, e.TFName)] = l
	}
	if p.holds() {
		w.Major = p.Lock.Major
		for key := range p.Lock.Members {
			if _, present := w.Members[key]; !present {
				w.copyMember(key, p.Lock)
			}
		}
	}
	return w.Lock, nil
}
