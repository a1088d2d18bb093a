package derive

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/mapping/pkgschema"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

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
	for _, f := range d.current.Fields {
		if p, isPublished := d.propertyOf(f); isPublished {
			d.survey.vote(f, p)
		}
	}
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
		d.notes.add(foldedTypes, strings.TrimSuffix(d.place, ".fields."))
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
			d.notes.add(refusedRule, d.place+d.path+attribute+" ("+reason.Error()+")")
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
	if slices.Contains(d.stateRequires, d.names[f.Attr.Name]) {
		rule.Required = new(true)
	}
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
	var stateRequires []string
	if published.inputs.token == "" && d.member.Class == upstream.Resource {
		stateRequires = d.Published.Types[published.token()].Required
	}
	name := spec.ParseToken(published.token()).Name
	return site{
		object:         f.Object(),
		published:      published,
		path:           d.path + f.Attr.Name + ".",
		typeName:       name,
		stateRequires:  stateRequires,
		hasDefaultName: d.member.Class != upstream.Config && name == pkgschema.TypeName(f, d.typeName),
	}, true
}

// leaveNotes notes each guessed name, and each gap in a field for which nobody has written a rule.
func (d *draft) leaveNotes() {
	for _, f := range d.current.Fields {
		attribute := f.Attr.Name
		notes, place := d.notes, d.place+d.path+attribute
		if slices.Contains(d.guessed, attribute) {
			notes.add(guessedField, place+" (as "+d.names[attribute]+")")
		}
		switch p, isPublished := d.propertyOf(f); {
		case d.written[d.path+attribute] != nil:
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
