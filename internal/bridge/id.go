package bridge

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/secrets"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Pulumi never encrypts an id. But programs pass ids on to other resources, so a made-up id would build the wrong
// thing. A bucket whose name the program made secret therefore keeps that name as its id, with a warning.
// Only an id that holds a sensitive or write-only value is withheld: the stack gets the placeholder "missing ID".

const (
	warnSecretInID = "the id of this resource repeats a secret input, and Pulumi cannot encrypt ids, " +
		"so that text is visible in the stack's state"
	warnWithheldID = "the provider's id for this resource holds a sensitive value, and Pulumi cannot encrypt ids, " +
		"so its id is \"" + convert.MissingID + "\"; refer to it by its other outputs"
)

// idFacts are what the choice of a Pulumi id rests on.
type idFacts struct {
	id    string // the provider's; empty if it has none
	known string // the one that the resource has so far, if any

	holdsSensitive bool // a sensitive or write-only value
	holdsSecret    bool // an input that the program made secret
	// mayHoldForgotten says that the id may hold a secret that Trestle no longer has to compare it with,
	// such as a write-only value from an earlier run.
	mayHoldForgotten bool
}

// chooseID returns the Pulumi id, and a warning if the user should know something about it.
func chooseID(f idFacts) (id, warning string) {
	switch {
	case f.id == "" || f.id == f.known:
		return cmp.Or(f.known, convert.MissingID), ""
	case f.known == convert.MissingID && (f.holdsSensitive || f.mayHoldForgotten):
		return convert.MissingID, ""
	case f.holdsSensitive:
		return convert.MissingID, warnWithheldID
	case f.holdsSecret:
		return f.id, warnSecretInID
	}
	return f.id, ""
}

// id returns the Pulumi id of an object. If it withholds the id, it also makes the output that holds it secret.
func (c *call) id(ctx context.Context, state tf.Value, inputs, outputs prop.Map, known string) (string, error) {
	facts, err := c.idFacts(ctx, state, inputs, outputs, known)
	id, warning := chooseID(facts)
	if warning != "" {
		c.warn(warning)
	}
	c.markWithheldID(id, facts, outputs)
	return id, err
}

// markWithheldID makes the outputs that equal the provider's id secret, if that id is withheld.
func (c *call) markWithheldID(id string, facts idFacts, outputs prop.Map) {
	if id != convert.MissingID || facts.id == "" {
		return
	}
	c.provider.withheldAnID.Store(true)
	for name, v := range outputs {
		if prop.As[string](v) == facts.id {
			outputs[name] = prop.MakeSecret(v)
		}
	}
}

func (c *call) idFacts(ctx context.Context, state tf.Value, inputs, outputs prop.Map, known string) (idFacts, error) {
	facts := idFacts{id: providerID(c.member.Rule, state), known: known}
	sensitiveIn := state
	var err error
	if compute := c.member.Rule.ComputeID; compute != nil {
		facts.id, err = compute(ctx, prop.Plain(convert.Visible(outputs)).(prop.Map))
		// The author has chosen which outputs are public enough for the id, so only sensitive inputs count.
		sensitiveIn = nil
	}
	if facts.id == "" || facts.id == known {
		return facts, err
	}
	facts.holdsSensitive = c.holdsSensitive(facts.id, sensitiveIn, inputs)
	facts.holdsSecret = c.holdsSecret(facts.id, inputs)

	// The secret for which an earlier run withheld the id may be gone from the inputs and the state by now. So the id
	// is given back only if the output that holds it is plain, or is secret merely for repeating a secret input.
	// With a write-only input that cannot be told, and the id must consist wholly of inputs that the state has.
	isSecretOutput := secrets.IsSecretValue(facts.id, outputs)
	isAccountedFor := facts.holdsSecret
	if c.hasWriteOnly(inputs) {
		isAccountedFor = c.wouldKeepID(facts.id, withoutAttr(state, "id"))
	}
	facts.mayHoldForgotten = isSecretOutput && !isAccountedFor
	return facts, err
}

// providerID returns the attribute id, or the attributes that the mapping makes the id of.
func providerID(rule *mapping.Rule, state tf.Value) string {
	if len(rule.ID) == 0 {
		return tf.Text(tf.Get(state, "id"))
	}
	parts := make([]string, len(rule.ID))
	for i, name := range rule.ID {
		parts[i] = tf.Text(tf.Get(state, name))
	}
	if strings.Join(parts, "") == "" {
		return ""
	}
	if rule.IDSkipsEmpty {
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	}
	return strings.Join(parts, cmp.Or(rule.IDSeparator, "/"))
}

func withoutAttr(state tf.Value, name string) tf.Value {
	without, _ := swap(state, tf.Object{name: nil})
	return without
}

func (c *call) hasWriteOnly(inputs prop.Map) (found bool) {
	convert.Rewrite(c.member.Object, inputs, func(s convert.Slot) any {
		found = found || s.Field.Attr.WriteOnly && s.Value != nil
		return s.Value
	})
	return found
}

// warnOfSecretInPlannedID gives the warning about a secret in the id before the object exists, where that can be told:
// the plan has the id, or a secret input is a part of the object's identity.
func (c *call) warnOfSecretInPlannedID(plan *lifecycle.Plan, inputs prop.Map) {
	if !prop.HasSecret(inputs) {
		return
	}
	if id := providerID(c.member.Rule, plan.Planned.Value); id != "" {
		_, warning := chooseID(idFacts{
			id:             id,
			holdsSensitive: c.holdsSensitive(id, plan.Planned.Value, inputs),
			holdsSecret:    c.holdsSecret(id, inputs),
		})
		if warning != "" {
			c.warn(warning)
		}
		return
	}
	for _, f := range c.member.Object.Fields {
		inIdentity := c.terraform.Identity != nil && c.terraform.Identity.Type.Attr(f.Attr.Name) != nil
		if inIdentity && !f.Secret && prop.HasSecret(inputs[f.Name]) {
			c.warn(f.Name + " is secret and identifies this resource, so its id is likely to repeat it, " +
				"and Pulumi cannot encrypt ids")
			return
		}
	}
}
