package mapping

import (
	"slices"

	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// ImportRule returns what the mapping says of importing a resource, or else what a preset says.
func (m *Member) ImportRule() ImportRule {
	if m.Rule.Import != nil {
		return *m.Rule.Import
	}
	preset := importPreset(m.TFName)
	rule := ImportRule{}
	// A preset's groups add up, so that one can name an attribute for all of a provider's types.
	for _, group := range preset.Groups {
		if group.has(m.TFName) {
			rule = rule.with(group.Rule.Import)
		}
	}
	if own := preset.Resources[m.TFName]; own != nil {
		rule = rule.with(own.Import)
	}
	return rule
}

func (r ImportRule) with(more *ImportRule) ImportRule {
	return ImportRule{
		Assigned:      slices.Concat(r.Assigned, more.Assigned),
		Unread:        slices.Concat(r.Unread, more.Unread),
		Overwritten:   union(r.Overwritten, more.Overwritten),
		UpdatedApart:  slices.Concat(r.UpdatedApart, more.UpdatedApart),
		Usual:         union(r.Usual, more.Usual),
		InheritedFrom: union(r.InheritedFrom, more.InheritedFrom),
		ManagedBy:     union(r.ManagedBy, more.ManagedBy),
	}
}

func union[V any](table, more map[string]V) map[string]V {
	return mergeTables(more, table, func(_ string, newer, _ V) V { return newer })
}

// paths lists the attributes that the rule is about.
func (r ImportRule) paths() []string {
	keys := slices.Concat(sortedKeys(r.Usual), sortedKeys(r.InheritedFrom), sortedKeys(r.ManagedBy))
	for _, attribute := range sortedKeys(r.Overwritten) {
		keys = slices.Concat(keys, []string{attribute}, r.Overwritten[attribute])
	}
	return slices.Concat(r.Assigned, r.Unread, r.UpdatedApart, keys)
}

func (c *checker) importRule(m *Member, at []string) {
	rule, at := m.Rule.Import, with(at, "import")
	// A group that reaches a resource through a wildcard may name attributes that only others have.
	isGivenByName := func(g Group) bool {
		return g.Rule != nil && g.Rule.Import == rule && slices.Contains(g.Resources, m.Key())
	}
	if rule == nil || c.ownRule(m.Class, m.Key()).Import == nil && !slices.ContainsFunc(c.Groups, isGivenByName) {
		return
	}
	for _, dotted := range rule.paths() {
		c.inputPath(m.Object, dotted, with(at, dotted))
	}
	resources := c.catalog.Names(upstream.Resource)
	for _, attribute := range sortedKeys(rule.ManagedBy) {
		for _, manager := range rule.ManagedBy[attribute] {
			schema, _ := c.catalog.Schema(upstream.Resource, manager.Type)
			switch at := with(at, "managedBy", attribute); {
			case schema == nil:
				c.fail(at, "there is no resource %q%s", manager.Type, c.suggest(manager.Type, resources))
			case schema.Type.Attr(manager.Link) == nil:
				c.fail(at, "%s has no attribute %q", manager.Type, manager.Link)
			}
		}
	}
}
