package bridge

import (
	"errors"
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// A provider may write a value in every update that it never reads, as with an S3 object's content. The state of an
// imported object lacks that value, so no plan shows that an update would erase it. Trestle refuses such an update.

// lacking returns those of the rule's overwritten attributes that an object has no value for, in any of their forms.
func lacking(rule mapping.ImportRule, attributes []string, object tf.Value) (lacked []string) {
	isSet := func(attribute string) bool { return tf.Get(object, attribute) != nil }
	for _, attribute := range attributes {
		others, isOverwritten := rule.Overwritten[attribute]
		if isOverwritten && !isSet(attribute) && !slices.ContainsFunc(others, isSet) {
			lacked = append(lacked, attribute)
		}
	}
	return lacked
}

// erased returns the unread attributes whose value a plan would lose. For example, a new cache_control
// uploads an S3 object again, and erases its content unless the config gives one. A new tag does not.
func erased(rule mapping.ImportRule, unread []string, plan *lifecycle.Plan) []string {
	if plan.Action == lifecycle.Replace || plan.Action == lifecycle.Update && rewritesObject(rule, plan) {
		return lacking(rule, unread, plan.Config)
	}
	return nil
}

func rewritesObject(rule mapping.ImportRule, plan *lifecycle.Plan) bool {
	prior, planned := plan.Prior.Value.(tf.Object), plan.Planned.Value.(tf.Object)
	for _, attribute := range slices.AppendSeq(slices.Collect(maps.Keys(prior)), maps.Keys(planned)) {
		if !tf.Equal(prior[attribute], planned[attribute]) && !slices.Contains(rule.UpdatedApart, attribute) {
			return true
		}
	}
	return false
}

// importedProvenance returns the provenance of an object that has just been imported.
func (c *call) importedProvenance() convert.Provenance {
	provenance := c.trusted()
	provenance.Unread = slices.Sorted(maps.Keys(c.member.ImportRule().Overwritten))
	return provenance
}

// stillUnread returns the attributes that stay unread once a plan is applied, because it does not write them.
func (c *call) stillUnread(prior priorState, plan *lifecycle.Plan) []string {
	if len(prior.Unread) == 0 {
		return nil
	}
	return lacking(c.member.ImportRule(), prior.Unread, plan.Config)
}

// refuseErasure fails if a plan would erase a value of an imported object.
func (c *call) refuseErasure(prior priorState, plan *lifecycle.Plan) (err error) {
	if len(prior.Unread) == 0 {
		return nil
	}
	rule := c.member.ImportRule()
	for _, attribute := range erased(rule, prior.Unread, plan) {
		err = errors.Join(err, errors.New("this change would erase the "+c.propertyList(tf.Path{attribute})+
			" of an imported object, since the provider does not read it and the program does not give it: "+
			c.howToSupply(attribute)))
	}
	return err
}

// overwriteNotes tell what the program must give before an imported object can be changed.
func (c *call) overwriteNotes(config tf.Value) (notes []string) {
	for _, attribute := range lacking(c.member.ImportRule(), c.importedProvenance().Unread, config) {
		notes = append(notes, "the provider does not read "+c.propertyList(tf.Path{attribute})+
			", so a change that would erase it is refused: "+c.howToSupply(attribute))
	}
	return notes
}

// warnOfOverwrites is for the import option, with which the inputs are the program's own.
func (c *call) warnOfOverwrites(inputs prop.Map) {
	if len(c.member.ImportRule().Overwritten) == 0 {
		return
	}
	config, err := c.quiet().config(inputs)
	if err != nil {
		return // Check reports that.
	}
	for _, note := range c.overwriteNotes(config) {
		c.warn(note)
	}
}

func (c *call) howToSupply(attribute string) string {
	var forms []tf.Path
	for _, other := range c.member.ImportRule().Overwritten[attribute] {
		if c.member.Object.ByAttr(other) != nil {
			forms = append(forms, tf.Path{other})
		}
	}
	how := "set it in the program"
	if len(forms) > 0 {
		how += " (or else " + c.propertyList(forms...) + ")"
	}
	return how + ", to an empty value if the object has none"
}
