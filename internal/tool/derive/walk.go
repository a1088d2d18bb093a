package derive

import (
	"cmp"
	"maps"
	"reflect"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// deriveFields adds the rules for every member's fields. A first walk surveys the package, and the second one counts.
func (d *deriver) deriveFields() error {
	first := newSurvey()
	types := maps.Clone(d.file.Types)
	if _, err := d.walkMembers(first, nil, &notebook{}); err != nil {
		return err
	}
	d.file.Types = types
	d.file.FullObjects = first.fullObjectsVotes > 0
	d.file.PlaceholderIDs = first.hasPlaceholderIDs
	if first.noAutoNameVotes > 0 {
		d.file.AutoName = &mapping.AutoName{Off: true}
	}
	fields, err := d.walkMembers(newSurvey(), first.misdescribed(), &d.notes)
	if err != nil {
		return err
	}
	for m, rules := range fields {
		d.rule(m.class, m.key()).Fields = rules
	}
	for _, class := range mapping.Classes {
		maps.DeleteFunc(d.file.Rules(class), func(_ string, rule *mapping.Rule) bool { return isEmpty(rule) })
	}
	return nil
}

func isEmpty[T any](rule *T) bool { return reflect.ValueOf(*rule).IsZero() }

type fieldRules = map[string]*mapping.FieldRule

func (d *deriver) walkMembers(s *survey, misdescribed map[string]bool, notes *notebook) (
	map[*publishedMember]fieldRules, error,
) {
	p, err := d.mapped()
	if err != nil {
		return nil, err
	}
	entries := entriesOf(p)
	fields := map[*publishedMember]fieldRules{}
	for _, published := range d.members {
		if published.class == upstream.Function {
			continue
		}
		w := &walk{deriver: d, pkg: p, survey: s, misdescribed: misdescribed, notes: notes}
		if err := w.enter(entries[upstreamName{published.class, published.key()}]); err != nil {
			return nil, err
		}
		if w.member.IsDataSourceWithoutID() && published.object.property("id").isOutput {
			s.hasPlaceholderIDs = true
		}
		fields[published], err = w.run(published.object, spec.ParseToken(published.token).Name)
		if err != nil {
			return nil, err
		}
	}
	return fields, nil
}

// walk derives the rules for the fields of one member.
type walk struct {
	*deriver
	pkg          *mapping.Package
	member       *mapping.Member
	survey       *survey
	misdescribed map[string]bool // by place
	notes        *notebook

	place    string       // the start of each field's place, such as "resources.shop_cart.fields."
	written  fieldRules   // what a person has written for the member
	previous []fieldRules // what was derived before, for the member and then for every member

	// folded holds the rules for each object that has been derived. It is nil unless the member is so large that its
	// types are folded. Such a member repeats a few objects at thousands of paths.
	folded map[objectUse]*ruleTree
}

type objectUse struct {
	object          *tf.Type
	inputs, outputs string
}

// ruleTree holds the rules for an object's fields, and those for the objects inside it, by attribute.
type ruleTree struct {
	rules fieldRules
	inner map[string]*ruleTree
}

func (w *walk) enter(e *mapping.Entry) (err error) {
	_, section := w.file.Section(e.Class)
	w.place = section + "." + e.Key() + ".fields."
	w.member, err = w.pkg.Member(e)
	if err != nil {
		return err
	}
	w.written = w.Written.WrittenRule(e.Class, e.Key(), w.member.Schema.Type).Fields
	for _, key := range []string{e.Key(), mapping.EveryMember} {
		rule, err := w.Previous.Rule(e.Class, key)
		if err != nil {
			return err
		}
		w.previous = append(w.previous, rule.Fields)
	}
	return nil
}

// run returns the member's field rules by path, or nil if it needs none.
func (w *walk) run(published object, typeName string) (fieldRules, error) {
	tree, err := w.object(site{object: w.member.Object, published: published, typeName: typeName})
	if err != nil {
		return nil, err
	}
	return tree.byPath(w.member.Object.Type), nil
}

// site is one object of the member, with the published type that it is to become.
type site struct {
	object    *mapping.Object // under the default rules
	published object
	path      string // from the member to the object; it is empty, or ends in a dot
	typeName  string
	// hasDefaultName holds if the published type has the name that the object would get by default.
	hasDefaultName bool
	// stateRequires holds the required properties of a resource's output, when that is given to look the resource up.
	stateRequires []string
}

// object derives the rules for the fields of an object, and for all that is inside them.
func (w *walk) object(at site) (*ruleTree, error) {
	use := objectUse{at.object.Type, at.published.inputs.token, at.published.outputs.token}
	if tree := w.folded[use]; tree != nil {
		return tree, nil
	}
	pairs := w.pair(at.object, at.published, w.writtenNames(at.path))
	if at.hasDefaultName {
		misfits := len(at.object.Fields) + len(at.published.names()) - 2*len(pairs.names)
		claim := typeClaim{w.member, w.place + strings.TrimSuffix(at.path, "."), at.object.Type, misfits}
		w.survey.claims[at.published.token()] = append(w.survey.claims[at.published.token()], claim)
	}
	d := &draft{walk: w, site: at, pairing: pairs, current: at.object, rules: fieldRules{}}
	if err := d.settle(); err != nil {
		return nil, err
	}

	tree := &ruleTree{rules: d.rules, inner: map[string]*ruleTree{}}
	for _, f := range d.current.Fields {
		inner, isNested := d.inner(f)
		if !isNested {
			continue
		}
		if w.misdescribed[w.place+at.path+f.Attr.Name] {
			w.notes.add(lostType, w.place+at.path+f.Attr.Name)
			continue
		}
		var err error
		if tree.inner[f.Attr.Name], err = w.object(inner); err != nil {
			return nil, err
		}
	}
	if w.folded != nil {
		w.folded[use] = tree
	}
	return tree, nil
}

// writtenNames returns the names that a person has given to the fields of the object at path, by attribute.
func (w *walk) writtenNames(path string) map[string]string {
	names := map[string]string{}
	for dotted, rule := range w.written {
		if attribute, isInside := strings.CutPrefix(dotted, path); isInside && rule.Name != "" {
			names[attribute] = rule.Name
		}
	}
	return names
}

// mayHide reports whether an unpublished field is hidden on purpose. One that the last derivation did not hide is new.
func (w *walk) mayHide(dotted string) bool {
	if w.Previous == nil {
		return true
	}
	for _, rules := range w.previous {
		if rule := cmp.Or(rules[dotted], rules[mapping.PatternFor(dotted)]); rule != nil {
			return rule.Omit
		}
	}
	return false
}
