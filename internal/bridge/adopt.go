package bridge

import (
	"cmp"
	"context"
	"slices"

	"github.com/trestle-dev/trestle/internal/bridge/infer"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/secrets"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Adoptee is an instance from a Terraform state, or from [Provider.Import] or [Provider.Held].
type Adoptee struct {
	lifecycle.Stored
	// Sensitive are the paths that the Terraform state marks as sensitive.
	Sensitive []tf.Path
	// Secrets are the secret values of other resources. An output that repeats one becomes secret too.
	Secrets []any
	// Wanted reports whether a value should be among the inputs even if the provider would fill it in alike.
	// It may be nil, and is not asked if Configured is known.
	Wanted func(tf.Value) bool
	// Configured holds what the resource's configuration sets. It is nil if the .tf files are not known.
	Configured Configured
	// Emptied names the top-level attributes that the configuration sets to an empty list.
	Emptied []string
	// Written holds the top-level strings as the configuration gives them.
	Written map[string]string
	// Preferred names those of Written that should be the inputs, if they leave the object as it is.
	Preferred []string
	// Neighbours holds all the resources of the state, this one too. It may be nil.
	Neighbours Neighbours
	// ImportID is the id by which it has just been read. It is empty if the instance was stored.
	ImportID string
}

type (
	// Configured is the tree of the attributes that a configuration sets. See [infer.Configured].
	Configured = infer.Configured
	// Neighbours are the resources that are managed together. See [infer.Neighbours].
	Neighbours = infer.Neighbours
)

// Adopted is a resource as a stack would hold it.
type Adopted struct {
	Object
	Changes []string // what the next update would change
	Flaws   []string // what the user should look at afterwards

	token string
	found *inference
}

// Import reads an object by its id, for [Provider.Adopt]. It reports whether there is one.
func (p *Provider) Import(ctx context.Context, token, id string) (_ Adoptee, exists bool, _ error) {
	c, err := p.resourceCall(Resource{Token: token})
	if err != nil {
		return Adoptee{}, false, err
	}
	object, err := c.importInstance(ctx, id)
	if err != nil || object.Value == nil {
		return Adoptee{}, false, p.Redact(err)
	}
	schema := c.member.Schema
	stored := lifecycle.Stored{
		Type: c.member.TFName, Version: schema.Version,
		State: tf.ToJSON(schema.Type, object.Value), Private: object.Private,
	}
	if identity := c.terraform.Identity; identity != nil && object.Identity != nil {
		stored.Identity, stored.IdentityVersion = tf.ToJSON(identity.Type, object.Identity), identity.Version
	}
	return Adoptee{Stored: stored, ImportID: id}, true, nil
}

// Held returns the instance that a stack holds for a resource. It does not call the provider.
func (p *Provider) Held(token string, object Object) (Adoptee, error) {
	c, err := p.resourceCall(Resource{Token: token}, object.Outputs)
	if err != nil {
		return Adoptee{}, err
	}
	stored, _, err := c.converter.Quiet().State(c.member, object.ID, object.Outputs)
	stored.Type = cmp.Or(stored.Type, c.member.TFName)
	return Adoptee{Stored: stored}, p.Redact(err)
}

// Adopt turns an instance into a resource, without reading it. A Terraform state does not tell
// under which config it was written, so a resource from one is read before each plan until it is refreshed.
func (p *Provider) Adopt(ctx context.Context, token string, from Adoptee) (Adopted, error) {
	c, err := p.resourceCall(Resource{Token: token})
	if err != nil {
		return Adopted{}, err
	}
	adopted := Adopted{token: token}
	addFlaw := func(text string) { adopted.Flaws = append(adopted.Flaws, p.options.Secrets.Redact(text)) }
	c.converter.Warn = func(path prop.Path, text string) { addFlaw(located(path, text)) }
	instance, err := c.terraform.Load(ctx, from.Stored)
	if err != nil {
		return Adopted{}, p.Redact(c.explain(err))
	}
	o := c.member.Object
	marked := c.markState(from.outputs(o, instance.Value))
	c.learn(marked)

	wanted := func(f *mapping.Field, v tf.Value) bool {
		// A secret that the schema does not call sensitive stays secret only if the program gives it as one.
		isTopLevelValue := f == o.ByName(f.Name) && f.Object() == nil
		return from.Wanted != nil && from.Wanted(v) || isTopLevelValue && !f.Secret && prop.HasSecret(marked[f.Name])
	}
	known := infer.Knowledge{
		Configured: from.Configured, Emptied: from.Emptied, Written: from.Written, Preferred: from.Preferred,
		Neighbours: from.Neighbours, Wanted: wanted,
	}
	justRead := from.ImportID != ""
	adopted.found = c.inferInputs(ctx, infer.Problem{State: instance, Knowledge: known, JustRead: justRead}, marked)
	inputs, flaws := adopted.found.inputs, c.flaws(adopted.found)
	adopted.Changes = c.unavoidable(adopted.found)
	state := convert.Record{Instance: adopted.found.State}
	if justRead {
		state.Provenance = c.importedProvenance()
		flaws = append(flaws, c.unreadNotes(adopted.found)...)
	}
	outputs, err := c.outputs(ctx, state, inputs, marked)
	if err != nil {
		return Adopted{}, p.Redact(err)
	}
	facts, err := c.idFacts(ctx, instance.Value, inputs, outputs, c.publicID(from.ImportID, instance.Value, inputs))
	id, warning := chooseID(facts)
	if warning != "" {
		flaws = append(flaws, warning)
	}
	for _, flaw := range flaws {
		addFlaw(flaw)
	}
	c.markWithheldID(id, facts, outputs)
	adopted.Object = Object{ID: id, Inputs: inputs, Outputs: outputs, RefreshBeforeUpdate: c.member.Refresh}
	return adopted, p.Redact(err)
}

// outputs converts the upgraded value, with all that is sensitive secret.
func (a Adoptee) outputs(o *mapping.Object, upgraded tf.Value) prop.Map {
	outputs := new(convert.Converter).ToPulumi(o, upgraded, nil)
	texts := slices.Clone(a.Secrets)
	for _, path := range a.Sensitive {
		if at := o.PulumiPath(path); len(at) > 0 && at.Get(outputs) != nil {
			outputs = secrets.MarkAt(outputs, at)
		} else {
			// The state upgrade has moved the value to another path, so it is searched for by its text.
			texts = append(texts, path.GetJSON(a.State))
		}
	}
	return secrets.Mark(o, outputs, nil, outputs, prop.Map{"": prop.MakeSecret(texts)})
}
