package bridge

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// A resource whose id is absent or withheld has a placeholder for one. A program that passes it
// on would write the placeholder's text to the cloud, so that text is refused as an input.

const placeholderRefusal = `holds "` + convert.MissingID + `", ` +
	"which stands in for the id of a resource that has none, or whose id is sensitive. " +
	"Pass another output of that resource instead, such as its name or its own id property. " +
	"If the id was withheld only for a secret name, `pulumi refresh` gives it back"

const (
	// placeholderAnywhere matches the placeholder unless it is a part of a longer word, as in "missing IDs".
	placeholderAnywhere = `(^|[^\pL\pN])` + convert.MissingID + `($|[^\pL\pN])`
	// placeholderAsValue matches it only with no word beside it, so not in "Alert on missing ID".
	placeholderAsValue = `(^|[^\pL\pN ]|[^\pL\pN] )` + convert.MissingID + `($|[^\pL\pN ]| [^\pL\pN])`
)

// holdsPlaceholder reports whether text seems to be built from a placeholder id, as "arn:aws:s3:::missing ID/*" is.
// Where an id is known to have been withheld, the words count inside a sentence too.
func holdsPlaceholder(text string, anIDIsWithheld bool) bool {
	if !strings.Contains(text, convert.MissingID) {
		return false
	}
	// Few runs get here, and compiling the classes of all letters would cost every start of the plugin.
	pattern := placeholderAsValue
	if anIDIsWithheld {
		pattern += "|" + placeholderAnywhere
	}
	return regexp.MustCompile(pattern).MatchString(text)
}

const outdatedIDRefusal = "holds the id that another resource had before this run updated it, and the engine " +
	"cannot pass on the new one yet: run `pulumi up` again"

// noteChangedID reports whether an update has given an object another id, as renaming a user may. The engine keeps
// the old one until the object is read, and hands it to the program, so it is refused for the rest of the run.
func (c *call) noteChangedID(ctx context.Context, prior, state tf.Value, inputs prop.Map, object Object) bool {
	if providerID(c.member.Rule, prior) == providerID(c.member.Rule, state) {
		return false
	}
	facts, err := c.idFacts(ctx, state, inputs, object.Outputs, object.ID)
	id, _ := chooseID(facts)
	if err != nil || id == object.ID || object.ID == convert.MissingID {
		return false
	}
	c.provider.outdatedIDs.Store(object.ID, true)
	c.warn("the update has changed this resource's id; Pulumi records the new one at the start of the next run")
	return true
}

// refuseFalseIDs returns a failure for each input that holds a placeholder id, or an id that is out of date.
func (c *call) refuseFalseIDs(inputs prop.Map) error {
	anIDIsWithheld := c.provider.withheldAnID.Load()
	var errs []error
	for _, f := range c.member.Object.Fields {
		for node := range prop.Nodes(inputs[f.Name]) {
			if textsHoldPlaceholder(node, anIDIsWithheld) {
				errs = append(errs, convert.Failure{Path: prop.Path{f.Name}, Reason: placeholderRefusal})
				break
			}
			if _, isOutdated := c.provider.outdatedIDs.Load(prop.As[string](node)); isOutdated {
				errs = append(errs, convert.Failure{Path: prop.Path{f.Name}, Reason: outdatedIDRefusal})
				break
			}
		}
	}
	return errors.Join(errs...)
}

// textsHoldPlaceholder looks at a string, or at the keys of a map.
func textsHoldPlaceholder(node any, anIDIsWithheld bool) bool {
	for key := range prop.As[prop.Map](node) {
		if holdsPlaceholder(key, anIDIsWithheld) {
			return true
		}
	}
	return holdsPlaceholder(prop.As[string](node), anIDIsWithheld)
}

// warnOfPlaceholderID advises a refresh if the stack has the placeholder for an id that need not be withheld.
// The engine takes a new id for an existing resource from no other step.
func (c *call) warnOfPlaceholderID(ctx context.Context, prior priorState, old Object) {
	if old.ID != convert.MissingID || prior.isGone() {
		return
	}
	facts, err := c.idFacts(ctx, prior.Value, old.Inputs, old.Outputs, old.ID)
	if err != nil || facts.id == "" {
		return
	}
	c.provider.withheldAnID.Store(true)
	if id, _ := chooseID(facts); id != convert.MissingID {
		c.warn(
			"the id of this resource is the placeholder \"" + convert.MissingID + "\": " +
				"run `pulumi refresh` to get its real id",
		)
	}
}
