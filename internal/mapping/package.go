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

	"github.com/trestle-dev/trestle/internal/terraform/upstream"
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
	// Pin is what a new lock will say of the provider's release. It is nil unless that was installed and has checksums.
	Pin *Pin

	catalog Catalog
	byToken map[string]*Entry // in lower case, since files are named after tokens
	config  Entry
	objects sync.Map // type and locked shape to *Object, for objects that no rule or hint reaches into
}

// Names are all the names that a member goes by.
type Names struct {
	Class        upstream.Class
	TFName       string
	Token        string
	LegacyTokens []string // former tokens that are still served
	Aliases      []string // of a resource or an action: every former token
}

// Entry is a member that has not been looked into yet.
type Entry struct {
	Names

	once   sync.Once
	member *Member
	err    error
}

// New maps a provider.
func New(file *File, catalog Catalog) (*Package, error) {
	if file.Format > fileFormat {
		return nil, newerFormat("the mapping", file.Format)
	}
	if file.Lock != nil && file.Lock.Format > lockFormat {
		return nil, newerFormat("the lock", file.Lock.Format)
	}
	p := &Package{File: file, catalog: catalog, byToken: map[string]*Entry{}}
	p.config.Token = "pulumi:providers:" + file.Name
	included := p.filter()
	for _, class := range Classes {
		for _, name := range catalog.Names(class) {
			if included(name) {
				p.Entries = append(p.Entries, &Entry{Names: Names{Class: class, TFName: name}})
			}
		}
	}
	p.Prefix = cmp.Or(strings.TrimSuffix(file.Prefix, "_"), p.commonPrefix(), file.Name)
	if err := p.claimGivenTokens(); err != nil {
		return nil, err
	}
	p.claimLockedTokens()
	p.assignTokens()
	for _, e := range p.Entries {
		p.settleFormerTokens(e)
	}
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
			if token != "" && !p.claim(e, token) {
				err = errors.Join(err, p.Mistake([]string{sections[e.Class], e.TFName}, "has the token %s, and so has %s", token, p.byToken[strings.ToLower(token)].TFName))
			}
		}
	}
	return err
}

// claimLockedTokens keeps a member that is new upstream from taking a token that a stack may hold for another.
func (p *Package) claimLockedTokens() {
	for _, e := range p.Entries {
		locked := p.locked(lockKey(e.Class, e.TFName))
		for _, token := range slices.Concat(locked.LegacyTokens, locked.Aliases) {
			p.claim(e, token)
		}
	}
}

// claim gives a token to e, unless another has it.
func (p *Package) claim(e *Entry, token string) bool {
	key := strings.ToLower(token)
	p.byToken[key] = cmp.Or(p.byToken[key], e)
	return p.byToken[key] == e
}

// settleFormerTokens has even an alias lead to e, since a stack may still hold it at a refresh or a delete.
func (p *Package) settleFormerTokens(e *Entry) {
	rule, locked := cmp.Or(p.Rules(e.Class)[e.TFName], &Rule{}), p.locked(lockKey(e.Class, e.TFName))
	served := slices.Concat(rule.LegacyTokens, locked.LegacyTokens)
	for _, token := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(served, rule.Aliases, locked.Aliases)))) {
		hasState := e.Class == upstream.Resource || e.Class == upstream.Action
		isServed := slices.Contains(served, token)
		if token == e.Token || !hasState && !isServed || !p.claim(e, token) && !slices.Contains(rule.Aliases, token) {
			continue
		}
		if hasState {
			e.Aliases = append(e.Aliases, token)
		}
		// An SDK cannot hold two files whose names differ only in case.
		sameFile := func(other string) bool { return strings.EqualFold(token, other) }
		if isServed && !sameFile(e.Token) && !slices.ContainsFunc(e.LegacyTokens, sameFile) {
			e.LegacyTokens = append(e.LegacyTokens, token)
		}
	}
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
		e.Token = token(Unused(name, func(name string) bool { return !p.claim(e, token(name)) }))
		// A token that differs only in case could not be served beside this one, so it stays.
		for _, locked := range p.locked(lockKey(e.Class, e.TFName)).LegacyTokens {
			if strings.EqualFold(locked, e.Token) {
				e.Token = locked
			}
		}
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
