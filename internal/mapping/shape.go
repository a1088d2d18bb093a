package mapping

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// lockWriter spells shapes into a lock, each object once.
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

// keep copies a member from the old lock, with all the shapes that it refers to.
func (l *Lock) keep(key string, member Locked, old *Lock) {
	l.Members[key] = member
	for pending := []string{member.Shape}; len(pending) > 0; pending = pending[1:] {
		for _, p := range parsePins(pending[0]) {
			if inner := old.Shapes[p.inner]; inner != "" && l.Shapes[p.inner] == "" {
				l.Shapes[p.inner], pending = inner, append(pending, inner)
			}
		}
	}
}

// checkShapes refuses a shape that was not written by [pin.spell].
func (l *Lock) checkShapes() error {
	shapes := slices.Collect(maps.Values(l.Shapes))
	for _, member := range l.Members {
		shapes = append(shapes, member.Shape)
	}
	for _, shape := range shapes {
		var words []string
		for attribute, p := range parsePins(shape) {
			if p.inner == "" || l.Shapes[p.inner] != "" {
				words = append(words, p.spell(attribute))
			}
		}
		if !slices.Equal(slices.Sorted(slices.Values(words)), slices.Sorted(strings.FieldsSeq(shape))) {
			return fmt.Errorf("%s: the shape %.80q is damaged: %s", lockName, shape, lockRemedy)
		}
	}
	return nil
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
