package derive

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/schemafile"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// upstreamName names a member of the Terraform provider.
type upstreamName struct {
	class upstream.Class
	name  string
}

// publishedMember is a resource or a function of the published package.
type publishedMember struct {
	// upstreamName is the member that it was matched with. Until then, only the class is set.
	upstreamName
	object
	token, deprecation    string
	aliases, legacyTokens []string
}

// publishedMembers lists the deprecated members last. If two tokens turn out to be one member upstream, the first
// becomes its token and the other a legacy token.
func publishedMembers(p *schema.PackageSpec) []*publishedMember {
	var all []*publishedMember
	for token, r := range p.Resources {
		m := &publishedMember{token: token, deprecation: r.DeprecationMessage}
		m.class = upstream.Resource
		m.inputs = propertyList{token, r.InputProperties, r.RequiredInputs}
		m.outputs = propertyList{token, r.Properties, r.Required}
		for _, alias := range r.Aliases {
			m.aliases = append(m.aliases, alias.Type)
		}
		all = append(all, m)
	}
	for token, f := range p.Functions {
		if strings.HasPrefix(token, "pulumi:") { // It is a method of the provider.
			continue
		}
		arguments, outputs := schemafile.Arguments(f), schemafile.Outputs(f)
		m := &publishedMember{token: token, deprecation: f.DeprecationMessage}
		m.class = upstream.DataSource
		m.inputs = propertyList{token, arguments.Properties, arguments.Required}
		m.outputs = propertyList{token, outputs.Properties, outputs.Required}
		all = append(all, m)
	}
	rank := func(m *publishedMember) int { return min(len(m.deprecation), 1) }
	slices.SortFunc(all, func(a, b *publishedMember) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.token, b.token))
	})
	return all
}

// matcher finds out which member of the provider each published member is.
type matcher struct {
	ours    *mapping.Package // the provider under the default rules
	matched []*publishedMember
	exists  map[upstreamName]bool
	// byDefaultName is keyed by the class as a published schema shows it, and the folded name in the default token.
	byDefaultName map[upstreamName]upstreamName
	owners        map[upstreamName]*publishedMember
	byAlias       map[string]upstreamName
}

// match finds each published member upstream: by the metadata, as another's alias, by its name, or by its properties.
func match(
	ours *mapping.Package, published *schema.PackageSpec, metadata Metadata,
) (members []*publishedMember, notes []string, _ error) {
	x := newMatcher(ours)
	var unmatched []*publishedMember
	for _, m := range publishedMembers(published) {
		inMetadata := upstreamName{m.class, metadata.names[m.token]}
		found := x.claim(m, inMetadata) || x.claim(m, x.byAlias[m.token]) || x.claimByName(m)
		if !found {
			unmatched = append(unmatched, m)
		}
	}
	for _, m := range unmatched {
		if x.claim(m, x.byAlias[m.token]) { // A later member may have named it as an alias.
			continue
		}
		alike, err := x.withSameProperties(m)
		if err != nil {
			return nil, nil, err
		}
		note := "not found upstream. Give its token to the member that it is, " +
			"or use the version that the package wraps."
		if len(alike) == 1 && x.claim(m, alike[0]) {
			note = "taken to be " + alike[0].name + " for its properties alone. Make sure that it is."
		}
		notes = append(notes, m.token+": "+note)
	}
	return x.matched, notes, nil
}

func newMatcher(ours *mapping.Package) *matcher {
	x := &matcher{
		ours:          ours,
		exists:        map[upstreamName]bool{},
		byDefaultName: map[upstreamName]upstreamName{},
		owners:        map[upstreamName]*publishedMember{},
		byAlias:       map[string]upstreamName{},
	}
	for _, e := range ours.Entries {
		publishedClass := upstream.DataSource
		if e.Class == upstream.Resource || e.Class == upstream.Action {
			publishedClass = upstream.Resource
		}
		name := upstreamName{e.Class, e.TFName}
		x.exists[name] = true
		x.byDefaultName[upstreamName{publishedClass, fold(spec.ParseToken(e.Token).Name)}] = name
	}
	return x
}

