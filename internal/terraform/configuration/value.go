package configuration

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Value is what the files say of a block, an attribute or a part of one. A nested block is a list of objects.
// A nil Value is one that they do not set, and has every method.
type Value struct {
	entries map[string]*Value // not nil for a block, an object or a map
	items   []*Value          // not nil for a list or a set
	text    string            // of anything else, with its labels
	scalar  tf.JSON           // that text as Terraform has it; nil if a part is not known
	labels  *labels
}

func (l *labels) export(v cty.Value) *Value {
	exported := &Value{labels: l}
	switch {
	case v.IsNull():
		return nil
	case !v.IsKnown():
		exported.text = l.opaque(Origin{}).AsString()
	case isMapping(v):
		exported.entries = map[string]*Value{}
		for key, entry := range v.AsValueMap() {
			if !entry.IsNull() {
				exported.entries[key] = l.export(entry)
			}
		}
	case isSequence(v):
		exported.items = []*Value{}
		for _, item := range v.AsValueSlice() {
			exported.items = append(exported.items, l.export(item))
		}
	default:
		plain, _ := l.plain(v)
		exported.text, exported.scalar = scalarText(toJSON(v)), toJSON(plain)
	}
	return exported
}

func scalarText(scalar tf.JSON) string {
	if scalar == nil {
		return ""
	}
	return fmt.Sprint(scalar)
}

func (v *Value) isScalar() bool { return v != nil && v.entries == nil && v.items == nil }

func (v *Value) parts() []Part {
	if !v.isScalar() {
		return nil
	}
	return v.labels.parts(v.text)
}

func (v *Value) fields() map[string]*Value {
	if v == nil {
		return nil
	}
	return v.entries
}

// IsOpaque reports whether the files tell nothing of the value but what it depends on.
func (v *Value) IsOpaque() bool { return v.isScalar() && v.labels.isOpaque(cty.StringVal(v.text)) }

// Names returns the names that a block, an object or a map sets, in order.
func (v *Value) Names() []string { return slices.Sorted(maps.Keys(v.fields())) }

// Get returns what a block, an object or a map sets under a name. Any part of an opaque value is opaque.
func (v *Value) Get(name string) *Value {
	if v.IsOpaque() {
		return v.opaquePart()
	}
	return v.fields()[name]
}

func (v *Value) opaquePart() *Value { return v.labels.export(v.labels.opaque(v.Origin())) }

// Items returns the elements of a list. An object counts as a list of one, which is how JSON files write one block.
func (v *Value) Items() []*Value {
	switch {
	case v == nil:
		return nil
	case v.entries != nil:
		return []*Value{v}
	}
	return v.items
}

// Single returns the element of a list of one, and any other value as it is.
func (v *Value) Single() *Value {
	if v != nil && len(v.items) == 1 {
		return v.items[0]
	}
	return v
}

// scalars yields each string, number and bool in v, at any depth, with the name that it has there.
func (v *Value) scalars() iter.Seq2[string, *Value] {
	return func(yield func(string, *Value) bool) { v.visit("", yield) }
}

func (v *Value) visit(name string, yield func(string, *Value) bool) bool {
	if v == nil || v.isScalar() {
		return v == nil || yield(name, v)
	}
	for _, key := range v.Names() {
		if !v.entries[key].visit(key, yield) {
			return false
		}
	}
	return !slices.ContainsFunc(v.items, func(item *Value) bool { return !item.visit(name, yield) })
}

// Origin returns what any part of the value depends on.
func (v *Value) Origin() Origin { return OriginOf(v.allParts()) }

// UnknownOrigin returns what those parts of the value depend on that only the state can tell.
func (v *Value) UnknownOrigin() Origin {
	return OriginOf(slices.DeleteFunc(v.allParts(), func(p Part) bool { return !p.isOpaque() }))
}

// Inputs returns the variables, or the parts of them, whose text is in the value as it is.
func (v *Value) Inputs() (inputs []*Source) {
	for _, part := range v.allParts() {
		if part.Source != nil && part.Source.Kind == Input {
			inputs = append(inputs, part.Source)
		}
	}
	return inputs
}

func (v *Value) allParts() (parts []Part) {
	for _, scalar := range v.scalars() {
		parts = append(parts, scalar.parts()...)
	}
	return parts
}

