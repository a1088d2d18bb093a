package derive

import (
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/inflector"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// pairing says which published property each field of an object is.
type pairing struct {
	names   map[string]string // by attribute
	guessed []string          // the attributes whose names rest on a likeness alone
	// choices holds, for an attribute that has no name, the properties that it may be for all that their types show.
	choices map[string][]string
	// unclaimed are the properties that can be none of the fields.
	unclaimed []string
}

// pairer holds the fields and the properties that are still to be paired.
type pairer struct {
	*deriver
	pairing
	published object
	fields    []*mapping.Field
	free      []string
}

// pair finds the property that each field of o was published as. Written holds the names that a person gave, by
// attribute. The stronger kinds of evidence come first, so that a weak one cannot take another field's property.
func (d *deriver) pair(o *mapping.Object, published object, written map[string]string) pairing {
	p := &pairer{deriver: d, published: published, fields: slices.Clone(o.Fields), free: published.names()}
	p.names = map[string]string{}
	renamed := d.Metadata.attributes[published.outputs.token]
	p.pairWhere(func(f *mapping.Field, name string) bool { return written[f.Attr.Name] == name })
	p.pairWhere(func(f *mapping.Field, name string) bool { return renamed[name] == f.Attr.Name })
	p.pairWhere(func(f *mapping.Field, name string) bool { return f.Name == name && p.holdsSameKind(f, name) })
	p.pairWhere(func(f *mapping.Field, name string) bool { return isSpelling(f, name) && p.holdsSameKind(f, name) })
	p.pairWhere(func(f *mapping.Field, name string) bool { return f.Name == name || isSpelling(f, name) })

	// The SDKs have a resource's id already, and the incumbent gave every data source one.
	p.fields = slices.DeleteFunc(p.fields, func(f *mapping.Field) bool { return f.IsID })
	p.free = slices.DeleteFunc(p.free, func(name string) bool { return name == "id" })
	certain := maps.Clone(p.names)
	p.pairWhereAlone(func(f *mapping.Field, name string) bool { return p.mayBe(f, name) && hasLikeName(f, name) })
	p.pairWhereAlone(func(f *mapping.Field, name string) bool { return p.mayBe(f, name) && p.isAsset(name) })
	for _, attribute := range slices.Sorted(maps.Keys(p.names)) {
		if certain[attribute] == "" {
			p.guessed = append(p.guessed, attribute)
		}
	}

	p.choices = map[string][]string{}
	for _, name := range p.free {
		candidates := p.fieldsWhere(name, p.mayBe)
		for _, f := range candidates {
			p.choices[f.Attr.Name] = append(p.choices[f.Attr.Name], name)
		}
		if len(candidates) == 0 {
			p.unclaimed = append(p.unclaimed, name)
		}
	}
	return p.pairing
}

type evidence func(f *mapping.Field, name string) bool

// pairWhere gives each field the first free property for which there is evidence.
func (p *pairer) pairWhere(holds evidence) {
	p.fields = slices.DeleteFunc(p.fields, func(f *mapping.Field) bool {
		i := slices.IndexFunc(p.free, func(name string) bool { return holds(f, name) })
		if i >= 0 {
			p.names[f.Attr.Name] = p.free[i]
			p.free = slices.Delete(p.free, i, i+1)
		}
		return i >= 0
	})
}

// pairWhereAlone pairs a field and a property only if the evidence leads from each of them to the other alone.
// A wrong guess would send a program's value to another attribute.
func (p *pairer) pairWhereAlone(holds evidence) {
	names := map[*mapping.Field][]string{}
	rivals := map[string]int{}
	for _, name := range p.free {
		for _, f := range p.fieldsWhere(name, holds) {
			names[f] = append(names[f], name)
			rivals[name]++
		}
	}
	p.pairWhere(func(f *mapping.Field, name string) bool {
		return rivals[name] == 1 && slices.Equal(names[f], []string{name})
	})
}

func (p *pairer) fieldsWhere(name string, holds evidence) []*mapping.Field {
	return slices.DeleteFunc(slices.Clone(p.fields), func(f *mapping.Field) bool { return !holds(f, name) })
}

// holdsSameKind reports whether a field and a property both hold objects, or neither does.
func (p *pairer) holdsSameKind(f *mapping.Field, name string) bool {
	return (f.Object() != nil) == p.holdsObject(p.published.property(name))
}

// mayBe reports whether a field and a property have types that allow them to be one.
func (p *pairer) mayBe(f *mapping.Field, name string) bool {
	property := p.published.property(name)
	innermost, depth := unwrap(property.TypeSpec)
	upstreamDepth := depthOf(f.Attr.Type)
	isFlattened := f.Attr.Type.IsSequence() && depth == upstreamDepth-1
	if !p.holdsSameKind(f, name) || depth != upstreamDepth && !isFlattened || f.Attr.Required && !property.isInput {
		return false
	}
	if f.Object() != nil {
		inner := property.inner(p.Published).names()
		spellings := spellingsIn(f.Object())
		lacking := slices.DeleteFunc(slices.Clone(inner), func(name string) bool {
			return slices.Contains(spellings, fold(name))
		})
		return 2*len(lacking) <= len(inner)
	}
	switch firstVariant(innermost).Type {
	case "boolean":
		return f.Scalar == "boolean"
	case "integer", "number":
		return f.Scalar == "number"
	}
	return f.Attr.Type.Innermost() == tf.String
}

func (p *pairer) isAsset(name string) bool {
	ref := p.published.property(name).Ref
	return ref == assetRef || ref == archiveRef
}

// spellingsOf returns the folded names under which a package shows an attribute that it has not renamed.
// A package says Pulumi where its provider says Terraform.
func spellingsOf(f *mapping.Field) []string {
	spellings := []string{fold(f.Attr.Name), fold(strings.ReplaceAll(f.Attr.Name, "terraform", "pulumi"))}
	if f.Attr.Type.IsSequence() {
		spellings = append(spellings, fold(inflector.Pluralize(f.Attr.Name)), fold(f.Attr.Name+"es"))
	}
	return spellings
}

func spellingsIn(o *mapping.Object) (spellings []string) {
	if o != nil {
		for _, f := range o.Fields {
			spellings = append(spellings, fold(f.Name)) // An attribute id, for one, may be shown as cartId.
			spellings = append(spellings, spellingsOf(f)...)
		}
	}
	return spellings
}

func isSpelling(f *mapping.Field, name string) bool {
	return slices.Contains(spellingsOf(f), fold(name))
}

// hasLikeName reports whether the words of one name are all in the other, as with rest_api_id and restApi.
// A last word "id" does not count, so api_id is like restApi too.
func hasLikeName(f *mapping.Field, name string) bool {
	ours, theirs := wordsOf(f.Attr.Name), wordsOf(mapping.Snake(name))
	containsAll := func(all, some []string) bool {
		return !slices.ContainsFunc(some, func(word string) bool { return !slices.Contains(all, word) })
	}
	return containsAll(ours, theirs) || containsAll(theirs, ours)
}

func wordsOf(name string) (words []string) {
	for word := range strings.SplitSeq(strings.TrimSuffix(name, "_id"), "_") {
		words = append(words, inflector.Singularize(word))
	}
	return words
}
