package mapping

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/trestle-dev/trestle/internal/tf"
	"github.com/trestle-dev/trestle/internal/upstream"
)

const lockFormat = 1

// Lock is trestle.lock: the tokens and shapes that a major version of a package has had. docs/mapping.md describes it.
type Lock struct {
	Format  int               `json:"format"`
	Major   int               `json:"major"`
	Members map[string]Locked `json:"members"`          // by their place in a mapping, such as resources.shop_cart
	Shapes  map[string]string `json:"shapes,omitempty"` // of nested objects, by a hash, so that each is written once
}

// Locked is what the lock says of one member.
type Locked struct {
	Token        string   `json:"token,omitempty"`
	LegacyTokens []string `json:"legacyTokens,omitempty"`
	Aliases      []string `json:"aliases,omitempty"`
	Shape        string   `json:"shape,omitempty"`
}

// ParseLock reads a lock file. For an empty one it returns nil.
func ParseLock(filename string, text []byte) (*Lock, error) {
	var lock Lock
	if len(text) > maxSize {
		return nil, fmt.Errorf("%s: is larger than %d MiB", filename, maxSize>>20)
	}
	const remedy = "restore it from version control"
	switch empty, err := parseJSON(filename, text, &lock); {
	case empty:
		return nil, nil
	case lock.Format > lockFormat:
		return nil, newerFormat(filename, lock.Format)
	case err != nil:
		return nil, fmt.Errorf("%w: %s", err, remedy)
	case lock.Format < 1 || lock.Members == nil:
		return nil, fmt.Errorf("%s: is not a lock file: %s", filename, remedy)
	}
	for _, key := range slices.Sorted(maps.Keys(lock.Members)) {
		m := lock.Members[key]
		for _, token := range slices.Concat([]string{m.Token}, m.LegacyTokens, m.Aliases) {
			if token != "" && strings.Count(token, ":") != 2 {
				return nil, fmt.Errorf("%s: %s: %q is not a token: %s", filename, key, token, remedy)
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
	w := lockWriter{Lock: &Lock{Format: lockFormat, Major: p.major(), Members: map[string]Locked{}, Shapes: map[string]string{}}, ids: map[*Object]string{}}
	for _, e := range append([]*Entry{&p.config}, p.Entries...) {
		m, err := p.Member(e)
		if err != nil {
			return nil, err
		}
		l := Locked{Token: m.Token, LegacyTokens: m.LegacyTokens}
		l.Aliases = slices.DeleteFunc(slices.Clone(m.Aliases), func(token string) bool { return slices.Contains(m.LegacyTokens, token) })
		if e.Class != upstream.Function { // Upstream cannot limit a function's lists.
			l.Shape = w.shape(m.Object)
		}
		if e.Class == upstream.Config {
			l.Token = ""
		}
		w.Members[lockKey(e.Class, e.TFName)] = l
	}
	if p.holds() {
		w.Major = p.Lock.Major
		for key, l := range p.Lock.Members {
			if _, present := w.Members[key]; !present {
				w.Members[key] = l
				w.keep(l.Shape, p.Lock)
			}
		}
	}
	return w.Lock, nil
}

type lockWriter struct {
	*Lock
	ids map[*Object]string
}

// shape spells the fields of o that another upstream could reshape or rename.
func (w *lockWriter) shape(o *Object) string {
	var words []string
	for _, f := range o.Fields {
		var p pin
		if t := f.Attr.Type; t.IsSequence() || t.Kind == tf.KindObject {
			p.single = new(!f.isList())
		}
		if f.Rule.Name == "" && (f.Name != Camel(f.Attr.Name) || f.isList() && plural(f.Attr.Name) != f.Attr.Name) {
			p.name = f.Name
		}
		if inner := f.Object(); inner != nil {
			if _, done := w.ids[inner]; !done {
				w.ids[inner] = w.intern(w.shape(inner))
			}
			p.inner = w.ids[inner]
		}
		if p != (pin{}) {
			words = append(words, p.spell(f.Attr.Name))
		}
	}
	return strings.Join(words, " ")
}

// keep copies from the old lock all that a shape refers to.
func (w *lockWriter) keep(shape string, old *Lock) {
	for _, p := range parsePins(shape) {
		if inner := old.Shapes[p.inner]; inner != "" && w.Shapes[p.inner] == "" {
			w.Shapes[p.inner] = inner
			w.keep(inner, old)
		}
	}
}

func (l *Lock) intern(shape string) string {
	if shape == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(shape))
	id := Unused(strings.ToLower(base32.StdEncoding.EncodeToString(sum[:5])), func(id string) bool { return cmp.Or(l.Shapes[id], shape) != shape })
	l.Shapes[id] = shape
	return id
}

// pin is one word of a shape: attribute[]=name:inner, with [1] for [] if a program sees one item.
type pin struct {
	single      *bool
	name, inner string
}

var marks = map[bool]string{false: "[]", true: "[1]"}

func (p pin) spell(attribute string) string {
	word := url.QueryEscape(attribute)
	if p.single != nil {
		word += marks[*p.single]
	}
	if p.name != "" {
		word += "=" + url.QueryEscape(p.name)
	}
	return strings.TrimSuffix(word+":"+p.inner, ":")
}

func parsePins(shape string) map[string]pin {
	pins := map[string]pin{}
	for word := range strings.FieldsSeq(shape) {
		var p pin
		word, p.inner, _ = strings.Cut(word, ":")
		word, p.name, _ = strings.Cut(word, "=")
		if attribute, mark, marked := strings.Cut(word, "["); marked {
			word, p.single = attribute, new("["+mark == marks[true])
		}
		word, _ = url.QueryUnescape(word)
		p.name, _ = url.QueryUnescape(p.name)
		pins[word] = p
	}
	return pins
}
