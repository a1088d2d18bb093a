package mapping

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// matchesPattern reports whether a name fits a pattern such as shop_order_*. A damaged pattern matches nothing.
func matchesPattern(pattern, name string) bool {
	matched, _ := path.Match(pattern, name)
	return matched
}

func (g Group) has(resource string) bool {
	return slices.ContainsFunc(g.Resources, func(pattern string) bool { return matchesPattern(pattern, resource) })
}

// withGroups returns a resource's own rule over those of its groups. A later group wins over an earlier one.
// A resource that a group reaches through a wildcard takes the rules only for the attributes that it has.
func (f *File) withGroups(resource string, t *tf.Type, own *Rule) *Rule {
	for _, group := range slices.Backward(f.Groups) {
		if group.Rule == nil || !group.has(resource) {
			continue
		}
		shared := *group.Rule
		if !slices.Contains(group.Resources, resource) {
			shared.Fields = maps.Clone(shared.Fields)
			maps.DeleteFunc(shared.Fields, func(dotted string, _ *FieldRule) bool { return !hasPath(t, dotted) })
		}
		at := []string{sections[upstream.Resource], resource}
		fields := f.overlayFields(with(at, "fields"), own.Fields, shared.Fields)
		own = overlay(f, at, own, &shared)
		own.Fields = fields
	}
	return own
}

func hasPath(t *tf.Type, dotted string) bool {
	for name := range strings.SplitSeq(dotted, ".") {
		a := t.Attr(name)
		if a == nil {
			return false
		}
		t = a.Type.Innermost()
	}
	return true
}

// groups checks each group, and then the resources that have no rule but their groups'.
func (c *checker) groups() {
	resources := slices.Clone(c.catalog.Names(upstream.Resource))
	for _, e := range c.secondShapes(func(string) bool { return true }) {
		resources = append(resources, e.Key())
	}
	reached := map[string]bool{}
	for i, group := range c.Groups {
		at := []string{"groups", strconv.Itoa(i + 1)}
		rule := cmp.Or(group.Rule, &Rule{})
		c.refuse(group.Rule == nil || len(group.Resources) == 0, at[:1], at[1], "needs resources and a rule")
		namesTokens := rule.Token != "" || rule.Aliases != nil || rule.LegacyTokens != nil
		c.refuse(namesTokens, at, "rule", "cannot give tokens or aliases, which belong to one resource each")
		for _, pattern := range group.Resources {
			if !slices.ContainsFunc(resources, func(name string) bool { return matchesPattern(pattern, name) }) {
				c.fail(at, "%q matches none of the provider's resources%s", pattern, c.suggest(pattern, resources))
			}
		}

		unused := maps.Clone(rule.Fields)
		for _, name := range resources {
			if !group.has(name) {
				continue
			}
			reached[name] = true
			schema, err := c.catalog.Schema(upstream.Resource, c.identify(upstream.Resource, name).TFName)
			c.add(err)
			maps.DeleteFunc(unused, func(dotted string, _ *FieldRule) bool {
				return err != nil || hasPath(schema.Type, dotted)
			})
		}
		for _, dotted := range sortedKeys(unused) {
			c.fail(at, "none of its resources has the attribute %q", dotted)
		}
	}
	for _, name := range sortedKeys(reached) {
		if c.Rules(upstream.Resource)[name] == nil {
			c.member(upstream.Resource, name)
		}
	}
}
