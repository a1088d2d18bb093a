package derive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// matcher finds out which member of the provider each published member is.
type matcher struct {
	*deriver
	ours    *mapping.Package // the provider under the default rules
	entries map[upstreamName]*mapping.Entry
	// byDefaultName is keyed by the class as a published schema shows it, and the folded name in the default token.
	byDefaultName map[upstreamName]upstreamName
	// wanted counts the published members that may have each of those names.
	wanted map[upstreamName]int
	// recorded holds the Terraform name of each token that the metadata or the hand-written mapping has.
	recorded map[string]upstreamName
	owners   map[upstreamName]*publishedMember
	byAlias  map[string]upstreamName
	err      error
}

// matchMembers finds each published member upstream. Every member is tried by one kind of evidence before any is
// tried by a weaker one, so that a guess cannot take a member to which another has a better claim.
func (d *deriver) matchMembers() error {
	ours, err := d.mapped()
	if err != nil {
		return err
	}
	unmatched := publishedMembers(d.Published)
	x := newMatcher(d, ours, unmatched)
	for _, claim := range []func(*publishedMember) bool{
		x.claimByRecord, x.claimByFullName, x.claimByAlias, x.claimByShortName, x.claimByAlias, x.claimByProperties,
	} {
		unmatched = slices.DeleteFunc(unmatched, claim)
	}
	for _, m := range unmatched {
		d.notes.add(missingMember, m.token)
	}
	slices.SortStableFunc(d.members, func(a, b *publishedMember) int {
		return cmp.Or(cmp.Compare(a.class, b.class), cmp.Compare(a.key(), b.key()))
	})
	return x.err
}

func newMatcher(d *deriver, ours *mapping.Package, published []*publishedMember) *matcher {
	x := &matcher{
		deriver:       d,
		ours:          ours,
		entries:       entriesOf(ours),
		byDefaultName: map[upstreamName]upstreamName{},
		wanted:        map[upstreamName]int{},
		recorded:      map[string]upstreamName{},
		owners:        map[upstreamName]*publishedMember{},
		byAlias:       map[string]upstreamName{},
	}
	for _, e := range ours.Entries {
		publishedClass := upstream.DataSource
		if e.Class == upstream.Resource || e.Class == upstream.Action {
			publishedClass = upstream.Resource
		}
		defaultName := upstreamName{publishedClass, fold(spec.ParseToken(e.Token).Name)}
		x.byDefaultName[defaultName] = upstreamName{e.Class, e.TFName}
	}
	for _, m := range published {
		if name := d.Metadata.names[m.token]; name != "" {
			x.recorded[m.token] = upstreamName{m.class, name}
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(defaultNamesFor(ours.Prefix, m.token)))) {
			if m.deprecation == "" {
				x.wanted[upstreamName{m.class, name}]++
			}
		}
	}
	for _, class := range mapping.Classes {
		for key, rule := range d.Written.Rules(class) {
			for _, token := range append([]string{rule.Token}, rule.LegacyTokens...) {
				x.recorded[token] = upstreamName{class, cmp.Or(rule.ShapeOf, key)}
			}
		}
	}
	return x
}

// entriesOf returns a package's members by their keys in the mapping.
func entriesOf(p *mapping.Package) map[upstreamName]*mapping.Entry {
	entries := map[upstreamName]*mapping.Entry{}
	for _, e := range p.Entries {
		entries[upstreamName{e.Class, e.Key()}] = e
	}
	return entries
}

// claim records that m is the upstream member with this name, and reports whether there is one. If another published
// member is that one already, m's token becomes a legacy token of the other, or else m becomes a second shape.
func (x *matcher) claim(m *publishedMember, name upstreamName) bool {
	if x.entries[name] == nil {
		return false
	}
	m.upstreamName = name
	owner := x.owners[name]
	switch {
	case owner == nil:
		x.owners[name] = m
		for _, alias := range m.aliases {
			x.byAlias[alias] = name
		}
	case name.class == upstream.Resource && !haveSameShape(x.Published, owner.object, m.object, map[[2]string]bool{}):
		m.secondShape = x.keyForSecondShape(m)
		x.notes.add(madeSecondShape, "resources."+m.secondShape+" (over "+m.name+")")
	default:
		owner.legacyTokens = append(owner.legacyTokens, m.token)
		owner.aliases = slices.DeleteFunc(owner.aliases, func(alias string) bool { return alias == m.token })
		return true
	}
	x.members = append(x.members, m)
	return true
}

