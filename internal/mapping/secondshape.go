package mapping

import (
	"cmp"
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// Key returns the name under which the mapping and the lock have the member. That is its Terraform name, unless it is
// a second shape: a resource with its own token and fields over the same Terraform resource as another.
func (n Names) Key() string { return cmp.Or(n.SecondShape, n.TFName) }

// identify returns the member that a key of the mapping stands for, without its tokens.
func (f *File) identify(class upstream.Class, key string) Names {
	if original := f.tokensOf(class, key).ShapeOf; original != "" && class == upstream.Resource {
		return Names{Class: class, TFName: original, SecondShape: key}
	}
	return Names{Class: class, TFName: key}
}

// secondShapes returns an entry for each second shape over one of the package's resources.
func (p *Package) secondShapes(included func(name string) bool) (entries []*Entry) {
	shapes := map[string]Names{}
	add := func(key string) {
		if member := p.identify(upstream.Resource, key); member.SecondShape != "" {
			shapes[key] = member
		}
	}
	for key := range maps.Keys(p.Resources) {
		add(key)
	}
	for key := range maps.Keys(p.derived.rules(upstream.Resource)) {
		add(key)
	}
	names := p.catalog.Names(upstream.Resource)
	for _, key := range sortedKeys(shapes) {
		original := shapes[key].TFName
		if included(original) && slices.Contains(names, original) && !slices.Contains(names, key) {
			entries = append(entries, &Entry{Names: shapes[key]})
		}
	}
	return entries
}

// secondShape checks the key shapeOf of a member's rule, and reports whether the rest can be checked.
func (c *checker) secondShape(class upstream.Class, key string) bool {
	original, names := c.tokensOf(class, key).ShapeOf, c.catalog.Names(upstream.Resource)
	at := []string{sections[class], key, "shapeOf"}
	switch {
	case original == "":
		return true
	case class != upstream.Resource:
		c.fail(at, onlyResources)
	case slices.Contains(names, key):
		c.fail(at, "needs a name of its own, and %s is one of the provider's resources", key)
	case !slices.Contains(names, original):
		c.fail(at, "%q is not among the provider's resources%s", original, c.suggest(original, names))
	default:
		return true
	}
	return false
}

// IsResourceToken reports whether a type that a rule names is one of the package's resources.
// A program may give such a resource for a string, and the engine then sends its id.
func (p *Package) IsResourceToken(token string) bool {
	e := p.find(token)
	return e != nil && e.Class == upstream.Resource && p.Type(token) == nil &&
		(e.Token == token || slices.Contains(e.LegacyTokens, token))
}
