package server

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// id returns the Pulumi id of an object, which is never encrypted. Known is the id that it has so far, if any.
func (r *request) id(ctx context.Context, state tf.Value, inputs, outputs prop.Map, known string) (string, error) {
	o, rule, fallback := r.member.Object, r.member.Rule, cmp.Or(known, convert.MissingID)
	if rule.ComputeID != nil {
		id, err := rule.ComputeID(ctx, prop.Plain(convert.Visible(outputs)).(prop.Map))
		return cmp.Or(id, fallback), err
	}
	var id string
	var secret bool
	if len(rule.ID) > 0 {
		parts := make([]string, len(rule.ID))
		for i, name := range rule.ID {
			f := o.ByAttr(name)
			parts[i], secret = scalarText(tf.Get(state, name)), secret || f != nil && prop.HasSecret(outputs[f.Name])
		}
		if strings.Join(parts, "") != "" {
			id = strings.Join(parts, cmp.Or(rule.IDSeparator, "/"))
		}
	} else if f := o.ByAttr("id"); f != nil && !f.Secret {
		// The output that holds it may be secret for other reasons, so that does not count.
		id = scalarText(tf.Get(state, "id"))
		secret = id != known && (prop.HasSecret(inputs[f.Name]) || r.givesAway(id, state, inputs, outputs))
	}
	switch {
	case id == "" || id == known:
		return fallback, nil
	case secret:
		return r.withheldID(known), nil
	}
	return id, nil
}

// givesAway reports whether an id holds a secret input or a sensitive value. To withhold an id breaks
// the programs that refer to it, so what the inputs or the provider's config show anyway does not count.
func (r *request) givesAway(id string, state tf.Value, inputs, outputs prop.Map) bool {
	if !prop.HasSecret(inputs) && !prop.HasSecret(outputs) {
		return false
	}
	o, public := r.member.Object, []any{inputs}
	if config := r.config.Load(); config != nil {
		public = append(public, config.inputs)
	}
	sensitive := new(convert.Converter).Show(o, state, nil)
	return convert.Trace([]any{convert.SingleSecrets(o, inputs), convert.SingleSecrets(o, sensitive)}, public).Reveals(id)
}

// withheldID stands in for an id that would give a secret away.
func (r *request) withheldID(known string) string {
	if known != convert.MissingID {
		r.warn("the provider's id for this resource contains a secret, and Pulumi cannot encrypt ids, so its id is \"" + convert.MissingID +
			"\"; refer to it by its other outputs, or make the input plain if it is no secret")
	}
	return convert.MissingID
}

func scalarText(v tf.Value) string {
	switch v := v.(type) {
	case string:
		return v
	case json.Number:
		return string(v)
	case bool:
		return strconv.FormatBool(v)
	}
	return ""
}
