package derive

import (
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// deriveMembers adds the rules about whole members: which of them the package has, and under which tokens.
func (d *deriver) deriveMembers() error {
	plain, err := d.mapped()
	if err != nil {
		return err
	}
	entries := entriesOf(plain)
	for _, published := range d.members {
		m, err := plain.Member(entries[published.upstreamName])
		if err != nil {
			return err
		}
		d.deriveMember(m, published)
	}
	if err := d.deriveUnpublished(plain); err != nil {
		return err
	}
	if err := d.chooseModules(plain.Prefix); err != nil {
		return err
	}
	return d.deriveTokens()
}

// rule returns a member's rule, which it adds to the mapping if need be.
func (d *deriver) rule(class upstream.Class, key string) *mapping.Rule {
	rules := d.file.Rules(class)
	if rules[key] == nil {
		rules[key] = &mapping.Rule{}
	}
	return rules[key]
}

func (d *deriver) deriveMember(m *mapping.Member, published *publishedMember) {
	rule := d.rule(m.Class, published.key())
	if published.secondShape != "" {
		rule.ShapeOf = m.TFName
	}
	if len(published.aliases) > 0 {
		rule.Aliases = published.aliases
	}
	rule.LegacyTokens = published.legacyTokens
	if m.Schema.Deprecation == "" {
		rule.Deprecated = published.deprecation
	}
	if m.Class != upstream.Resource {
		return
	}
	rule.SDKv2 = d.isSDKv2(m, published)
	id, written := m.Object.ByAttr("id"), d.Written.WrittenRule(m.Class, published.key(), m.Schema.Type)
	if (id == nil || id.Attr.Type != tf.String) && written.ID == nil {
		d.notes.add(missingID, "resources."+published.key())
	}
}

// isSDKv2 reports whether the package served a resource as one of SDKv2, which decides the layout of its state.
// Without metadata, two signs show it: the schema says which inputs force a replacement, or it hides the optional id
// that SDKv2 adds to every resource.
func (d *deriver) isSDKv2(m *mapping.Member, published *publishedMember) bool {
	if server, muxed := d.Metadata.servers[published.token]; muxed {
		return server == 0
	}
	if hasOptionalID(m) && d.pair(m.Object, published.object, nil).names["id"] == "" {
		return true
	}
	for _, input := range published.inputs.properties {
		if input.WillReplaceOnChanges {
			return true
		}
	}
	return false
}

func hasOptionalID(m *mapping.Member) bool {
	id := m.Object.ByAttr("id")
	return id != nil && id.Attr.Optional && id.Attr.Computed
}

// deriveUnpublished excludes the resources and data sources that the package leaves out, unless they are new upstream.
// An exclude goes by name alone, so a name stays if the package has either the resource or the data source.
func (d *deriver) deriveUnpublished(plain *mapping.Package) error {
	isPublished := map[string]bool{}
	for _, m := range d.members {
		isPublished[m.name] = true
	}
	for _, e := range plain.Entries {
		switch {
		case isPublished[e.TFName] || e.Class != upstream.Resource && e.Class != upstream.DataSource:
		case d.Previous == nil || slices.Contains(d.Previous.Exclude, e.TFName):
			d.file.Exclude = append(d.file.Exclude, e.TFName)
		case e.Class == upstream.Resource:
			m, err := plain.Member(e)
			if err != nil {
				return err
			}
			d.rule(e.Class, e.TFName).SDKv2 = hasOptionalID(m)
		}
	}
	d.file.Exclude = slices.Compact(slices.Sorted(slices.Values(d.file.Exclude)))
	for _, name := range d.file.Exclude {
		d.notes.add(excludedMember, "exclude."+name)
	}
	return nil
}

// misnamed returns the published members that have other tokens under the rules so far.
func (d *deriver) misnamed() ([]*publishedMember, error) {
	p, err := d.mapped()
	if err != nil {
		return nil, err
	}
	entries := entriesOf(p)
	return slices.DeleteFunc(slices.Clone(d.members), func(m *publishedMember) bool {
		return entries[upstreamName{m.class, m.key()}].Token == m.token
	}), nil
}

// chooseModules states the modules, if that spares some members a rule for their token.
func (d *deriver) chooseModules(prefix string) error {
	without, err := d.misnamed()
	if err != nil {
		return err
	}
	d.file.Modules = modules(prefix, d.members)
	with, err := d.misnamed()
	if len(with) >= len(without) {
		d.file.Modules = mapping.Modules{}
	}
	return err
}

// deriveTokens takes several rounds, because a token that is given to one member may be another's by default.
func (d *deriver) deriveTokens() error {
	for {
		misnamed, err := d.misnamed()
		if len(misnamed) == 0 {
			return err
		}
		for _, m := range misnamed {
			d.rule(m.class, m.key()).Token = m.token
		}
	}
}

// modules returns the setting that puts members in the modules that they were published in. If aws_s3_bucket is
// aws:s3/bucket:Bucket, the prefix s3 maps to the module s3. That also places the members that are new upstream.
func modules(prefix string, members []*publishedMember) mapping.Modules {
	votes := map[string]map[string]int{} // by prefix, and then by module
	used := map[string]bool{}
	for _, m := range members {
		token := spec.ParseToken(m.token)
		used[token.Module] = true
		name := strings.TrimPrefix(m.name, prefix+"_")
		noun := fold(strings.TrimPrefix(token.Name, "get"))
		for i := range name {
			if name[i] == '_' && token.Module != "" && fold(name[i:]) == noun {
				if votes[name[:i]] == nil {
					votes[name[:i]] = map[string]int{}
				}
				votes[name[:i]][token.Module]++
			}
		}
	}
	table := map[string]string{}
	for start, byModule := range votes {
		table[start] = commonest(byModule)
	}
	switch {
	case len(table) > 0:
		return mapping.Modules{Table: table}
	case len(used) == 1 && !used["index"]:
		return mapping.Modules{Single: spec.ParseToken(members[0].token).Module}
	}
	return mapping.Modules{}
}

// commonest returns the key with the highest count, and of several the first in order.
func commonest(counts map[string]int) string {
	return slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int { return counts[a] - counts[b] })
}
