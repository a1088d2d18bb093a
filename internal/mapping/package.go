// Package mapping settles every name, token and shape of a Pulumi package, from the
// provider's schema and trestle.yaml. The package schema and the run time both read it,
// so they cannot disagree.
package mapping

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/trestle-dev/trestle/internal/upstream"
)

// Catalog is a provider's schema.
type Catalog interface {
	Names(class upstream.Class) []string
	Schema(class upstream.Class, name string) (*upstream.Schema, error)
}

// Classes are the kinds of member that have tokens, in the order in which they claim them.
var Classes = []upstream.Class{upstream.Resource, upstream.DataSource, upstream.Ephemeral, upstream.Function, upstream.Action}

// Package is a provider as Pulumi sees it. Only tokens are worked out in advance.
type Package struct {
	*File
	// Prefix is the first word of the provider's type names.
	Prefix string
	// Entries are the members that the filter lets through, by class and then by Terraform name.
	Entries []*Entry

	catalog Catalog
	byToken map[string]*Entry // in lower case, since files are named after tokens
	config  Entry
	objects sync.Map // *tf.Type to *Object, for objects that no rule or hint reaches into
}

// Entry is a member that has not been looked into yet.
type Entry struct {
	Class  upstream.Class
	TFName string
	Token  string

	once   sync.Once
	member *Member
	err    error
}

// New maps a provider.
func New(file *File, catalog Catalog) (*Package, error) {
	p := &Package{File: file, catalog: catalog, byToken: map[string]*Entry{}}
	p.config.Token = "pulumi:providers:" + file.Name
	included := p.filter()
	for _, class := range Classes {
		for _, name := range catalog.Names(class) {
			if included(name) {
				p.Entries = append(p.Entries, &Entry{Class: class, TFName: name})
			}
		}
	}
	p.Prefix = cmp.Or(strings.TrimSuffix(file.Prefix, "_"), p.commonPrefix(), file.Name)
	if err := p.claimGivenTokens(); err != nil {
		return nil, err
	}
	p.assignTokens()
	return p, nil
}

func (p *Package) filter() func(name string) bool {
	listed := map[string]bool{}
	for _, name := range p.Include {
		listed[name] = true
	}
	for _, name := range p.Exclude {
		listed[name] = false
	}
	return func(name string) bool {
		included, isListed := listed[name]
		return included || !isListed && len(p.Include) == 0
	}
}

// commonPrefix returns the first word of the resources' names, if they agree on it.
func (p *Package) commonPrefix() (prefix string) {
	for _, e := range p.Entries {
		if first, _, cut := strings.Cut(e.TFName, "_"); cut && e.Class == upstream.Resource {
			if prefix != "" && first != prefix {
				return ""
			}
			prefix = first
		}
	}
	return prefix
}

// unprefixed returns a name without the provider's prefix. One that lacks it, or is no more, stays whole.
func (p *Package) unprefixed(name string) string {
	return cmp.Or(strings.TrimPrefix(name, p.Prefix+"_"), name)
}

func (p *Package) claimGivenTokens() (err error) {
	for _, e := range p.Entries {
		rule := p.Rules(e.Class)[e.TFName]
		if rule == nil {
			continue
		}
		e.Token = rule.Token
		for _, token := range append([]string{rule.Token}, rule.LegacyTokens...) {
			if other := p.byToken[strings.ToLower(token)]; other != nil && other != e {
				err = errors.Join(err, fmt.Errorf("%s and %s both have the token %s", other.TFName, e.TFName, token))
			} else if token != "" {
				p.byToken[strings.ToLower(token)] = e
			}
		}
	}
	return err
}

func (p *Package) assignTokens() {
	modules := p.Modules.placer(func() (names []string) {
		for _, e := range p.Entries {
			if e.Class == upstream.Resource || e.Class == upstream.DataSource {
				names = append(names, p.unprefixed(e.TFName))
			}
		}
		return names
	})
	for _, e := range p.Entries {
		if e.Token != "" {
			continue
		}
		module, rest := modules.place(p.unprefixed(e.TFName))
		name := pascal(rest)
		switch e.Class {
		case upstream.DataSource:
			name = "get" + name
		case upstream.Ephemeral:
			name = "open" + name
		case upstream.Function:
			module, name = modules.fallback, untitle(pascal(e.TFName))
		case upstream.Action:
			name += "Action"
		default:
			if name == "Provider" && module == indexModule {
				name = p.providerStandIn()
			}
		}
		token := func(name string) string { return p.Name + ":" + module + "/" + untitle(name) + ":" + name }
		e.Token = token(Unused(name, func(name string) bool { return p.byToken[strings.ToLower(token(name))] != nil }))
		p.byToken[strings.ToLower(e.Token)] = e
	}
}

// providerStandIn names a resource that would otherwise hide the SDKs' Provider class.
func (p *Package) providerStandIn() string {
	names := p.catalog.Names(upstream.Resource)
	for _, name := range []string{p.Prefix + "_provider", "provider_resource"} {
		if !slices.Contains(names, p.Prefix+"_"+name) {
			return pascal(name)
		}
	}
	return pascal(p.Prefix + "_provider_resource")
}

// Lookup finds the member that a token names, if it is of one of these classes.
func (p *Package) Lookup(token string, classes ...upstream.Class) (*Member, error) {
	if e := p.find(token); e != nil && slices.Contains(classes, e.Class) {
		return p.Member(e)
	}
	unfiltered := *p.File
	unfiltered.Include, unfiltered.Exclude = nil, nil
	if whole, err := New(&unfiltered, p.catalog); err == nil && p.find(token) == nil && whole.find(token) != nil {
		return nil, fmt.Errorf("the package's filter leaves out %s (%s): add the package again with it included", token, whole.find(token).TFName)
	}
	var tokens []string
	for _, e := range p.Entries {
		if slices.Contains(classes, e.Class) {
			tokens = append(tokens, e.Token)
		}
	}
	return nil, fmt.Errorf("package %s has no %s%s", p.Name, token, Suggest(token, tokens))
}

// find also takes pkg:module:Name for pkg:module/name:Name, as people write it.
func (p *Package) find(token string) *Entry {
	token = strings.ToLower(token)
	if parts := strings.Split(token, ":"); p.byToken[token] == nil && len(parts) == 3 {
		token = parts[0] + ":" + parts[1] + "/" + parts[2] + ":" + parts[2]
	}
	return p.byToken[token]
}

// Member looks into an entry.
func (p *Package) Member(e *Entry) (*Member, error) {
	e.once.Do(func() { e.member, e.err = p.newMember(e) })
	return e.member, e.err
}

// Provider returns the provider's config as a member.
func (p *Package) Provider() (*Member, error) { return p.Member(&p.config) }

// CheckFilter refuses a filter that names what the provider lacks, or contradicts itself.
func (p *Package) CheckFilter() (err error) {
	var names []string
	for _, class := range Classes {
		names = append(names, p.catalog.Names(class)...)
	}
	slices.Sort(names)
	for _, name := range slices.Concat(p.Include, p.Exclude) {
		if _, found := slices.BinarySearch(names, name); !found {
			err = errors.Join(err, fmt.Errorf("the filter names %q, which the provider does not have%s", name, Suggest(name, names)))
		}
	}
	for _, name := range p.Include {
		if slices.Contains(p.Exclude, name) {
			err = errors.Join(err, fmt.Errorf("%q is both included and excluded: name it once", name))
		}
	}
	return err
}