// Plain returns the value as the files alone give it. It reports false if a part is not known.
func (v *Value) Plain() (_ tf.JSON, isKnown bool) {
	isKnown = true
	var convert func(v *Value) tf.JSON
	convert = func(v *Value) tf.JSON {
		switch {
		case v == nil:
			return nil
		case v.isScalar():
			isKnown = isKnown && v.scalar != nil
			return v.scalar
		case v.items != nil:
			items := []tf.JSON{}
			for _, item := range v.items {
				items = append(items, convert(item))
			}
			return items
		}
		entries := tf.JSONObject{}
		for key, entry := range v.entries {
			entries[key] = convert(entry)
		}
		return entries
	}
	plain := convert(v)
	return plain, isKnown
}

// Whole returns the source of a list or a map that is all of one variable or attribute, as in tags = var.tags.
// The source has no value, and the caller must see that it has no more elements than v.
func (v *Value) Whole() (whole Source, found bool) {
	if v == nil {
		return Source{}, false
	}
	elements := map[tf.Selector]*Value{}
	for key, entry := range v.entries {
		elements[key] = entry
	}
	for i, item := range v.items {
		elements[i] = item
	}
	for step, element := range elements {
		parts := element.parts()
		if len(parts) != 1 || parts[0].Source == nil {
			return Source{}, false
		}
		source := *parts[0].Source
		last := len(source.Path) - 1
		if source.Kind == Computed || last < 0 || source.Path[last] != step {
			return Source{}, false
		}
		source.Path, source.Value = source.Path[:last], nil
		isSame := source.Address == whole.Address && source.Variable == whole.Variable &&
			slices.Equal(source.Path, whole.Path)
		if found && !isSame {
			return Source{}, false
		}
		whole, found = source, true
	}
	return whole, found
}

// Pair finds what the files say of each element of a stored list or set, which a provider may have reordered.
// An element is given as the texts of the strings, numbers and bools in it. The result has, for each, what the files
// say of it and the position of that in the files.
func (v *Value) Pair(elements [][]string) (written []*Value, positions []int) {
	items := v.Items()
	holders := map[string][]int{} // the items that have a text and are not taken yet
	sizes := make([]int, len(items))
	for i, item := range items {
		for _, scalar := range item.scalars() {
			text := scalarText(scalar.scalar)
			if n := len(holders[text]); n == 0 || holders[text][n-1] != i {
				holders[text] = append(holders[text], i)
				sizes[i]++
			}
		}
	}
	p := pairing{holders: holders, sizes: sizes, taken: make([]bool, len(items))}
	positions = slices.Repeat([]int{-1}, len(elements))
	// Those that match in full go first, so that a near match cannot take their item.
	for _, mustBeFull := range []bool{true, false} {
		for i, texts := range elements {
			if positions[i] < 0 {
				positions[i] = p.take(texts, mustBeFull)
			}
		}
	}
	written = make([]*Value, len(elements))
	free := 0
	for i := range elements {
		for free < len(items) && p.taken[free] {
			free++
		}
		switch {
		case positions[i] >= 0:
			written[i] = items[positions[i]]
		case free < len(items):
			written[i], positions[i], p.taken[free] = items[free], free, true
		case v.IsOpaque():
			written[i], positions[i] = v.opaquePart(), i
		case len(items) == 1 && !items[0].isScalar(): // A dynamic block over an opaque collection has one for all.
			written[i], positions[i] = items[0], len(items)+i
		default:
			positions[i] = len(items) + i
		}
	}
	return written, positions
}

type pairing struct {
	holders map[string][]int
	sizes   []int // how many different texts each item has
	taken   []bool
}

// take returns the free item that has the most texts in common with an element, or -1.
func (p *pairing) take(texts []string, mustBeFull bool) int {
	// A text that many items have, such as "tcp", tells little, and looking at all of them would take quadratic time.
	const maxCandidates = 32
	texts = slices.Compact(slices.Sorted(slices.Values(texts)))
	var candidates []int
	for _, text := range texts {
		for len(p.holders[text]) > 0 && p.taken[p.holders[text][0]] {
			p.holders[text] = p.holders[text][1:]
		}
		candidates = append(candidates, p.holders[text][:min(len(p.holders[text]), maxCandidates)]...)
	}
	slices.Sort(candidates)
	best, bestScore := -1, 0
	for _, candidate := range slices.Compact(candidates) {
		score := 0
		for _, text := range texts {
			if _, holds := slices.BinarySearch(p.holders[text], candidate); holds {
				score++
			}
		}
		if !p.taken[candidate] && score > bestScore && (!mustBeFull || score == p.sizes[candidate]) {
			best, bestScore = candidate, score
		}
	}
	if best >= 0 {
		p.taken[best] = true
	}
	return best
}