// keyForSecondShape returns the name that the package has for its copy of a resource, or else makes one.
func (x *matcher) keyForSecondShape(m *publishedMember) string {
	for key, rule := range x.Written.Resources {
		if rule.ShapeOf != "" && rule.Token == m.token {
			return key
		}
	}
	if key := x.Metadata.names[m.token]; key != "" && x.entries[upstreamName{m.class, key}] == nil {
		return key
	}
	return m.name + "_as_" + mapping.Snake(spec.ParseToken(m.token).Name)
}

// claimByRecord follows the metadata, which has a deprecated twin under its member's name with _legacy added.
func (x *matcher) claimByRecord(m *publishedMember) bool {
	name := x.recorded[m.token]
	return x.claim(m, name) || x.claim(m, upstreamName{name.class, strings.TrimSuffix(name.name, "_legacy")})
}

func (x *matcher) claimByAlias(m *publishedMember) bool { return x.claim(m, x.byAlias[m.token]) }

// mayGuess reports whether a guess may match m with a name. Only a deprecated member is likely to share one.
// A member that is on record under a name which this provider lacks is none of its others.
func (x *matcher) mayGuess(m *publishedMember, name upstreamName) bool {
	_, isRecorded := x.recorded[m.token]
	return !isRecorded && x.entries[name] != nil && (x.owners[name] == nil || m.deprecation != "")
}

// guess is claim with a note.
func (x *matcher) guess(m *publishedMember, name upstreamName) bool {
	x.notes.add(guessedMember, m.token+" (as "+name.name+")")
	return x.claim(m, name)
}

// claimByFullName matches aws:s3/bucket:Bucket with aws_s3_bucket, and shop:index/cart:Cart with shop_cart.
func (x *matcher) claimByFullName(m *publishedMember) bool {
	candidates := defaultNamesFor(x.ours.Prefix, m.token)
	full := candidates[0]
	if spec.ParseToken(m.token).Module == "index" {
		full = candidates[1]
	}
	name := x.byDefaultName[upstreamName{m.class, full}]
	if !x.mayGuess(m, name) {
		return false
	}
	if found, _ := x.countFound(m, name); found < len(m.names())/2 {
		return x.guess(m, name)
	}
	return x.claim(m, name)
}

// claimByShortName matches aws:ec2/instance:Instance with aws_instance, if most of its properties are there.
// That is a guess if another module has an Instance too, or if a property is missing.
func (x *matcher) claimByShortName(m *publishedMember) bool {
	for _, candidate := range defaultNamesFor(x.ours.Prefix, m.token) {
		short := upstreamName{m.class, candidate}
		name := x.byDefaultName[short]
		if !x.mayGuess(m, name) {
			continue
		}
		found, _ := x.countFound(m, name)
		switch total := len(m.names()); {
		case found == total && x.wanted[short] <= 1:
			return x.claim(m, name)
		case 4*found >= 3*total:
			return x.guess(m, name)
		}
	}
	return false
}

// claimByProperties matches m with the only member that has each of its properties, and not twice as many.
func (x *matcher) claimByProperties(m *publishedMember) bool {
	var alike []upstreamName
	for name := range x.entries {
		if name.class != m.class || !x.mayGuess(m, name) {
			continue
		}
		if found, fields := x.countFound(m, name); found == len(m.names()) && 2*found > fields {
			alike = append(alike, name)
		}
	}
	return len(alike) == 1 && x.guess(m, alike[0])
}

// countFound counts the properties of m that a member has under their own names, and the member's fields.
func (x *matcher) countFound(m *publishedMember, name upstreamName) (found, fields int) {
	candidate, err := x.ours.Member(x.entries[name])
	if err != nil {
		x.err = err
		return 0, 0
	}
	attributes := map[string]bool{"id": true} // The incumbent gave every data source one.
	for _, o := range []*mapping.Object{candidate.Object, candidate.Returns} {
		for _, spelling := range spellingsIn(o) {
			attributes[spelling] = true
		}
	}
	for _, property := range m.names() {
		if attributes[fold(property)] {
			found++
		}
	}
	return found, len(candidate.Object.Fields)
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
