package derive

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

type identity struct {
	class upstream.Class
	name  string // in Terraform
}

// member is a published resource or function.
type member struct {
	identity
	object
	token, deprecation string
	aliases, legacy    []string
}

// publishedMembers lists the deprecated last, so that where two are one member upstream the other names it.
func publishedMembers(p *schema.PackageSpec) (all []*member) {
	for token, r := range p.Resources {
		m := &member{identity: identity{class: upstream.Resource}, token: token, deprecation: r.DeprecationMessage, object: object{
			inputs: side{token, r.InputProperties, r.RequiredInputs}, outputs: side{token, r.Properties, r.Required},
		}}
		for _, alias := range r.Aliases {
			m.aliases = append(m.aliases, alias.Type)
		}
		all = append(all, m)
	}
	for token, f := range p.Functions {
		in, out := orZero(f.Inputs), orZero(orZero(f.ReturnType).ObjectTypeSpec)
		if !strings.HasPrefix(token, "pulumi:") {
			all = append(all, &member{identity: identity{class: upstream.DataSource}, token: token, deprecation: f.DeprecationMessage, object: object{
				inputs: side{token, in.Properties, in.Required}, outputs: side{token, out.Properties, out.Required},
			}})
		}
	}
	slices.SortFunc(all, func(a, b *member) int {
		return cmp.Or(min(len(a.deprecation), 1)-min(len(b.deprecation), 1), cmp.Compare(a.token, b.token))
	})
	return all
}

// match finds each published member upstream: by the metadata, by its name, as another's alias, or by its properties.
func match(p *mapping.Package, published *schema.PackageSpec, metadata Metadata) (members []*member, notes []string, _ error) {
	known, byWords := map[identity]bool{}, map[identity]identity{}
	for _, e := range p.Entries {
		id, class := identity{e.Class, e.TFName}, upstream.DataSource
		if e.Class == upstream.Resource || e.Class == upstream.Action {
			class = upstream.Resource
		}
		known[id], byWords[identity{class, words(typeNameIn(e.Token))}] = true, id
	}
	owners, successors := map[identity]*member{}, map[string]identity{}
	claim := func(m *member, id identity) bool {
		switch owner := owners[id]; {
		case !known[id]:
			return false
		case owner != nil:
			owner.legacy = append(owner.legacy, m.token)
			owner.aliases = slices.DeleteFunc(owner.aliases, func(alias string) bool { return alias == m.token })
		default:
			m.identity, owners[id], members = id, m, append(members, m)
			for _, alias := range m.aliases {
				successors[alias] = id
			}
		}
		return true
	}
	left := slices.DeleteFunc(publishedMembers(published), func(m *member) bool {
		return claim(m, identity{m.class, metadata.names[m.token]}) || claim(m, successors[m.token]) ||
			slices.ContainsFunc(spellings(p.Prefix, m.token), func(name string) bool {
				id := byWords[identity{m.class, name}]
				return (owners[id] == nil || m.deprecation != "") && claim(m, id)
			})
	})
	for _, m := range left {
		if claim(m, successors[m.token]) {
			continue
		}
		var alike []identity
		for _, e := range p.Entries {
			ours, err := p.Member(e)
			if err != nil {
				return nil, nil, err
			}
			if id := (identity{e.Class, e.TFName}); e.Class == m.class && (owners[id] == nil || m.deprecation != "") && m.resembles(ours.Object) {
				alike = append(alike, id)
			}
		}
		if len(alike) == 1 && claim(m, alike[0]) {
			notes = append(notes, m.token+": taken to be "+alike[0].name+" for its properties alone. Make sure that it is.")
		} else {
			notes = append(notes, m.token+": not found upstream. Give its token to the member that it is, or use the version that the package wraps.")
		}
	}
	return members, notes, nil
}

// resembles reports whether o has each of the member's properties, and few others.
func (m *member) resembles(o *mapping.Object) bool {
	found := 0
	for _, f := range o.Fields {
		if m.nameOf(f, nil) != "" {
			found++
		}
	}
	return found == len(m.outputs.properties) && 2*found > len(o.Fields)
}

// spellings returns the words of the default names that a token may have been made from, the likeliest first.
func spellings(prefix, token string) []string {
	name, verb := words(typeNameIn(token)), ""
	if rest, ok := strings.CutPrefix(typeNameIn(token), "get"); ok {
		name, verb = words(rest), "get"
	}
	module := words(moduleIn(token))
	// Inferred modules give a data source no verb.
	return []string{verb + module + name, verb + name, verb + strings.TrimPrefix(name, words(prefix)), "get" + module + name, "get" + name}
}

var separators = strings.NewReplacer("_", "", "-", "", "/", "")

// words returns what all the ways to spell a name have in common.
func words(name string) string { return separators.Replace(strings.ToLower(name)) }

func typeNameIn(token string) string { return token[strings.LastIndexByte(token, ':')+1:] }

func moduleIn(token string) string {
	_, rest, _ := strings.Cut(token, ":")
	return rest[:max(strings.LastIndexByte(rest, '/'), 0)]
}

// unpublished lists the resources and data sources that the package leaves out. A name that it has as either stays.
func unpublished(p *mapping.Package, members []*member) []string {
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

// modules returns the table that puts members where they were published, which also places those that are new upstream.
func modules(prefix string, members []*member) mapping.Modules {
	var table map[string]string
	used := map[string]bool{}
	for _, m := range members {
		name, module := strings.TrimPrefix(m.name, prefix+"_"), moduleIn(m.token)
		used[module] = true
		for i := range name {
			if name[i] == '_' && module != "" && words(name[i:]) == words(strings.TrimPrefix(typeNameIn(m.token), "get")) {
				put(&table, name[:i], module)
			}
		}
	}
	if table == nil && len(used) == 1 && !used["index"] {
		return mapping.Modules{Single: moduleIn(members[0].token)}
	}
	return mapping.Modules{Table: table}
}

func orZero[T any](p *T) T { return *cmp.Or(p, new(T)) }
