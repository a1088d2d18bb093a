package derive

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/mapping/pkgschema"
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
	if rule := w.Written.Rules(e.Class)[e.Key()]; rule != nil {
		w.written = rule.Fields
	}
	for _, key := range []string{e.Key(), mapping.EveryMember} {
		rule, err := w.Previous.Rule(e.Class, key)
		if err != nil {
			return err
		}
		w.previous = append(w.previous, rule.Fields)
	}
	w.member, err = w.pkg.Member(e)
	return err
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
		claim := typeClaim{w.place + strings.TrimSuffix(at.path, "."), at.object.Type, misfits}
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

// draft holds the rules so far for the fields of one object.
type draft struct {
	*walk
	site
	pairing
	rules   fieldRules      // by attribute
	current *mapping.Object // under those rules
}

// settle derives the rules in steps, because each step changes the defaults for those after it:
// flattening the list rules also renames it to rule.
func (d *draft) settle() error {
	d.forPublished(func(f *mapping.Field, p property) { d.survey.vote(f, p) })
	if d.member.Class == upstream.Config && d.path == "" { // The member has the rules of the extra keys in it.
		if err := d.adopt(fieldRules{}); err != nil {
			return err
		}
	}
	for _, step := range []func(*mapping.Field, *mapping.FieldRule){d.shape, d.name, d.name, d.input} {
		if err := d.apply(step); err != nil {
			return err
		}
	}
	if d.path == "" && countTypes(d.current, pkgschema.FoldAbove) > pkgschema.FoldAbove {
		d.folded = map[objectUse]*ruleTree{}
		d.walk.notes.add(foldedTypes, strings.TrimSuffix(d.place, ".fields."))
	}
	if err := d.apply(d.typeAndFlags); err != nil {
		return err
	}
	d.leaveNotes()
	return nil
}

// countTypes counts the nested types of an object, and stops soon after the limit.
func countTypes(o *mapping.Object, limit int) (count int) {
	for _, f := range o.Fields {
		if count <= limit && !f.Rule.Omit && f.Object() != nil {
			count += 1 + countTypes(f.Object(), limit-count)
		}
	}
	return count
}

// apply lets a step edit each field's rule.
func (d *draft) apply(step func(*mapping.Field, *mapping.FieldRule)) error {
	edited := fieldRules{}
	for _, f := range d.current.Fields {
		rule := *f.Rule
		step(f, &rule)
		if !reflect.DeepEqual(&rule, f.Rule) {
			edited[f.Attr.Name] = &rule
		}
	}
	if len(edited) == 0 {
		return nil
	}
	return d.adopt(edited)
}

// adopt takes on the edited rules, but for those that the mapping's check would refuse.
func (d *draft) adopt(edited fieldRules) error {
	for {
		rule := *d.member.Rule
		rule.Fields = maps.Clone(d.rules)
		maps.Copy(rule.Fields, edited)
		object, refused, err := d.pkg.Draft(d.member, d.site.object, &rule)
		if err != nil {
			return err
		}
		if len(refused) == 0 {
			d.rules, d.current = rule.Fields, object
			return nil
		}
		for attribute, reason := range refused {
			d.walk.notes.add(refusedRule, d.place+d.path+attribute+" ("+reason.Error()+")")
			if edited[attribute] == nil {
				delete(d.rules, attribute)
			}
			delete(edited, attribute)
		}
	}
}

// propertyOf returns the property that a field was published as, if there is one.
func (d *draft) propertyOf(f *mapping.Field) (_ property, isPublished bool) {
	name := d.names[f.Attr.Name]
	return d.published.property(name), name != ""
}

func (d *draft) forPublished(visit func(*mapping.Field, property)) {
	for _, f := range d.current.Fields {
		if p, isPublished := d.propertyOf(f); isPublished {
			visit(f, p)
		}
	}
}

func (d *draft) shape(f *mapping.Field, rule *mapping.FieldRule) {
	if p, isPublished := d.propertyOf(f); isPublished {
		deriveShape(f, rule, p)
		return
	}
	// A folded type stands for many objects, and may lack what only some of them have.
	isLeftOut := !f.IsID && !f.Attr.Required && d.choices[f.Attr.Name] == nil && d.folded == nil
	rule.Omit = isLeftOut && d.mayHide(d.path+f.Attr.Name)
}

func (d *draft) name(f *mapping.Field, rule *mapping.FieldRule) {
	if name := d.names[f.Attr.Name]; name != "" && (name != f.Name || f.IsID) {
		rule.Name = name
	}
}

func (d *draft) input(f *mapping.Field, rule *mapping.FieldRule) {
	if p, isPublished := d.propertyOf(f); isPublished {
		deriveInput(d.member.Class, f, rule, p, d.path == "")
	}
}

func (d *draft) typeAndFlags(f *mapping.Field, rule *mapping.FieldRule) {
	p, isPublished := d.propertyOf(f)
	if !isPublished {
		return
	}
	inner, isNested := d.inner(f)
	if !isNested {
		d.deriveScalar(f, rule, p)
	} else if !inner.hasDefaultName && d.member.Class != upstream.Config && d.folded == nil {
		rule.TypeName = inner.typeName
	}
	deriveFlags(f, rule, p)
}

// inner returns the object inside a field, if that was published as a nested type.
func (d *draft) inner(f *mapping.Field) (_ site, isNested bool) {
	p, isPublished := d.propertyOf(f)
	if !isPublished || f.Object() == nil || !d.holdsObject(p) {
		return site{}, false
	}
	published := p.inner(d.Published)
	if !f.IsInput() {
		published.inputs = propertyList{}
	}
	name := spec.ParseToken(published.token()).Name
	return site{
		object:         f.Object(),
		published:      published,
		path:           d.path + f.Attr.Name + ".",
		typeName:       name,
		hasDefaultName: d.member.Class != upstream.Config && name == pkgschema.TypeName(f, d.typeName),
	}, true
}

// leaveNotes notes each guess and each gap in the object, unless a person has written a rule for the field.
func (d *draft) leaveNotes() {
	for _, f := range d.current.Fields {
		attribute := f.Attr.Name
		if d.written[d.path+attribute] != nil {
			continue
		}
		notes, place := d.walk.notes, d.place+d.path+attribute
		if slices.Contains(d.guessed, attribute) {
			notes.add(guessedField, place+" (as "+d.names[attribute]+")")
		}
		switch p, isPublished := d.propertyOf(f); {
		case d.choices[attribute] != nil:
			notes.add(mayBeRenamed, place+" (like "+strings.Join(d.choices[attribute], " or ")+")")
		case !isPublished && f.Attr.Required:
			notes.add(hiddenRequired, place)
		case f.Attr.Required && p.isInput && !p.required && !f.IsFilled():
			notes.add(missingDefault, place)
		case f.AutoName != nil && attribute != "name":
			notes.add(guessedAutoName, place)
		case f.Rule.Asset != nil:
			notes.add(guessedAsset, place)
		}
	}
}