// claim records that m is the upstream member with this name, and reports whether there is one.
// If another published member is that one already, m's token becomes a legacy token of the other.
func (x *matcher) claim(m *publishedMember, name upstreamName) bool {
	if !x.exists[name] {
		return false
	}
	if owner := x.owners[name]; owner != nil {
		owner.legacyTokens = append(owner.legacyTokens, m.token)
		owner.aliases = slices.DeleteFunc(owner.aliases, func(alias string) bool { return alias == m.token })
		return true
	}
	m.upstreamName = name
	x.owners[name] = m
	x.matched = append(x.matched, m)
	for _, alias := range m.aliases {
		x.byAlias[alias] = name
	}
	return true
}

// mayGuess reports whether a guess may match m with a name. Only a deprecated member is likely to share one.
func (x *matcher) mayGuess(m *publishedMember, name upstreamName) bool {
	return x.owners[name] == nil || m.deprecation != ""
}

func (x *matcher) claimByName(m *publishedMember) bool {
	for _, candidate := range defaultNamesFor(x.ours.Prefix, m.token) {
		name := x.byDefaultName[upstreamName{m.class, candidate}]
		if x.mayGuess(m, name) && x.claim(m, name) {
			return true
		}
	}
	return false
}

func (x *matcher) withSameProperties(m *publishedMember) ([]upstreamName, error) {
	var alike []upstreamName
	for _, e := range x.ours.Entries {
		candidate, err := x.ours.Member(e)
		if err != nil {
			return nil, err
		}
		name := upstreamName{e.Class, e.TFName}
		if e.Class == m.class && x.mayGuess(m, name) && m.resembles(candidate.Object) {
			alike = append(alike, name)
		}
	}
	return alike, nil
}

// resembles reports whether o has each of the member's properties, and those are more than half of its fields.
func (m *publishedMember) resembles(o *mapping.Object) bool {
	found := 0
	for _, f := range o.Fields {
		if m.nameOf(f, nil) != "" {
			found++
		}
	}
	return found == len(m.outputs.properties) && 2*found > len(o.Fields)
}

// defaultNamesFor returns the folded names that the default rules may give the member with a published token, the
// likeliest first. For aws:s3/bucket:Bucket the first two are s3bucket and bucket.
func defaultNamesFor(prefix, token string) []string {
	parts := spec.ParseToken(token)
	noun, hasVerb := strings.CutPrefix(parts.Name, "get")
	verb := ""
	if hasVerb {
		verb = "get"
	}
	module, name := fold(parts.Module), fold(noun)
	return []string{
		verb + module + name,
		verb + name,
		verb + strings.TrimPrefix(name, fold(prefix)),
		// A package with inferred modules publishes its data sources without "get".
		"get" + module + name,
		"get" + name,
	}
}

var separators = strings.NewReplacer("_", "", "-", "", "/", "")

// fold drops the case and the separators of a name, so that max_size and maxSize compare equal.
func fold(name string) string { return separators.Replace(strings.ToLower(name)) }

// unpublished lists the resources and data sources that the package leaves out. An exclude goes by name alone, so a
// name is not listed if the package has either the resource or the data source.
func unpublished(p *mapping.Package, members []*publishedMember) []string {
	names := map[string]bool{}
	for _, e := range p.Entries {
		if e.Class == upstream.Resource || e.Class == upstream.DataSource {
			names[e.TFName] = true
		}
	}
	for _, m := range members {
		delete(names, m.name)
	}
	return slices.Sorted(maps.Keys(names))
}

// modules returns the setting that puts members in the modules that they were published in. If aws_s3_bucket is
// aws:s3/bucket:Bucket, the prefix s3 maps to the module s3. That also places the members that are new upstream.
func modules(prefix string, members []*publishedMember) mapping.Modules {
	table := map[string]string{}
	used := map[string]bool{}
	for _, m := range members {
		token := spec.ParseToken(m.token)
		used[token.Module] = true
		name := strings.TrimPrefix(m.name, prefix+"_")
		noun := fold(strings.TrimPrefix(token.Name, "get"))
		for i := range name {
			if name[i] == '_' && token.Module != "" && fold(name[i:]) == noun {
				table[name[:i]] = token.Module
			}
		}
	}
	switch {
	case len(table) > 0:
		return mapping.Modules{Table: table}
	case len(used) == 1 && !used["index"]:
		return mapping.Modules{Single: spec.ParseToken(members[0].token).Module}
	}
	return mapping.Modules{}
}
