// Package mapping settles every name, token and type of a Pulumi package, from the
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
var Classes = []upstream.Class{
	upstream.Resource, upstream.DataSource, upstream.Ephemeral, upstream.Function, upstream.Action,
}

// Package is a provider as Pulumi sees it. Only tokens are worked out in advance.
type Package struct {
	*File
	// Prefix is the first word of the provider's type names.
	Prefix string
	// Entries are the members that the filter lets through, by class and then by Terraform name.
	Entries []*Entry
	// Pin is the provider's release and checksums, for a new lock. It is nil if there are none, as for a local binary.
	Pin *Pin

	catalog Catalog
	byToken map[string]*Entry // in lower case, since SDKs name files after tokens and some systems ignore case
	config  Entry
	objects sync.Map // the objects that [scope.object] shares, by type and locked shape
}

// Names are all the names that a member goes by.
type Names struct {
	Class        upstream.Class
	TFName       string
	SecondShape  string // its key in the mapping, if it is a second shape over the resource TFName
	Token        string
	LegacyTokens []string // former tokens that are still served
	Aliases      []string // of a resource or an action: every former token
}

// Entry is a member's names. Its schema is read only when [Package.Member] is asked for it.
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
		if class == upstream.Resource {
			p.Entries = append(p.Entries, p.secondShapes(included)...)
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

// filter returns a test for whether include and exclude let a member through.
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

// unprefixed returns a name without the provider's prefix: shop_cart gives cart. It never returns an empty name.
func (p *Package) unprefixed(name string) string {
	return cmp.Or(strings.TrimPrefix(name, p.Prefix+"_"), name)
}

// claimGivenTokens gives each member the tokens that its rule names.
func (p *Package) claimGivenTokens() (err error) {
	for _, e := range p.Entries {
		rule := p.tokensOf(e.Class, e.Key())
		e.Token = rule.Token
		for _, token := range append([]string{rule.Token}, rule.LegacyTokens...) {
			if token == "" {
				continue
			}
			claimed := p.claim(e, token)
			if !claimed {
				at := []string{sections[e.Class], e.Key()}
				owner := p.byToken[strings.ToLower(token)]
				err = errors.Join(err, p.Mistake(at, "has the token %s, and so has %s", token, owner.TFName))
			}
		}
	}
	return err
}

// claimLockedTokens reserves the former tokens in the lock. A stack may still hold one,
// so a member that a new release of the provider adds must not get it.
func (p *Package) claimLockedTokens() {
	for _, e := range p.Entries {
		locked := p.locked(lockKey(e.Class, e.Key()))
		for _, token := range slices.Concat(locked.LegacyTokens, locked.Aliases) {
			p.claim(e, token)
		}
	}
}

// claim gives a token to e unless another entry has it, and reports whether e has it now.
func (p *Package) claim(e *Entry, token string) bool {
	key := strings.ToLower(token)
	p.byToken[key] = cmp.Or(p.byToken[key], e)
	return p.byToken[key] == e
}

// settleFormerTokens fills in e's aliases and legacy tokens. Looking up an alias finds e too,
// because a stack may still hold it at a refresh or a delete.
func (p *Package) settleFormerTokens(e *Entry) {
	rule := p.tokensOf(e.Class, e.Key())
	locked := p.locked(lockKey(e.Class, e.Key()))
	served := slices.Concat(rule.LegacyTokens, locked.LegacyTokens)
	former := slices.Concat(served, rule.Aliases, locked.Aliases)
	slices.Sort(former)
	hasState := e.Class == upstream.Resource || e.Class == upstream.Action
	for _, token := range slices.Compact(former) {
		isServed := slices.Contains(served, token)
		if token == e.Token || !hasState && !isServed {
			continue
		}
		claimed := p.claim(e, token)
		if !claimed && !slices.Contains(rule.Aliases, token) {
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

// assignTokens derives a token for each member that has none yet: shop_cart becomes shop:index/cart:Cart.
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
		module, rest := modules.place(p.unprefixed(e.Key()))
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
		// The lock's token stays if it differs from the new one only in case, since both cannot be served.
		for _, locked := range p.locked(lockKey(e.Class, e.Key())).LegacyTokens {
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
	whole, err := New(&unfiltered, p.catalog)
	if err == nil && p.find(token) == nil && whole.find(token) != nil {
		return nil, fmt.Errorf("the package's filter leaves out %s (%s): add the package again with it included",
			token, whole.find(token).TFName)
	}
	var tokens []string
	for _, e := range p.Entries {
		if slices.Contains(classes, e.Class) {
			tokens = append(tokens, e.Token)
		}
	}
	return nil, fmt.Errorf("package %s has no %s%s", p.Name, token, Suggest(token, tokens))
}

// find returns the entry for a token, or nil. It also takes the short form shop:index:Cart for shop:index/cart:Cart.
func (p *Package) find(token string) *Entry {
	token = strings.ToLower(token)
	if parts := strings.Split(token, ":"); p.byToken[token] == nil && len(parts) == 3 {
		token = parts[0] + ":" + parts[1] + "/" + parts[2] + ":" + parts[2]
	}
	return p.byToken[token]
}

// Member reads an entry's schema and maps it, once.
func (p *Package) Member(e *Entry) (*Member, error) {
	e.once.Do(func() { e.member, e.err = p.newMember(e) })
	return e.member, e.err
}

// Provider returns the provider's config as a member.
func (p *Package) Provider() (*Member, error) { return p.Member(&p.config) }
