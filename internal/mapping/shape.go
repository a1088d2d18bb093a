package mapping

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// A shape is what the lock records of one object: the fields whose name or flattening a new release of the provider
// could change. It is a line of words, one for each such field, as in "rule[]=rules:k3mb5xq2 timeouts[1]".

// lockedField is one word of a shape. The word "rule[]=rules:k3mb5xq2" says that programs see the attribute rule as a
// list named rules, and that the shape of its items has the id k3mb5xq2.
type lockedField struct {
	single *bool  // whether programs see one item and not a list; nil for what is neither a list nor an object
	name   string // the property's name; empty if it is just the attribute's name in camel case
	inner  string // the id of the shape of the object inside, if that has a shape
}

const (
	listMark   = "[]"
	singleMark = "[1]"
)

// encode returns the field's word in a shape.
func (f lockedField) encode(attribute string) string {
	word := url.QueryEscape(attribute)
	if f.single != nil {
		if *f.single {
			word += singleMark
		} else {
			word += listMark
		}
	}
	if f.name != "" {
		word += "=" + url.QueryEscape(f.name)
	}
	if f.inner != "" {
		word += ":" + f.inner
	}
	return word
}

// parseShape returns the fields of a shape by attribute. It reports no damage: [Lock.checkShapes] does that.
func parseShape(shape string) map[string]lockedField {
	fields := map[string]lockedField{}
	for word := range strings.FieldsSeq(shape) {
		var f lockedField
		word, f.inner, _ = strings.Cut(word, ":")
		word, escapedName, _ := strings.Cut(word, "=")
		escapedAttribute, mark, isMarked := strings.Cut(word, "[")
		if isMarked {
			f.single = new("["+mark == singleMark)
		}
		f.name, _ = url.QueryUnescape(escapedName)
		attribute, _ := url.QueryUnescape(escapedAttribute)
		fields[attribute] = f
	}
	return fields
}

// lockWriter adds shapes to a lock. It encodes each object once, because some schemas use one thousands of times.
type lockWriter struct {
	*Lock
	shapeIDs map[*Object]string
}

// encodeShape returns the shape of o, and adds the shapes of the objects inside it to the lock.
func (w *lockWriter) encodeShape(o *Object) string {
	var words []string
	for _, f := range o.Fields {
		var locked lockedField
		if t := f.Attr.Type; t.IsSequence() || t.Kind == tf.KindObject {
			locked.single = new(!f.isList())
		}
		if nameMayChange(f) {
			locked.name = f.Name
		}
		if inner := f.Object(); inner != nil {
			locked.inner = w.shapeID(inner)
		}
		if locked != (lockedField{}) {
			words = append(words, locked.encode(f.Attr.Name))
		}
	}
	return strings.Join(words, " ")
}

// nameMayChange reports whether a field's name depends on the other fields, so that a new release could change it.
// The list rule is named rules, for example, only until the provider adds an attribute of that name.
func nameMayChange(f *Field) bool {
	if f.Rule.Name != "" {
		return false
	}
	hasPlural := f.isList() && plural(f.Attr.Name) != f.Attr.Name
	return hasPlural || f.Name != Camel(f.Attr.Name)
}

func (w *lockWriter) shapeID(o *Object) string {
	id, known := w.shapeIDs[o]
	if !known {
		id = w.addShape(w.encodeShape(o))
		w.shapeIDs[o] = id
	}
	return id
}

// addShape stores a shape under a short hash of its text, and returns that id. The empty shape has the empty id.
func (l *Lock) addShape(shape string) string {
	if shape == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(shape))
	hash := strings.ToLower(base32.StdEncoding.EncodeToString(sum[:5]))
	id := Unused(hash, func(id string) bool {
		return l.Shapes[id] != "" && l.Shapes[id] != shape
	})
	l.Shapes[id] = shape
	return id
}

// copyMember copies a member from the old lock, with all the shapes that it refers to.
func (l *Lock) copyMember(key string, old *Lock) {
	l.Members[key] = old.Members[key]
	for pending := []string{old.Members[key].Shape}; len(pending) > 0; pending = pending[1:] {
		for _, f := range parseShape(pending[0]) {
			inner := old.Shapes[f.inner]
			if inner != "" && l.Shapes[f.inner] == "" {
				l.Shapes[f.inner] = inner
				pending = append(pending, inner)
			}
		}
	}
}

// checkShapes refuses a shape that Trestle would not have written, such as one that a merge has garbled.
func (l *Lock) checkShapes() error {
	shapes := slices.Collect(maps.Values(l.Shapes))
	for _, member := range l.Members {
		shapes = append(shapes, member.Shape)
	}
	for _, shape := range shapes {
		if !l.isIntact(shape) {
			return fmt.Errorf("%s: the shape %.80q is damaged: %s", lockName, shape, lockRemedy)
		}
	}
	return nil
}

// isIntact reports whether parsing and encoding a shape gives the same words, and the lock has each shape they name.
func (l *Lock) isIntact(shape string) bool {
	var encoded []string
	for attribute, f := range parseShape(shape) {
		if f.inner != "" && l.Shapes[f.inner] == "" {
			return false
		}
		encoded = append(encoded, f.encode(attribute))
	}
	slices.Sort(encoded)
	return slices.Equal(encoded, slices.Sorted(strings.FieldsSeq(shape)))
}
