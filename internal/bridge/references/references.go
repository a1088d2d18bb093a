// Package references tells which resources refer to an object. The engine does not tell a provider
// that, so a resource is taken to refer to an object if its inputs hold that object's id, name or ARN.
package references

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/bridge/replacement"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// minEmbedded is the length below which a value turns up inside other text by chance.
const minEmbedded = 6

// shortRoots returns what a path begins with, where that is too short to be looked for everywhere.
// A secret at "kv/app/db" refers to the mount "kv".
func shortRoots(path string) (roots []string) {
	for end := 1; end < min(len(path), minEmbedded); end++ {
		if path[end] == '/' {
			roots = append(roots, path[:end])
		}
	}
	return roots
}

// Values are those of an object that other resources may have been given.
type Values struct {
	// Texts are its id, its name, and what the provider has made of those, such as an ARN.
	// Its region or its owner would lead to objects that have nothing to do with it.
	Texts []string
	// IDParts are the inputs that the id is made of, such as "kv" and "db" for the id "kv/data/db".
	// A resource that has all of them among its inputs refers to the object, even without the id.
	IDParts []string
	// Stale holds, by attribute, the recorded values that the object no longer has.
	Stale map[string]string
}

// To returns the values by which others refer to an object.
func To(t *tf.Type, object tf.Value) Values {
	id, name := tf.Text(tf.Get(object, "id")), tf.Text(tf.Get(object, "name"))
	withoutID := maps.Clone(object.(tf.Object))
	delete(withoutID, "id")
	values := Values{IDParts: replacement.InputsInID(id, t, withoutID)}
	for _, a := range t.Attrs {
		text := passedOn(a, object)
		if text != "" && (id != "" && strings.Contains(text, id) || name != "" && strings.Contains(text, name)) {
			values.Texts = append(values.Texts, text)
		}
	}
	return values
}

// ToChanged is [To] for an object that may no longer be as the stack records it.
func ToChanged(t *tf.Type, recorded, now tf.Value) Values {
	values := To(t, recorded)
	values.Stale = map[string]string{}
	for _, a := range t.Attrs {
		current := tf.Get(now, a.Name)
		if text := passedOn(a, recorded); text != "" && text != tf.Text(current) {
			values.Stale[a.Name] = text
		} else if stale := staleInside(a.Type, tf.Get(recorded, a.Name), current); stale != "" {
			values.Stale[a.Name] = stale
		}
	}
	return values
}

// passedOn returns an attribute's text if others can only have it from the object: its id, its name, or a value that
// the provider chose. Otherwise it returns nothing.
func passedOn(a *tf.Attr, object tf.Value) string {
	text := tf.Text(tf.Get(object, a.Name))
	isIDOrName := text == tf.Text(tf.Get(object, "id")) || text == tf.Text(tf.Get(object, "name"))
	if a.Type == tf.Bool || !a.Computed && !isIDOrName {
		return ""
	}
	return text
}

// staleInside returns a recorded value that the provider chose inside a block, and that the block no longer has.
// A Kubernetes service that is made again has another address in its spec.
func staleInside(t *tf.Type, recorded, now tf.Value) string {
	current := map[string]bool{}
	for _, text := range computedInside(t, now) {
		current[text] = true
	}
	for _, text := range computedInside(t, recorded) {
		if !current[text] {
			return text
		}
	}
	return ""
}

func computedInside(t *tf.Type, v tf.Value) (texts []string) {
	switch v := v.(type) {
	case tf.List:
		for i, item := range v {
			texts = append(texts, computedInside(t.Item(i), item)...)
		}
	case tf.Object:
		for _, a := range t.Attrs {
			if text := tf.Text(v[a.Name]); text != "" && a.Computed && a.Type != tf.Bool {
				texts = append(texts, text)
			}
			texts = append(texts, computedInside(a.Type, v[a.Name])...)
		}
	}
	return texts
}

// Set holds the values of many objects. A search takes time by the size of the inputs, and not by their number.
// The zero Set is empty.
type Set struct {
	// texts tells of each text whether it refers to an object by itself. Otherwise it is only a part of an id.
	texts map[string]bool
	// lengths holds the lengths of the texts that may be embedded, by the last bytes of those texts.
	lengths map[string][]int
	// ids holds the parts of each id, under one of those parts.
	ids map[string][][]string
}

// Add adds an object.
func (s *Set) Add(v Values) {
	for _, text := range v.Texts {
		s.addText(text, true)
	}
	// A single part does not count. It is usually a parent's id, which the object's siblings hold too.
	if len(v.IDParts) < 2 {
		return
	}
	for _, part := range v.IDParts {
		s.addText(part, false)
	}
	rarest := slices.MinFunc(v.IDParts, func(a, b string) int { return len(s.ids[a]) - len(s.ids[b]) })
	s.ids[rarest] = append(s.ids[rarest], v.IDParts)
}

func (s *Set) addText(text string, isReference bool) {
	if s.texts == nil {
		s.texts, s.lengths, s.ids = map[string]bool{}, map[string][]int{}, map[string][][]string{}
	}
	s.texts[text] = s.texts[text] || isReference
	if len(text) < minEmbedded {
		return
	}
	ending := text[len(text)-minEmbedded:]
	if !slices.Contains(s.lengths[ending], len(text)) {
		s.lengths[ending] = append(s.lengths[ending], len(text))
	}
}

// IsIn reports whether inputs refer to any of the objects.
func (s *Set) IsIn(inputs prop.Map) bool {
	if s.texts == nil {
		return false
	}
	held := s.heldBy(inputs)
	isMissing := func(part string) bool { return !held[part] }
	isWhollyHeld := func(parts []string) bool { return !slices.ContainsFunc(parts, isMissing) }
	for text := range held {
		if s.texts[text] || slices.ContainsFunc(s.ids[text], isWhollyHeld) {
			return true
		}
	}
	return false
}

// heldBy returns those of the set's texts that are an input, or are embedded in one.
func (s *Set) heldBy(inputs prop.Map) map[string]bool {
	held := map[string]bool{}
	try := func(text string) {
		if _, isKnown := s.texts[text]; isKnown {
			held[text] = true
		}
	}
	for input := range textsIn(inputs) {
		try(input)
		for end := minEmbedded; end <= len(input); end++ {
			for _, length := range s.lengths[input[end-minEmbedded:end]] {
				try(input[max(end-length, 0):end])
			}
		}
	}
	return held
}

// textsIn yields the strings among inputs, at any depth, and their [shortRoots].
func textsIn(inputs prop.Map) iter.Seq[string] {
	return func(yield func(string) bool) {
		for node := range prop.Nodes(inputs) {
			text, isString := node.(string)
			if !isString {
				continue
			}
			for _, found := range append(shortRoots(text), text) {
				if !yield(found) {
					return
				}
			}
		}
	}
}

// dependents returns the test of [Index.Dependents].
func (v Values) dependents() func(inputs prop.Map) bool {
	var current, stale Set
	current.Add(v)
	stale.Add(Values{Texts: slices.Collect(maps.Values(v.Stale))})
	return func(inputs prop.Map) bool { return current.IsIn(inputs) && !stale.IsIn(inputs) }
}
