package cross

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"
)

// maxDepth is how many levels of fields a generated schema may have below the resource's own.
const maxDepth = 4

// Generate makes the case that a seed stands for in a flavor.
func Generate(flavor Flavor, seed int) Case {
	return rapid.Custom(func(t *rapid.T) Case {
		g := generator{t: t, nested: flavor.protocol == 6}
		g.sdk = pick(g, flavor.sdks...)
		c := Case{Name: fmt.Sprintf("%s-seed-%d", flavor.Name, seed), SDK: g.sdk}
		c.Schema = g.fields(place{depth: 1 + g.below(maxDepth), parent: "block"})
		root := Field{shape: []string{"block"}, fields: c.Schema}
		input := g.object(root)
		for range 3 {
			if veiled := g.veil(root, input); g.oneIn(2) && holds(veiled, unknown) {
				c.Inputs = append(c.Inputs, veiled)
			}
			c.Inputs = append(c.Inputs, input)
			input = g.editObject(root, input)
		}
		if g.oneIn(2) {
			c.Ignore = g.ignore(root, c.Inputs)
		}
		c.Identity = g.oneIn(3)
		if g.oneIn(3) {
			c.UpgradeAfter = 1 + g.below(len(c.Inputs))
		}
		return c
	}).Example(seed)
}

type generator struct {
	t      *rapid.T
	sdk    SDK
	nested bool // whether the protocol has nested attributes
}

var byteOfBits = rapid.SliceOfN(rapid.Bool(), 8, 8)

// below draws evenly from 0 to n-1, where rapid's own integers favour the extremes.
func (g generator) below(n int) int {
	sum := 0
	for i, bit := range byteOfBits.Draw(g.t, "bits") {
		if bit {
			sum += 1 << i
		}
	}
	return sum % n
}

func (g generator) oneIn(n int) bool { return g.below(n) == 0 }

func pick[T any](g generator, choices ...T) T { return choices[g.below(len(choices))] }

// A place is where in a schema a field goes, which decides what it may be.
type place struct {
	depth        int    // levels left
	parent       string // the leaf of the field that holds it
	inCollection bool
	inSet        bool
	computed     bool // the user cannot set the field that holds it
	// inComputed says that a field above is computed or has a default. No SDK allows a write-only field below one.
	inComputed bool
}

func (g generator) fields(p place) Schema {
	fields := Schema{}
	for i := range 1 + g.below(3) {
		name := []string{"part", "max_age", "rule"}[i]
		if p.parent == "tuple" {
			name = position(i)
		}
		fields[name] = g.field(p)
	}
	return fields
}

func (g generator) field(p place) Field {
	f := Field{shape: g.shape(p)}
	if p.parent == "block" || p.parent == "nested" {
		f.flags = g.flags(f, p)
	}
	if f.isBlock() || slices.Contains([]string{"nested", "object", "tuple"}, f.leaf()) {
		f.fields = g.fields(place{
			depth: p.depth - 1, parent: f.leaf(), computed: p.computed || !f.settable(),
			inCollection: p.inCollection || len(f.shape) > 1, inSet: p.inSet || slices.Contains(f.shape, "set"),
			inComputed: p.inComputed || f.is("computed") || f.is("default"),
		})
	}
	return f
}

func (g generator) shape(p place) []string {
	primitive := pick(g, "string", "string", "number", "bool")
	collection := pick(g, collectionWords...)
	if g.sdk == SDKv2 {
		sequence := pick(g, "list", "set")
		switch {
		case p.depth > 0 && g.oneIn(2):
			if p.parent == "block" && !g.oneIn(6) {
				return []string{sequence, "block"}
			}
			return []string{sequence, "object"}
		case g.oneIn(12):
			return []string{"list", collection, "string"}
		case p.inSet && collection == "map": // the SDK panics when it hashes a map of bools
			primitive = "string"
		}
		return pick(g, []string{primitive}, []string{primitive}, []string{collection, primitive})
	}
	shapes := [][]string{{primitive}, {primitive}, {primitive}, {collection, primitive}, {collection, pick(g, collectionWords...), primitive}}
	if !p.inCollection { // a collection's elements have one type
		shapes = append(shapes, []string{"dynamic"})
	}
	if p.depth > 0 && g.oneIn(2) {
		shapes = [][]string{{"object"}, {collection, "object"}, {collection, "tuple"}}
		if g.sdk == Bare || p.parent == "object" || p.parent == "tuple" { // the Framework has no tuple attribute
			shapes = append(shapes, []string{"tuple"})
		}
		if g.nested && (p.parent == "block" || p.parent == "nested") {
			shapes = append(shapes, []string{"nested"}, []string{"nested"}, []string{"list", "nested"}, []string{"set", "nested"}, []string{"map", "nested"})
		}
		if p.parent == "block" {
			shapes = append(shapes, []string{"block"}, []string{"block"}, []string{"list", "block"}, []string{"set", "block"})
			if g.sdk == Bare {
				shapes = append(shapes, []string{"map", "block"})
			}
		}
	}
	return pick(g, shapes...)
}

func (g generator) flags(f Field, p place) []string {
	var flags []string
	maybe := func(n int, flag string, allowed bool) {
		if allowed && g.oneIn(n) {
			flags = append(flags, flag)
		}
	}
	switch {
	case p.computed:
		flags = []string{"computed"}
	case f.isBlock():
		if g.sdk == SDKv2 && g.oneIn(4) {
			flags = pick(g, []string{"optional", "computed"}, []string{"optional", "computed"}, []string{"computed"})
		}
		limits := f.isSequence() && g.sdk != Framework // which keeps its limits to itself
		maybe(6, "min1", limits && flags == nil)
		maybe(3, "max1", limits && Field{flags: flags}.settable())
		maybe(2, "group", g.sdk == Bare && f.kind() == "block")
	default:
		flags = pick(g, nil, nil, nil, []string{"required"}, []string{"computed"}, []string{"optional", "computed"}, []string{"optional", "computed"})
		maybe(3, "default", flags == nil && (g.sdk == Framework || g.sdk == SDKv2 && len(f.shape) == 1))
	}
	primitive := slices.Contains([]string{"string", "number", "bool"}, f.kind())
	providerSetsIt := p.inComputed || slices.Contains(flags, "computed") || slices.Contains(flags, "default")
	maybe(4, "writeonly", primitive && !providerSetsIt && !p.inSet)
	maybe(3, "keep", g.sdk == Framework && slices.Contains(flags, "computed"))
	maybe(8, "replace", g.sdk != SDKv2 || Field{flags: flags}.settable() && !slices.Contains(flags, "writeonly"))
	// SDKv2 sends a computed block as a plain type, which has no place for the flag.
	maybe(8, "sensitive", !f.isBlock() && (g.sdk != SDKv2 || !p.computed))
	return flags
}
